"""Holds people back after the steering's decisions: at their stops, and at a crossing that is shutting."""

import numpy as np

from ...floor.cells import NONE
from ...moving.bridges import STRIDE
from ...moving.crossings import BEAT, CLEAR
from ...moving.kin import points_now
from ...points import points_of
from ...steering.deciding import BRAKING
from ...steering.state import NO_LINK, WALKING
from ..footing import lengths_of
from .passengers import Passengers

THERE, NUDGED, NEAR = 0.2, 0.7, 1.5  # m from its stop at which one halts; sets off again; and slows
HEMMED_IN, RESIGNED = 3.0, 1.5  # one who is within so many m of it and is stuck for so many s waits where it is
HINDERED = 0.4  # s of being stuck
ASIDE = 0.5  # m/s
STOREY = 1.0  # m
SHUTTING = 0.8  # s before a crossing shuts from which nobody steps into it


def halt(passengers: Passengers) -> None:
    (bodies, manners, minds, _), table, rows = passengers.world.people, passengers.table, passengers.footholds.present
    rows = rows[minds["is_short"][rows] & (bodies["status"][rows] == WALKING) & (minds["link"][rows] == NO_LINK)]
    if not len(rows):
        return
    _move_up(passengers, rows)
    ways = passengers.stops.points[rows] - points_of(bodies, rows)
    left = np.where(np.abs(ways[:, 2]) < STOREY, np.hypot(ways[:, 0], ways[:, 1]), np.inf)
    if len(at := _resigning(passengers, rows, left)):
        facings, left[at] = table["facing"][rows[at]], 0
        passengers.stay(rows[at])
        table["facing"][rows[at]] = facings
    is_halted = left < np.where(table["is_halted"][rows], NUDGED, THERE)
    if len(at := np.flatnonzero(is_halted & (left > THERE / 4) & (passengers.footholds.table["mover"][rows] != NONE))):
        is_halted[at] = passengers.footholds.are_well_on(rows[at])
    table["is_halted"][rows] = is_halted
    speeds = np.hypot(minds["wish_x"][rows], minds["wish_y"][rows])
    shares = np.where(left < NEAR, np.minimum(left / BRAKING / np.maximum(speeds, 1e-9), 1), 1) * ~is_halted
    minds["wish_x"][rows] *= shares
    minds["wish_y"][rows] *= shares
    minds["sees_end"][rows], rows = False, rows[is_halted]  # it is not at its goal, even if that is right above it
    manners["course_x"][rows], manners["course_y"][rows] = np.cos(table["facing"][rows]), np.sin(table["facing"][rows])
    minds["stuck"][rows] = minds["blocked"][rows] = manners["claim"][rows] = 0
    _let_by(passengers, rows)


def _let_by(passengers: Passengers, halted: np.ndarray) -> None:
    """Those who wait step out of the way of a passer-by whom they hold up."""
    (bodies, manners, minds, _), rows = passengers.world.people, passengers.footholds.present
    for row in rows[(minds["blocked"][rows] > HINDERED) & ~minds["is_short"][rows]].tolist() if len(halted) else ():
        near = np.intersect1d(minds["close"][row, : minds["close_count"][row]], halted)
        course = complex(manners["course_x"][row], manners["course_y"][row])
        offsets = (points_of(bodies, near) - points_of(bodies, np.array([row]))) @ (1, 1j, 0) * course.conjugate()
        is_in_the_way = (offsets.real > 0) & (np.abs(offsets) < NEAR) & (np.abs(offsets.imag) < NUDGED)
        near, wishes = near[is_in_the_way], 1j * course * np.copysign(ASIDE, offsets.imag[is_in_the_way])
        minds["wish_x"][near], minds["wish_y"][near] = wishes.real, wishes.imag


def _resigning(passengers: Passengers, rows: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Which of those on their way to stops have been held up for long enough, where they are in nobody's way."""
    own, (bodies, _, minds, _), table = passengers.footholds, passengers.world.people, passengers.table
    movers = own.table["mover"][rows]
    is_docked = np.r_[~own.floor.placing.rates.any(axis=(1, 2)), False][movers]
    is_held_up = minds["blocked"][rows] > np.where(is_docked | (left > HEMMED_IN), 2 * RESIGNED, RESIGNED)
    is_held_up &= (left < HEMMED_IN) | (movers != NONE)
    if len(at := np.flatnonzero(is_held_up & ~table["is_halted"][rows] & (movers == own.table["stop_mover"][rows]))):
        is_in_lane = (movers[at] == NONE) & passengers.timetable.are_in_lanes(points_of(bodies, rows[at]))
        at = at[own.are_well_on(rows[at]) & ~is_in_lane]
    return at


def _move_up(passengers: Passengers, rows: np.ndarray) -> None:
    """One who stands in another's way to a stop takes that stop, and leaves the other its own."""
    (bodies, _, minds, _), table, stops = passengers.world.people, passengers.table, passengers.stops
    movers, is_halted = passengers.footholds.table["stop_mover"], table["is_halted"]
    for row in rows[(minds["blocked"][rows] > HINDERED) & ~is_halted[rows]].tolist():
        near = minds["close"][row, : minds["close_count"][row]]
        near = near[is_halted[near] & minds["is_short"][near] & (movers[near] == movers[row])]
        near = near[(movers[row] != NONE) | (table["side"][near] == table["side"][row])]
        gaps = lengths_of(points_of(bodies, np.r_[near, row]) - stops.points[row])
        if len(near) and gaps[best := gaps[:-1].argmin()] < gaps[-1] - THERE:
            pair = np.array([row, near[best]])
            for column in (stops.cells, stops.points):
                column[pair] = column[pair[::-1]]
            minds["lost"][pair], minds["blocked"][pair], is_halted[pair] = True, 0, False


def mind_the_gaps(passengers: Passengers) -> None:
    """Those who are not yet at the edge of a deck stay off it."""
    world, crossings, floor = passengers.world, passengers.timetable.crossings, passengers.floor
    left = crossings.windows[:, 1] - world.clock.time
    if not len(shutting := np.flatnonzero((left < SHUTTING) & (left > -3 * BEAT) & ~crossings.is_sudden)):
        return
    numbers, (bodies, _, minds, _) = np.searchsorted(crossings.bounds, shutting, "right") - 1, world.people
    rows, radius = passengers.footholds.present, floor.planner.radius
    sides = crossings.sides.reshape(-1, 2)[numbers].ravel()
    for number, side in enumerate(sides):
        if sides["mover"][number ^ 1] == NONE:
            continue
        point, ahead = points_now(floor.placing, side["mover"], side["point"] + np.outer((0, 1), side["way"]))
        offsets, (x, y, _) = points_of(bodies, rows) - point, ahead - point
        edge = radius + CLEAR + STRIDE * (number % 2)
        before, aside = edge - offsets[:, 0] * x - offsets[:, 1] * y, np.abs(offsets[:, 1] * x - offsets[:, 0] * y)
        is_own = passengers.footholds.table["mover"][rows] == side["mover"]
        is_near = (
            (before > 0) & (before < NEAR) & (aside < side["breadth"] + NEAR / 2) & (np.abs(offsets[:, 2]) < STOREY)
        )
        near, allowed = rows[is_own & is_near], np.maximum(before[is_own & is_near] - edge, 0) / BRAKING
        for name in ("wish", "drive"):
            excess = np.maximum(minds[f"{name}_x"][near] * x + minds[f"{name}_y"][near] * y - allowed, 0)
            minds[f"{name}_x"][near] -= excess * x
            minds[f"{name}_y"][near] -= excess * y
