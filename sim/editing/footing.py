"""Stands moved people on the floor, and finds those who have none."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..floor.cells import NONE
from ..navigation import Floor
from ..recording import Recording
from .excerpts import NEVER, Excerpt, covered, samples_at
from .moving import PLACED_DEEDS
from .treading import Paths, tread

FARTHEST = 10.0  # m above or below, within which a moved person finds the floor
PROBES = 6  # a second, for walls
AT_ONCE = 500_000  # samples


def grounded(excerpt: Excerpt, is_moved: np.ndarray, floors: Mapping[int, Floor]) -> Excerpt:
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
            faults[:, columns] = _settle(after, columns, is_moved, is_riding, floors[crowd])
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
    recording: Recording, columns: np.ndarray, is_moved: np.ndarray, is_riding: np.ndarray, floor: Floor
) -> np.ndarray:
    """Change the heights and the rides of some columns. Gives the first samples with no floor, and in a wall."""
    piece, agents, each = floor.world, recording.agents[columns], np.arange(len(columns))
    shift, lives = recording.origin - piece.origin, np.c_[agents["first"], agents["last"]].astype(np.int64)
    places = np.ascontiguousarray(recording.offsets[:, columns].swapaxes(0, 1) + shift)
    moved, riding = (np.ascontiguousarray(flags[:, columns].T) for flags in (is_moved, is_riding))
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
    return np.array([losses, _in_walls(floor, paths, max(recording.rate // PROBES, 1))])


def _in_walls(floor: Floor, paths: Paths, stride: int) -> np.ndarray:
    places = paths.places[:, ::stride]
    is_probed = ~paths.is_riding[:, ::stride] & ~np.isnan(places[..., 0])
    is_probed[:, 1:] &= (places[:, 1:] != places[:, :-1]).any(axis=2)
    is_probed[:, 0] &= paths.is_moved[:, 0]
    is_inside = np.zeros(is_probed.shape, bool)
    is_inside[is_probed] = floor.world.locate(places[is_probed])[0] == NONE
    return np.where(is_inside.any(axis=1), is_inside.argmax(axis=1) * stride, NEVER)
