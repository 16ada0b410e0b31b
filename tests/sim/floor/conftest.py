import dataclasses
import heapq

import numpy as np
import pytest
from soups import scenery

from footfall.sim.floor import piece_steps
from footfall.sim.floor.cells import NONE
from footfall.sim.progress import finish
from footfall.sim.settings import FloorSettings


class Built:
    """A floor that has been checked for soundness, with questions in world space that need no path search."""

    def __init__(self, *objects, anchors=(), areas=None, volumes=(), barred=(), **settings):
        plain = scenery(*objects, anchors=anchors)
        areas = None if areas is None else np.array(areas, np.int32)[plain.owners]
        self.scenery = dataclasses.replace(plain, areas=areas, volumes=tuple(volumes))
        self.adopt(finish(piece_steps(self.scenery, FloorSettings(**settings), frozenset(barred))))

    def adopt(self, piece):
        self.piece = piece
        self.cells, self.edges = self.piece.subdivision
        self.homes = np.repeat(np.arange(len(self.cells)), self.cells["end"] - self.cells["first"])
        self.starts, self.ends = (np.c_[self.edges[f"{end}x"], self.edges[f"{end}y"]] for end in "ab")
        self.islands = self.cells["island"].max() + 1
        self.check_cells()
        self.check_portals()
        self.check_against_plain()

    def check_cells(self):
        following = np.arange(1, len(self.edges) + 1)
        following[self.cells["end"] - 1] = self.cells["first"]
        runs = self.ends - self.starts
        assert (self.starts[following] == self.ends).all()
        assert (self.edges["width"] > 0).all()
        np.testing.assert_allclose(self.edges["width"], np.hypot(*runs.T))
        assert np.isfinite(self.edges["az"]).all()
        directions = runs[:, 0] + 1j * runs[:, 1]
        turns = np.angle(directions[following] / directions)
        assert turns.min() > -1e-8
        np.testing.assert_allclose(np.bincount(self.homes, turns), 2 * np.pi)

    def check_portals(self):
        portals, walls = np.flatnonzero(self.edges["twin"] != NONE), self.edges["twin"] == NONE
        twins = self.edges["twin"][portals]
        assert (self.edges["twin"][twins] == portals).all()
        assert (self.starts[twins] == self.ends[portals]).all()
        assert (self.edges["az"][twins] == self.edges["bz"][portals]).all()
        assert (self.edges["beyond"][portals] == self.homes[twins]).all()
        assert (self.edges["beyond"][walls] == NONE).all()
        assert (self.cells["island"][self.homes[twins]] == self.cells["island"][self.homes[portals]]).all()
        corners = sorted(map(tuple, self.starts[walls]))
        assert corners == sorted(map(tuple, self.ends[walls]))

    def check_against_plain(self):
        (cells, edges), on_plain = self.piece.plain, self.edges["plain"] != NONE
        corners = set(edges[["ax", "ay"]].tolist())
        assert corners == set(edges[["ax", "ay"]][edges["twin"] == NONE].tolist())
        sources, pieces, homes = self.edges["plain"][on_plain], self.edges[on_plain], self.cells["plain"][self.homes]
        np.testing.assert_allclose(np.bincount(sources, pieces["width"]), edges["width"])
        assert ((cells["first"][homes[on_plain]] <= sources) & (sources < cells["end"][homes[on_plain]])).all()
        assert (pieces["clearance"] == edges["width"][sources].astype(np.float32)).all()
        assert (np.r_[self.edges["plain"], NONE][pieces["twin"]] == edges["twin"][sources]).all()
        assert np.isinf(self.edges["clearance"][~on_plain]).all()
        assert (homes[self.edges["twin"]] == homes)[~on_plain].all()
        assert (self.cells["island"] == cells["island"][self.cells["plain"]]).all()
        areas = self.cells["area"]
        borders = (self.edges["twin"] != NONE) & (areas[self.homes] != areas[self.edges["beyond"]])
        assert set(map(tuple, self.starts)) == corners | set(map(tuple, self.starts[borders]))

    def locate(self, *points):
        cells, heights = self.piece.locate(np.array(points, float) - self.piece.origin)
        return cells, heights + self.piece.origin[2]

    def height(self, *point):
        return self.locate(point)[1][0]

    def has(self, *point):
        return abs(self.height(*point) - point[2]) < 0.002

    def widest(self, start, goal):
        """The narrowest portal on the widest way between two points on the floor; 0 when there is no way."""
        (start, goal), _ = self.locate(start, goal)
        assert NONE not in (start, goal)
        waiting, seen = [(-np.inf, start)], set()
        while waiting:
            width, cell = heapq.heappop(waiting)
            if cell == goal:
                return -width
            if cell not in seen:
                seen.add(cell)
                for edge in self.edges[self.cells["first"][cell] : self.cells["end"][cell]]:
                    if edge["beyond"] != NONE:
                        heapq.heappush(waiting, (max(width, -edge["clearance"]), edge["beyond"]))
        return 0

    def holes(self):
        """How many more wall rings there are than islands, by Euler's formula."""
        return self.islands - len(self.cells) + (self.edges["twin"] != NONE).sum() // 2


@pytest.fixture
def build():
    return Built
