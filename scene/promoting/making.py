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
from ..write.baked import AGENT, CROWD_KEY, ORDINAL, Lives, remove_bake
from .changes import Baked, armatures, baked_people
from .listing import Person, promoted, rows_for
from .taking import drop, forget_deleted, take

if TYPE_CHECKING:
    from ..write.company import Company

MAKING = "footfall_promoting"  # the ledger of those who are being made
OLD_BAKE = (
    "The bake is older than the simulation or its edits: bake again or clear the bake, "
    "or select baked armatures to promote them as they are"
)


def promote(scene: bpy.types.Scene, people: Sequence[Person]) -> Work[Outcome]:
    yield Progress(0, "Reading the scene")
    if not (wanted := set(people) - promoted(scene).keys()):
        raise FootfallError("They are hero rigs already" if people else "Pick people, or select baked ones, first")
    unbaked, warnings = wanted - _baked(scene).keys(), tuple[str, ...]()
    now, selected = status.refresh(scene, measuring=False), set(map(person_of, view_layer_of(scene).objects.selected))
    if now.baked and (now.is_cast_changed or not now.is_simulation_baked) and (unbaked or wanted - selected):
        raise FootfallError(OLD_BAKE)
    if unbaked:
        warnings = yield from _make(scene, unbaked)
    forget_deleted(scene)
    take(scene, [person for who, person in _baked(scene).items() if who in wanted])
    rigs = [rig for person, rig in promoted(scene).items() if person in wanted]
    select(scene, rigs)
    return Outcome(f'Promoted "{rigs[0].name}"' if len(rigs) == 1 else f"Promoted {count_of(len(rigs))}", warnings)


def _baked(scene: bpy.types.Scene) -> dict[Person, Baked]:
    return {(person.rig[CROWD_KEY], person.rig[ORDINAL]): person for person in armatures(baked_people(scene))}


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
    take(scene, made := [person for person in baked_people(scene, MAKING) if person.rig[AGENT] in rows], MAKING)
    drop(scene, made)
    remove_bake(scene, MAKING)
    return warnings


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
