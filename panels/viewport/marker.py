"""Marks the inspected agent: a ring on the floor round it, and its number and its action over its head."""

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

from ...scene.inspector import Subject
from ...scene.units import metres_per_unit
from ...sim.survey.palette import AMBER, Key
from . import strokes
from .lettering import Sheet

_RING = np.exp(2j * np.pi * np.arange(33) / 32).view(float).reshape(-1, 2) @ np.eye(2, 3)
_RING_SIZE = 1.8  # of the body's radius
_HEADROOM = np.array([0, 0, 0.08])  # m
_LINE_WIDTH, _DOT_SIZE = 2.5, 0.2


def draw_ring(subject: Subject) -> None:
    """In metres from the floor under the agent."""
    points = _RING * _RING_SIZE * subject.story.recording.agents["radius"][subject.story.agent]
    strokes.draw_boldly(strokes.strokes_of(np.stack([points[:-1], points[1:]], axis=1), AMBER), _LINE_WIDTH)


def draw_number(context: bpy.types.Context, subject: Subject) -> None:
    point = (subject.axis(context.scene)[1] + _HEADROOM) / metres_per_unit(context.scene)
    if pixel := location_3d_to_region_2d(context.region, context.region_data, point.tolist()):
        sheet = Sheet(context)
        sheet.tag(np.array(pixel), Key(AMBER, label_of(subject, context.scene.frame_current_final)))
        sheet.dot(np.array(pixel), AMBER, _DOT_SIZE)


def label_of(subject: Subject, frame: float) -> str:
    story, pursuits = subject.story, subject.story.pursuits
    if pursuits and (attempt := pursuits.attempt(int(story.recording.step_at(subject.time_of(frame))))):
        return f"Agent {story.agent} · {pursuits.topics.goals[attempt.goal][0]} · {attempt.text}"
    return f"Agent {story.agent}"
