"""The places of people with goals: a dot and a name for each, and a line for each way between two."""

import functools

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...scene.reasoning import Places
from ...scene.units import length_text, metres_per_unit
from ...sim.survey.palette import AMBER, CYAN, GRAY, WHITE, Key
from . import strokes
from .lettering import Sheet

MOST_LABELS = 200  # of places, and of ways
_DOT_SIZE = 0.3


def draw_ways(places: Places, is_stale: bool) -> None:
    strokes.draw_boldly([(batch, GRAY if is_stale else color) for batch, color in _strokes(places)], 2)


def draw_names(context: bpy.types.Context, sheet: Sheet, places: Places) -> None:
    for point, key, is_place in labels_of(context.scene, places):
        there = (point / metres_per_unit(context.scene)).tolist()
        if pixel := location_3d_to_region_2d(context.region, context.region_data, there):
            sheet.tag(np.array(pixel), key)
            if is_place:
                sheet.dot(np.array(pixel), CYAN, _DOT_SIZE)


def labels_of(scene: bpy.types.Scene, places: Places) -> list[tuple[np.ndarray, Key, bool]]:
    """Each with its point, and whether it is a place's. Those come first, so that they get the room."""
    if not (survey := places.survey):
        return []
    spots, pairs = survey.spots, {(way.start, way.end, way.door) for way in survey.connections}
    labels = [(np.array(spot), Key(WHITE, name), True) for name, spot in spots.items()][:MOST_LABELS]
    for start, end, length, door in survey.connections[: 2 * MOST_LABELS]:
        is_mutual = (end, start, door) in pairs
        if start < end or not is_mutual:
            words = ", ".join(filter(None, (length_text(scene, length), door, f"only to {end}" * (not is_mutual))))
            labels.append((np.mean([spots[start], spots[end]], axis=0), Key(AMBER if door else CYAN, words), False))
    return labels


@functools.lru_cache(maxsize=1)
def _strokes(places: Places) -> strokes.Strokes:
    if not (survey := places.survey):
        return []
    lines = np.array([(survey.spots[way.start], survey.spots[way.end]) for way in survey.connections]).reshape(-1, 2, 3)
    has_door = np.array([way.door != "" for way in survey.connections], bool)
    return strokes.strokes_of(lines[~has_door], CYAN) + strokes.strokes_of(lines[has_door], AMBER)


def release() -> None:
    _strokes.cache_clear()
