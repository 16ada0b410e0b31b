"""The active character's mapping, drawn over its armature as a stick figure with the name of each part."""

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Matrix

from ...scene.properties.character import mapping_in
from ...scene.properties.lists import Entry
from ...scene.read.placing import instancer_of
from ...sim.fitting.mapping import label_of, sticks_of
from ...sim.survey.palette import AMBER, BLUE, WHITE, Color, Key
from . import strokes
from .lettering import Sheet

_COLORS = {"left": BLUE, "right": AMBER}
_LINE_WIDTH, _DOT_SIZE = 3, 0.25


def draw_mapping(context: bpy.types.Context, entry: Entry) -> None:
    pixels = {}
    for part, place in joints_of(entry).items():
        if pixel := location_3d_to_region_2d(context.region, context.region_data, place):
            pixels[part] = np.array(pixel)
    for start, end in sticks_of(pixels):
        line = np.array([[(*pixels[start], 0), (*pixels[end], 0)]])
        strokes.draw(strokes.strokes_of(line, _color(end)), _LINE_WIDTH)
    sheet = Sheet(context)
    for part, pixel in pixels.items():
        sheet.tag(pixel, Key(_color(part), label_of(part).removeprefix("Left ").removeprefix("Right ")))
    for part, pixel in pixels.items():
        sheet.dot(pixel, _color(part), _DOT_SIZE)


def joints_of(entry: Entry) -> dict[str, tuple[float, ...]]:
    """Where each part's bone starts now, in the world."""
    matrix, bones = entry.armature.matrix_world, entry.armature.pose.bones
    if instancer := instancer_of(entry.armature, entry.id_data):
        matrix = instancer.matrix_world @ Matrix.Translation(-instancer.instance_collection.instance_offset) @ matrix
    return {part: tuple(matrix @ bones[name].head) for part, name in mapping_in(entry).bones.items() if name in bones}


def _color(part: str) -> Color:
    return _COLORS.get(part.rpartition("_")[2], WHITE)
