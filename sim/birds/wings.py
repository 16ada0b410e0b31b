"""The poses of fliers: the pigeon's are made from its airs, and any other plays its own loops."""

import math

import numpy as np

from ..clips.clip import Clip
from ..draws import draw, uniform
from ..recording import Recording, rows_of
from ..rigs.curves import ramp
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, continuous, mixed, multiply, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .airs import EASY, Airs
from .pigeon import PECK, pigeon_skeleton

FLYING, RESTING = "FLY", "REST"  # the roles of a flier's own loops
BEATS, HASTE = (4.2, 5.0), 0.35  # a pigeon's beats a second in level flight; and the share more for each unit of effort
OWN_TEMPO = 0.93, 1.07  # the range of a flier's own seconds in its loops
GLIDING = 0.12, 0.42  # efforts between which the wings stop
STROKE, DIHEDRAL, HAND_STROKE, HAND_LAG = np.radians(58), np.radians(16), np.radians(32), 1.2  # radians
FEATHERING, SWEEP, REARING = np.radians(16), np.radians(30), np.radians(42)
BOB = 0.007  # m by which the body rises against the downstroke
STANDING, STOOPING = np.radians(17), np.radians(-44)  # the body's pitch
NECK_IN_FLIGHT, NECK_PECKING, HEAD_PECKING = np.radians(42), np.radians(70), np.radians(-48)
FOLDED = np.radians([-104, 95, -3])  # the wing's turn edge down, then back, and then its tip's up
HAND_FOLDED, LEGS_TUCKED = np.radians(-6), np.radians(95)
GLANCES, WIDEST_GLANCE, BOUTS, PECKS = (0.6, 1.1), np.radians(65), (2.0, 3.2), 2.6  # s; radians; s; a second
FEEDING = 0.6  # share of its bouts in which one who feeds has its head down
GLANCE, BOUT = range(2)  # what a draw is for


