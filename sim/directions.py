"""The acts that a crowd is given, with the objects that they name. Places are in metres, in world space."""

from dataclasses import dataclass, field

import numpy as np

from .act_settings import ActSettings


@dataclass(frozen=True, eq=False)
class Thing:
    """A target, a prop, a seat or where props are put."""

    name: str
    track: np.ndarray  # (F, 3): its middle at even times from the shot's start to its end; one row if it is still
    shapes: tuple[np.ndarray, ...] = ()  # (T, 3, 3) corners of each mesh and instance in it, on the first frame
    facing: float = 0  # radians from +X toward +Y: where its own -Y points

    @property
    def points(self) -> np.ndarray:
        """(V, 3) all its corners, or the one place of an empty."""
        return np.concatenate(self.shapes).reshape(-1, 3) if self.shapes else self.track[:1]

    @property
    def base(self) -> np.ndarray:
        """(3,) the middle of its underside."""
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        return np.r_[(low[:2] + high[:2]) / 2, low[2]]

    def at(self, shares: np.ndarray) -> np.ndarray:
        """(T, 3) its middle at shares of the shot's length."""
        knots = np.linspace(0, 1, len(self.track))
        return np.column_stack([np.interp(shares, knots, values) for values in self.track.T])


@dataclass(frozen=True)
class Direction:
    """One entry of a crowd's list of acts."""

    name: str
    key: int  # lasting identity in its crowd
    settings: ActSettings = field(default_factory=ActSettings)
    cue: str = ""  # what is played: a role, or the name of a clip
    seconds: float = 0  # of the longest clip that the cue may mean; at 0, of the built-in ones
    things: tuple[Thing, ...] = ()  # the target, the props or the seats
    destination: Thing | None = None  # what props are put on
    partners: int | None = None  # the key of another crowd, whose people are met
