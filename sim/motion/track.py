"""The track: one person's whole life as smooth moments at a fixed rate, whatever frames are asked for."""

import math

import numpy as np

from ..jit import Rows, helper, int64, kernel
from ..rigs.algebra import blur, ease
from ..scalars import clamp
from .facing import face_travel, limit_turning, unwrap
from .ground import Ground, height_under, usual_riser
from .moments import BROAD, FIDGET, LEAD_IN, MOMENT, RATE, SHARP, SOFT
from .pacing import mark_idling, pace

FASTEST_TURN = 2.7  # radians a second
HIGHEST_RISER = 0.31  # m: up to this a stride takes two, and beyond it both feet come to each tread


def follow(places: np.ndarray, headings: np.ndarray, spacing: float, gaits: Rows, ground: Ground) -> Rows:
    """(M,) MOMENT through recorded places (S, 3) and headings (S,), with `spacing` of their samples to a moment."""
    track = np.zeros(math.ceil((len(places) - 1) / spacing) + 1 + 2 * LEAD_IN, MOMENT)
    _follow(track, places, headings, spacing, gaits, ground, np.empty(len(track)))
    return track


@kernel
def _follow(
    track: Rows,
    places: np.ndarray,
    headings: np.ndarray,
    spacing: float,
    gaits: Rows,
    ground: Ground,
    spare: np.ndarray,
) -> None:
    _trace(track, places, headings, spacing)
    _extend_floor(track, ground)
    blur(track.x, SHARP, spare)
    blur(track.y, SHARP, spare)
    face_travel(track)
    unwrap(track)
    limit_turning(track, 2 * FASTEST_TURN / RATE, spare)  # this halves the rate of a sudden turn, but not of a long one
    limit_turning(track, FASTEST_TURN / RATE, spare)
    blur(track.facing, SOFT, spare)
    tread = int64(BROAD / min(ground.size, 1.0))  # moments: longer than a tread takes, however small the body
    blur(track.climb, tread, spare)
    riser = usual_riser(ground)
    pace(track, gaits, 2 * riser if riser < HIGHEST_RISER else riser, tread - BROAD)
    blur(track.mix, SOFT, spare)
    blur(track.restraint, SOFT, spare)
    mark_idling(track)
    blur(track.idle, BROAD, spare)
    blur(track.lean_ahead, BROAD, spare)
    blur(track.lean_aside, BROAD, spare)


@helper
def _trace(track: Rows, places: np.ndarray, headings: np.ndarray, spacing: float) -> None:
    last = len(places) - 1
    for index in range(len(track)):
        moment, sample = track[index], (index - LEAD_IN) * spacing
        start = int(clamp(sample, 0.0, max(last - 1.0, 0.0)))
        end, share = min(start + 1, last), sample - start
        moment.time, within = index / RATE, clamp(share, 0.0, 1.0)
        if share != within:  # outside the life, a walk goes on but a fidget does not
            moved = math.hypot(places[end, 0] - places[start, 0], places[end, 1] - places[start, 1])
            share = within + (share - within) * ease(moved * spacing * RATE, FIDGET, 2 * FIDGET)
        moment.x = places[start, 0] + share * (places[end, 0] - places[start, 0])
        moment.y = places[start, 1] + share * (places[end, 1] - places[start, 1])
        moment.floor = places[start, 2] + within * (places[end, 2] - places[start, 2])
        moment.facing = moment.heading = headings[start] + within * (headings[end] - headings[start])


@helper
def _extend_floor(track: Rows, ground: Ground) -> None:
    """Follow the ground out from both ends of the life, and find how fast it rises throughout."""
    for edge, direction in ((LEAD_IN, -1), (len(track) - 1 - LEAD_IN, 1)):
        height = track[edge].floor
        for away in range(1, LEAD_IN + 1):
            moment = track[edge + direction * away]
            found = height_under(ground, moment.x, moment.y, height) if away % SHARP == 0 else height
            height = moment.floor = height if math.isnan(found) else found
    for index in range(SHARP, len(track) - SHARP):
        track[index].climb = (track[index + SHARP].floor - track[index - SHARP].floor) * RATE / (2 * SHARP)
