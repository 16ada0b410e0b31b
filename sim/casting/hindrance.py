"""Why a body cannot get somewhere."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from ..floor.cells import NONE, lines_of
from ..layout import Link
from ..links.placing import placed
from ..moving.bridges import STRIDE
from ..moving.outlook import Outlook
from ..navigation import Floor
from ..paths import Ends, select
from ..paths.reach import Reach, widest_body
from ..profiles import Profile


@dataclass(frozen=True)
class Hindrance:
    kind: str  # as a Problem's
    rows: np.ndarray  # of the pairs that it stops
    cause: str  # a clause, and after a colon the remedy
    gap: np.ndarray  # (K, 2, 3) in world space: the portal that is too narrow, if that is the cause

    @property
    def count(self) -> int:
        return len(self.rows)


SLIT = 0.1  # m: no body passes a narrower gap, so it joins nothing
NO_GAP = np.zeros((0, 2, 3))


def hindrances(floor: Floor, starts: Ends, goals: Ends, radii: np.ndarray) -> list[Hindrance]:
    """Each kind of cause, for pairs that are known to have no way. It is told of the first pair that it stops."""
    if not len(radii):
        return []
    anyone, found = floor.planner.reach(min(SLIT / 2, float(radii.min()) / 2)), []
    no_room, too_wide = goals.cells == NONE, anyone.leads(starts.cells, goals.cells)
    one_way = ~too_wide & anyone.leads(goals.cells, starts.cells)
    for rows, explain in ((~(no_room | too_wide | one_way), _apart), (one_way, _one_way), (too_wide, _too_wide)):
        if rows.any():
            first = np.flatnonzero(rows)[:1]
            kind, cause, gap = explain(floor, select(starts, first), select(goals, first), float(radii[first[0]]))
            found.append(Hindrance(kind, np.flatnonzero(rows), cause, gap))
    if no_room.any():
        cause = "there is no room to stand there: move it onto open floor, or lower Radius"
        found.append(Hindrance("NO_WAY", np.flatnonzero(no_room), cause, NO_GAP))
    return found


def _apart(floor: Floor, start: Ends, goal: Ends, radius: float) -> tuple[str, str, np.ndarray]:
    piece = floor.world
    if link := _untaken(floor, start, goal):
        kind = link.ability.title()
        return "NO_WAY", f'the way is by the link "{link.name}": give {floor.profile.name} the {kind} ability', NO_GAP
    here, there = (piece.sources[piece.owner_at(end.points)[0]] for end in (start, goal))
    where = "it to the start" if here == there else f'"{there}", which it is on, to "{here}", where the start is'
    barred = ", ".join(f'"{area.name}"' for area in floor.areas if floor.profile.name in area.barred)
    settings = f"the Step, Slope and Headroom of {floor.profile.name}{barred and f', who may not enter {barred}'}"
    if isinstance(floor, Outlook) and len(decks := np.unique(floor.first.assembly.yard.movers)):
        places, middle = floor.first.placing.matrices[decks, :3, 3], (start.points + goal.points) / 2
        name = floor.first.fleet.movers[decks[np.linalg.norm(places - middle, axis=1).argmin()]].name
        settings += f'. If "{name}" is the way, have it come within {STRIDE} m and one step of the floor at each end'
    return "NO_WAY", f"no floor joins {where}: move it, add a link, or check {settings}", NO_GAP


def _untaken(floor: Floor, start: Ends, goal: Ends) -> Link | None:
    """The first link on the way, if those that the body has no ability for would make one."""
    links = tuple(link for link in floor.layout.links if not link.suits(floor.profile.body))
    able = dataclasses.replace(floor.profile.body, **{link.ability: True for link in links})
    rows, names, *_ = placed(floor.world, links, Profile(floor.profile.name, able))
    if not len(rows):
        return None
    subdivision, radius = floor.world.subdivision, floor.planner.radius
    reach = Reach(subdivision, np.concatenate([floor.links.rows, rows], dtype=rows.dtype), radius)
    if not reach.leads(start.cells, goal.cells)[0]:
        return None
    now = floor.planner.reach(radius).beyond(start.cells)
    opens = (now[rows["start_cell"]] != now[rows["end_cell"]]) & reach.toward(goal.cells)[rows["end_cell"]]
    return next(link for link in links if link.name == names[opens.argmax()])


def _one_way(floor: Floor, start: Ends, goal: Ends, radius: float) -> tuple[str, str, np.ndarray]:
    return "NO_WAY", "the way leads only in the other direction: make its links two-way, or add another", NO_GAP


def _too_wide(floor: Floor, start: Ends, goal: Ends, radius: float) -> tuple[str, str, np.ndarray]:
    piece, links, name = floor.world, floor.planner.links, floor.profile.name
    if Reach(piece.subdivision, links, radius).leads(start.cells, goal.cells)[0]:
        return "TOO_WIDE", f"the way takes a link that was placed for {name}, who is narrower: lower the radius", NO_GAP
    width, portal = widest_body(piece.subdivision, links, start.cells, goal.cells, radius)
    gap = piece.origin + lines_of(piece.plain.edges[piece.subdivision.edges["plain"][[portal]]])
    x, y, z = gap[0].mean(axis=0)
    width = min(width, 2 * radius - 0.01)  # so that rounding leaves the two apart
    cause = f"the way narrows to {width:.2f} m at ({x:z.1f}, {y:z.1f}, {z:z.1f}) m, for a body {2 * radius:.2f} m wide"
    return "TOO_WIDE", f"{cause}: widen it, or lower the Radius of {name}", gap
