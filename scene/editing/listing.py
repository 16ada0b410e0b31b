"""Adds edits to a scene's list, and removes them."""

import bpy
import numpy as np

from ...sim.editing.identities import FIRST_COPY, from_text, parts_of, to_text
from ...sim.errors import FootfallError
from ...sim.inspection.picking import standing_at
from ..promoting.changes import changed_people, individuals
from ..properties.lists import Entry, add_to, remove_active
from ..store import Simulation
from ..units import frame_rate, metres_per_unit
from .handles import SHAPES, add_handle, people_of, remove_handle
from .results import shown_of, time_now

BEND_SECONDS = 2.5  # on each side of the current frame
COPY_GAP = 0.8  # m between people and their duplicates


def add_edit(scene: bpy.types.Scene, simulation: Simulation, kind: str, people: np.ndarray) -> Entry:
    """For some identities."""
    first_copy = next_copy(scene) if kind == "DUPLICATE" else 0
    deals = [edit.deal for edit in scene.footfall.edits if edit.kind == "DRESS"]
    edit = add_to(scene, "edit", kind.title())
    edit.kind, edit.people, edit.frame = kind, to_text(people), scene.frame_current
    edit.frame_start, edit.frame_end = scene.frame_start, scene.frame_end
    if kind == "BEND":
        reach = round(BEND_SECONDS * frame_rate(scene))
        edit.frame_start = max(min(scene.frame_current - reach, scene.frame_end - 2 * reach), scene.frame_start)
        edit.frame_end = min(edit.frame_start + 2 * reach, scene.frame_end)
    elif kind == "DRESS":
        edit.deal = max(deals, default=0) + 1
    elif kind == "DUPLICATE":
        edit.first_copy = first_copy
    if kind in SHAPES:
        add_handle(edit, simulation)
    if kind == "DUPLICATE":
        _set_aside(edit, simulation)
    return edit


def remove_edit(scene: bpy.types.Scene) -> None:
    """The active one, and its handle."""
    handle = scene.footfall.edits[scene.footfall.active_edit].handle
    remove_active(scene, "edit")
    remove_handle(handle)


def change_people(edit: Entry, people: np.ndarray, are_added: bool) -> None:
    if edit.kind == "DUPLICATE":
        raise FootfallError(f'"{edit.name}" keeps its people, so that its duplicates keep their numbers: add another')
    edit.people = to_text((np.union1d if are_added else np.setdiff1d)(from_text(edit.people), people))


def next_copy(scene: bpy.types.Scene) -> int:
    """Beyond any that an edit or a hero makes or names, so that nothing meant for one duplicate falls on another."""
    heroes = [entry.ordinal for entry in scene.footfall.hero_rigs]
    heroes += [ordinal for _, ordinal in individuals(changed_people(scene))]
    ends = [0, *(ordinal + 1 - FIRST_COPY for ordinal in heroes)]
    ends += [take.copies for take in scene.footfall.takes]
    for edit in scene.footfall.edits:
        ordinals = parts_of(from_text(edit.people))[1]
        ends.append(int(np.r_[0, ordinals, parts_of(from_text(edit.watched))[1]].max()) + 1 - FIRST_COPY)
        ends.append(edit.first_copy + len(ordinals) if edit.kind == "DUPLICATE" else 0)
    return max(ends)


def _set_aside(edit: Entry, simulation: Simulation) -> None:
    """Beside the originals, or else behind or ahead: wherever there is room."""
    scene = edit.id_data
    if (people := people_of(edit, simulation)) is None:
        return
    bodies = standing_at(people.recording, time_now(scene, simulation))
    tried: list[tuple] = []
    for angle in bodies.headings[0] + np.radians([90, -90, 180, 0]):
        way = np.array([np.cos(angle), np.sin(angle), 0])
        edit.offset = way * (np.ptp(bodies.feet[: len(people)] @ way) + COPY_GAP) / metres_per_unit(scene)
        remarks = shown_of(scene, simulation).remarks[len(scene.footfall.edits) - 1]
        tried.append((len(remarks.lost), len(remarks.notes), len(tried), edit.offset[:]))
        if not (remarks.fault or remarks.notes):
            return
    edit.offset = min(tried)[-1]
