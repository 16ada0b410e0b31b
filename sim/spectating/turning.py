"""Turns the spine, the neck, the head and the eyes of one frame, in the shares that the layers' gaze has."""

import math
from typing import NamedTuple

import numpy as np

from ..acting.gaze import EYE_PITCH, EYE_YAW, HEAD_SHARE, LID_SHARE, NECK_SHARE, SPINE_SHARE, SPINE_YAW, UNTWISTED
from ..jit import Row, helper, inlined
from ..rigs.algebra import Turn, Vector, cosine_sine, get_turn, multiply, rotate, set_turn, swivel, unit
from ..rigs.legs import relative
from ..rigs.skeleton import NO_BONE, PELVIS, Skeleton
from ..scalars import clamp
from .aiming import softened

STILL = (1.0, 0.0, 0.0, 0.0)
EYE_ASIDE, EYE_UP = math.tan(EYE_YAW), math.tan(EYE_PITCH)
LEAST_AHEAD = 0.2  # of the way to a target, along the head's facing: the eyes are at their limit well before
STRAIGHTEST = 0.995  # the cosine of an elbow's least bend


class Chains(NamedTuple):
    """The bones that a gaze moves."""

    trunk: np.ndarray  # (C,) from the pelvis to the head, each the parent of the next
    twists: np.ndarray  # (C,) the share of the spine's twist that is done by each
    bends: np.ndarray  # (C,) and of the neck's turn
    chest: int
    arms: np.ndarray  # (0 or 2, 3) upper arm, forearm and hand
    parents: np.ndarray  # (B,), with NO_BONE for the chest
    offsets: np.ndarray  # (B, 3) m from each bone's parent
    eyes: np.ndarray
    lids: np.ndarray


def chains_of(skeleton: Skeleton) -> Chains:
    trunk, parents, chest = [skeleton.head], np.array(skeleton.parents), (PELVIS, *skeleton.spine)[-1]
    while trunk[0] != PELVIS:
        trunk.insert(0, skeleton.parents[trunk[0]])
    twists, bends = (np.isin(trunk, bones).cumsum() / max(len(bones), 1) for bones in (skeleton.spine, skeleton.neck))
    offsets, parents[chest] = skeleton.joints - skeleton.joints[parents], NO_BONE
    arms = np.array([arm[1:4] for arm in skeleton.arms], int).reshape(-1, 3)
    eyes, lids = np.array(skeleton.eyes, int), np.array(skeleton.lids, int)
    return Chains(np.array(trunk), twists, bends, chest, arms, parents, offsets, eyes, lids)


@helper
def turn_head(
    chains: Chains, rotations: np.ndarray, frame: int, heed: float, yaw: float, pitch: float
) -> tuple[Turn, float]:
    """Gives the head's whole turn, and the radians by which the spine has twisted."""
    head = chest = STILL
    for bone in chains.trunk:
        head = multiply(head, get_turn(rotations, frame, bone))
        chest = head if bone == chains.chest else chest
    (cosine, sine), (level, raised) = cosine_sine(yaw / 2), cosine_sine(pitch / 2)
    wanted = cosine * level, sine * raised, -cosine * raised, sine * level
    aimed = _mixed(head, wanted, heed * (HEAD_SHARE if len(chains.eyes) else 1.0))
    w, x, y, z = multiply(aimed, (head[0], -head[1], -head[2], -head[3]))
    scale = 6 / (2 + w)  # from the sine of half the angle to the angle
    x, y, z, up = scale * x, scale * y, scale * z, rotate(chest, (0.0, 0.0, 1.0))
    aside = x * up[0] + y * up[1] + z * up[2]
    twist = clamp(SPINE_SHARE * (aside - UNTWISTED * softened(aside / UNTWISTED)), -SPINE_YAW, SPINE_YAW)
    twist *= chains.twists[-1]
    old = above = get_turn(rotations, frame, PELVIS)
    for link in range(1, len(chains.trunk) - 1):
        bend = NECK_SHARE * chains.bends[link]
        along = twist * (chains.twists[link] - bend)
        old = multiply(old, get_turn(rotations, frame, chains.trunk[link]))
        new = multiply(_about(along * up[0] + bend * x, along * up[1] + bend * y, along * up[2] + bend * z), old)
        set_turn(rotations, frame, chains.trunk[link], relative(above, new))
        above = new
    set_turn(rotations, frame, chains.trunk[-1], relative(above, aimed))
    return aimed, twist


@helper
def turn_eyes(
    chains: Chains, rotations: np.ndarray, frame: int, head: Turn, one: Row, other: Row, share: float
) -> None:
    """A share of the way from one INTENT to another."""
    heed = one.eyed + share * (other.eyed - one.eyed)
    if heed == 0 or len(chains.eyes) == 0:
        return
    way = _toward(_way(one), _way(other), share)
    x, y, z = rotate((head[0], -head[1], -head[2], -head[3]), way)
    scale = 1 / max(x, LEAST_AHEAD * heed)
    y, z = heed * clamp(scale * y, -EYE_ASIDE, EYE_ASIDE), heed * clamp(scale * z, -EYE_UP, EYE_UP)
    aim = unit(1 + math.sqrt(1 + y * y + z * z), 0.0, -z, y)
    for bone in chains.eyes:
        set_turn(rotations, frame, bone, multiply(aim, _mixed(get_turn(rotations, frame, bone), STILL, heed)))
    droop = _about(0.0, LID_SHARE * max(-z, 0.0), 0.0)
    for bone in chains.lids:
        set_turn(rotations, frame, bone, multiply(droop, get_turn(rotations, frame, bone)))


