"""The empties that are dragged to tune edits. Having no shape, they are never scenery."""

import bpy
import numpy as np
from mathutils import Vector

from ...sim.editing.bending import middles
from ...sim.editing.excerpts import Excerpt
from ...sim.inspection.picking import standing_at
from ..objects import add_object
from ..properties.lists import Entry
from ..store import Simulation, simulation_of
from ..units import metres_per_unit
from .results import frames_of, shown_of

MADE = "footfall_handle"  # the custom property of an object that was made for an edit
SHAPES = {"MOVE": "ARROWS", "DUPLICATE": "ARROWS", "TURN": "ARROWS", "BEND": "SPHERE", "GAZE": "SPHERE"}
SIZES = {"ARROWS": 0.8, "SPHERE": 0.2}  # m
SIGHT = 4.0  # m ahead of them that a gaze's handle starts


def add_handle(edit: Entry, simulation: Simulation) -> None:
    """Amid its people, where it changes nothing."""
    scene = edit.id_data
    edit.handle = handle = add_object(scene, f"{edit.name} Handle", None, np.zeros(3))
    handle[MADE], handle.show_in_front, handle.empty_display_type = True, True, SHAPES[edit.kind]
    handle.empty_display_size = SIZES[handle.empty_display_type] / metres_per_unit(scene)
    edit.pivot, flies = Vector(), False
    if (people := people_of(edit, simulation)) is not None:
        edit.pivot, flies = _middle(edit, simulation, people), bool(people.recording.agents["flies"].any())
    edit.offset = Vector()
    handle.lock_location = [edit.kind == "TURN"] * 2 + [edit.kind == "TURN" or not (flies or edit.kind == "GAZE")]
    handle.lock_rotation, handle.lock_scale = (True, True, edit.kind in ("BEND", "GAZE")), (True,) * 3


def follow_range(edit: Entry) -> None:
    """Keep the handle of a bend or a turn with its people, when its frames have changed."""
    simulation = edit.handle and edit.kind in ("BEND", "TURN") and simulation_of(edit.id_data)
    if simulation and (people := people_of(edit, simulation)):
        offset, edit.pivot = edit.offset.copy(), _middle(edit, simulation, people)
        edit.offset = offset


def remove_handle(handle: bpy.types.Object | None) -> None:
    """Unless it serves something else."""
    if handle and MADE in handle and handle.is_editable and not handle.children:
        edits = (edit for scene in bpy.data.scenes for edit in scene.footfall.edits)
        if not any(handle in (edit.handle, edit.target) for edit in edits):
            bpy.data.objects.remove(handle)


def people_of(edit: Entry, simulation: Simulation) -> Excerpt | None:
    """As the edit finds them."""
    scene = edit.id_data
    report = shown_of(scene, simulation).reports.get(list(scene.footfall.edits).index(edit))
    return report.before if report else None


def _middle(edit: Entry, simulation: Simulation, people: Excerpt) -> np.ndarray:
    """In the scene's units."""
    scene, count, frames = edit.id_data, len(people), frames_of(edit.id_data, simulation)
    if edit.kind == "BEND":
        places = middles(people.recording, frames.time_of(edit.frame_start), frames.time_of(edit.frame_end))
    else:
        _, places, headings, heights, _ = standing_at(people.recording, max(frames.time_of(edit.frame), 0))
        if edit.kind == "GAZE":
            places = places + np.c_[SIGHT * np.cos(headings), SIGHT * np.sin(headings), heights]
    return places[:count].mean(axis=0) / metres_per_unit(scene)
