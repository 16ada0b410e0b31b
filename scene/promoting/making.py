"""The job that promotes people: out of the keyframe bake if it has them, or else from the simulation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work, within
from ...sim.words import people as count_of
from .. import status
from ..floors import keep_floor
from ..jobs import Outcome, gather
from ..picking import person_of
from ..read.roster import view_layer_of
from ..write.baked import AGENT, Lives, remove_bake
from .changes import Person, baked_people, changed_people, has_bones, individuals
from .listing import promoted, rows_for
from .taking import drop, forget_deleted, give_bones, take

if TYPE_CHECKING:
    from ..write.company import Company

MAKING = "footfall_promoting"  # the ledger of those who are being made
OLD_BAKE = "The rest of the bake is out of date: bake again"
OLD_MOTION = "Skinned people keep their own paths, and their limbs move as they are simulated now"


def promote(scene: bpy.types.Scene, people: Sequence[Person]) -> Work[Outcome]:
    yield Progress(0, "Reading the scene")
    if not (wanted := set(people) - {who for who, rig in promoted(scene).items() if has_bones(rig)}):
        raise FootfallError("They are hero rigs already" if people else "Pick people, or select baked ones, first")
    now, warnings = status.refresh(scene, measuring=False), tuple[str, ...]()
    is_old = bool(now.baked) and (now.is_cast_changed or not now.is_simulation_baked)
    ready = {who for who, person in individuals(baked_people(scene)).items() if has_bones(person.rig)}
    if is_old:  # in which the others are not as the preview shows them
        ready &= {*map(person_of, view_layer_of(scene).objects.selected), *individuals(changed_people(scene))}
    if unmade := wanted - ready:
        warnings = (yield from _make(scene, unmade)) + (OLD_BAKE,) * is_old
    forget_deleted(scene)
    take(scene, [person for who, person in individuals(baked_people(scene)).items() if who in wanted])
    rigs = [rig for person, rig in promoted(scene).items() if person in wanted]
    select(scene, rigs)
    return Outcome(f'Promoted "{rigs[0].name}"' if len(rigs) == 1 else f"Promoted {count_of(len(rigs))}", warnings)


def _make(scene: bpy.types.Scene, people: set[Person]) -> Work[tuple[str, ...]]:
    """Those who share their props are baked with them for a moment, so that each prop has all of its keys."""
    company, floors, warnings = yield from within(gather(scene), 0, 0.2)
    from ..compiling import noting_compilation
    from ..write.bake import bake_keyframes  # imports numba

    rows = np.intersect1d(list(rows_for(company.recording, people).values()), company.lives.rows).astype(int)
    if len(rows) < len(people):
        absent = count_of(len(people) - len(rows))
        raise FootfallError(f"{absent} of those picked cannot be seen in the scene's frames: pick again")
    yield from within(noting_compilation(bake_keyframes(_with_sharers(company, rows), MAKING)), 0.2, 1)
    keep_floor(scene, *floors)
    forget_deleted(scene)
    take(scene, [person for who, person in individuals(changed_people(scene)).items() if who in people])
    skinned = people & promoted(scene).keys()
    drop(scene, made := [person for person in baked_people(scene, MAKING) if person.rig[AGENT] in rows])
    take(scene, made, MAKING)
    remove_bake(scene, MAKING)
    for who in skinned:
        give_bones(*(entry for entry in scene.footfall.hero_rigs if (entry.crowd_key, entry.ordinal) == who))
    return warnings + (OLD_MOTION,) * bool(skinned)


def _with_sharers(company: "Company", rows: np.ndarray) -> "Company":
    handlings = company.recording.handlings
    sharers = handlings["agent"][np.isin(handlings["prop"], handlings["prop"][np.isin(handlings["agent"], rows)])]
    is_in = np.isin(company.lives.rows, np.r_[rows, sharers])
    return replace(company, lives=Lives(*(column[is_in] for column in company.lives)), heroes={})


def select(scene: bpy.types.Scene, rigs: list[bpy.types.Object]) -> None:
    layer = view_layer_of(scene)
    layer.update()
    for thing in list(layer.objects.selected):
        thing.select_set(False, view_layer=layer)
    for rig in set(rigs).intersection(layer.objects):
        rig.select_set(True, view_layer=layer)
        layer.objects.active = rig
