"""Marks the inspected agent: a ring on the floor round it, with its number."""

import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...scene.inspector import Subject
from ...scene.units import metres_per_unit
from ...sim.survey.palette import AMBER, Key
from . import strokes
from .lettering import Sheet

_RING = np.exp(2j * np.pi * np.arange(33) / 32).view(float).reshape(-1, 2) @ np.eye(2, 3)
_RING_SIZE = 1.8  # of the body's radius
_LINE_WIDTH = 2.5


def draw_marker(context: bpy.types.Context, subject: Subject) -> None:
    """In pixels, so that nothing hides it."""
    story, frame = subject.story, context.scene.frame_current_final
    if not subject.moment(frame).is_present:
        return
    points = subject.place(frame) + _RING * _RING_SIZE * story.recording.agents["radius"][story.agent]
    ring = [
        location_3d_to_region_2d(context.region, context.region_data, point)
        for point in (points / metres_per_unit(context.scene)).tolist()
    ]
    if None not in ring:
        pixels, sheet = np.array(ring), Sheet(context)
        gpu.state.blend_set("ALPHA")
        lines = np.stack([pixels[:-1], pixels[1:]], axis=1) @ np.eye(2, 3)
        strokes.draw_boldly(strokes.strokes_of(lines, AMBER), _LINE_WIDTH)
        below = np.array([pixels[:, 0].mean(), pixels[:, 1].min() - sheet.line - 2 * sheet.pad])
        sheet.tag(below, Key(AMBER, f"Agent {story.agent}"))
