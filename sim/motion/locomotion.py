"""A body along its course, on the floor and on links."""

from collections.abc import Callable

import numpy as np

from ..characters import Character
from ..floor import Piece
from ..recording import Recording
from .passages import Mover, travel, trips_of
from .walks import Body, Course, size_of


def locomote(
    character: Character, recording: Recording, piece: Piece, row: int, course: Course, mover: Mover
) -> Callable[[np.ndarray], Body]:
    """The body, as a function of one or more times."""
    agent = recording.agents[row]
    if not len(trips := trips_of(recording, row, size_of(character.skeleton, agent))):
        return mover.walk(character, piece, agent, course).body_at

    def body_at(times: np.ndarray) -> Body:
        recorded = recording.sample(times, np.array([row])).positions[:, 0] - piece.origin
        return travel(character, piece, agent, course, trips, times, recorded, mover)

    return body_at
