"""What the built-in clips hold. They are drawn from the right hand's grip: toward the thumb, out of the palm, and along
the fingers, in metres."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..acts import Prop, measured_prop
from ..rigs.quaternions import from_matrices
from ..rigs.skeleton import RIGHT
from .hands import Triple, hand_axes

# The points that meet the face.
CUP_RIM, CIGARETTE_END, PHONE_SPEAKER = (0.075, 0.048, -0.008), (0.014, 0.024, 0.045), (0, 0.012, 0.07)
ROLL_END = (0.075, 0.026, 0)
PAPER, CARDBOARD, COFFEE = (0.85, 0.83, 0.78), (0.36, 0.2, 0.09), (0.04, 0.018, 0.008)
CORK, EMBER, CASE, GLASS, CLOTH = (
    (0.7, 0.36, 0.1),
    (0.5, 0.08, 0.02),
    (0.05, 0.055, 0.07),
    (0.01,) * 3,
    (0.3, 0.03, 0.03),
)
BOOK_TURN, BOOK_OPENING = np.radians(40), np.radians(14)  # of its spine from the fingers; of each half from flat
CAMERA_TURN = np.radians(60)  # of the fingers above its lens
VIEWFINDER = (0.05, 0.06, 0)


class Tube(NamedTuple):
    rings: np.ndarray  # (R, N, 3)
    colors: Sequence[Triple]  # of its first end, each band, and its last end


@functools.cache
def prop_mesh(name: str) -> tuple[np.ndarray, list[list[int]], np.ndarray]:
    """Vertices (V, 3) from the grip along the axes of the neutral stand, faces, and their linear colors (F, 3)."""
    vertices: list[np.ndarray] = []
    faces: list[list[int]] = []
    colors: list[Triple] = []
    for rings, shades in PROPS[name]():
        grid = len(vertices) + np.arange(rings[..., 0].size).reshape(rings.shape[:2])
        after = np.roll(grid, -1, axis=1)
        bands = np.stack([grid[:-1], after[:-1], after[1:], grid[1:]], axis=-1).tolist()
        for band, shade in zip([[grid[0, ::-1].tolist()], *bands, [grid[-1].tolist()]], shades, strict=True):
            faces += band
            colors += [shade] * len(band)
        vertices += list(rings.reshape(-1, 3) @ hand_axes(RIGHT))
    return np.array(vertices), faces, np.array(colors)


def _turned(middle: Triple, axis: int, profile: Sequence[tuple[float, float]], sides: int) -> np.ndarray:
    """Rings round one of the hand's axes, each at a distance along it and of a radius."""
    along, radii = np.array(profile).T[..., None]
    angles = -np.arange(sides) * 2 * np.pi / sides
    rings = np.stack(np.broadcast_arrays(along, radii * np.cos(angles), radii * np.sin(angles)), axis=-1)
    return np.roll(rings, axis, axis=-1) + middle


def _slab(low: tuple[float, float], high: tuple[float, float], levels: Sequence[float], corner: float) -> np.ndarray:
    """Rings at levels out of the palm, round a rectangle with cut corners."""
    (left, near), (right, far) = low, high
    outline = [
        (left + corner, near), (right - corner, near), (right, near + corner), (right, far - corner),
        (right - corner, far), (left + corner, far), (left, far - corner), (left, near + corner),
    ]  # fmt: skip
    return np.array([[(across, level, along) for across, along in outline] for level in levels])


def _cup() -> list[Tube]:
    profile = ((-0.045, 0.026), (-0.02, 0.029), (0.04, 0.034), (0.075, 0.038), (0.075, 0.035), (0.06, 0.034))
    return [Tube(_turned((0, 0.016, 0.012), 0, profile, 14), (PAPER, PAPER, CARDBOARD, PAPER, PAPER, PAPER, COFFEE))]


def _cigarette() -> list[Tube]:
    profile = [(along, 0.004) for along in (-0.084, -0.078, -0.024, 0)]
    return [Tube(_turned(CIGARETTE_END, 1, profile, 6), (EMBER, EMBER, PAPER, CORK, PAPER))]


def _phone() -> list[Tube]:
    return [Tube(_slab((-0.034, -0.06), (0.034, 0.085), (0.003, PHONE_SPEAKER[1]), 0.006), (CASE, CASE, GLASS))]


def _book() -> list[Tube]:
    """Open on the palm. Points are turned as complex numbers."""
    tubes = []
    for sign in (1, -1):
        near, far = sorted((0, sign * 0.13))
        rings = _slab((near, -0.095), (far, 0.095), (-0.003, 0, 0.011), 0.002)
        opened = (rings[..., 0] + 1j * rings[..., 1]) * np.exp(1j * sign * BOOK_OPENING)
        turned = (opened.real - 0.045 + 1j * (rings[..., 2] + 0.03)) * np.exp(-1j * BOOK_TURN)
        tubes.append(Tube(np.stack([turned.real, opened.imag + 0.004, turned.imag], -1), (CLOTH, CLOTH, PAPER, PAPER)))
    return tubes


def _camera() -> list[Tube]:
    """Held by its right end. It is drawn with its lens along the fingers, and then turned."""
    body = _slab((-0.03, -0.035), (0.04, 0.01), (0, 0.12), 0.006)
    lens = _turned((0.003, 0.068, 0), 2, ((0.005, 0.029), (0.05, 0.029), (0.056, 0.031), (0.066, 0.031)), 12)
    cosine, sine = np.cos(CAMERA_TURN), np.sin(CAMERA_TURN)
    turn = np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])
    return [Tube(body @ turn, (CASE,) * 3), Tube(lens @ turn, (CASE, CASE, PAPER, CASE, GLASS))]


def _roll() -> list[Tube]:
    profile = ((-0.055, 0.012), (-0.04, 0.023), (0, 0.027), (0.055, 0.025), (0.075, 0.02))
    return [Tube(_turned((0, 0.012, 0.012), 0, profile, 10), (CORK, CORK, CORK, CORK, CORK, PAPER))]


PROPS = {"cup": _cup, "phone": _phone, "cigarette": _cigarette, "book": _book, "camera": _camera, "roll": _roll}
# What is ahead and what is up for each, as it would rest before someone.
AS_RESTING = {
    "cup": ((0, 0, 1), (1, 0, 0)),
    "phone": ((0, 0, 1), (0, 1, 0)),
    "cigarette": ((0, -1, 0), (1, 0, 0)),
    "book": ((np.sin(BOOK_TURN), 0, np.cos(BOOK_TURN)), (0, 1, 0)),
    "camera": ((-np.sin(CAMERA_TURN), 0, np.cos(CAMERA_TURN)), (np.cos(CAMERA_TURN), 0, np.sin(CAMERA_TURN))),
    "roll": ((0, 0, 1), (1, 0, 0)),
}


@functools.cache
def laid_down(name: str) -> tuple[Prop, np.ndarray, np.ndarray]:
    """A built-in prop as if it were the scene's, with the turn and then the shift that lay its mesh so."""
    ahead, up = np.array(AS_RESTING[name]) @ hand_axes(RIGHT)
    axes = np.array([ahead, np.cross(up, ahead), up])
    points = prop_mesh(name)[0] @ axes.T
    base = np.append((points.min(axis=0) + points.max(axis=0))[:2] / 2, points[:, 2].min())
    return measured_prop(name, points), from_matrices(axes), -base
