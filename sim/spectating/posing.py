"""Poses a batch of those who keep their seats. Each person and each time is worked out by itself."""

from typing import NamedTuple

import numpy as np

from ..acting.blinks import blink_lid
from ..acting.gaze import KNOT, KNOTS, knot_window
from ..characters import Character
from ..jit import Rows, helper, kernel
from ..recording import Recording
from ..rigs.legs import FOOT, solve_legs
from ..rigs.twist import find_segments, spread_twist
from ..threads import share_out
from .aiming import INTENT, Tracks, far_shifts, intend
from .columns import FOOT_COLUMNS, HEED, RESTS
from .keepers import Keepers
from .mixing import mix_posture, seatedness, unpack
from .plans import Plans, plans_of
from .postures import postures_of
from .turning import Chains, chains_of, leave_hand, turn_eyes, turn_head

GRAIN = 2000  # poses that are worth a thread
LEAST_TWIST = 1e-3  # radians of the spine, below which no hand is seen to move


class Clock(NamedTuple):
    times: np.ndarray  # (T,) s
    knots: np.ndarray  # (K,) s
    near: np.ndarray  # (T, KNOTS + 1): the knots round each time
    shares: np.ndarray  # and how much each counts


class Batch(NamedTuple):
    rotations: np.ndarray  # (A, T, B, 4) float32
    shifts: np.ndarray  # (A, T, 3) float32
    at: np.ndarray  # where each sitter is among them


def pose_keepers(
    character: Character,
    recording: Recording,
    keepers: Keepers,
    times: np.ndarray,
    rotations: np.ndarray,
    shifts: np.ndarray,
) -> Rows:
    """Write their part of the rotations and shifts of a Troop, and give a SITTER for each."""
    skeleton, postures, times = character.skeleton, postures_of(character), np.array(times, float)
    plans, clock = plans_of(character, recording, postures, keepers), Clock(times, *knot_window(times))
    chains = character.kept(Chains, lambda: chains_of(skeleton))
    segments = character.kept("twist", lambda: find_segments(skeleton))
    tracks = Tracks(_plain(recording.targets), _plain(recording.offsets), recording.rate)

    def pose(_: int, part: slice) -> None:
        own, batch = plans._replace(sitters=plans.sitters[part]), Batch(rotations, shifts, keepers.at[part])
        _pose(postures.rows, character.legs, chains, own, tracks, clock, batch)
        if segments:
            spread = rotations[batch.at]
            spread_twist(skeleton, segments, spread.reshape(-1, *rotations.shape[2:]))
            rotations[batch.at] = spread

    share_out(pose, len(keepers.at), GRAIN // len(times) + 1)
    return plans.sitters


def _plain(track: np.ndarray) -> np.ndarray:
    """Of the one type for which the kernel is compiled."""
    return np.ascontiguousarray(track, np.float32)


@kernel
def _pose(
    postures: np.ndarray, legs: Rows, chains: Chains, plans: Plans, tracks: Tracks, clock: Clock, batch: Batch
) -> None:
    count, has_eyes = len(clock.times), len(chains.eyes) > 0
    row, intents = np.empty(postures.shape[1], np.float32), np.empty(len(clock.knots), INTENT)
    feet, shifts, glances = np.empty((count, 2 * FOOT_COLUMNS)), np.empty((count, 3)), np.empty(len(plans.looks))
    for index in range(len(plans.sitters)):
        sitter, rotations = plans.sitters[index], batch.rotations[batch.at[index]]
        for knot, time in enumerate(clock.knots):
            intend(sitter, plans.looks, tracks, time, seatedness(sitter, plans.rises, time), has_eyes, intents[knot])
        for frame, time in enumerate(clock.times):
            mix_posture(postures, sitter, plans.plays, time, seatedness(sitter, plans.rises, time), row)
            unpack(row, frame, rotations, shifts, feet)
            _gaze(chains, clock, intents, row, rotations, frame)
            for axis in range(3):
                batch.shifts[batch.at[index], frame, axis] = shifts[frame, axis]
        solve_legs(legs, feet.view(FOOT), rotations, shifts)
        blinks = glances[: far_shifts(sitter, plans.looks, tracks, glances)]
        for lid in chains.lids:
            blink_lid(sitter.look, clock.times, blinks, np.inf, lid, rotations)


@helper
def _gaze(chains: Chains, clock: Clock, intents: Rows, row: np.ndarray, rotations: np.ndarray, frame: int) -> None:
    heed = yaw = pitch = 0.0
    for knot in range(KNOTS + 1):
        intent, share = intents[clock.near[frame, knot]], clock.shares[frame, knot]
        heed, yaw, pitch = heed + share * intent.heed, yaw + share * intent.yaw, pitch + share * intent.pitch
    before = clock.near[frame, KNOTS // 2]
    if heed == 0 and intents[before].eyed == 0 and intents[before + 1].eyed == 0:
        return
    head, twist = turn_head(chains, rotations, frame, heed * row[HEED], yaw / (heed + 1e-9), pitch / (heed + 1e-9))
    share = (clock.times[frame] - clock.knots[before]) / KNOT
    turn_eyes(chains, rotations, frame, head, intents[before], intents[before + 1], share)
    for side in range(len(chains.arms)):
        if abs(twist * row[RESTS + side]) > LEAST_TWIST:
            leave_hand(chains, rotations, frame, side, twist * row[RESTS + side])
