"""What the layers measure of a skeleton, whatever its bones and proportions."""

import functools
from typing import NamedTuple

import numpy as np

from ..rigs.lineage import branch
from ..rigs.quaternions import IDENTITY, from_vectors, inverse, multiply, normalized, rotate
from ..rigs.skeleton import NO_BONE, PELVIS, Leg, Skeleton

SIGNS = (1, -1)  # of y, for the left and the right
RINGS, GIRTHS = (
    (-0.5, -0.33, -0.17, 0, 0.17, 0.33, 0.5),
    (0.6, 1, 1, 1, 1, 1, 0.6),
)  # along a bone's flesh, and how wide it is there
SPOKES = 8
RANGING = 2.0  # how much more a blend minds going through the middle of a range than going the short way
RAISED, BENT = np.array(
    [[0.6, -0.9, 0], [0, -1.2, 0]]
)  # axes times angles: amid the range of a left upper arm, and a forearm


class Anatomy(NamedTuple):
    chest: int  # the top of the spine, or the pelvis
    trunk: list[int]  # the pelvis and the spine
    arms: tuple[list[int], ...]  # all bones of each arm, from its shoulder on
    head: list[int]  # the neck, the head and all that is on them
    upper: list[int]  # all bones above the spine
    reach: float  # m from a shoulder joint to the grip of a straight arm
    hips: np.ndarray  # (3,) m: amid the hip joints, from the pelvis
    front: float  # m ahead of the origin to which the trunk comes
    eye: np.ndarray  # (3,) m: amid the eyes, or else the head
    middles: np.ndarray  # (B, 4): amid the range of each bone, so that it never gets half a turn from there
    flesh: np.ndarray  # (B, P, 3) m from each joint: points on a rounded shape within the bone's bulk


@functools.lru_cache(maxsize=256)
def anatomy_of(skeleton: Skeleton) -> Anatomy:
    trunk, joints = [PELVIS, *skeleton.spine], skeleton.joints
    arms = tuple(branch(skeleton, arm.upper if arm.shoulder == NO_BONE else arm.shoulder) for arm in skeleton.arms)
    limbs = {bone for bones in (*arms, *(branch(skeleton, leg.thigh) for leg in skeleton.legs)) for bone in bones}
    head = [bone for bone in branch(skeleton, (*skeleton.neck, skeleton.head)[0]) if bone not in (*limbs, *trunk)]
    paths = (np.array([*joints[[arm.upper, arm.fore]], arm.grip]) for arm in skeleton.arms)
    middles = np.tile(IDENTITY, (len(joints), 1)).astype(np.float32)
    for sign, arm in zip(SIGNS, skeleton.arms, strict=False):
        middles[arm.upper], middles[arm.fore] = from_vectors(RAISED * (sign, 1, 1)), from_vectors(BENT)
    return Anatomy(
        chest=trunk[-1],
        trunk=trunk,
        arms=arms,
        head=head,
        upper=sorted({*head, *(bone for bones in arms for bone in bones)}),
        reach=min((float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum()) for path in paths), default=0.0),
        hips=joints[[leg.thigh for leg in skeleton.legs[:2]]].mean(axis=0) - joints[PELVIS],
        front=float(skeleton.bulk[trunk, 1, 0].max()),
        eye=(joints[list(skeleton.eyes)] if skeleton.eyes else skeleton.bulk[skeleton.head]).mean(axis=0),
        middles=middles,
        flesh=np.array([_flesh(skeleton, bone, bone in limbs) for bone in range(len(joints))]),
    )


def carried(skeleton: Skeleton, joints: np.ndarray, turns: np.ndarray, bone: int, point: np.ndarray) -> np.ndarray:
    """(T, 3): where a bone has taken a point of the neutral stand, given the forward kinematics."""
    return joints[:, bone] + rotate(turns[:, bone], point - skeleton.joints[bone])


def bend(skeleton: Skeleton, rotations: np.ndarray, turns: np.ndarray, bones: list[int], by: np.ndarray) -> None:
    """Share turns `by` (T, 3), axes times angles in character space, evenly among a chain of bones."""
    if bones:
        own = rotate(inverse(turns[:, [skeleton.parents[bone] for bone in bones]]), by[:, None] / len(bones))
        rotations[:, bones] = multiply(from_vectors(own), rotations[:, bones])


def blend(skeleton: Skeleton, rotations: np.ndarray, others: np.ndarray, bones: list[int], weights: np.ndarray) -> None:
    """Take some bones toward other rotations by weights (T,). They go through their range, and not the shortest way,
    which would change sides all at once."""
    middles, shares = anatomy_of(skeleton).middles[bones], weights[:, None, None]
    own, other = rotations[:, bones], others[:, bones]
    sides = (own * other).sum(axis=2) + RANGING * (own * middles).sum(axis=2) * (other * middles).sum(axis=2)
    other = np.where(sides[..., None] < 0, -other, other)
    rotations[:, bones] = np.where(shares > 0, normalized(own + shares * (other - own)), own)


def _flesh(skeleton: Skeleton, bone: int, is_limb: bool) -> np.ndarray:
    """A limb that hangs aslant fills its box only along the diagonal."""
    low, high = skeleton.bulk[bone]
    for leg in () if skeleton.is_quadruped else skeleton.legs:
        if bone in (leg.foot, leg.toe):
            return _shoe(skeleton, leg, bone)
    way, sides = skeleton.ends[bone] - skeleton.joints[bone], high - low
    along = int(np.abs(way).argmax()) if is_limb else 2
    length = np.eye(3)[along] * sides[along]
    if is_limb and abs(way[along]) > 0:
        length += np.clip(way * np.sign(way[along]), -0.7 * sides, 0.7 * sides) * (np.arange(3) != along)
    radii, angles = np.diag(sides - np.abs(length)) / 2, np.arange(SPOKES) * 2 * np.pi / SPOKES
    ring = np.outer(np.cos(angles), radii[along - 1]) + np.outer(np.sin(angles), radii[along - 2])
    points = np.concatenate([share * length + girth * ring for share, girth in zip(RINGS, GIRTHS, strict=True)])
    return points + (low + high) / 2 - skeleton.joints[bone]


def _shoe(skeleton: Skeleton, leg: Leg, bone: int) -> np.ndarray:
    """The corners of a foot or of its toes, since a sole is not round."""
    ankle, ball = skeleton.joints[[leg.foot, leg.toe]]
    ends = [(ankle[0] + leg.heel, ankle[2]), (ball[0], 2 * ball[2]), (ankle[0] + leg.tip, 1.5 * ball[2])]
    ends = ends[:2] if bone == leg.foot else ends[1:]
    corners = [(x, ankle[1] + sign * leg.width / 3, z) for x, top in ends for z in (0, top) for sign in SIGNS]
    return np.repeat(corners, len(RINGS), axis=0) - skeleton.joints[bone]
