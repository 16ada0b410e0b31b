"""Brings a quadruped's mouth to a height over the ground: by the neck, and then by bowing the forequarters."""

import math

import numpy as np

from ..characters import Character
from ..motion.walks import Body
from ..rigs.bending import bend_limbs
from ..rigs.kinematics import forward_kinematics
from ..rigs.paws import ELBOW, FORE, Limbs
from ..rigs.quaternions import ACROSS, about, mixed, multiply, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .actor import Actor
from .anatomy import anatomy_of, carried

STEEPEST, HIGHEST = math.radians(66), math.radians(-40)  # of a neck, below level
CHEST_BOW, MOST_BOW = 2.0, 0.36  # radians that the chest bends for each that the trunk pitches; and the most of those
EASE = 0.04  # m of the mouth's way down over which the bow takes over from the neck
KNEE_GIVE = 0.06  # how readily the joints below an elbow fold in a bow, against their usual
REACH = 1.5  # m above or below the mouth within which ground is looked for
ROUNDS = 3  # as the mouth comes down it moves in plan, and so over other ground
PATCH = 0.07 * np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])  # m round the mouth, where the ground is felt


def lower_muzzle(actor: Actor, body: Body, heights: np.ndarray, slant: float, level: float) -> None:
    """For (T,) m from the ground to the mouth of a body whose head is about down. The face keeps its direction.

    `slant` is the most radians below level that the clip has the neck at. The ground counts as no lower than `level`.
    """
    skeleton, chest = actor.skeleton, anatomy_of(actor.skeleton).chest
    root, head = (*skeleton.neck, skeleton.head)[0], skeleton.head
    bowed = np.zeros(len(heights))
    for _ in range(ROUNDS):
        joints, turns = forward_kinematics(skeleton, body.rotations[:, : head + 1], body.shifts)
        mouths = carried(skeleton, joints, turns, head, skeleton.mouth)
        misses = mouths[:, 2] - np.maximum(_ground(actor, body, mouths), level) - heights
        hips = carried(skeleton, joints, turns, PELVIS, _hips(skeleton))
        levers = joints[:, root, 0] - hips[:, 0] + CHEST_BOW * (joints[:, root, 0] - joints[:, chest, 0]) * (chest > 0)
        swings, drops = _neck_swings(joints[:, head] - joints[:, root], misses + bowed * levers, max(slant, STEEPEST))
        bows = np.clip(drops / levers, -MOST_BOW, MOST_BOW) - bowed
        bowed += bows
        shares = {chest: CHEST_BOW, PELVIS: 1.0}
        turn_trunk(skeleton, body, list(shares), about(ACROSS, np.outer(bows, list(shares.values()))))
        for bone, angles in ((root, swings - sum(shares.values()) * bows), (head, -swings)):
            body.rotations[:, bone] = multiply(about(ACROSS, angles), body.rotations[:, bone])


def brace_forelegs(character: Character, body: Body, shares: np.ndarray) -> None:
    """Take up a bow in the shoulders and elbows, by shares (T,), so that leg IK leaves the knees nearly straight."""
    limbs = character.kept(brace_forelegs, lambda: _braced(character))
    bones, braced = np.unique(limbs.bones[FORE]), body.rotations.copy()
    bend_limbs(limbs, body.feet, braced, body.shifts)
    body.rotations[:, bones] = mixed(body.rotations[:, bones], braced[:, bones], shares[:, None])


def _braced(character: Character) -> Limbs:
    """A leg with no joint that high folds as ever."""
    limbs = character.limbs
    folds = limbs.folds * np.where(character.skeleton.joints[limbs.bones, 2] > ELBOW, 1, KNEE_GIVE)
    return limbs._replace(folds=folds / np.abs(folds).max(axis=1, keepdims=True))


def turn_trunk(skeleton: Skeleton, body: Body, bones: list[int], turns: np.ndarray) -> None:
    """Add turns (T, bones, 4). The hip joints stay where they are, so the hind legs reach as before."""
    arm = anatomy_of(skeleton).hips
    body.shifts[:] += rotate(body.rotations[:, PELVIS], arm)
    body.rotations[:, bones] = multiply(turns, body.rotations[:, bones])
    body.shifts[:] -= rotate(body.rotations[:, PELVIS], arm)


def _hips(skeleton: Skeleton) -> np.ndarray:
    return skeleton.joints[PELVIS] + anatomy_of(skeleton).hips


def _ground(actor: Actor, body: Body, points: np.ndarray) -> np.ndarray:
    """Its height in character space round points (T, 3). Past an edge it is level with the feet."""
    feelers = actor.to_floor(body, points * (1, 1, 0) + PATCH[:, None])
    return (actor.ground(feelers, REACH * actor.size).mean(axis=0) - body.places[:, 2]) / actor.size


def _neck_swings(necks: np.ndarray, drops: np.ndarray, steepest: float) -> tuple[np.ndarray, np.ndarray]:
    """The radians by which necks (T, 3) swing down toward drops of their ends, and the m that are left."""
    lengths, slants = np.hypot(necks[:, 0], necks[:, 2]) + 1e-9, np.arctan2(-necks[:, 2], necks[:, 0])
    wanted = drops - necks[:, 2]
    left = EASE * np.logaddexp(0, (wanted - lengths * math.sin(steepest)) / EASE)
    sines = np.clip((wanted - left) / lengths, math.sin(HIGHEST), math.sin(steepest))
    return np.arcsin(sines) - slants, wanted - lengths * sines
