"""Locked crowds in a cast: they are not dealt, and those who are dealt keep off their places and seats."""

import numpy as np

from ..acts import SEAT_GAP, Deed
from ..draws import bits
from ..floor.cells import NONE
from ..jit import Rows
from ..locks import Lock
from ..paths import Ends
from ..seating import HIPS, USUAL_HEIGHT
from ..shot import Shot
from .cast import MEMBER, new_members

AT_REST = 0.01  # m in the last step


def locked_members(lock: Lock, origin: np.ndarray) -> Rows:
    """They have no cell to start in, so no entrance lets them in and none of them is given an order."""
    agents, recording = lock.recording.agents[lock.rows], lock.recording
    starts = np.nan_to_num(recording.offsets[agents["first"], lock.rows] + (recording.origin - origin))
    members = new_members(Ends(np.full(len(agents), NONE, np.int32), starts))
    for name in ("crowd", "ordinal", "character", "height", "radius"):
        members[name] = agents[name]
    members["seed"], members["goal_cell"], members["due"] = bits(agents["look"]) >> np.uint64(1), NONE, np.inf
    return members


def places_taken(shot: Shot, origin: np.ndarray) -> Rows:
    """MEMBER rows for where locked people are as the run starts, for where they end up, and for their seats."""
    taken = [np.zeros(0, MEMBER)]
    for lock in shot.locks:
        members, recording = locked_members(lock, origin), lock.recording
        shift, is_walker = recording.origin - origin, ~recording.agents["flies"][lock.rows]
        members["start"] = lock.places(lock.rows, -shot.lead) + shift
        members["due"][np.isfinite(members["start"][:, 0]) & is_walker] = -1
        ends = recording.offsets[-2:, lock.rows]
        members["stays"] = is_walker & (np.linalg.norm(ends[-1] - ends[0], axis=1) < AT_REST)
        members["goal"], members["goal_cell"] = ends[-1] + shift, 0
        seats = new_members(Ends(np.full(len(hips := seats_of(lock)), NONE, np.int32), hips + shift))
        seats["seat"], seats["due"], seats["crowd"] = hips + shift, np.inf, lock.key
        taken += [members, seats]
    return np.concatenate(taken, dtype=MEMBER)


def seats_of(lock: Lock) -> np.ndarray:
    """(S, 3) m from its Recording's origin: where hips rest on the seats that its people use, or are placed at."""
    recording, acts = lock.recording, lock.acts
    sittings = acts[acts["deed"] == Deed.SIT]
    rows = np.setdiff1d(lock.rows, sittings["agent"]) if lock.mode == "SEATS" else lock.rows[:0]
    rows = rows[recording.agents["last"][rows] >= 0]
    firsts = recording.agents["first"][rows]
    # One stands before a chair and on a bare point, and halfway between the two is near enough to both.
    stood = recording.offsets[firsts, rows] - (HIPS + SEAT_GAP) / 2 * _ahead(recording.headings[firsts, rows])
    return np.r_[sittings["point"] - HIPS * _ahead(sittings["facing"]), stood + np.array([0, 0, USUAL_HEIGHT])]


def _ahead(facings: np.ndarray) -> np.ndarray:
    return np.c_[np.cos(facings), np.sin(facings), np.zeros(len(facings))]
