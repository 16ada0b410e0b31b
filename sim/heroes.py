"""Keyed heroes and props as the simulation sees them: on each frame, an upright box with rounded corners."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .settings import Settings, setting

AVOIDANCES = (
    ("AUTO", "Auto", "People steer round characters and small things that travel. All else that moves is moving floor"),
    ("ALWAYS", "Always", "People steer round it wherever it is on each frame, and never stand on it or plan round it"),
    ("NEVER", "Never", "Its motion is ignored: it stays as it is on the first frame. A character is walked through"),
)

POST = 0.35  # m: the radius of the discs that cover a hero, and the most by which they are apart

BOX = np.dtype(  # in metres
    [
        ("x", np.float64),  # its middle; NaN while it is hidden
        ("y", np.float64),
        ("yaw", np.float64),  # radians from +X to its first axis, never wrapped
        ("along", np.float64),  # half its sides, without the rounding: both are 0 for a disc
        ("across", np.float64),
        ("rounding", np.float64),
        ("low", np.float64),
        ("high", np.float64),
    ]
)


@dataclass(frozen=True)
class HeroSettings(Settings):
    avoid: str = setting("AUTO", "Avoid", "How people treat this object as it moves", choices=AVOIDANCES)
    berth: float = setting(0.4, "Berth", "Gap that people keep from it, where there is room", 0, 10, "m")


@dataclass(frozen=True, eq=False)
class Hero:
    name: str
    boxes: np.ndarray  # (F,) BOX in world space, at even times from the shot's start to its end; one if it is still
    berth: float = HeroSettings.berth
    person: tuple[int, int] | None = None  # the crowd key and ordinal of one whom it stands for, and who ignores it


def posts_of(heroes: Sequence[Hero]) -> np.ndarray:
    """(P, 3) the middles of discs that cover the undersides of heroes on the first frame."""
    posts = [np.zeros((0, 3))]
    for box in (hero.boxes[0] for hero in heroes if np.isfinite(hero.boxes["x"][0]) and not hero.person):
        halves = np.maximum(np.array([box["along"], box["across"]]) + box["rounding"] - POST / 2, 0)
        x, y = np.meshgrid(*(np.linspace(-half, half, math.ceil(2 * half / POST) + 1) for half in halves))
        plan = (x + 1j * y).ravel() * np.exp(1j * box["yaw"])
        posts.append(np.column_stack([box["x"] + plan.real, box["y"] + plan.imag, np.full(len(plan), box["low"])]))
    return np.concatenate(posts)


def boxes_round(points: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """(F,) BOX round (P, 3) points as (F, 4, 4) matrices place them. It turns with whichever axis keeps most level."""
    turns = matrices[:, :3, :3]
    levelness = np.hypot(turns[:, 0], turns[:, 1]) / np.maximum(np.linalg.norm(turns, axis=1), 1e-30)
    axis = levelness.min(axis=0).round(3).argmax()
    yaws = np.unwrap(np.arctan2(turns[:, 1, axis], turns[:, 0, axis]), period=math.pi)
    placed = points @ turns.transpose(0, 2, 1) + matrices[:, None, :3, 3]
    plan = (placed[..., 0] + 1j * placed[..., 1]) * np.exp(-1j * yaws)[:, None]
    middles = (plan.real.min(axis=1) + plan.real.max(axis=1) + 1j * (plan.imag.min(axis=1) + plan.imag.max(axis=1))) / 2
    x, y = np.abs((plan - middles[:, None]).real), np.abs((plan - middles[:, None]).imag)
    along, across = x.max(axis=1), y.max(axis=1)
    cut = along + across - (x + y).max(axis=1)  # by which the corners are empty
    boxes, middles = np.zeros(len(matrices), BOX), middles * np.exp(1j * yaws)
    boxes["rounding"] = rounding = np.minimum(cut / (2 - math.sqrt(2)), np.minimum(along, across))
    boxes["x"], boxes["y"], boxes["yaw"] = middles.real, middles.imag, yaws
    boxes["along"], boxes["across"] = along - rounding, across - rounding
    boxes["low"], boxes["high"] = placed[..., 2].min(axis=1), placed[..., 2].max(axis=1)
    return boxes
