"""A biped along its course, on the floor and on links."""

import numpy as np

from ..characters import Character
from ..floor import Piece
from ..recording import Recording
from .passages import travel, trips_of
from .walks import Body, Course, Walk, size_of


def locomote(
    character: Character, recording: Recording, piece: Piece, row: int, course: Course, times: np.ndarray
) -> Body:
    agent = recording.agents[row]
    if len(trips := trips_of(recording, row, size_of(character.skeleton, agent))):
        recorded = recording.sample(times, np.array([row])).positions[:, 0] - piece.origin
        return travel(character, piece, agent, course, trips, times, recorded)
    return Walk(character, piece, agent, course).body_at(times)
