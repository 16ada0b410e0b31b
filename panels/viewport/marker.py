"""Marks the inspected agent: a ring round its feet, and its number over its head."""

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
_HEADROOM = 0.12  # m
_LINE_WIDTH, _DOT_SIZE = 2.5, 0.2


def draw_marker(context: bpy.types.Context, subject: Subject) -> None:
    """In pixels, so that nothing hides it."""
    story, frame = subject.story, context.scene.frame_current_final
    if not subject.moment(frame).is_present:
        return
    body, feet = story.recording.agents[story.agent], subject.place(frame)
    points = np.r_[[(0, 0, body["height"] + _HEADROOM)], _RING * _RING_SIZE * body["radius"]] + feet
    head, *ring = (
        location_3d_to_region_2d(context.region, context.region_data, point)
        for point in (points / metres_per_unit(context.scene)).tolist()
    )
    if None not in ring:
        corners = np.array(ring) @ np.eye(2, 3)
        gpu.state.blend_set("ALPHA")
        strokes.draw_boldly(strokes.strokes_of(np.stack([corners[:-1], corners[1:]], axis=1), AMBER), _LINE_WIDTH)
    if head is not None:
        sheet = Sheet(context)
        sheet.tag(np.array(head), Key(AMBER, f"Agent {story.agent}"))
        sheet.dot(np.array(head), AMBER, _DOT_SIZE)