@helper
def leave_hand(chains: Chains, rotations: np.ndarray, frame: int, side: int, twist: float) -> None:
    """Take a hand back round the chest by the radians that the spine has twisted, so that it stays where it lay."""
    upper, fore, hand = chains.arms[side, 0], chains.arms[side, 1], chains.arms[side, 2]
    shoulder, above = _reached(chains, rotations, frame, upper, NO_BONE)
    (elbow, between), turn = _reached(chains, rotations, frame, fore, upper), get_turn(rotations, frame, upper)
    forearm, below = _reached(chains, rotations, frame, hand, fore)
    forearm = rotate(multiply(between, get_turn(rotations, frame, fore)), forearm)
    elbow, forearm = rotate(turn, elbow), rotate(turn, forearm)  # from here on, in the space of the upper arm's parent
    wrist = _sum(shoulder, rotate(above, _sum(elbow, forearm)))
    x, y = swivel(wrist[0], wrist[1], -twist)
    span = rotate(
        (above[0], -above[1], -above[2], -above[3]), (x - shoulder[0], y - shoulder[1], wrist[2] - shoulder[2])
    )
    long, short, hinge = _dot(elbow, elbow), _dot(forearm, forearm), _cross(elbow, forearm)
    lengths = math.sqrt(long * short)
    cosine, sine = _dot(elbow, forearm) / lengths, math.sqrt(_dot(hinge, hinge)) / lengths + 1e-9
    wanted = clamp((_dot(span, span) - long - short) / (2 * lengths), -STRAIGHTEST, max(cosine, STRAIGHTEST))
    opened = math.sqrt(max(1 - wanted * wanted, 0.0))
    scale = (opened * cosine - wanted * sine) / (sine * lengths)
    bend = unit(1 + wanted * cosine + opened * sine, scale * hinge[0], scale * hinge[1], scale * hinge[2])
    reach = _sum(elbow, rotate(bend, forearm))
    x, y, z = _cross(reach, span)
    swing = unit(math.sqrt(_dot(reach, reach) * _dot(span, span)) + _dot(reach, span), x, y, z)
    parent = multiply(turn, between)
    lower = multiply(parent, get_turn(rotations, frame, fore))
    lying = multiply(multiply(above, lower), multiply(below, get_turn(rotations, frame, hand)))
    lying, lower = multiply(_about(0.0, 0.0, -twist), lying), multiply(bend, lower)
    set_turn(rotations, frame, upper, multiply(swing, turn))
    set_turn(rotations, frame, fore, relative(parent, lower))
    set_turn(rotations, frame, hand, relative(multiply(multiply(above, swing), multiply(lower, below)), lying))


@inlined
def _reached(chains: Chains, rotations: np.ndarray, frame: int, bone: int, top: int) -> tuple[Vector, Turn]:
    """A bone's joint and its parent's turn, in the space of an ancestor's parent, or with NO_BONE of the chest."""
    place, turn = (chains.offsets[bone, 0], chains.offsets[bone, 1], chains.offsets[bone, 2]), STILL
    bone = chains.parents[bone]
    while bone != top and chains.parents[bone] != NO_BONE:
        own = get_turn(rotations, frame, bone)
        place = _sum(rotate(own, place), (chains.offsets[bone, 0], chains.offsets[bone, 1], chains.offsets[bone, 2]))
        turn, bone = multiply(own, turn), chains.parents[bone]
    return place, turn


@inlined
def _about(x: float, y: float, z: float) -> Turn:
    """By an axis times an angle, well enough up to a radian."""
    return unit(2 - (x * x + y * y + z * z) / 6, x, y, z)


@inlined
def _mixed(start: Turn, end: Turn, share: float) -> Turn:
    (w, x, y, z), kept = end, 1 - share
    share = math.copysign(share, start[0] * w + start[1] * x + start[2] * y + start[3] * z)
    return unit(
        kept * start[0] + share * w,
        kept * start[1] + share * x,
        kept * start[2] + share * y,
        kept * start[3] + share * z,
    )


@inlined
def _way(intent: Row) -> Vector:
    return intent.way[0], intent.way[1], intent.way[2]


@inlined
def _toward(start: Vector, end: Vector, share: float) -> Vector:
    kept = 1 - share
    return kept * start[0] + share * end[0], kept * start[1] + share * end[1], kept * start[2] + share * end[2]


@inlined
def _sum(one: Vector, other: Vector) -> Vector:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


@inlined
def _dot(one: Vector, other: Vector) -> float:
    return one[0] * other[0] + one[1] * other[1] + one[2] * other[2]


@inlined
def _cross(one: Vector, other: Vector) -> Vector:
    (x, y, z), (u, v, w) = one, other
    return y * w - z * v, z * u - x * w, x * v - y * u
