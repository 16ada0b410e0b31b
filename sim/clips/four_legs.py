"""A plain stand, walk, trot and gallop, drawn by formula on any quadruped's own skeleton."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows
from ..rigs.bending import bend_limbs, overreach
from ..rigs.curves import ramp
from ..rigs.legs import FOOT
from ..rigs.paws import FORE, HIND, lower_ends, measure_limbs, measure_paws, tail_of
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, continuous, from_vectors, multiply
from ..rigs.rig import unit
from ..rigs.skeleton import PELVIS, Skeleton
from .clip import Clip
from .signals import wave

POSES = 60  # in a loop
STAND_SECONDS = 8.0
BREAKOVER = 0.3  # share of a contact, at its end, in which the heel rises
LEAVING = math.radians(-35)  # a paw's pitch as it leaves
VAULT = 0.8  # share of the rise and fall over stiff legs that the body follows
DROOP, TAIL_ROOM = 1.0, 0.3  # radians by which a tail that sticks straight out is let down; m kept under its tip
TAIL_LAG = 0.08  # share of a stride by which the tip of a tail follows its root
FLICKS, FLICK = ((0.15, 0.62), (0.4, 0.66)), 0.7  # the phases of the stand at which each ear flicks; radians
EAR = re.compile(r"(?<![A-Za-z])(ear|EAR)|Ear")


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
    beats: int = 2  # times that the body sinks in a stride
    rock: float = 0  # radians by which the trunk pitches each way
    flex: float = 0  # and by which the back arches and hollows
    rush: float = 0  # from 0 to 1: how far the neck is stretched out, the ears are laid back and the tail is raised


GAITS = (
    Gait("Walk", "WALK", 1.25, 1.18, 0.62, (0, 0.5, 0.25, 0.75), 0.075, 1.0, 0.008, 0.06, 0.05),
    Gait("Trot", "RUN", 3.0, 1.75, 0.42, (0, 0.5, 0.5, 0), 0.15, 1.45, 0.02, 0.22, 0.025, rush=0.3),
    Gait("Gallop", "RUN", 6.0, 2.9, 0.27, (0, 0.13, 0.34, 0.49), 0.22, 1.7, 0.02, 0.36, 0.08, 1, 0.06, 0.2, 1),
)
REARED, GATHERED = 0.03, 0.86  # the phases of a gallop at which the fore end is highest, and the back most arched
STRETCH, EARS_BACK, TAIL_UP = 0.1, 0.6, 0.55  # in a full rush: radians, radians, and a share of the way to level


def plain_clips(skeleton: Skeleton, role: str) -> tuple[Clip, ...]:
    travels = tuple(_travel(skeleton, gait) for gait in GAITS if gait.role == role)
    return (_stand(skeleton),) if role == "IDLE" else travels


def _stand(skeleton: Skeleton) -> Clip:
    """Breathing, a slow shift of weight, a look to each side, a swish of the tail and flicks of the ears."""
    phases = np.linspace(0, 1, 2 * POSES + 1)
    rotations = _trunk(skeleton, 0.02 * wave(2 * phases), 0.2 * wave(phases + 0.25) ** 3)
    _wag(skeleton, (0.1 + 0.8 * _pulse(phases, 0.35, 0.25)) * wave(6 * phases), 0, rotations)
    flicks = [FLICK * _pulse(phases, np.array(middles)[:, None], 0.03).sum(axis=0) for middles in FLICKS]
    _turn_ears(skeleton, flicks, 0.08 * wave(phases), rotations)
    shifts = np.column_stack([0.006 * wave(phases + 0.1), 0.008 * wave(phases), 0.002 * wave(2 * phases)])
    feet = np.zeros((len(phases), len(skeleton.legs)), FOOT)
    feet["x"], feet["y"], feet["z"] = skeleton.joints[measure_paws(skeleton)["foot"]].T
    feet["load"] = 1
    rotations, shifts = _on_feet(skeleton, feet, rotations, shifts)
    contacts = (((0.0, STAND_SECONDS),),) * len(skeleton.legs)
    return Clip("Stand", "IDLE", skeleton, 2 * POSES / STAND_SECONDS, rotations, shifts, contacts, is_loop=True)


def _travel(skeleton: Skeleton, gait: Gait) -> Clip:
    phases, seconds = np.linspace(0, 1, POSES + 1), gait.stride / gait.speed
    limbs, (rotations, shifts) = measure_limbs(skeleton), _carriage(skeleton, gait, phases)
    feet: Rows = np.zeros((len(phases), len(skeleton.legs)), FOOT)
    for limb, paw in enumerate(measure_paws(skeleton)):
        own, curl = (phases - gait.landings[limb]) % 1, gait.curl / (1 if limb >= FORE.start else 2)
        folded = curl * _arch(ramp(own, gait.duty, 1) ** 0.8)
        feet[:, limb] = _foot(gait, paw, own, folded)
        feet["x"][:, limb] += skeleton.joints[[paw["foot"], limbs.bones[limb, limbs.tops[limb]]], 0].mean()
        feet["y"][:, limb] = skeleton.joints[paw["foot"], 1]
        for bone, fold in zip(limbs.bones[limb], limbs.folds[limb], strict=True):
            if fold:
                rotations[:, bone] = about(ACROSS, -fold * folded)
    rotations, shifts = _on_feet(skeleton, feet, rotations, shifts, gait.beats)
    contacts = tuple(((landing * seconds, (landing + gait.duty) * seconds),) for landing in gait.landings)
    return Clip(gait.name, gait.role, skeleton, POSES / seconds, rotations, shifts, contacts, True, gait.speed)


def _carriage(skeleton: Skeleton, gait: Gait, phases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rotations and shifts of all but the legs."""
    beat, rock = gait.beats * (phases - gait.lowest), gait.rock * wave(phases - REARED)
    nod = gait.nod * wave(beat + (0.5 if gait.beats > 1 else -0.1))
    rotations = _trunk(skeleton, STRETCH * gait.rush + nod, 0.03 * wave(phases))
    _wag(skeleton, 0.3 * wave(phases - 0.2), TAIL_UP * gait.rush, rotations)
    _turn_ears(skeleton, [np.full(len(phases), EARS_BACK * gait.rush)] * 2, 5 * gait.bob * wave(beat - 0.1), rotations)
    arched = gait.flex * wave(phases - GATHERED) * bool(skeleton.spine)
    for bone in skeleton.spine:
        rotations[:, bone] = about(ACROSS, arched / len(skeleton.spine))
    roll = about(AHEAD, 0.025 * wave(phases - gait.duty / 2))
    rotations[:, PELVIS] = multiply(about(ACROSS, -rock - arched / 2), roll)
    sinking = gait.bob * wave(beat) - rock * skeleton.joints[PELVIS, 0]  # it rocks about its middle
    return rotations, np.column_stack([np.zeros_like(phases), 0.008 * wave(phases - 0.3), -sinking])


