"""Stands moved people on the floor, and finds those who have none."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..floor import Piece
from ..floor.cells import NONE
from ..movers import Mover
from ..navigation import Floor
from ..recording import Recording
from ..riding.decks import STEP, Decks, decks_of
from ..riding.supports import AIR, underfoot
from .excerpts import NEVER, Excerpt, covered, samples_at
from .moving import PLACED_DEEDS
from .treading import Paths, tread

FARTHEST = 10.0  # m above or below, within which a moved person finds the floor
PROBES = 6  # a second, for walls
LONGEST_GAP = 1.0  # s that one may be over no ground, on the way onto a mover or off it
AT_ONCE = 500_000  # samples


def grounded(
    excerpt: Excerpt, is_moved: np.ndarray, floors: Mapping[int, Floor], movers: tuple[Mover, ...] = ()
) -> Excerpt:
    """`is_moved` is (S, N), and `floors` are by the crowd's key. A link that is no longer needed is walked."""
    before, count = excerpt.recording, len(excerpt)
    agents, trips, faults = before.agents, before.trips, np.full((2, len(before.agents)), NEVER)
    is_lost = np.r_[excerpt.roles["no_floor"] != NEVER, np.zeros(len(agents) - count, bool)]
    is_moved, after = is_moved | is_lost, replace(before, offsets=before.offsets.copy())
    is_riding = covered(is_moved.shape, trips["agent"], trips["first"] + 1, trips["last"])
    walks = ~agents["flies"] & ~agents["is_stranded"] & (agents["first"] <= agents["last"]) & is_moved.any(axis=0)
    walks &= np.isin(agents["crowd"], list(floors))
    for crowd in np.unique(agents["crowd"][walks]).tolist():
        own = np.flatnonzero(walks & (agents["crowd"] == crowd))
        for columns in np.array_split(own, min(len(own) * len(is_moved) // AT_ONCE + 1, len(own))):
            faults[:, columns] = _settle(after, columns, is_moved, is_riding, floors[crowd], movers)
    acts, roles, ends = before.acts.copy(), excerpt.roles.copy(), np.minimum(trips["first"] + 1, len(is_moved) - 1)
    own = acts["agent"]
    samples = samples_at(before, own, (acts["start"] + acts["end"]) / 2)
    lifts = np.nan_to_num(after.offsets[samples, own, 2] - before.offsets[samples, own, 2])
    acts["point"][:, 2] += lifts * np.isin(acts["deed"], PLACED_DEEDS)
    settled = np.flatnonzero(walks[:count])
    roles["no_floor"][settled], roles["in_wall"][settled] = faults[:, settled]
    is_kept = is_riding[ends, trips["agent"]] | ~walks[trips["agent"]]
    return Excerpt(replace(after, acts=acts, trips=trips[is_kept]), roles)


def _settle(
    recording: Recording,
    columns: np.ndarray,
    is_moved: np.ndarray,
    is_riding: np.ndarray,
    floor: Floor,
    movers: tuple[Mover, ...],
) -> np.ndarray:
    """Change the heights and the rides of some columns. Gives the first samples with no floor, and in a wall."""
    piece, agents, each = floor.world, recording.agents[columns], np.arange(len(columns))
    shift, lives = recording.origin - piece.origin, np.c_[agents["first"], agents["last"]].astype(np.int64)
    places = np.ascontiguousarray(recording.offsets[:, columns].swapaxes(0, 1) + shift)
    moved, riding = (np.ascontiguousarray(flags[:, columns].T) for flags in (is_moved, is_riding))
    is_aboard = np.zeros_like(moved)
    if movers:
        is_aboard = _board(decks_of(movers), recording, columns, piece, places, moved & ~riding)
        moved &= ~is_aboard
    starts = places[each, lives[:, 0]]
    found = piece.drop(starts, FARTHEST, FARTHEST)[1]
    starts_riding = riding[each, np.minimum(lives[:, 0] + 1, lives[:, 1])]
    moved[each, lives[:, 0]] &= ~starts_riding  # it may be in the air
    paths = Paths(places, moved, riding, lives, np.where(np.isnan(found), starts[:, 2], found))
    losses = np.full(len(columns), NEVER)
    tread(piece.surface, paths, float(max(floor.profile.body.step_up, floor.profile.body.step_down)), losses)
    heights = (places[..., 2] - shift[2]).T
    recording.offsets[:, columns, 2] = np.where(is_moved[:, columns], heights, recording.offsets[:, columns, 2])
    is_riding[:, columns] = riding.T
    return np.array([losses, _in_walls(floor, paths, is_aboard, max(recording.rate // PROBES, 1))])


def _board(
    decks: Decks, recording: Recording, columns: np.ndarray, piece: Piece, places: np.ndarray, is_moved: np.ndarray
) -> np.ndarray:
    """(N, S) where paths are on a mover, or over a gap beside one. Those of `places` that are moved are put on it."""
    is_aboard, times = np.zeros(is_moved.shape, bool), np.arange(is_moved.shape[1]) / recording.rate
    is_near = decks.near(recording, columns)
    for path in np.flatnonzero(is_near.any(axis=1)):
        world = places[path] + piece.origin
        under, heights = underfoot(decks, np.flatnonzero(is_near[path]), piece, world, times, STEP)
        is_aboard[path] = is_on = under >= 0
        places[path, is_on & is_moved[path], 2] = heights[is_on & is_moved[path]] - piece.origin[2]
        is_over = (under == AIR) & ~np.isnan(world[:, 0])
        for first, end in np.flatnonzero(np.diff(is_over, prepend=False, append=False)).reshape(-1, 2).tolist():
            is_beside = is_on[max(first - 1, 0) : end + 1].any()
            is_aboard[path, first:end] = is_beside and end - first <= LONGEST_GAP * recording.rate
    return is_aboard


def _in_walls(floor: Floor, paths: Paths, is_aboard: np.ndarray, stride: int) -> np.ndarray:
    places = paths.places[:, ::stride]
    is_probed = ~(paths.is_riding | is_aboard)[:, ::stride] & ~np.isnan(places[..., 0])
    is_probed[:, 1:] &= (places[:, 1:] != places[:, :-1]).any(axis=2)
    is_probed[:, 0] &= paths.is_moved[:, 0]
    is_inside = np.zeros(is_probed.shape, bool)
    is_inside[is_probed] = floor.world.locate(places[is_probed])[0] == NONE
    return np.where(is_inside.any(axis=1), is_inside.argmax(axis=1) * stride, NEVER)
