"""What the floor says of the classed objects: where each is, which places are connected, and how far the walk is."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from ...bcool.classes import Classes, read_classes
from ...directions import Thing
from ...errors import FootfallError
from ...floor.arrays import any_of
from ...floor.cells import NONE
from ...floor.tree import boxes_around, tree_of
from ...minds import DOOR, EVERYWHERE, PLACE, THING, Classed, Lore
from ...navigation import Floor
from ...paths import select
from ..senses.marks import MARK, bounds_of
from .locating import Locator
from .passages import closure_of, passages_of, shut_in, stretches_of
from .territories import Territories, doors_crossed, middles_of, territories_of, zone_of
from .tiles import Tiles, tiles_of

THROUGH_A_DOOR = 1e4  # m that it is taken for, so that the nearest place is one on this side
WORTH_A_WORD = 0.25  # share of a place's floor that its zone must lose

Point: TypeAlias = tuple[float, float, float]  # m, in world space


class Connection(NamedTuple):
    """It leads one way. The way back, if there is one, is another."""

    start: str
    end: str
    length: float  # m of the walk from spot to spot
    door: str = ""


@dataclass(frozen=True)
class Survey:
    spots: dict[str, Point]  # of each place that has floor, those without an object too
    connections: tuple[Connection, ...]
    whereabouts: dict[str, str]  # each thing's place
    warnings: tuple[str, ...]


def survey(lore: Lore, floor: Floor, radius: float | None = None) -> Survey:
    """The radius is the profile's unless it is given."""
    land = Geography(lore, read_classes(lore.sources), floor, radius)
    spots = {name: land.spot_of(name) for name in land.places if name in land.tiles}
    return Survey(spots, land.connections, land.whereabouts, land.warnings)


def objects_of(lore: Lore, classes: Classes, ancestor: str) -> list[Classed]:
    for one in lore.objects:
        if one.kind not in classes.kinds:
            raise FootfallError(
                f'"{one.thing.name}" has the class "{one.kind}", which no text defines: pick another, or add that text'
            )
    return [one for one in lore.objects if ancestor in classes.kinds[one.kind].ancestors]


