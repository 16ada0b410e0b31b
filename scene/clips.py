"""Adds clips to a scene's library, gives them to characters, and removes them."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import bpy

from ..sim.clips.names import own_part
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work
from ..sim.roles import ROLES
from ..sim.shot import Actor
from .properties.character import character_named
from .properties.clip import LEGS, note_edit
from .properties.lists import Entry, active_in, add_to
from .read.cast import lined_up, own_actor
from .read.keys import curves_in, fit_of, played_by, slot_for
from .units import frame_rate
from .write.baked import OUTPUT

if TYPE_CHECKING:
    from ..sim.clips.clip import Clip

IMPORTED = "footfall_imported"  # on the armature and the Actions that Import Clips made


def list_actions(scene: bpy.types.Scene, armature: bpy.types.Object) -> Work[None]:
    """Add the rig's Actions that are not in the library yet."""
    from .read.library import Reader  # it imports numba

    listed = {clip.action for clip in scene.footfall.clips if clip.armature == armature}
    actions = [action for action in actions_of(armature) if action not in listed]
    with Reader() as reader:
        for index, action in enumerate(actions):
            yield Progress(index / len(actions), "Reading the character's Actions")
            reader.try_to_settle(new_clip(scene, action, armature, frame_rate(scene)))


def actions_of(armature: bpy.types.Object) -> list[bpy.types.Action]:
    """The Actions that fit a rig, and that no other rig plays or fits better."""
    rigs = [thing for thing in bpy.data.objects if thing.type == "ARMATURE" and OUTPUT not in thing]
    others = {rig: played_by(rig) for rig in rigs if rig.data != armature.data and IMPORTED not in rig}
    own = {action for rig in rigs if rig.data == armature.data for action in played_by(rig)}
    taken = set().union(*others.values())

    def is_own(action: bpy.types.Action) -> bool:
        if OUTPUT in action or IMPORTED in action or (action in taken and action not in own):
            return False
        merit = _merit(action, armature)
        return merit[0] and (action in own or all(_merit(action, other) <= merit for other in others))

    return list(filter(is_own, bpy.data.actions))


def fits(action: bpy.types.Action, armature: bpy.types.Object) -> bool:
    return _merit(action, armature)[0]


def _merit(action: bpy.types.Action, armature: bpy.types.Object) -> tuple[bool, int, int, list[bool]]:
    """Between rigs with the same bones, what counts is that an Action is labeled like the one that the rig plays."""
    slot, animation = slot_for(action, armature), armature.animation_data
    fit, own = fit_of(curves_in(action, slot), armature), (armature.name, armature.name, "")
    if animation and animation.action and animation.action_slot:
        own = _labels(animation.action, animation.action_slot.identifier)
    alike = [label in (other, armature.name) for label, other in zip(_labels(action, slot), own, strict=True)]
    return fit.is_enough, len(fit.names), sum(keyed == name for keyed, name in fit.names.items()), alike


def _labels(action: bpy.types.Action, slot: str) -> tuple[str, str, str]:
    """How importers tell whose an Action is: by its slot, by its name's prefix, and by a number at its end."""
    number = action.name.rpartition(".")[2]
    return slot[2:], action.name.partition("|")[0] if "|" in action.name else "", number if number.isdigit() else ""


def new_clip(scene: bpy.types.Scene, action: bpy.types.Action, armature: bpy.types.Object, rate: float) -> Entry:
    """An entry whose facts are yet to be found."""
    clip = add_to(scene, "clip", own_part(action.name))
    clip.action, clip.armature, clip.frame_rate = action, armature, rate
    return clip


def add_clip(scene: bpy.types.Scene, action_name: str, armature_name: str = "") -> Entry:
    """With no armature, the Action is for the one that plays it, or else the active character or the best fit."""
    from .read.library import Reader  # it imports numba

    action = bpy.data.actions.get(action_name)
    if action is None:
        raise FootfallError(f'There is no Action named "{action_name}": pick one of the file\'s Actions')
    if OUTPUT in action:
        raise FootfallError(f'The Action "{action.name}" is part of a bake: pick another')
    armature = bpy.data.objects.get(armature_name) if armature_name else _armature_for(scene, action)
    if armature is None or armature.type != "ARMATURE":
        raise FootfallError(f'The Action "{action.name}" needs the armature that it was made for: set Armature')
    active, clip = scene.footfall.active_clip, new_clip(scene, action, armature, frame_rate(scene))
    clip.is_shared = all(entry.armature != armature for entry in scene.footfall.characters)
    try:
        with Reader() as reader:
            reader.settle(clip)
    except FootfallError:
        scene.footfall.clips.remove(len(scene.footfall.clips) - 1)
        scene.footfall.active_clip = active
        raise
    return clip


