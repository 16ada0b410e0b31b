"""The volumes of interaction round moving things, and their graph, as shapes to draw in piece space."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from ..floor.arrays import distinct
from ..floor.cells import NONE
from ..moving.prisms import Bearing, Prisms
from ..moving.topology import Topology
from ..paths import Path
from .palette import AMBER, CYAN, GREEN, RED, WHITE, Key
from .sketches import PARTS, Name, Sketch, arrows_of

SKIN = 0.02  # m round a forbidden volume, so that it shows on the solid's own faces
CORNER = 0.5  # the sine of the least turn of an outline at which an upright line is drawn
PERCH = 0.9  # m over an object at which its arrows meet
BESIDE = 1.2  # m from an object at which its arrows meet the still floor
HEAD = 0.4  # m
SHORT = 0.25  # m by which an arrow stops before an object's dot
ARCH, BOW = 0.15, 0.2  # a share of an arrow's length by which it rises, and m by which it bends aside for each lane
_SIDES = ((0, 0), (0, -1), (1, 0))  # toward which each kind of arrow meets the still floor, so that they lie apart
_ARCS = {
    Bearing.REACHED: Key(GREEN, "Leads to, by a step", True),
    Bearing.BLOCKS: Key(RED, "Blocks the floor of", True),
    Bearing.HINDERS: Key(AMBER, "Hinders steps on and off", True),
}


@dataclass(frozen=True, eq=False)
class Volumes:
    walls: np.ndarray  # (T, 3, 3) their upright sides
    lines: np.ndarray  # (N, 2, 3)
    key: Key


class Arc(NamedTuple):
    tail: int  # the prisms of one of its contacts
    head: int
    bearing: Bearing
    is_mutual: bool


def accessibility_of(topology: Topology) -> Volumes:
    """Those of one object's zones that have the same heights are drawn as one."""
    rows, gait, groups = topology.prisms.rows, topology.gait, defaultdict(list)
    for zone in topology.shown[topology.shown < topology.first_solid].tolist():
        low, high = (round(float(rows[side][zone, 2]), 2) for side in ("low", "high"))
        groups[rows["mover"][zone], low - gait.down, high + gait.up].append(_plan_of(topology.prisms, zone))
    shapes = [(_grown(shapely.union_all(plans), gait.stride), low, high) for (_, low, high), plans in groups.items()]
    return _volumes(shapes, Key(CYAN, "Accessibility volume: within a step of its top"))


def forbidden_of(topology: Topology) -> Volumes:
    rows, height = topology.prisms.rows, topology.gait.height
    shapes = [
        (_grown(_plan_of(topology.prisms, solid), SKIN), rows["low"][solid, 2] - height, rows["high"][solid, 2] + SKIN)
        for solid in topology.shown[topology.shown >= topology.first_solid].tolist()
    ]
    return _volumes(shapes, Key(RED, "Forbidden volume: no room to stand"))


def graph_of(topology: Topology) -> Sketch:
    """An arrow for each arc, and for each island of the still floor that it concerns. The names are the nodes."""
    nodes, arcs = _nodes(topology), _arcs(topology)
    lanes, ends = np.array([list(_ARCS).index(arc.bearing) for arc in arcs]), np.zeros((len(arcs), 2, 3))
    for pair, (tail, head, *_), lane in zip(ends, arcs, lanes, strict=True):
        pair[:] = _end(topology, nodes, tail, head, lane), _end(topology, nodes, head, tail, lane)
    colors = np.array([_ARCS[arc.bearing].color for arc in arcs]).reshape(-1, 3)
    arrows = arrows_of(_courses(ends, lanes), np.array([arc.is_mutual for arc in arcs], bool), colors, 1, HEAD)
    names = tuple(Name(point, topology.fleet.movers[mover].name, WHITE) for mover, (point, _) in nodes.items())
    legend = (*_ARCS.values(), Key(None, "An arrow that ends at no name means the still set"))
    return Sketch(*arrows, names, legend)


def first_in_the_way(topology: Topology, path: Path, radius: float) -> str:
    """The name of the first mover whose forbidden volume a body meets along a path, if there is one."""
    rows, points = topology.prisms.rows, path.points - topology.fleet.origin
    line, met = shapely.linestrings(points[:, :2]), []
    along = np.r_[0, np.cumsum(np.hypot(*np.diff(points[:, :2], axis=0).T))]
    for solid in topology.shown[topology.shown >= topology.first_solid].tolist():
        if (plan := _plan_of(topology.prisms, solid)).distance(line) < radius:
            way = line.project(shapely.get_point(shapely.shortest_line(line, plan), 0))
            feet = np.interp(way, along, points[:, 2])
            if rows["low"][solid, 2] - topology.gait.height < feet < rows["high"][solid, 2] - SKIN:
                met.append((way, topology.fleet.movers[rows["mover"][solid]].name))
    return min(met, default=(0, ""))[1]


def _plan_of(prisms: Prisms, number: int) -> shapely.Geometry:
    return shapely.multipoints(prisms.points[prisms.rows["first"][number] : prisms.rows["end"][number]]).convex_hull


