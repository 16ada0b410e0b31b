"""Poses: a pure function of Recording, agent and time, so any slice of agents or frames can be made alone."""

from typing import NamedTuple

import numpy as np

from .beasts.leaps import QUADRUPED
from .characters import Character
from .floor import Piece
from .motion.locomotion import locomote
from .motion.passages import BIPED
from .motion.walks import course_of, size_of
from .recording import Recording


class Carried(NamedTuple):
    """A prop at the same times as its carrier's poses, whether in hand or at rest."""

    prop: int | str  # an index into the Recording's props, or the name of a built-in one
    places: np.ndarray  # (T, 3) m, world space: the origin of the prop's own space
    turns: np.ndarray  # (T, 4): from its own space to the world's, continuous in sign
    size: float  # scales it
    is_shown: np.ndarray  # (T,) bool


class Poses(NamedTuple):
    """One agent at given times. Every array is continuous over time, in sign too."""

    places: np.ndarray  # (T, 3) m, world space: the origin of character space
    facings: np.ndarray  # (T,) radians from +X toward +Y
    size: float  # scales character space
    rotations: np.ndarray  # (T, B, 4), as in a Clip
    shifts: np.ndarray  # (T, 3), as in a Clip
    props: tuple[Carried, ...] = ()


def pose_agent(character: Character, recording: Recording, piece: Piece, row: int, times: np.ndarray) -> Poses:
    """An agent that appears, on the floor `piece`, at one or more times in seconds."""
    mover = QUADRUPED if character.skeleton.is_quadruped else BIPED
    body = locomote(character, recording, piece, row, course_of(recording, piece, row), mover)(times)
    character.solve_legs(body.feet, body.rotations, body.shifts)
    size = size_of(character.skeleton, recording.agents[row])
    return Poses(body.places + piece.origin, body.facings, size, body.rotations, body.shifts)
