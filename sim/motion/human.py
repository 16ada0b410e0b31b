"""The skeleton of the built-in human: 22 bones, 1.75 m tall, with its arms a little out from its sides."""

import functools

import numpy as np

from .quaternions import ACROSS, normalized
from .skeleton import Leg, Skeleton

HEIGHT = 1.75
HEEL, TIP, SOLE_WIDTH = -0.062, 0.205, 0.094

# Name, parent, joint and end. The limbs are the left ones.
TRUNK = (
    ("hips", "", (0, 0, 0.95), (0, 0, 1.03)),
    ("spine", "hips", (0, 0, 1.03), (0, 0, 1.14)),
    ("ribs", "spine", (0, 0, 1.14), (-0.005, 0, 1.26)),
    ("chest", "ribs", (-0.005, 0, 1.26), (-0.015, 0, 1.48)),
    ("neck", "chest", (-0.015, 0, 1.48), (0.005, 0, 1.585)),
    ("head", "neck", (0.005, 0, 1.585), (0.005, 0, 1.75)),
)
LIMBS = (
    ("shoulder", "chest", (-0.01, 0.03, 1.43), (-0.01, 0.172, 1.405)),
    ("upper_arm", "shoulder", (-0.01, 0.172, 1.405), (-0.01, 0.232, 1.115)),
    ("forearm", "upper_arm", (-0.01, 0.232, 1.115), (-0.01, 0.284, 0.864)),
    ("hand", "forearm", (-0.01, 0.284, 0.864), (-0.01, 0.319, 0.695)),
    ("thigh", "hips", (0, 0.088, 0.915), (0.012, 0.088, 0.495)),
    ("shin", "thigh", (0.012, 0.088, 0.495), (0, 0.088, 0.078)),
    ("foot", "shin", (0, 0.088, 0.078), (0.135, 0.088, 0.018)),
    ("toe", "foot", (0.135, 0.088, 0.018), (TIP, 0.088, 0.018)),
)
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
        axes=np.array([_axes(end - joint) for joint, end in zip(joints, ends, strict=True)]),
        legs=(left, right),
        head=names.index("head"),
        height=HEIGHT,
        arms=tuple((names.index("upper_arm" + suffix), names.index("forearm" + suffix)) for suffix, _ in SIDES),
    )


def _leg(names: tuple[str, ...], suffix: str) -> Leg:
    thigh, shin, foot, toe = (names.index(name + suffix) for name in ("thigh", "shin", "foot", "toe"))
    return Leg(thigh, shin, foot, toe, HEEL, TIP, SOLE_WIDTH)


def _axes(direction: np.ndarray) -> np.ndarray:
    """Y along the bone and X across the body, so that a knee or an elbow turns about X alone."""
    along = normalized(direction)
    across = normalized(ACROSS - along * (ACROSS @ along))
    return np.column_stack([across, along, np.cross(across, along)])