def _arch(shares: np.ndarray) -> np.ndarray:
    return 4 * shares * (1 - shares)


def _pulse(phases: np.ndarray, middle: float | np.ndarray, reach: float) -> np.ndarray:
    return 1 - ramp(np.abs(phases - middle), 0, reach)


def _trunk(skeleton: Skeleton, nod: np.ndarray, look: np.ndarray) -> np.ndarray:
    """Rotations that spread a nod and a look over the neck and head."""
    rotations, neck = np.tile(IDENTITY, (len(nod), len(skeleton.names), 1)), [*skeleton.neck, skeleton.head]
    rotations[:, neck] = from_vectors((np.outer(nod, ACROSS) + np.outer(look, UP)) / len(neck))[:, None]
    return rotations


def _wag(skeleton: Skeleton, wags: np.ndarray, raised: float, rotations: np.ndarray) -> None:
    """Swing the tail aside by a loop of radians, its tip late, and raise it by a share of the way to level."""
    if not (tail := tail_of(skeleton)):
        return
    way = unit(skeleton.ends[tail[-1]] - skeleton.joints[tail[0]])
    for place, bone in enumerate(tail):
        late = (np.arange(len(wags)) - round(TAIL_LAG * POSES * place / len(tail))) % (len(wags) - 1)
        rotations[:, bone] = about(unit(np.cross(ACROSS, way)), wags[late] / len(tail))
    lift = raised * max(math.atan2(-way[2], -way[0]), 0) - (1 - raised) * _droop(skeleton, tail)
    rotations[:, tail[:2]] = multiply(about(ACROSS, lift / 2), rotations[:, tail[:2]])


def _turn_ears(skeleton: Skeleton, backs: Sequence[np.ndarray], drops: np.ndarray, rotations: np.ndarray) -> None:
    """Radians by which the left ear and the right one are laid back, and by which both sink. Names tell the ears."""
    for bone, parent in enumerate(skeleton.parents):
        if parent == skeleton.head and EAR.search(skeleton.names[bone]):
            is_right = bool(skeleton.ends[bone, 1] < skeleton.joints[parent, 1])
            turns = np.outer(backs[is_right], UP) - np.outer(drops, AHEAD)
            rotations[:, bone] = from_vectors(-turns if is_right else turns)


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


def _over(needs: np.ndarray, count: int) -> np.ndarray:
    """A wave of so many beats to the loop that is never below what is needed."""
    beats = np.exp(1j * count * math.tau * np.linspace(0, 1, len(needs)))
    wave = (VAULT * 2 * np.mean(needs * beats.conj()) * beats).real
    return wave + (needs - wave).max()


def _on_feet(
    skeleton: Skeleton, feet: Rows, rotations: np.ndarray, shifts: np.ndarray, beats: int = 2
) -> tuple[np.ndarray, np.ndarray]:
    """Lower each end of the body as far as its legs need, and bend the legs to the feet."""
    limbs, rotations = measure_limbs(skeleton), rotations.astype(np.float32)
    excess = overreach(limbs, feet, rotations, shifts)
    lower_ends(skeleton, [_over(excess[:, pair].max(axis=1), beats) for pair in (HIND, FORE)], rotations, shifts)
    bend_limbs(limbs, feet, rotations, shifts)
    return continuous(rotations.astype(float)), shifts
