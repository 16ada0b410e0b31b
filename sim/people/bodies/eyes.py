"""An eye: an opening in the face, a ball that turns, and an upper lid that rolls over it."""

import numpy as np

from ..figures import Face
from ..loft import Loft
from .physique import EYE
from .shapes import around, points_of
from .weights import rigid

RADIUS, LID_RADIUS = 0.0175, 0.0187  # m
HALF_WIDTH, ABOVE, BELOW = 0.0146, 0.0098, 0.0062  # m: the opening, from the middle of the eye
BALL = {10.5: "iris", 23: "dark", 25: "white", 52: "white", 88: ""}  # degrees from the pupil, and what follows
BALL_SIDES = 10
LID_EDGE = 17.5  # degrees above the pupil
LID_COLUMNS = np.radians([-68, -45, -22, 0, 22, 45, 68])


def add_eye(loft: Loft, face: Face, socket: np.ndarray) -> None:
    """`socket` is the border of a hole in the face, from its upper corner by the nose."""
    center = np.array(EYE)
    _add_opening(loft, socket, center)
    polar, angles = np.radians(list(BALL))[:, None], around(BALL_SIDES)
    rings = points_of(np.cos(polar), np.sin(polar) * np.cos(angles), np.sin(polar) * np.sin(angles))
    ball = loft.sheet(center + RADIUS * rings, rigid("eye"), list(BALL.values())[:-1])
    loft.cap(ball[0], "dark")
    edge, lash = LID_EDGE - 2 * face.age + 2 * face.lashes, 7 if face.lashes else 4.5
    rises = np.radians([100, 75, 50, edge + lash, edge, edge])[:, None]
    radii = np.array([LID_RADIUS] * 4 + [LID_RADIUS + 0.0008 * face.lashes, RADIUS - 0.001])[:, None, None]
    lid = points_of(np.cos(LID_COLUMNS) * np.cos(rises), np.sin(LID_COLUMNS), np.cos(LID_COLUMNS) * np.sin(rises))
    loft.sheet(center + radii * lid, rigid("lids"), ["skin"] * 3 + ["dark"] * 2, wrap=False)


def _add_opening(loft: Loft, socket: np.ndarray, center: np.ndarray) -> None:
    """Rings from the socket to an almond that lies just outside the lid."""
    angles = np.radians(150) - around(len(socket))
    across, sines = HALF_WIDTH * np.cos(angles), np.sin(angles)
    up = np.where(sines > 0, ABOVE, BELOW) * sines * abs(sines) ** 0.25 + 0.02 * across
    radii = LID_RADIUS + 0.0003
    almond = center + points_of(np.sqrt(radii**2 - across**2 - up**2), across, up)
    toward = loft.vertices[socket] * (1, loft.sign, 1) - almond
    rings = loft.add(almond + np.array([0.5, 0.18, 0])[:, None, None] * toward, rigid("head"))
    lower = sines + np.roll(sines, -1) < 0
    loft.join([socket, *rings[:2]], "skin")
    loft.join(rings[1:], "skin", skip=lower)
    loft.join(rings[1:], "lips", skip=~lower)  # the line that a shut eye shows
