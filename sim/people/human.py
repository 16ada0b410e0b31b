"""The skeletons of the built-in people, in the neutral stand.

The reference human is 1.75 m tall, and the built-in clips are drawn on it. Each figure has its bones, stretched.
"""

import dataclasses
import functools

import numpy as np

from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, normalized
from ..rigs.skeleton import Arm, Leg, Skeleton
from .bodies.physique import BUST, CROWN, EYE, arm_radii, fitted_head, leg_radii, trunk_radii
from .figures import Build, Face, Figure

HEIGHT = 1.75
HEEL, TIP, SOLE_WIDTH = -0.062, 0.205, 0.094
LEFT_EYE = fitted_head(Face(), EYE)

# Name, parent, joint and end. The limbs are the left ones.
TRUNK = (
    ("hips", "", (0, 0, 0.95), (0, 0, 1.03)),
    ("spine", "hips", (0, 0, 1.03), (0, 0, 1.14)),
    ("ribs", "spine", (0, 0, 1.14), (-0.005, 0, 1.26)),
    ("chest", "ribs", (-0.005, 0, 1.26), (-0.015, 0, 1.48)),
    ("neck", "chest", (-0.015, 0, 1.48), (0.005, 0, 1.585)),
    ("head", "neck", (0.005, 0, 1.585), (0.005, 0, 1.75)),
    ("lids", "head", LEFT_EYE * (1, 0, 1), LEFT_EYE * (1, 0, 1) + (0, 0, 0.02)),
)
LIMBS = (
    ("shoulder", "chest", (-0.01, 0.03, 1.43), (-0.01, 0.172, 1.405)),
    ("upper_arm", "shoulder", (-0.01, 0.172, 1.405), (-0.01, 0.232, 1.115)),
    ("forearm", "upper_arm", (-0.01, 0.232, 1.115), (-0.01, 0.284, 0.864)),
    ("hand", "forearm", (-0.01, 0.284, 0.864), (-0.01, 0.302, 0.778)),
    ("thumb", "hand", (0.008, 0.284, 0.845), (0.042, 0.274, 0.762)),
    ("fingers", "hand", (-0.01, 0.302, 0.778), (-0.01, 0.31, 0.738)),
    ("fingertips", "fingers", (-0.01, 0.31, 0.738), (-0.01, 0.319, 0.695)),
    ("eye", "head", LEFT_EYE, LEFT_EYE + 0.02 * AHEAD),
    ("thigh", "hips", (0, 0.088, 0.915), (0.012, 0.088, 0.495)),
    ("shin", "thigh", (0.012, 0.088, 0.495), (0, 0.088, 0.078)),
    ("foot", "shin", (0, 0.088, 0.078), (0.135, 0.088, 0.018)),
    ("toe", "foot", (0.135, 0.088, 0.018), (TIP, 0.088, 0.018)),
)
GRIP, MOUTH = (-0.01, 0.272, 0.775), (0.102, 0, 1.568)
# Half the depth and half the width of the flesh round a bone.
GIRTHS = {
    "hips": (0.115, 0.17), "spine": (0.11, 0.155), "ribs": (0.11, 0.155), "chest": (0.115, 0.165), "neck": (0.05, 0.05),
    "head": (0.1, 0.08), "upper_arm": (0.05, 0.045), "forearm": (0.04, 0.035), "hand": (0.04, 0.018),
    "thigh": (0.102, 0.088), "shin": (0.06, 0.055), "foot": (0.06, 0.045),
}  # fmt: skip
CLOTH_ROOM, SKIRT_ROOM = 0.006, 0.035  # m round a limb
SIDES = ((".L", 1), (".R", -1))  # a name's suffix, and the sign of y


@functools.cache
def human_skeleton() -> Skeleton:
    bones = [(name, parent, np.array(joint), np.array(end)) for name, parent, joint, end in TRUNK]
    trunk = {name for name, *_ in TRUNK}
    for suffix, sign in SIDES:
        mirror = np.array([1, sign, 1])
        for name, parent, joint, end in LIMBS:
            bones.append((name + suffix, parent if parent in trunk else parent + suffix, mirror * joint, mirror * end))
    names, parents, joints, ends = zip(*bones, strict=True)
    left, right = (_leg(names, suffix) for suffix, _ in SIDES)
    return Skeleton(
        names=names,
        parents=tuple(names.index(parent) if parent else -1 for parent in parents),
        joints=np.array(joints),
        ends=np.array(ends),
        axes=_axes(np.subtract(ends, joints)),
        legs=(left, right),
        arms=tuple(_arm(names, suffix, sign) for suffix, sign in SIDES),
        spine=tuple(names.index(name) for name in ("spine", "ribs", "chest")),
        neck=(names.index("neck"),),
        head=names.index("head"),
        eyes=tuple(names.index("eye" + suffix) for suffix, _ in SIDES),
        lids=(names.index("lids"),),
        mouth=np.array(MOUTH),
        height=HEIGHT,
        bulk=np.array([_box(*bone) for bone in zip(names, joints, ends, strict=True)]),
        rest=np.tile(IDENTITY, (len(names), 1)),
        rest_shift=np.zeros(3),
        to_character=np.eye(4),
    )


def joint_of(name: str) -> np.ndarray:
    """Of a left limb's bone on the reference human."""
    return np.array(next(joint for bone, _, joint, _ in LIMBS if bone == name))