def _grown(plan: shapely.Geometry, reach: float) -> shapely.Geometry:
    return plan.buffer(reach, join_style="mitre", mitre_limit=1.5)


def _volumes(shapes: list[tuple[shapely.Geometry, float, float]], key: Key) -> Volumes:
    walls, lines = [np.zeros((0, 3, 3))], [np.zeros((0, 2, 3))]
    for plan, low, high in shapes:
        for ring in shapely.get_rings(shapely.get_parts(plan)):
            points = shapely.get_coordinates(ring)
            under, over = (np.c_[points, np.full(len(points), height)] for height in (low, high))
            a, b, c, d = under[:-1], under[1:], over[1:], over[:-1]
            turns = np.diff(np.arctan2(*(b - a).T[1::-1])[np.arange(-1, len(a))])
            walls += [np.stack(corners, axis=1) for corners in ((a, b, c), (a, c, d))]
            is_corner = np.abs(np.sin(turns)) > CORNER
            lines += [np.stack(ends, axis=1) for ends in ((a, b), (d, c), (a[is_corner], d[is_corner]))]
    return Volumes(np.concatenate(walls), np.concatenate(lines), key)


def _nodes(topology: Topology) -> dict[int, tuple[np.ndarray, shapely.Geometry]]:
    """For each mover that is there, a point over it, and its outline in plan."""
    rows, nodes = topology.prisms.rows, {}
    solids = topology.shown[topology.shown >= topology.first_solid]
    for mover in np.unique(topology.owners[solids]).tolist():
        own = solids[topology.owners[solids] == mover]
        plan = shapely.geometrycollections([_plan_of(topology.prisms, solid) for solid in own]).convex_hull
        nodes[mover] = np.r_[plan.centroid.coords[0], rows["high"][own, 2].max() + PERCH], plan
    return nodes


def _arcs(topology: Topology) -> list[Arc]:
    """What blocks is not also said to hinder."""
    contacts, assembly = topology.contacts, topology.assembly
    nodes = topology.owners.copy()
    nodes[: assembly.first_deck] = NONE - 1 - assembly.subdivision.cells["island"][: assembly.first_deck]
    arcs: dict[tuple[int, int, Bearing], Arc] = {}
    for bearing in _ARCS:
        found = contacts[contacts["bearing"] & int(bearing) != 0]
        tails, heads = (found["zone"], found["other"])[:: 1 if bearing == Bearing.REACHED else -1]
        for row in distinct(nodes[tails], nodes[heads])[1].tolist():
            tail, head = nodes[tails[row]], nodes[heads[row]]
            if back := arcs.get((head, tail, bearing)):
                arcs[head, tail, bearing] = back._replace(is_mutual=True)
            elif not _is_drawn(arcs, tail, head, Bearing.BLOCKS):
                arcs[tail, head, bearing] = Arc(int(tails[row]), int(heads[row]), bearing, False)
    return list(arcs.values())


def _is_drawn(arcs: dict[tuple[int, int, Bearing], Arc], tail: int, head: int, bearing: Bearing) -> bool:
    back = arcs.get((head, tail, bearing))
    return (tail, head, bearing) in arcs or bool(back and back.is_mutual)


def _end(topology: Topology, nodes: dict, prism: int, other: int, lane: int) -> np.ndarray:
    """Where an arrow to or from another prism meets a prism. NONE is a solid of the still set."""
    if topology.owners[prism] != NONE:
        return nodes[topology.owners[prism]][0]
    point, plan = nodes[topology.owners[other]]
    if prism == NONE:
        return point + np.array([BESIDE / 2, 0, BESIDE / 2])
    cell = _plan_of(topology.prisms, prism)
    clear = cell.buffer(-SHORT).difference(plan.buffer(BESIDE))
    aim = shapely.points(point[:2] + BESIDE * np.array(_SIDES[lane]))
    spot = shapely.get_point(shapely.shortest_line(cell if clear.is_empty else clear, aim), 0)
    flat = shapely.get_coordinates(spot)
    return np.r_[flat[0], topology.assembly.ground_of(np.array([prism]), flat)]


def _courses(ends: np.ndarray, lanes: np.ndarray) -> np.ndarray:
    """(N, PARTS + 1, 3) curves between (N, 2, 3) ends. Each kind bends aside by its own amount."""
    runs = ends[:, 1] - ends[:, 0]
    lengths, headings = np.linalg.norm(runs, axis=1), np.arctan2(runs[:, 1], runs[:, 0])
    headings += np.pi * (~runs[:, :2].any(axis=1) & (runs[:, 2] < 0))
    bends = np.c_[BOW * lanes * np.sin(headings), -BOW * lanes * np.cos(headings), ARCH * lengths]
    margins = SHORT / np.maximum(lengths, 6 * SHORT)
    shares = np.linspace(margins, 1 - margins, PARTS + 1, axis=1)[..., None]
    return ends[:, :1] + shares * runs[:, None] + 4 * shares * (1 - shares) * bends[:, None]