class Geography:
    """For one size of body, on the first frame. Objects are known by their names."""

    def __init__(self, lore: Lore, classes: Classes, floor: Floor, radius: float | None = None) -> None:
        zoned, things, doors = ([one.thing for one in objects_of(lore, classes, kind)] for kind in (PLACE, THING, DOOR))
        self.floor, self.radius = floor, floor.planner.radius if radius is None else float(radius)
        if len(floor.world.subdivision.cells) == 0:
            raise FootfallError("There is no floor for the places to be on: add a mesh that people can stand on")
        self.places = [thing.name for thing in zoned]  # those of the objects, and then those that have none
        tiles, doors = tiles_of(floor, self.radius), doors if zoned else []
        tree, zones = tree_of(boxes_around(tiles.spots.points)), tuple(zone_of(thing, floor) for thing in zoned)
        crossed = doors_crossed(tiles, doors, floor.world.origin, self.radius)
        if zones:
            own = territories_of(floor, tiles, tree, zones, tiles.is_mutual & (crossed == NONE))
            labels = self._with_rooms_behind(
                doors, tiles, own.labels, crossed, {one.thing.name for one in lore.objects}
            )
        else:
            own, labels = Territories(*np.zeros((3, 0))), np.where(tiles.spots.cells == NONE, NONE, 0)
            self.places.append(EVERYWHERE)
        costs = tiles.lengths + THROUGH_A_DOOR * (crossed != NONE)
        nearest = np.r_[labels, NONE][tiles.spread(np.flatnonzero(labels != NONE), costs)[0]]
        self.locator = Locator(floor, tiles, tree, labels, nearest, own.sizes, zones)

        middles = middles_of(tiles, labels, len(self.places))
        marks = np.array([bounds_of(thing.points - floor.world.origin, thing.facing) for thing in things], MARK)
        beside = {one.name: tile for one, tile in zip(things, self.locator.tiles_by(marks).tolist(), strict=True)}
        self.whereabouts = {name: self.places[nearest[tile]] for name, tile in beside.items() if tile != NONE}
        every = beside | dict(zip(self.places, middles.tolist(), strict=True))
        self.tiles = {name: tile for name, tile in every.items() if tile != NONE}  # where one stands for each
        self._walks: dict[tuple[str, str], float] = {}

        passages = passages_of(stretches_of(tiles, labels, len(middles), crossed), tiles.spots.points[middles])
        self.connections = self._connections(passages.tolist(), doors)
        self.warnings = (*self._of_zones(zoned, own), *self._of_passages(passages, middles != NONE, doors))

    def spot_of(self, name: str) -> Point:
        x, y, z = (self.locator.tiles.spots.points[self.tiles[name]] + self.floor.world.origin).tolist()
        return x, y, z

    def travel(self, start: str, end: str) -> float:
        """m of the walk, which is infinite if there is none. It is 0 to and from what has no spot of its own."""
        if start == end or not (start in self.tiles and end in self.tiles and self._are_somewhere(start, end)):
            return 0.0
        if (start, end) not in self._walks:  # who asks for one mostly asks for many, and a batch costs little more
            self._measure([*((start, other) for other in self._round(start)), (start, end)])
        return self._walks[start, end]

    def _are_somewhere(self, *names: str) -> bool:
        return bool(self.locator.zones) or EVERYWHERE not in names

    def _round(self, name: str, count: int = 32) -> list[str]:
        """The nearest in a straight line."""
        names, points = list(self.tiles), self.locator.tiles.spots.points
        gaps = np.linalg.norm(points[list(self.tiles.values())] - points[self.tiles[name]], axis=1)
        return [names[index] for index in np.argsort(gaps, kind="stable")[:count]]

    def _measure(self, walks: Iterable[tuple[str, str]]) -> None:
        if new := sorted({*walks} - self._walks.keys()):
            tiles = np.array([(self.tiles[start], self.tiles[end]) for start, end in new])
            starts, ends = (select(self.locator.tiles.spots, some) for some in tiles.T)
            paths = self.floor.planner.paths(starts, ends, self.radius)
            self._walks |= {walk: path.length if path else math.inf for walk, path in zip(new, paths, strict=True)}

    def _with_rooms_behind(
        self, doors: Sequence[Thing], tiles: Tiles, labels: np.ndarray, crossed: np.ndarray, used: set[str]
    ) -> np.ndarray:
        """The labels, with a place of its own for unmarked floor that only doors lead to."""
        stretches, labels = stretches_of(tiles, labels, len(self.places), crossed), labels.copy()
        for stretch, door in shut_in(tiles, stretches, len(self.places)):
            name = f"Beyond {doors[door].name}"
            while name in used or name in self.places:
                name += "'"
            labels[stretches.numbers == stretch] = len(self.places)
            self.places.append(name)
        return labels

    def _connections(self, passages: list[list[int]], doors: Sequence[Thing]) -> tuple[Connection, ...]:
        names = [*(door.name for door in doors), ""]
        ways = [(self.places[start], self.places[end], names[door]) for start, end, door in passages]
        legs = [((start, door), (door, end)) if door else ((start, end),) for start, end, door in ways]
        self._measure(leg for some in legs for leg in some)
        return tuple(
            Connection(start, end, sum(self._walks[leg] for leg in some), door)
            for (start, end, door), some in zip(ways, legs, strict=True)
        )

    def _of_zones(self, zoned: Sequence[Thing], own: Territories) -> Iterable[str]:
        for name, size, lost in zip((thing.name for thing in zoned), own.sizes, own.lost, strict=True):
            if name not in self.tiles and size:
                yield f'The place "{name}" has no floor but that of smaller places: enlarge it, or clear its class'
            elif name not in self.tiles:
                yield f'The place "{name}" has no floor that a body fits on: lay it on the floor, or enlarge it'
            elif lost > WORTH_A_WORD * size:
                yield f'Only a part of "{name}" counts, as a wall, a door or a storey divides it: mark each part'

    def _of_passages(self, passages: np.ndarray, has_floor: np.ndarray, doors: Sequence[Thing]) -> Iterable[str]:
        leads = np.zeros((len(self.places),) * 2, bool)
        leads[passages[:, 0], passages[:, 1]] = True
        leads = closure_of(leads)
        main = int(((leads & leads.T).sum(axis=1) * has_floor).argmax())
        for place in np.flatnonzero(has_floor & ~leads[main] & ~leads[:, main]):
            yield (
                f'The place "{self.places[place]}" is cut off from "{self.places[main]}": '
                "widen the way between them, or add a link"
            )
        for door in np.flatnonzero(~any_of(passages[passages[:, 2] != NONE, 2], len(doors))):
            yield f'The door "{doors[door].name}" joins no two places: put it across the opening between them'
