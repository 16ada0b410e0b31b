"""The answer to why a spot is floor or is not."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np


class Cause(Enum):
    """Each value serves as a title."""

    FLOOR = "Floor"
    TOO_HIGH = "Too High"  # it is floor, but a ledge cuts it off from the floor beside it
    TOO_STEEP = "Too Steep"
    TOO_LOW = "Too Low"
    TOO_NARROW = "Too Narrow"
    INSIDE = "Inside Something"
    FACES_DOWN = "Faces Down"
    OBSTACLE = "Obstacle"
    COVERED = "Covered"
    BARRED = "Barred Area"
    DROPPED = "Dropped Island"
    NOTHING = "Nothing There"
    UNKNOWN = "Not Floor"


@dataclass(frozen=True)
class Reason:
    kind: Cause
    message: str
    blamed: str = ""  # an object's name
    marks: np.ndarray = field(default_factory=lambda: np.empty((0, 2, 3)))  # (K, 2, 3) segments that show the measure

    @property
    def is_floor(self) -> bool:
        """Whether the body can stand there, even if it cannot walk there."""
        return self.kind in (Cause.FLOOR, Cause.TOO_HIGH)


def metres(length: float) -> str:
    return f"{length:.2f} m" if length >= 0.0995 else f"{100 * length:.1f} cm"


def upright(point: np.ndarray, rise: float) -> np.ndarray:
    """One mark, from a point straight up or down."""
    return np.array([[point, point + np.array([0, 0, rise])]])
