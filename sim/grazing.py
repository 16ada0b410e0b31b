"""What the herds did to the pasture and on it, as a Recording keeps it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

HOUR, DAY = 3600.0, 86_400.0  # s
ROW_PITCH = math.sqrt(3) / 2  # cells from one row of hexagons to the next
NO_GRASS = -1
SITE, WATER, REST = 1, 2, 4  # the marks of a cell
BITE_SECONDS = 8.0  # over which a bite shows in the grass

# An entry's choice, unless it is one of the cells in view, which count from 1 to 15.
NO_MOVE, FOR_LEADER, FOR_HERD, LONG_MOVE = 0, -1, -2, -3


class Activity(IntEnum):
    GRAZE = 0
    DRINK = 1
    RUMINATE = 2
    SHORT_REST = 3
    LONG_REST = 4
    JOIN = 5  # it comes back to the herd, or steps away from a neighbor
    FOLLOW = 6
    LEAD = 7


ENTRY = np.dtype(  # an animal has ended a move, or with NO_MOVE begins an activity
    [
        ("time", np.float32),  # s from the shot's first frame
        ("animal", np.int32),  # an index into the Grazing's `animals`
        ("cell", np.int32),
        ("bite", np.float32),  # g of grass that it takes there
        ("direction", np.int8),  # sixths of a turn from +X toward +Y
        ("choice", np.int8),
        ("activity", np.int8),  # the one that it begins, or that it has moved for
        ("leads", np.bool_),
        ("collides", np.bool_),  # the cell was taken
    ]
)
IDENTITY = np.dtype([("crowd", np.int32), ("ordinal", np.int32)])


class Lattice(NamedTuple):
    """Hexagons in rows along X, of which the odd ones are shifted by half a cell. They are numbered row by row."""

    x: float  # m: the middle of cell 0
    y: float
    pitch: float  # m between neighbors
    columns: int
    rows: int

    def middles(self, cells: np.ndarray) -> np.ndarray:
        """(N, 2)"""
        rows, columns = np.divmod(cells, self.columns)
        return np.column_stack([columns + rows % 2 / 2, rows * ROW_PITCH]) * self.pitch + (self.x, self.y)

    @property
    def cell_area(self) -> float:
        return ROW_PITCH * self.pitch**2


@dataclass(frozen=True, eq=False)
class Grazing:
    """Places are in metres in world space, and grass is in grams of dry matter on a cell."""

    lattice: Lattice
    start: float  # s from the midnight at which the herds set out, to the first frame
    names: tuple[str, ...]  # of the kinds of grass
    fulls: np.ndarray  # (K,) of each kind, on a cell that is fully grown
    heights: np.ndarray  # (C,) float32, of the ground; NaN where there is none
    kinds: np.ndarray  # (C,) int8, or NO_GRASS
    marks: np.ndarray  # (C,) uint8
    grass: np.ndarray  # (C,) float32, on the first frame
    eaten: np.ndarray  # (C,) float32, until then
    animals: np.ndarray  # (A,) IDENTITY
    entries: np.ndarray  # ENTRY in order of time: those of the shot, and of the 24 hours before it at the most

    def grass_at(self, seconds: float) -> np.ndarray:
        """(C,) so long after the first frame."""
        bites = self.entries[(self.entries["time"] > 0) & (self.entries["bite"] > 0)]
        taken = bites["bite"] * np.clip((seconds - bites["time"]) / BITE_SECONDS, 0, 1)
        return self.grass - np.bincount(bites["cell"], taken, len(self.grass))

    def header(self) -> dict[str, Any]:
        return {"lattice": self.lattice, "start": self.start, "names": self.names}

    def arrays(self) -> dict[str, np.ndarray]:
        return {f"grazing_{name}": getattr(self, name) for name in _ARRAYS}

    @classmethod
    def from_parts(cls, header: Mapping[str, Any], archive: Any) -> "Grazing":
        arrays = (archive[f"grazing_{name}"] for name in _ARRAYS)
        return cls(Lattice(*header["lattice"]), header["start"], tuple(header["names"]), *arrays)


_ARRAYS = [field.name for field in fields(Grazing) if field.type is np.ndarray]
