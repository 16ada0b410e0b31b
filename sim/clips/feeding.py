"""Grazing, drinking and chewing, drawn by formula on any quadruped's own neck, head and jaw."""

import math
import re

import numpy as np

from ..rigs.kinematics import forward_kinematics
from ..rigs.lineage import branch
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, from_vectors, multiply
from ..rigs.skeleton import Skeleton
from .clip import Clip
from .signals import wave

SECONDS, POSES = 6.0, 180  # of a loop
BITES, GULPS, CHEWS = 7, 6, 7  # in one
NECK, FACE, DRINKING_FACE = np.radians([50, 68, 55])  # below level
ROOT_SHARE = 0.65  # of a neck's bend that its first bone takes, if it has others
SWEEP, TUG, GULP, NOD = 0.16, 0.07, 0.012, 0.02  # radians: of the neck to each side; and of the head
GAPE, GRIND = 0.09, 0.08  # radians, of the jaw: open, and to each side
JAW_NAMES = tuple(re.compile(words, re.I) for words in ("jaw|mandib", "chin|mouth"))  # the surer first
UPPER = re.compile("upper|top", re.I)


def feeding_clip(skeleton: Skeleton, role: str, grazing: Clip | None = None) -> Clip:
    """The layer that plays it brings the muzzle to the ground. One who has a clip of `grazing` drinks in that pose."""
    phases = np.linspace(0, 1, POSES + 1)
    rotations = np.tile(IDENTITY, (len(phases), len(skeleton.names), 1))
    if role == "DRINK":
        _drink(skeleton, phases, rotations, grazing)
    else:
        (_graze if role == "EAT" else _chew)(skeleton, phases, rotations)
    name = "Graze" if role == "EAT" else role.title()
    contacts = (((0.0, SECONDS),),) * len(skeleton.legs)
    return Clip(name, role, skeleton, POSES / SECONDS, rotations, np.zeros((len(phases), 3)), contacts, is_loop=True)


def jaw_of(skeleton: Skeleton) -> list[int]:
    """One bone or none. Only its name tells it from a nose or a lip."""
    bones = [bone for bone in branch(skeleton, skeleton.head)[1:] if not UPPER.search(skeleton.names[bone])]
    return [bone for words in JAW_NAMES for bone in bones if words.search(skeleton.names[bone])][:1]


def _graze(skeleton: Skeleton, phases: np.ndarray, rotations: np.ndarray) -> None:
    """The jaw shuts on the grass, and the head tugs it off. Bites come unevenly."""
    bites = BITES * phases + 0.2 * wave(2 * phases)
    _lower(skeleton, rotations, FACE - TUG * _pulse(bites) ** 3)
    root, axis = (*skeleton.neck, skeleton.head)[0], math.sin(NECK) * AHEAD + math.cos(NECK) * UP
    rotations[:, root] = multiply(
        about(axis, SWEEP * (wave(phases) + 0.2 * wave(3 * phases + 0.2))), rotations[:, root]
    )
    rotations[:, jaw_of(skeleton)] = about(ACROSS, GAPE * _pulse(bites + 0.45) ** 2)[:, None]


def _drink(skeleton: Skeleton, phases: np.ndarray, rotations: np.ndarray, grazing: Clip | None) -> None:
    if grazing:
        polls = forward_kinematics(skeleton, grazing.rotations, grazing.shifts)[0][:, skeleton.head]
        rotations[:] = grazing.rotations[polls[:, 2].argmin()]
    else:
        _lower(skeleton, rotations, np.full(len(phases), DRINKING_FACE))
    gulps = _pulse(GULPS * phases) ** 2
    rotations[:, skeleton.head] = multiply(about(ACROSS, -GULP * gulps), rotations[:, skeleton.head])
    rotations[:, jaw_of(skeleton)] = about(ACROSS, GAPE / 3 * gulps)[:, None]


def _chew(skeleton: Skeleton, phases: np.ndarray, rotations: np.ndarray) -> None:
    """The chin goes round an oval."""
    opening, aside = _pulse(CHEWS * phases), wave(CHEWS * phases + 0.25)
    rotations[:, skeleton.head] = from_vectors(NOD * (np.outer(0.5 - opening, ACROSS) + np.outer(aside / 4, UP)))
    rotations[:, jaw_of(skeleton)] = from_vectors(np.outer(GAPE * opening, ACROSS) + np.outer(GRIND * aside, UP))[
        :, None
    ]


def _pulse(phases: np.ndarray) -> np.ndarray:
    return (1 + wave(phases)) / 2


def _lower(skeleton: Skeleton, rotations: np.ndarray, face: np.ndarray) -> None:
    """Let the neck down, and have the face point so many radians below level."""
    neck, poll, bend = list(skeleton.neck), skeleton.joints[skeleton.head], 0.0
    if neck:
        shares = np.full(len(neck), (1 - ROOT_SHARE) / max(len(neck) - 1, 1))
        shares[0] = 1 - shares[1:].sum()
        spans = np.diff(skeleton.joints[[*neck, skeleton.head]], axis=0)
        taken = np.average(np.cumsum(shares), weights=np.linalg.norm(spans, axis=1) + 1e-9)  # by the neck as a whole
        bend = (NECK + _rise(spans.sum(axis=0))) / taken
        rotations[:, neck] = about(ACROSS, bend * shares)
    rotations[:, skeleton.head] = about(ACROSS, face + _rise(skeleton.mouth - poll) - bend)


def _rise(way: np.ndarray) -> float:
    return math.atan2(way[2], way[0])
