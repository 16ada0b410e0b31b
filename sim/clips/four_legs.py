"""A plain stand, walk and trot, drawn by formula on any quadruped's own skeleton."""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows
from ..rigs.bending import bend_limbs, overreach
from ..rigs.curves import ramp
from ..rigs.legs import FOOT
from ..rigs.paws import FORE, HIND, lower_ends, measure_limbs, measure_paws, tail_of
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, continuous, from_vectors, multiply
from ..rigs.skeleton import PELVIS, Skeleton
from .clip import Clip
from .signals import wave

POSES = 60  # in a loop
STAND_SECONDS = 8.0
BREAKOVER = 0.3  # share of a contact, at its end, in which the heel rises
LEAVING = math.radians(-35)  # a paw's pitch as it leaves
VAULT = 0.8  # share of the rise and fall over stiff legs that the body follows
DROOP, TAIL_ROOM = 1.0, 0.3  # radians by which a tail that sticks straight out is let down; m kept under its tip


class Gait(NamedTuple):
    name: str
    role: str
    speed: float  # m/s
    stride: float  # m
    duty: float  # share of a stride for which a foot is on the ground
    landings: tuple[float, ...]  # share of a stride at which each leg lands
    lift: float  # m, of a paw
    curl: float  # radians, of a fore paw in its swing, and of the joint above; a hind paw takes half
    bob: float  # m
    lowest: float  # the phase at which the body is
    nod: float  # radians, of the neck


GAITS = (
    Gait("Walk", "WALK", 1.25, 1.18, 0.62, (0, 0.5, 0.25, 0.75), 0.075, 1.0, 0.008, 0.06, 0.05),
    Gait("Trot", "RUN", 3.0, 1.75, 0.42, (0, 0.5, 0.5, 0), 0.15, 1.45, 0.02, 0.22, 0.025),
)


def plain_clips(skeleton: Skeleton, role: str) -> tuple[Clip, ...]:
    travels = tuple(_travel(skeleton, gait) for gait in GAITS if gait.role == role)
    return (_stand(skeleton),) if role == "IDLE" else travels


def _stand(skeleton: Skeleton) -> Clip:
    """Breathing, a slow shift of weight, a look to each side and a swish of the tail."""
    phases = np.linspace(0, 1, 2 * POSES + 1)
    rotations = _trunk(skeleton, 0.02 * wave(2 * phases), 0.2 * wave(phases + 0.25) ** 3, 0.3 * wave(3 * phases))
    shifts = np.column_stack([0.006 * wave(phases + 0.1), 0.008 * wave(phases), 0.002 * wave(2 * phases)])
    feet = np.zeros((len(phases), len(skeleton.legs)), FOOT)
    feet["x"], feet["y"], feet["z"] = skeleton.joints[measure_paws(skeleton)["foot"]].T
    feet["load"] = 1
    rotations, shifts = _on_feet(skeleton, feet, rotations, shifts)
    contacts = (((0.0, STAND_SECONDS),),) * len(skeleton.legs)
    return Clip("Stand", "IDLE", skeleton, 2 * POSES / STAND_SECONDS, rotations, shifts, contacts, is_loop=True)


def _travel(skeleton: Skeleton, gait: Gait) -> Clip:
    phases, seconds = np.linspace(0, 1, POSES + 1), gait.stride / gait.speed
    limbs, beat = measure_limbs(skeleton), 2 * (phases - gait.lowest)
    rotations = _trunk(skeleton, gait.nod * wave(beat + 0.5), 0.03 * wave(phases), 0.2 * wave(phases - 0.2))
    rotations[:, PELVIS] = about(AHEAD, 0.025 * wave(phases - gait.duty / 2))
    shifts = np.column_stack([np.zeros_like(phases), 0.008 * wave(phases - 0.3), -gait.bob * wave(beat)])
    feet: Rows = np.zeros((len(phases), len(skeleton.legs)), FOOT)
    for limb, paw in enumerate(measure_paws(skeleton)):
        own, curl = (phases - gait.landings[limb]) % 1, gait.curl / (1 if limb >= FORE.start else 2)
        folded = curl * _arch(ramp(own, gait.duty, 1) ** 0.8)
        feet[:, limb] = _foot(gait, paw, own, folded)
        feet["x"][:, limb] += (skeleton.joints[paw["foot"], 0] + skeleton.joints[paw["thigh"], 0]) / 2
        feet["y"][:, limb] = skeleton.joints[paw["foot"], 1]
        for bone, fold in zip(limbs.bones[limb], limbs.folds[limb], strict=True):
            if fold:
                rotations[:, bone] = about(ACROSS, -fold * folded)
    rotations, shifts = _on_feet(skeleton, feet, rotations, shifts)
    contacts = tuple(((landing * seconds, (landing + gait.duty) * seconds),) for landing in gait.landings)
    return Clip(gait.name, gait.role, skeleton, POSES / seconds, rotations, shifts, contacts, True, gait.speed)


