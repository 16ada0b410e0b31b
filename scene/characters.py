"""Adds characters to a scene's list, corrects them, and reads them."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.fitting.detect import turned
from ..sim.fitting.fliers import FLYING, RESTING, detect_flier, seems_to_fly
from ..sim.fitting.mapping import Mapping
from ..sim.fitting.reference import reference_of
from ..sim.progress import Progress, Work, finish, within
from ..sim.rigs.measures import Measures, measure
from ..sim.rigs.skeleton import Skeleton
from .clips import actions_of, list_actions, remove_clips_of
from .properties.character import mapping_in, set_mapping
from .properties.clip import highlight_own_clip
from .properties.lists import Entry, add_to, remove_active
from .read.placing import shown_matrix
from .read.rig import detected, forget_rigs, rig_of, size_of_rig, skeleton_of
from .selection import armature_for, name_for
from .units import length_text
from .wardrobe import find_alternatives
from .write.baked import AGENT, CROWD, OUTPUT

if TYPE_CHECKING:
    from ..sim.characters import Character

HEIGHTS = 0.05, 12  # m: the least and the most that a character can be meant to measure


class Summary(NamedTuple):
    """What the sidebar says of a character."""

    measures: Measures
    facing: str  # the scene's axis that it faces most nearly, as in "-Y"
    chains: str  # what was found between and beyond its mapped bones


def add_character(scene: bpy.types.Scene, armature_name: str) -> Entry:
    return finish(adding_character(scene, armature_name))


def adding_character(scene: bpy.types.Scene, armature_name: str) -> Work[Entry]:
    """The entry of an armature, or of that of a mesh, parent or instance. One that is listed already is reused."""
    thing = scene.objects.get(armature_name) or bpy.data.objects.get(armature_name)
    if thing is None:
        raise FootfallError(f'There is no object named "{armature_name}": name an armature, or a mesh that it moves')
    armature, settings = armature_for(thing), scene.footfall
    for index, entry in enumerate(settings.characters):
        if entry.armature == armature:
            settings.active_character = index
            return entry
    yield Progress(0, "Finding the character's bones")
    mapping = _found(armature, "AUTO")
    entry = add_to(scene, "character", name_for(scene, armature))
    entry.key, entry.armature = new_key(scene), armature
    _drop_labels(armature)
    set_mapping(entry, mapping)
    if mapping.flies:
        _pick_loops(entry)
    else:
        yield from within(list_actions(scene, armature), 0.1, 0.9)
    highlight_own_clip(settings)
    yield Progress(0.9, "Sorting the character's parts")
    with suppress(FootfallError):  # its bones can be set once it is listed
        find_alternatives(entry)
    return entry


def _drop_labels(armature: bpy.types.Object) -> None:
    """One that was imported from an export still has its number in that crowd, by which scripts know a baked person."""
    if OUTPUT not in armature and armature.is_editable:
        for label in (AGENT, CROWD):
            armature.pop(label, None)


def remove_character(scene: bpy.types.Scene) -> None:
    """The active one, unless a crowd has it."""
    entry = scene.footfall.characters[scene.footfall.active_character]
    crowds = [crowd for crowd in scene.footfall.crowds if any(line.key == entry.key for line in crowd.cast)]
    if names := ", ".join(f'"{crowd.name}"' for crowd in crowds):
        raise FootfallError(f'"{entry.name}" is in the cast of {names}: take it out there first')
    remove_clips_of(scene, entry)
    remove_active(scene, "character")


def detect_bones(entry: Entry, body: str) -> None:
    """`body` is a kind of body, or AUTO. One that no longer flies has its Actions listed as clips."""
    forget_rigs()
    flew = entry.body == "FLIER"
    set_mapping(entry, _found(armature_of(entry), body))
    if entry.body == "FLIER":
        _pick_loops(entry)
    elif flew:
        finish(list_actions(entry.id_data, entry.armature))


def _found(armature: bpy.types.Object, body: str) -> Mapping:
    mapping = detected(armature, {"BIPED": False, "QUADRUPED": True}.get(body))
    rig, names = rig_of(armature), [action.name for action in actions_of(armature)]
    return detect_flier(rig) if body == "FLIER" or (body == "AUTO" and seems_to_fly(rig, mapping, names)) else mapping


def _pick_loops(entry: Entry) -> None:
    """By their names; failing that, it flies with the Action that it plays."""
    actions, animation = actions_of(entry.armature), entry.armature.animation_data
    entry.rest = entry.rest or next((action for action in actions if RESTING.search(action.name)), None)
    actions.sort(
        key=lambda one: (not FLYING.search(one.name), one == entry.rest, not animation or one != animation.action)
    )
    entry.flight = entry.flight or next(iter(actions), None)


def turn_character(entry: Entry) -> None:
    set_mapping(entry, turned(reference_of(rig_of(armature_of(entry)))[0], mapping_in(entry)))


def new_key(scene: bpy.types.Scene) -> int:
    from ..sim.characters import FIRST_OWN_KEY  # imports numba

    scene.footfall.characters_added += 1
    return FIRST_OWN_KEY + scene.footfall.characters_added - 1


def armature_of(entry: Entry) -> bpy.types.Object:
    """An armature that was deleted in the viewport lives on in its entry, but in no collection."""
    if not entry.armature or not entry.armature.users_collection:
        raise FootfallError(
            f'The armature of the character "{entry.name}" was deleted: pick another under Characters, or remove it'
        )
    return entry.armature


def read_character(scene: bpy.types.Scene, entry: Entry) -> "Character":
    from ..sim.characters import Character  # imports numba
    from .read.clips import clips_for
    from .read.loops import loops_of

    if entry.body == "FLIER":
        return Character(entry.name, skeleton := _skeleton(scene, entry), loops_of(scene, entry, skeleton))
    return Character(entry.name, _skeleton(scene, entry), clips_for(scene, entry))


def measures_of(scene: bpy.types.Scene, entry: Entry) -> Measures:
    """As its armature is scaled now, and with the height, speed and radius that the user has set."""
    from .read.clips import gait_speeds  # imports numba

    skeleton = _skeleton(scene, entry)
    found = measure(
        skeleton, _size(entry, skeleton), *(((), ()) if entry.body == "FLIER" else gait_speeds(scene, entry))
    )
    return found._replace(speed=entry.speed or found.speed, radius=entry.radius or found.radius)


def summary_of(scene: bpy.types.Scene, entry: Entry) -> Summary | str:
    """Or what is wrong with the character."""
    try:
        measures = measures_of(scene, entry)
    except FootfallError as error:
        return str(error)
    skeleton = skeleton_of(entry.armature, entry)
    ahead = shown_matrix(entry.armature, scene) @ np.linalg.inv(skeleton.to_character)[:3, 0]
    axis = np.abs(ahead).argmax()
    chains = (
        f"{len(skeleton.names)} bones, with {len(skeleton.spine)} in the spine and {len(skeleton.neck)} in the neck"
    )
    chains = f"{len(skeleton.names)} bones" if entry.body == "FLIER" else chains
    fingers = "".join(f". Fingers on a hand: {len(arm.fingers)}" for arm in skeleton.arms[:1])
    return Summary(measures, ("+" if ahead[axis] > 0 else "-") + "XYZ"[axis], chains + fingers)


def _size(entry: Entry, skeleton: Skeleton) -> float:
    return entry.height / skeleton.height if entry.height else size_of_rig(entry.armature, skeleton)


def _skeleton(scene: bpy.types.Scene, entry: Entry) -> Skeleton:
    """Of a character whose size is one that it can be meant to have."""
    skeleton = skeleton_of(armature_of(entry), entry)
    height = skeleton.height * _size(entry, skeleton)
    if not HEIGHTS[0] <= height <= HEIGHTS[1]:
        raise FootfallError(
            f'The character "{entry.name}" is {length_text(scene, height)} tall: set its Height under Characters'
        )
    return skeleton
