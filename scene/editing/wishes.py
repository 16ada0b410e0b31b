"""Says when an edit is lost on its people: they lack the color, the part or someone to look at."""

import bpy
import numpy as np

from ...sim.editing.changes import Dye, Wear, Wish
from ...sim.editing.edited import Edited, Report
from ...sim.words import people
from ..properties.cast import character_with, is_figure
from ..properties.lists import Entry
from ..read.parts import shown_parts
from .aims import aim_of, watched_row


def unmet_wishes(edit: Entry, edited: Edited, report: Report) -> tuple[str, ...]:
    notes = _lacks(edit.id_data, edited, report)
    if edit.watched and aim_of(edit) is None and watched_row(edit, edited) is None:
        notes += ("The person whom they look at is not in the shot, so they look where they did",)
    return notes


def _lacks(scene: bpy.types.Scene, edited: Edited, report: Report) -> tuple[str, ...]:
    if not isinstance(wish := report.edit.change, Dye | Wear):
        return ()
    keys, counts = np.unique(edited.agents["character"][report.rows], return_counts=True)
    if not (count := sum(int(count) for key, count in zip(keys, counts, strict=True) if not _has(scene, key, wish))):
        return ()
    if isinstance(wish, Wear):
        return (f'"{wish.part}" is no alternative part for {people(count)}: list it under their character\'s Parts',)
    return (f"The color is lost on {people(count)}: pick a Material that their character wears",)


def _has(scene: bpy.types.Scene, key: int, wish: Wish) -> bool:
    if (entry := character_with(scene, key)) is None or entry.armature is None:
        return is_figure(key) and isinstance(wish, Dye)
    listed = {item.part for group in entry.wardrobe.groups for item in group.parts if item.part}
    if isinstance(wish, Wear):
        return any(thing.name == wish.part for part in listed for thing in (part, *part.children_recursive))
    slots = (slot for thing in shown_parts(entry.armature, listed) for slot in thing.material_slots)
    return any(slot.material and slot.material.name == wish.material for slot in slots)