def _arch(shares: np.ndarray) -> np.ndarray:
    return 4 * shares * (1 - shares)


def _trunk(skeleton: Skeleton, nod: np.ndarray, look: np.ndarray, wag: np.ndarray) -> np.ndarray:
    """Rotations that spread a nod and a look over the neck and head, and a wag over the tail."""
    rotations = np.tile(IDENTITY, (len(nod), len(skeleton.names), 1))
    neck, tail = [*skeleton.neck, skeleton.head], tail_of(skeleton)
    rotations[:, neck] = from_vectors((np.outer(nod, ACROSS) + np.outer(look, UP)) / len(neck))[:, None]
    if tail:
        rotations[:, tail] = about(UP, wag / len(tail))[:, None]
        rotations[:, tail[:2]] = multiply(about(ACROSS, -_droop(skeleton, tail) / 2), rotations[:, tail[:2]])
    return rotations


def _droop(skeleton: Skeleton, tail: list[int]) -> float:
    root = skeleton.joints[tail[0]]
    back, _, down = root - skeleton.ends[tail[-1]]
    hanging, lowest = math.atan2(down, back), math.asin(np.clip((root[2] - TAIL_ROOM) / math.hypot(back, down), -1, 1))
    return max(min(DROOP - 2 * abs(hanging), lowest - hanging), 0)


def _foot(gait: Gait, paw: Row, phases: np.ndarray, folded: np.ndarray) -> Rows:
    """A paw about its middle place, by the share of a stride since it landed. It is moved by its tip."""
    foot: Rows = np.zeros(len(phases), FOOT)
    swing = np.clip((phases - gait.duty) / (1 - gait.duty), 0, 1)
    rolling = ramp(phases, (1 - BREAKOVER) * gait.duty, gait.duty + 0.05) - ramp(swing, 0.3, 1)
    foot["pitch"] = LEAVING * rolling - folded
    ankle = complex(-paw["tip"], paw["ankle_height"]) * np.exp(1j * foot["pitch"])
    foot["x"] = paw["tip"] + ankle.real + gait.stride * (gait.duty / 2 - phases + ramp(swing, 0, 1))
    foot["z"] = ankle.imag + gait.lift * np.sin(math.pi * swing**0.85) ** 1.5
    foot["load"] = 1 - ramp(swing, 0, 0.2) + ramp(swing, 0.7, 1)
    return foot


def _over(needs: np.ndarray) -> np.ndarray:
    """A wave of two beats to the loop that is never below what is needed."""
    beats = np.exp(2j * math.tau * np.linspace(0, 1, len(needs)))
    wave = (VAULT * 2 * np.mean(needs * beats.conj()) * beats).real
    return wave + (needs - wave).max()


def _on_feet(
    skeleton: Skeleton, feet: Rows, rotations: np.ndarray, shifts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Lower each end of the body as far as its legs need, and bend the legs to the feet."""
    limbs, rotations = measure_limbs(skeleton), rotations.astype(np.float32)
    excess = overreach(limbs, feet, rotations, shifts)
    lower_ends(skeleton, [_over(excess[:, pair].max(axis=1)) for pair in (HIND, FORE)], rotations, shifts)
    bend_limbs(limbs, feet, rotations, shifts)
    return continuous(rotations.astype(float)), shifts
