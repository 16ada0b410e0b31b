"""What a scene's edits make of a simulation: at once for the viewport, and checked for a bake or an export."""

import functools
from dataclasses import replace
from typing import NamedTuple

import bpy

from ...sim.editing.applying import Floors
from ...sim.editing.changes import Edit
from ...sim.editing.edited import Edited, Report
from ...sim.editing.editor import Editor
from ...sim.editing.remarks import Remarks, remarks_on
from ...sim.errors import FootfallError
from ...sim.frames import Frames
from ...sim.movers import Mover
from ..floors import floor_of
from ..properties.lists import Entry
from ..properties.profile import active_profile, profile_with
from ..store import Simulation
from ..units import frame_rate
from .reading import read_edit, read_track
from .wishes import unmet_wishes

ON_THE_FLOOR = ("MOVE", "TURN", "BEND", "DUPLICATE")  # the kinds that need it

_movers: dict[int, tuple[Mover, ...]] = {}  # as last read, by the scene's session_uid


class Shown(NamedTuple):
    edited: Edited
    reports: dict[int, Report]  # by the index in the list
    remarks: dict[int, Remarks]
    is_unchecked: bool  # someone is moved whose floor is not built


def frames_of(scene: bpy.types.Scene, simulation: Simulation) -> Frames:
    return Frames(simulation.first_frame, frame_rate(scene))


def time_now(scene: bpy.types.Scene, simulation: Simulation) -> float:
    return max(frames_of(scene, simulation).time_of(scene.frame_current_final), 0)


def profiles_of(scene: bpy.types.Scene, simulation: Simulation) -> dict[int, Entry]:
    """By the crowd's key. A live preview names none, and has those of the scene's crowds."""
    keys = simulation.profiles or {crowd.key: crowd.profile_key for crowd in scene.footfall.crowds}
    return {crowd: profile_with(scene, key) or active_profile(scene) for crowd, key in keys.items()}


def note_movers(scene: bpy.types.Scene, movers: tuple[Mover, ...]) -> None:
    """Edits stand people on these, until the set is read again."""
    _movers[scene.session_uid] = movers


def movers_from(scene: bpy.types.Scene, first_frame: int, movers: tuple[Mover, ...]) -> tuple[Mover, ...]:
    """Movers as read, whose times count from the scene's first frame, with times that count from another."""
    return _delayed(movers, (scene.frame_start - first_frame) / frame_rate(scene))


def needs_floor(scene: bpy.types.Scene) -> bool:
    return any(edit.enabled and edit.kind in ON_THE_FLOOR for edit in scene.footfall.edits)


def shown_of(scene: bpy.types.Scene, simulation: Simulation) -> Shown:
    """On the floors that are built, and without the edits that cannot be read. It changes nothing of Blender's."""
    frames = frames_of(scene, simulation)
    read = tuple((index, _tried(edit, frames)) for index, edit in enumerate(scene.footfall.edits) if edit.enabled)
    profiles = profiles_of(scene, simulation) if needs_floor(scene) else {}
    floors = tuple((crowd, built.floor) for crowd, entry in profiles.items() if (built := floor_of(scene, entry)))
    return _shown(simulation, read, floors, _movers_for(scene, simulation), frames)


def delivered(scene: bpy.types.Scene, simulation: Simulation, floors: Floors) -> tuple[Edited, tuple[str, ...]]:
    """With warnings. An edit that would spoil the shot is an error."""
    frames, entries = frames_of(scene, simulation), [edit for edit in scene.footfall.edits if edit.enabled]
    editor, floors = _editor(simulation), floors if needs_floor(scene) else {}
    movers = _movers_for(scene, simulation)
    edited = editor.apply([read_edit(entry, frames) for entry in entries], floors, movers)
    if any(entry.kind == "GAZE" for entry in entries):  # which may follow someone whom any edit moves
        edits = [read_edit(one, frames, read_track(one, frames, edited)) for one in entries]
        edited = editor.apply(edits, floors, movers)
    warnings = []
    for entry, report, (fault, notes, _) in zip(entries, edited.reports, remarks_on(edited, frames), strict=True):
        if fault:
            raise FootfallError(f'The edit "{report.edit.name}" cannot be applied. {fault}')
        warnings += [f'Edit "{report.edit.name}": {note}' for note in notes + unmet_wishes(entry, edited, report)]
    return edited, tuple(warnings)


def forget_edited() -> None:
    _shown.cache_clear()
    _editor.cache_clear()
    _delayed.cache_clear()
    _movers.clear()


def _movers_for(scene: bpy.types.Scene, simulation: Simulation) -> tuple[Mover, ...]:
    return movers_from(scene, simulation.first_frame, _movers.get(scene.session_uid, ())) if needs_floor(scene) else ()


def _tried(entry: Entry, frames: Frames) -> Edit | str:
    try:
        return read_edit(entry, frames)
    except FootfallError as error:
        return str(error.__cause__)


@functools.lru_cache(maxsize=2)  # what is worked out from movers is kept by their identity
def _delayed(movers: tuple[Mover, ...], seconds: float) -> tuple[Mover, ...]:
    return tuple(replace(mover, start=mover.start + seconds) for mover in movers) if seconds else movers


@functools.lru_cache(maxsize=2)  # the stored simulation, and a live one
def _editor(simulation: Simulation) -> Editor:
    return Editor(simulation.recording)


@functools.lru_cache(maxsize=2)
def _shown(
    simulation: Simulation,
    read: tuple[tuple[int, Edit | str], ...],
    floors: tuple,
    movers: tuple[Mover, ...],
    frames: Frames,
) -> Shown:
    edits = {index: edit for index, edit in read if isinstance(edit, Edit)}
    edited = _editor(simulation).apply(list(edits.values()), dict(floors), movers)
    remarks = {index: Remarks(fault) for index, fault in read if isinstance(fault, str)}
    remarks |= zip(edits, remarks_on(edited, frames), strict=True)
    is_unchecked = bool(edited.roles["is_unchecked"].any())
    return Shown(edited, dict(zip(edits, edited.reports, strict=True)), remarks, is_unchecked)
