"""Who plays which of the library's clips."""

from dataclasses import replace

import bpy

from ...sim.clips.clip import Clip
from ...sim.clips.names import hint_of, own_part
from ...sim.errors import FootfallError
from ..properties.lists import Entry
from .library import Reader
from .named import behaviors_in, strings_of

GIVEN, OWN, SHARED, BORROWED = range(4)  # of a role's clips, a character plays those of the first rank that has any


def clips_for(scene: bpy.types.Scene, entry: Entry | None) -> tuple[Clip, ...]:
    """The clips of a character; with no entry, those of the built-in cast.

    A clip that is not played for its role is read only if a behavior names it, or its Action: several characters may
    each have a Dance.
    """
    with Reader() as reader:
        named, clips = strings_of(behaviors_in(scene)), []
        for clip, is_played in _open_to(reader, scene, entry):
            if is_played:
                clips.append(reader.clip(clip))
            for name in named & ({clip.action and own_part(clip.action.name), clip.name} - {is_played and clip.name}):
                clips.append(replace(reader.clip(clip), name=name, role="OTHER"))
        return tuple(clips)


def gait_speeds(scene: bpy.types.Scene, entry: Entry) -> tuple[list[float], list[float]]:
    """Those of a character's walks and of its runs, as in its clips. An Action is played only if it has changed."""
    with Reader() as reader:
        played = [clip for clip, is_played in _open_to(reader, scene, entry) if is_played and clip.pace > 0]
        walks, runs = (
            [clip.pace * reader.settle(clip).rate for clip in played if clip.role == role] for role in ("WALK", "RUN")
        )
        return walks, runs


def _open_to(reader: Reader, scene: bpy.types.Scene, entry: Entry | None) -> list[tuple[Entry, bool]]:
    """The clips that a character may play, with their facts up to date, and whether it plays each for its role."""
    legs = len(reader.body(scene, entry.armature).skeleton.legs) if entry else 2
    ranked = [(rank, clip) for clip in scene.footfall.clips if (rank := _rank(reader, clip, entry, legs)) >= 0]
    for _, clip in ranked:
        if clip.role != "OTHER":
            reader.settle(clip)
        elif "ROLE" not in clip.edited and clip.action and not hint_of(clip.action.name).special:
            reader.try_to_settle(clip)  # an edited Action may have a role now
    best = {clip.role: rank for rank, clip in sorted(ranked, key=lambda pair: -pair[0])}
    return [(clip, clip.role != "OTHER" and rank == best[clip.role]) for rank, clip in ranked]


def _rank(reader: Reader, clip: Entry, character: Entry | None, legs: int) -> int:
    """Below 0 if the character does not play it."""
    if not clip.is_used or clip.weight <= 0:
        return -1
    is_given = character is not None and character.key in clip.character_keys
    if character and clip.armature == character.armature:
        return GIVEN if is_given else OWN
    if not (is_given or clip.is_shared or legs == 4) or (clip.mistake and not is_given and not clip.is_shared):
        return -1
    own_legs = len(reader.body(clip.id_data, clip.armature).skeleton.legs) if clip.armature else legs
    if character and is_given and own_legs != legs:
        raise FootfallError(
            f'The clip "{clip.name}" is for {own_legs} legs, and "{character.name}" has {legs}: '
            "turn off its Given, or give it to another character"
        )
    return -1 if own_legs != legs else GIVEN if is_given else SHARED if clip.is_shared else BORROWED