@functools.cache
def figure_skeleton(figure: Figure) -> Skeleton:
    """It has the bones of `human_skeleton`, in the same order."""
    human, stretches, feet = human_skeleton(), stretches_of(figure.build), figure.build.feet
    joints = human.joints.copy()

    def moved(bone: int, points: np.ndarray) -> np.ndarray:
        return joints[bone] + (points - human.joints[bone]) @ stretches[bone].T

    for bone, parent in enumerate(human.parents[1:], 1):
        joints[bone] = moved(parent, human.joints[bone])
    ends = np.array([moved(bone, end) for bone, end in enumerate(human.ends)])
    corners = np.array([moved(bone, box) for bone, box in enumerate(_flesh(figure))])
    return dataclasses.replace(
        human,
        joints=joints,
        ends=ends,
        axes=_axes(ends - joints),
        legs=tuple(leg._replace(heel=feet * HEEL, tip=feet * TIP, width=feet * SOLE_WIDTH) for leg in human.legs),
        arms=tuple(arm._replace(grip=moved(arm.hand, arm.grip)) for arm in human.arms),
        mouth=moved(human.head, fitted_head(figure.face, MOUTH)),
        height=float(moved(human.head, fitted_head(figure.face, (0, 0, CROWN + figure.hair.top)))[2]),
        bulk=np.sort(corners, axis=1),
    )


def stretches_of(build: Build) -> np.ndarray:
    """For each bone, the matrix (B, 3, 3) that takes its flesh from the reference human's proportions to a build's."""

    def back(breadth: float, length: float, lean: float) -> np.ndarray:
        return np.array([(1, 0, lean * build.stoop), (0, breadth, 0), (-0.5 * lean * build.stoop, 0, length)])

    stretches = {
        "spine": back((1 + build.breadth) / 2, build.trunk, -0.3),
        "ribs": back(build.breadth, build.trunk, 0.2),
        "chest": back(build.breadth, build.trunk, 1),
        "shoulder": back(build.breadth, build.trunk, 1),
        "neck": back(1, build.neck, 1),
        **dict.fromkeys(("head", "lids", "eye"), build.head * np.eye(3)),
        **dict.fromkeys(("hand", "thumb", "fingers", "fingertips"), build.hands * np.eye(3)),
        **dict.fromkeys(("foot", "toe"), np.diag([build.feet, build.feet, 1])),
    }
    return np.array([stretches.get(name.partition(".")[0], np.eye(3)) for name in human_skeleton().names])


def _flesh(figure: Figure) -> np.ndarray:
    """Boxes (B, 2, 3) round the figure's flesh and clothes, before they are stretched."""
    human, build, top = human_skeleton(), figure.build, figure.top
    boxes = human.bulk.copy()
    for bone, name in enumerate(name.partition(".")[0] for name in human.names):
        heights = np.linspace(boxes[bone, 0, 2], boxes[bone, 1, 2], 5)
        if name in ("hips", "spine", "ribs", "chest"):
            heights[0] -= 0.08 * (name == "hips")
            front, back, side = trunk_radii(build, heights, top.drape).max(axis=1) + top.ease + CLOTH_ROOM
            front += BUST * build.curves * (name in ("ribs", "chest"))
            boxes[bone] = (-back, -side, heights[0]), (front, side, heights[-1])
        elif name in ("thigh", "shin", "upper_arm", "forearm"):
            radii = arm_radii(build, heights) if "arm" in name else leg_radii(build, heights)[2:]
            loose = figure.bottom.skirt or top.hem < heights.mean()
            girth = [*(radii.max(axis=1) + (SKIRT_ROOM if loose and name == "thigh" else CLOTH_ROOM)), 0]
            ends = human.joints[bone], human.ends[bone]
            boxes[bone] = np.minimum(*ends) - girth, np.maximum(*ends) + girth
        elif name == "head":
            hair = figure.hair
            low, high = (-0.1 - hair.sides, -0.076 - hair.sides, 1.515), (0.105, 0.076 + hair.sides, CROWN + hair.top)
            boxes[bone] = fitted_head(figure.face, (low, high))
    return boxes


def _box(name: str, joint: np.ndarray, end: np.ndarray) -> np.ndarray:
    girth = np.array([*GIRTHS.get(name.partition(".")[0], (0, 0)), 0])
    return np.array([np.minimum(joint, end) - girth, np.maximum(joint, end) + girth])


def _arm(names: tuple[str, ...], suffix: str, sign: int) -> Arm:
    parts = ("shoulder", "upper_arm", "forearm", "hand", "thumb", "fingers", "fingertips")
    shoulder, upper, fore, hand, thumb, *fingers = (names.index(part + suffix) for part in parts)
    return Arm(shoulder, upper, fore, hand, (thumb,), (tuple(fingers),), np.array(GRIP) * (1, sign, 1))


def _leg(names: tuple[str, ...], suffix: str) -> Leg:
    thigh, shin, foot, toe = (names.index(name + suffix) for name in ("thigh", "shin", "foot", "toe"))
    return Leg(thigh, shin, foot, toe, HEEL, TIP, SOLE_WIDTH)


def _axes(directions: np.ndarray) -> np.ndarray:
    """Y along the bone and X across the body, so that a knee or an elbow turns about X alone."""
    along = normalized(directions)
    across = normalized(ACROSS - along * (along @ ACROSS)[:, None])
    return np.stack([across, along, np.cross(across, along)], axis=-1)