def pose_flier(
    skeleton: Skeleton, clips: tuple[Clip, ...], airs: Airs, feeding: np.ndarray, agent: np.void, times: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Rotations (T, B, 4) and shifts (T, 3). `feeding` is from 0 to 1. The body pitches and banks about its middle."""
    look, size = int(agent["look"]), float(agent["height"]) / skeleton.height
    beating = beating_of(airs, times, size)
    if skeleton is pigeon_skeleton():
        rotations, shifts = _pigeon(airs, feeding, look, times, beating)
    else:
        rotations, shifts = _looped(skeleton, clips, airs, look, times / math.sqrt(size), beating)
    tilts, middle = tilts_of(airs), UP * skeleton.height / 2
    rotations[:, PELVIS], pelvis = multiply(tilts, rotations[:, PELVIS]), skeleton.joints[PELVIS]
    return continuous(rotations), middle + rotate(tilts, pelvis + shifts - middle) - pelvis


def beating_of(airs: Airs, times: np.ndarray, size: float) -> np.ndarray:
    """The seconds by which wings beat, which pass faster with more effort."""
    return (times + HASTE * (airs.work - EASY * times)) / math.sqrt(size)


def tilts_of(airs: Airs) -> np.ndarray:
    return multiply(about(ACROSS, -airs.pitches), about(AHEAD, -airs.banks))


def feeding_of(recording: Recording, row: int, times: np.ndarray) -> np.ndarray:
    shares = np.zeros(len(times))
    for act in rows_of(recording.acts, row):
        if recording.cues[act["cue"]] == PECK:
            shares += ramp(times - act["start"], 0.6, 1.0) * ramp(act["end"] - times, 0.1, 0.35)
    return shares


def _looped(
    skeleton: Skeleton, clips: tuple[Clip, ...], airs: Airs, look: int, times: np.ndarray, beating: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """With no loop to rest in, it rests as its rig does."""

    def played(role: str, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if clip := next((clip for clip in clips if clip.role == role), None):
            return clip.at(times * draw(look, "tempo", *OWN_TEMPO) + draw(look, "phase", 0, clip.seconds))
        return np.tile(IDENTITY, (len(times), len(skeleton.names), 1)), np.zeros((len(times), 3))

    resting, flying, shares = played(RESTING, times), played(FLYING, beating), airs.spread[:, None]
    return mixed(resting[0], flying[0], shares), resting[1] + shares * (flying[1] - resting[1])


def _pigeon(
    airs: Airs, feeding: np.ndarray, look: int, times: np.ndarray, beating: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    phases = 2 * np.pi * (draw(look, "tempo", *BEATS) * beating + draw(look, "phase"))
    strokes = ramp(airs.efforts, *GLIDING) * (0.55 + 0.45 * airs.efforts) * airs.spread**2
    glances, stoops, pecks = _idling(look, times, feeding)
    standing, rearing = 1 - airs.aloft, REARING * airs.hovering * (0.6 + 0.4 * airs.aloft) * airs.spread
    pitches = (STANDING + (STOOPING - STANDING) * stoops) * (1 - airs.spread) + rearing
    necks = (
        NECK_IN_FLIGHT * airs.aloft + (NECK_PECKING * (0.7 + 0.3 * pecks) - STANDING) * stoops + 0.7 * pitches.clip(0)
    )
    turns = {
        "Body": about(ACROSS, -pitches),
        "Neck": about(ACROSS, necks),
        "Head": multiply(
            about(ACROSS, (pitches - necks) * (1 - stoops) + HEAD_PECKING * stoops), about(UP, glances * standing)
        ),
        "Tail": about(ACROSS, 0.8 * rearing * standing - 0.3 * rearing * airs.aloft + 0.08 * strokes * np.sin(phases)),
        "Leg.L": about(ACROSS, LEGS_TUCKED * airs.aloft + pitches * standing),
    }
    turns["Wing.L"], turns["Hand.L"] = _wing(phases, strokes, airs.spread, standing)
    mirror, names = np.array([1, -1, 1, -1]), pigeon_skeleton().names
    rotations = np.stack([turns[name] if name in turns else mirror * turns[name[:-1] + "L"] for name in names], axis=1)
    hip = pigeon_skeleton().joints[names.index("Leg.L")] - pigeon_skeleton().joints[PELVIS]
    shifts = hip - rotate(turns["Body"], np.tile(hip, (len(times), 1)))  # the body tips over its hips
    return rotations, shifts - np.outer(BOB * strokes * np.cos(phases) * airs.aloft, UP)


def _wing(
    phases: np.ndarray, strokes: np.ndarray, spread: np.ndarray, standing: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The left one. It is highest at phase 0, and its hand trails and sweeps back on the way up."""
    folded, rising = 1 - spread, ramp(-np.sin(phases), -0.3, 1) * strokes
    lifts = about(AHEAD, (DIHEDRAL + STROKE * strokes * (np.cos(phases) * (1 - standing / 2) + standing / 2)) * spread)
    twists = about(ACROSS, FEATHERING * strokes * np.sin(phases) + FOLDED[0] * ramp(folded, 0, 0.8))
    sweeps = about(UP, 0.3 * SWEEP * rising + FOLDED[1] * folded)
    arms = multiply(multiply(about(ACROSS, FOLDED[2] * folded), lifts), multiply(sweeps, twists))
    bends = HAND_STROKE * strokes * np.cos(phases - HAND_LAG) - 0.7 * DIHEDRAL * spread + HAND_FOLDED * folded
    return arms, multiply(about(AHEAD, bends), about(UP, SWEEP * rising))


def _idling(look: int, times: np.ndarray, feeding: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Radians by which the head is turned, in jerks; how far the body stoops; and how far the bill is down."""

    def stepped(seconds: tuple[float, float], purpose: int, easing: float) -> tuple[np.ndarray, ...]:
        period = draw(look, f"period {purpose}", *seconds)
        turns, shares = np.divmod(times / period + draw(look, f"phase {purpose}"), 1)
        return *(uniform(look, purpose, turns + turn) for turn in (0, 1)), ramp(shares * period, 0, easing)

    before, after, shares = stepped(GLANCES, GLANCE, 0.12)
    glances = WIDEST_GLANCE * (2 * (before + shares * (after - before)) - 1)
    before, after, shares = stepped(BOUTS, BOUT, 0.3)
    stoops = feeding * ((before < FEEDING) * (1 - shares) + (after < FEEDING) * shares)
    pecks = np.sin(np.pi * (PECKS * times + draw(look, "peck"))) ** 4
    return glances * (1 - 0.8 * stoops), stoops, pecks
