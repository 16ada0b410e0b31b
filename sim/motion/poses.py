"""Poses: a pure function of Recording, agent and time, so any slice of agents or frames can be made alone."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..recording import Recording
from .analysis import build_repertoire
from .blend import Manner, blend
from .clips import human_clips
from .feet import place_feet
from .ground import Ground
from .human import human_skeleton
from .legs import solve_legs
from .looks import draw
from .pelvis import MARGIN, carry_pelvis
from .planning import plan_steps
from .repertoire import Repertoire
from .swings import shape_swings
from .track import LEAD_IN, RATE, follow, moments_at

TEMPO = (0.96, 1.05)  # the range of people's own seconds, in those of their size
VIGOR = (0.75, 1.2)
BEYOND = 0.5  # s outside a life for which motion carries on, as motion blur needs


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
    look, life = int(agent["look"]), slice(int(agent["first"]), int(agent["last"]) + 1)
    size = float(agent["height"]) / repertoire.skeleton.height
    second = math.sqrt(size) * draw(look, "tempo", *TEMPO)
    manner, ground = Manner(draw(look, "vigor", *VIGOR), draw(look, "idling")), Ground(piece.surface, size)
    _, legs, gaits, curves, _ = repertoire

    places = (recording.offsets[life, row] + (recording.origin - piece.origin)) / size
    track = follow(places, recording.headings[life, row].astype(float), recording.rate * second / RATE, gaits, ground)
    steps = plan_steps(track, gaits, legs, ground, draw(look, "phase"))
    shape_swings(steps, curves, legs, ground)

    start, end = LEAD_IN / RATE, (len(track) - 1 - LEAD_IN) / RATE
    times = np.clip(start + (times - life.start / recording.rate) / second, start - BEYOND, end + BEYOND)
    near = track[int(times.min() * RATE) - MARGIN : int(times.max() * RATE) + MARGIN + 1]
    pelvis, shifts = blend(repertoire, near, manner, bones=1)
    carry_pelvis(near, legs, place_feet(steps, curves, legs, near), pelvis, shifts, np.empty(len(near)))

    moments = moments_at(track, times)
    rotations, shifts = blend(repertoire, moments, manner, len(repertoire.skeleton.names))
    solve_legs(legs, place_feet(steps, curves, legs, moments), rotations, shifts)
    places = np.column_stack([moments["x"], moments["y"], moments["support"]]) * size + piece.origin
    return Poses(places, moments["facing"], size, rotations, shifts)
