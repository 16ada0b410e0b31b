"""Which support each of a rider's footprints is on."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..acting.stances import ankles
from ..floor.cells import NONE
from ..floor.surface import ground_heights, surface_of
from ..motion.passages import trips_of
from ..motion.walks import Body
from ..moving.fleet import moved
from ..paths.links import Kind
from .decks import STEP
from .rides import Ride
from .supports import WORLD
from .unrolling import Stretch

PLANTED = 0.97  # the least load of a foot that is down
PUSH = 0.1  # s into a link for which feet keep the last support
LETTING_GO = 0.08  # s before and after a floor goes, in which they leave it
SOON = 0.8  # s before and after a stretch in which a foot may be on its support
ON_IT = 0.06  # m between a footprint and the ground that it was fitted to, at the most
FARTHEST = 0.6  # m that a support may take a foot from the body. One that would take it farther does not have it
STATIONS = np.array([-0.3, 0.3, 0.9])  # shares of the way from the ankle to the tip, at which the ground is felt
# Metres by which a support counts as nearer: for each station that it bears, if it moves, and if the body is on it.
BORNE, MOVING, SHARED = 0.02, 0.004, 0.002


class Footholds(NamedTuple):
    """One foot's footprints, in order."""

    downs: np.ndarray  # (P,) s
    ups: np.ndarray  # (P,) s
    stretches: list[Stretch]  # whose support it is fixed to
    rises: np.ndarray  # (P,) m to that support, if it was fitted to another that lies there in the still space


def footholds_of(ride: Ride, body: Body, times: np.ndarray) -> list[Footholds]:
    """For each foot of a body, at close times that cover its life."""
    actor, is_down = ride.actor, body.feet["load"] > PLANTED
    for trip in trips_of(actor.recording, actor.row, actor.size):
        start, end = trip["first"] / actor.recording.rate, trip["last"] / actor.recording.rate
        start, end = (start - LETTING_GO, start + LETTING_GO) if trip["kind"] == Kind.FALL else (start + PUSH, end)
        is_down[(times > start) & (times < end)] = False
    is_down[[0, -1]] = True
    legs, edges = np.nonzero(np.diff(is_down, axis=0, prepend=False, append=False).T)
    legs, firsts, lasts = legs[::2], edges[::2], edges[1::2] - 1
    middles, places = (firsts + lasts) // 2, actor.to_floor(body, ankles(body.feet).swapaxes(0, 1))
    feet, prints = body.feet[middles, legs], places[legs, middles]
    prints[:, 2] = actor.size * feet["ground"]
    yaws = body.facings[middles] + feet["yaw"]
    ways = np.column_stack([np.cos(yaws), np.sin(yaws), np.zeros(len(yaws))])
    soles = prints[:, None] + STATIONS[:, None] * (actor.size * actor.character.legs["tip"][legs, None] * ways)[:, None]
    holds, rises = _held(ride, soles, [times[first : last + 1] for first, last in zip(firsts, lasts, strict=True)])
    owns = (np.flatnonzero(legs == leg) for leg in range(is_down.shape[1]))
    return [Footholds(times[firsts[own]], times[lasts[own]], [holds[one] for one in own], rises[own]) for own in owns]


def _held(ride: Ride, soles: np.ndarray, stances: list[np.ndarray]) -> tuple[list[Stretch], np.ndarray]:
    """The support and the rise for each of soles (P, K, 3), which are down at the times of their stances."""
    unrolled, (downs, ups) = ride.unrolled, np.array([(times[0], times[-1]) for times in stances]).T
    usual = unrolled.stretch_at((downs + ups) / 2)
    chosen, rises = _chosen(ride, soles, downs, ups, usual)
    holds = [unrolled.stretches[index] for index in usual]
    for one in np.flatnonzero(chosen != usual).tolist():
        sole, rise, rises[one] = soles[one] + ride.grounds.origin, float(rises[one]), 0
        known = [] if chosen[one] == NONE else [(unrolled.stretches[chosen[one]], rise)]
        for stretch, lift in itertools.chain(known, _beside(ride, holds[one], sole, (downs[one] + ups[one]) / 2)):
            if _drift(ride, stretch, sole[0], stances[one]) < FARTHEST:
                holds[one], rises[one] = stretch, lift
                break
    return holds, rises


def _beside(ride: Ride, usual: Stretch, sole: np.ndarray, time: float) -> Iterator[tuple[Stretch, float]]:
    """The highest deck that is really under a sole (K, 3), if any, and how far up that is."""
    unrolled, times = ride.unrolled, np.full(len(sole), time)
    points = moved(unrolled.matrices(usual, times), sole)
    rises = [(unrolled.decks.tops(deck, points, times, STEP, STEP) - points[:, 2]).max() for deck in unrolled.near]
    if math.isfinite(rise := max(rises)):
        yield unrolled.beside(usual, int(unrolled.near[np.argmax(rises)]), time), rise


def _chosen(
    ride: Ride, soles: np.ndarray, downs: np.ndarray, ups: np.ndarray, usual: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For soles (P, K, 3): the stretch whose ground bears each best, or NONE, and how far up that is."""
    stretches, rises, least = np.full(len(soles), NONE), np.zeros(len(soles)), np.full(len(soles), np.inf)
    for index, (stretch, corners) in enumerate(zip(ride.unrolled.stretches, ride.grounds.parts, strict=True)):
        rows = np.flatnonzero((ups > stretch.start - SOON) & (downs < stretch.end + SOON))
        heights = ground_heights(surface_of(corners), soles[rows].reshape(-1, 3), STEP).reshape(-1, len(STATIONS))
        gaps = np.nan_to_num(heights - soles[rows, :, 2], nan=np.inf)
        nearest = gaps[np.arange(len(rows)), np.abs(gaps).argmin(axis=1)]
        borne = (np.abs(gaps) < np.abs(nearest)[:, None] + ON_IT / 2).sum(axis=1)
        costs = np.abs(nearest) - BORNE * borne * (np.abs(nearest) < BORNE / 2)
        costs -= MOVING * (stretch.deck != WORLD) + SHARED * (usual[rows] == index)
        is_better = costs < least[rows]
        rows, nearest = rows[is_better], nearest[is_better]
        stretches[rows], rises[rows], least[rows] = index, nearest * (np.abs(nearest) > ON_IT), costs[is_better]
    return stretches, rises


def _drift(ride: Ride, stretch: Stretch, place: np.ndarray, times: np.ndarray) -> float:
    """The farthest that a place which is fixed to a support gets from where the body would have it."""
    carried = ride.unrolled.carried(np.tile(place, (len(times), 1)), times)[0]
    return float(np.linalg.norm(moved(ride.unrolled.matrices(stretch, times), place) - carried, axis=1).max())