def _armature_for(scene: bpy.types.Scene, action: bpy.types.Action) -> bpy.types.Object | None:
    character = active_in(scene, "character")

    def merit(rig: bpy.types.Object) -> tuple[object, ...]:
        fit = _merit(action, rig)
        return fit[0], action in played_by(rig), character is not None and rig == character.armature, fit

    rigs = (thing for thing in bpy.data.objects if thing.type == "ARMATURE" and OUTPUT not in thing)
    return max(rigs, key=merit, default=None)


def analyze_again(clip: Entry) -> None:
    """Drop what was set by hand, and find it all anew."""
    from .read.library import Reader, forget  # it imports numba

    forget()
    clip.edited, clip.digest = set(), "unread"
    with Reader() as reader:
        reader.settle(clip)


def give(scene: bpy.types.Scene, clips: Sequence[Entry], character_name: str) -> list[Entry]:
    """Those of the clips that are for as many legs as the character has. It is a mistake if none is."""
    from .read.library import Reader  # it imports numba

    character = character_named(scene, character_name)
    with Reader() as reader:
        legs = len(reader.body(scene, character.armature).skeleton.legs)
        fitting = [clip for clip in clips if len(reader.settle(clip).body.skeleton.legs) == legs]
    if not fitting:
        raise FootfallError(
            f'The clip "{clips[0].name}" is not for {legs} legs, which "{character.name}" has: pick another character'
        )
    for clip in fitting:
        clip.character_keys = clip.character_keys | {character.key}
    return fitting


def remove_clips(scene: bpy.types.Scene, indices: Sequence[int]) -> None:
    """The user's Actions stay. What Import Clips made goes, unless something else uses it."""
    settings = scene.footfall
    held = {data for index in indices for data in (settings.clips[index].action, settings.clips[index].armature)}
    for index in sorted(indices, reverse=True):
        settings.clips.remove(index)
    settings.active_clip = min(settings.active_clip, len(settings.clips) - 1)
    rigs = [data for data in held if data and data.id_type == "OBJECT" and IMPORTED in data and not data.users]
    actions = {data for data in held if data and data.id_type == "ACTION"}.union(*map(played_by, rigs))
    bpy.data.batch_remove([*rigs, *(rig.data for rig in rigs)])
    bpy.data.batch_remove([action for action in actions if IMPORTED in action and not action.users])
    scene.update_tag()


def remove_clips_of(scene: bpy.types.Scene, character: Entry) -> None:
    """Before the character is removed: its own clips go with it, unless another plays them."""
    clips = scene.footfall.clips
    for clip in clips:
        clip.character_keys = clip.character_keys - {character.key}
    own = [index for index, clip in enumerate(clips) if clip.armature == character.armature]
    remove_clips(scene, [index for index in own if not (clips[index].is_shared or clips[index].character_keys)])


def to_show(scene: bpy.types.Scene) -> tuple["Clip", Actor]:
    """The active clip, and who shows it: the active character, or else a built-in person or one with as many legs."""
    from .read.library import Reader  # it imports numba

    with Reader() as reader:
        clip = reader.clip(active_in(scene, "clip"))
    body, active = "QUADRUPED" if clip.skeleton.is_quadruped else "BIPED", active_in(scene, "character")
    choices = [active] if body == "BIPED" else [active, *scene.footfall.characters]
    if character := next((entry for entry in choices if entry and entry.body == body), None):
        return clip, own_actor(scene, character)
    if body == "QUADRUPED":
        raise FootfallError(f'The clip "{clip.name}" is for four legs, and no character has them: use Add Character')
    return clip, lined_up(scene, None)[0][len(scene.footfall.characters)]


def add_contact(clip: Entry) -> None:
    """For the first foot that has none, over the first half of the range."""
    taken = {contact.leg for contact in clip.contacts}
    contact = clip.contacts.add()
    contact.leg = next((leg for leg, _, _ in LEGS[:2] if leg not in taken), LEGS[0][0])
    contact.start, contact.end = clip.start, (clip.start + clip.end) / 2
    clip.active_contact = len(clip.contacts) - 1


def remove_contact(clip: Entry) -> None:
    if clip.active_contact >= len(clip.contacts):
        raise FootfallError(f'The clip "{clip.name}" has no active contact: pick one in the list')
    clip.contacts.remove(clip.active_contact)
    clip.active_contact = min(clip.active_contact, len(clip.contacts) - 1)
    note_edit(clip, "CONTACTS")


def tally(clips: Sequence[Entry]) -> str:
    """As in "3 clips: 2 Walk, 1 Other"."""
    counts = Counter(clip.role for clip in clips)
    parts = ", ".join(f"{counts[role]} {label}" for role, label, _ in ROLES if role in counts)
    return f"{len(clips)} clip{'s' * (len(clips) != 1)}: {parts}"
