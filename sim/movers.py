"""Rigid objects that move during a shot: each one's shape in its own space, and where that space is on each frame."""

from dataclasses import dataclass

import numpy as np

CUT = 60.0  # m/s over which an object has jumped to another place, and has not traveled there


@dataclass(frozen=True, eq=False)
class Mover:
    """All the meshes that one object carries. Its own space has that object's axes, in metres."""

    name: str
    vertices: np.ndarray  # (V, 3) float64
    triangles: np.ndarray  # (T, 3) int32, counter-clockwise seen from the front
    roles: np.ndarray  # (T,) uint8: AUTO, FLOOR or OBSTACLE
    matrices: np.ndarray  # (F, 4, 4) from its own space to the world, on each frame; none of them mirrors
    is_shown: np.ndarray  # (F,) bool
    rate: float  # frames a second
    start: float = 0  # s of the first matrix, from the shot's first frame; below 0 with a pre-roll
    is_physical: bool = False  # a simulation moves it, so nobody knows ahead where it goes
    is_hero: bool = False  # while it travels, people steer round it as the Hero of the same name
    is_tread: bool = False  # a step of a belt: it carries feet, and is no part of the floor
    later: "Mover | None" = (
        None  # what its keys do after the shot, at a lower rate; by this people know where it is bound
    )

    def at(self, times: np.ndarray | float) -> np.ndarray:
        """(..., 4, 4) at any times. It rests before its first frame and after its last."""
        frames = np.clip((np.asarray(times, float) - self.start) * self.rate, 0, len(self.matrices) - 1)
        before = frames.astype(np.int64)
        first, second = self.matrices[before], self.matrices[np.minimum(before + 1, len(self.matrices) - 1)]
        is_cut = np.linalg.norm((second - first)[..., :3, 3], axis=-1) * self.rate > CUT
        shares = np.where(is_cut, np.round(frames - before), frames - before)
        return first + shares[..., None, None] * (second - first)

    def shows_at(self, times: np.ndarray | float) -> np.ndarray:
        frames = np.rint((np.asarray(times, float) - self.start) * self.rate)
        return self.is_shown[np.clip(frames, 0, len(self.is_shown) - 1).astype(np.int64)]
