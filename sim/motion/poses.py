"""Poses: a pure function of Recording, agent and time, so any slice of agents or frames can be made alone."""

import functools
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..recording import Recording
from .analysis import build_repertoire
from .clips import human_clips
from .human import human_skeleton
from .legs import solve_legs
from .passages import travel, trips_of
from .repertoire import Repertoire
from .walks import Course, Walk, size_of


class Poses(NamedTuple):
    """One agent at given times. Every array is continuous over time, in sign too."""

    places: np.ndarray  # (T, 3) m, world space: the origin of character space
    facings: np.ndarray  # (T,) radians from +X toward +Y
    size: float  # scales character space
    rotations: np.ndarray  # (T, B, 4), as in a Clip
    shifts: np.ndarray  # (T, 3), as in a Clip


@functools.cache
def human_repertoire() -> Repertoire:
    return build_repertoire(human_skeleton(), human_clips())


def pose_agent(repertoire: Repertoire, recording: Recording, piece: Piece, row: int, times: np.ndarray) -> Poses:
    """An agent that appears, on the floor `piece`, at one or more times in seconds."""
    agent = recording.agents[row]
    size = size_of(repertoire, agent)
    life = slice(int(agent["first"]), int(agent["last"]) + 1)
    places = recording.offsets[life, row] + (recording.origin - piece.origin)
    course = Course(places, recording.headings[life, row].astype(float), life.start, recording.rate)
    if len(trips := trips_of(recording, row, size)):
        recorded = recording.sample(times, np.array([row])).positions[:, 0] - piece.origin
        body = travel(repertoire, piece, agent, course, trips, times, recorded)
    else:
        body = Walk(repertoire, piece, agent, course).body_at(times)
    solve_legs(repertoire.legs, body.feet, body.rotations, body.shifts)
    return Poses(body.places + piece.origin, body.facings, size, body.rotations, body.shifts)
