"""Reads an entry of the list of edits, in metres and seconds."""

import math

import bpy
import numpy as np

from ...sim.casting.actors import actors_of
from ...sim.creatures import CREATURES, creature_actor
from ...sim.crowd_settings import CrowdSettings
from ...sim.edit_settings import EditSettings
from ...sim.editing import changes
from ...sim.editing.edited import Edited
from ...sim.editing.identities import from_text, to_text
from ...sim.errors import FootfallError
from ...sim.frames import Frames
from ...sim.settings import BodySettings
from ...sim.shot import Actor
from ..properties.cast import character_with, is_built_in
from ..properties.generated import read_settings
from ..properties.lists import Entry
from ..read.cast import own_actor
from ..read.geometry import read_parts
from ..read.roster import Use, ancestors
from ..read.stage import as_rendered
from ..read.things import read_things, sight
from ..units import metres_per_unit
from .aims import aim_of, eyes_of, watched_row


def read_edit(entry: Entry, frames: Frames, track: bytes = b"") -> changes.Edit:
    """`track` is from `read_track`."""
    try:
        people = (
            to_text(np.setdiff1d(from_text(entry.people), from_text(entry.watched))) if entry.watched else entry.people
        )
        from_text(people)
        return changes.Edit(entry.name, people, _change(entry, read_settings(EditSettings, entry), frames, track))
    except FootfallError as error:
        raise FootfallError(f'The edit "{entry.name}" cannot be applied. {error}') from error


def read_track(entry: Entry, frames: Frames, edited: Edited) -> bytes:
    """Where a gaze is aimed at each sample. It plays the target's keys, so it is for jobs and not for drawing."""
    if entry.kind != "GAZE":
        return b""
    scene, thing = entry.id_data, aim_of(entry)
    times = np.arange(len(edited.simulated.offsets)) / edited.simulated.rate
    if thing is None and (row := watched_row(entry, edited)) is not None:
        return eyes_of(edited, row, times).tobytes()
    if thing is None or scene not in thing.users_scene:
        return b""
    roster = {member: Use(None) for member in scene.objects if thing in (member, *ancestors(member))}
    with as_rendered(scene, roster) as depsgraph:
        seen = sight(scene, depsgraph, {thing}, read_parts(scene, depsgraph, roster))
    track = read_things(scene, seen, {thing}, set(), {})[thing.session_uid].track
    wanted = frames.at(times) - scene.frame_start
    return np.column_stack([np.interp(wanted, np.arange(len(track)), axis) for axis in track.T]).tobytes()


def _change(entry: Entry, settings: EditSettings, frames: Frames, track: bytes) -> changes.Change:
    match entry.kind:
        case "HIDE":
            return changes.Hide()
        case "MOVE":
            return _move(entry)
        case "TURN":
            return changes.Move(angle=_move(entry).angle, time=frames.time_of(entry.frame))
        case "DUPLICATE":
            return changes.Duplicate(_move(entry), entry.first_copy, settings.is_varied)
        case "BEND":
            return changes.Bend(_move(entry).shift, *_times(entry, frames), settings.ease)
        case "RETIME":
            return changes.Retime(settings.delay / frames.rate, settings.speed)
        case "GAZE":
            if not entry.watched and ((thing := aim_of(entry)) is None or entry.id_data not in thing.users_scene):
                raise FootfallError("What it looks at is not in the scene: pick a Target")
            return changes.Gaze(*_times(entry, frames), track)
    return _dress(entry, settings)


def _move(entry: Entry) -> changes.Move:
    if entry.handle is None:
        raise FootfallError("Its handle has been deleted: press Select Handle to get a new one")
    if not all(map(math.isfinite, (*entry.offset, entry.angle))):
        raise FootfallError("Its handle has a transform that is not a number: set its Offset and Angle")
    scale = metres_per_unit(entry.id_data)
    return changes.Move((entry.offset * scale)[:], entry.angle, (entry.pivot * scale)[:])


def _times(entry: Entry, frames: Frames) -> tuple[float, float]:
    if entry.frame_end <= entry.frame_start:
        raise FootfallError(f"It ends on frame {entry.frame_end}: set an End Frame after {entry.frame_start}")
    return frames.time_of(entry.frame_start), frames.time_of(entry.frame_end)


def _dress(entry: Entry, settings: EditSettings) -> changes.Change:
    match settings.outfit:
        case "DEAL":
            return changes.Deal(settings.deal)
        case "COLOR":
            return changes.Dye(settings.cloth.lower(), entry.material.name if entry.material else "", entry.color[:])
        case "PART":
            if entry.part is None:
                raise FootfallError("It names no part: pick a mesh of their character")
            return changes.Wear(entry.part.name, settings.is_worn)
    actor = actors_of(entry.name, [_actor(entry.id_data, entry.key)], CrowdSettings(), BodySettings())[0]
    return changes.Recast(actor.key, actor.height, actor.radius, actor.flies)


def _actor(scene: bpy.types.Scene, key: int) -> Actor:
    if is_built_in(key):
        return creature_actor(key) if key in CREATURES else Actor(key)
    if (character := character_with(scene, key)) is None:
        raise FootfallError("Its character has been removed: pick another")
    return own_actor(scene, character)
