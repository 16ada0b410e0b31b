"""Two-bone IK that changes a posed limb as little as it can: its joint keeps bending in the plane that it did."""

import numpy as np

from ..rigs.curves import ramp
from ..rigs.quaternions import ACROSS, about, between, cross, inverse, multiply, normalized, rotate
from .signals import lengths
from .trace import Trace

STRAIGHTEST = 0.997  # of a limb's length: it eases out beyond this, unless it was straighter already


def place_limbs(
    trace: Trace,
    rotations: np.ndarray,
    bones: np.ndarray,
    targets: np.ndarray,
    ends: np.ndarray,
    poles: np.ndarray | None = None,
) -> None:
    """Write into the traced `rotations` limbs that end at `targets` (F, L, 3), with the whole turns `ends` (F, L, 4).

    `bones` (L, 3) are the upper, middle and end bones. A middle joint that is bent swings round toward its pole.
    """
    skeleton, parents = trace.skeleton, np.array(trace.skeleton.parents)
    root, middle, end = np.moveaxis(trace.joints[:, bones], 2, 0)
    upper, lower = middle - root, end - middle
    long, short = lengths(upper), lengths(lower)
    is_arm = np.array([any(arm.upper == bone for arm in skeleton.arms) for bone in bones[:, 0]])
    natural = rotate(trace.turns[:, bones[:, 0]], np.where(is_arm[:, None], -ACROSS, ACROSS))
    bent = cross(upper, lower) / (long * short)[..., None]
    if not skeleton.is_quadruped:  # a joint that is bent a little the wrong way must not fold that way
        bent *= np.where(((bent * natural).sum(axis=-1) < 0) & (lengths(bent) < 0.3), 0, 1)[..., None]
    hinges = normalized(bent + 0.1 * natural * (1 - ramp(lengths(bent), 0.1, 0.3))[..., None])
    spans = _eased(lengths(targets - root), np.maximum(STRAIGHTEST * (long + short), lengths(end - root)), long + short)
    bends = about(hinges, _bend(upper, lower, hinges, spans))
    reached = upper + rotate(bends, lower)
    swings = between(reached, targets - root)
    if poles is not None:
        swings = multiply(_swivel(normalized(targets - root), rotate(swings, upper), poles - root, long), swings)
    both = multiply(swings, bends)
    for column, (change, above) in enumerate(((swings, None), (both, swings), (None, both))):
        bone = bones[:, column]
        own = ends if change is None else multiply(change, trace.turns[:, bone])
        parent = trace.turns[:, parents[bone]]
        rotations[:, bone] = multiply(inverse(parent if above is None else multiply(above, parent)), own)


def _eased(spans: np.ndarray, straight: np.ndarray, most: np.ndarray) -> np.ndarray:
    room = np.maximum(most - straight, 1e-9)
    return np.minimum(spans, straight) + room * np.tanh(np.maximum(spans - straight, 0) / room)


def _bend(upper: np.ndarray, lower: np.ndarray, hinges: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """The further turn of the lower bone about the hinge that makes a limb as long as `spans`."""
    along = (upper * hinges).sum(axis=-1) * (lower * hinges).sum(axis=-1)
    cosine, sine = (upper * lower).sum(axis=-1) - along, (cross(upper, lower) * hinges).sum(axis=-1)
    wanted = (spans**2 - lengths(upper) ** 2 - lengths(lower) ** 2) / 2 - along
    return np.arccos(np.clip(wanted / np.hypot(cosine, sine), -0.93, 1)) - np.arctan2(sine, cosine)


def _swivel(ways: np.ndarray, joints: np.ndarray, poles: np.ndarray, long: np.ndarray) -> np.ndarray:
    joints, poles = (vectors - ways * (vectors * ways).sum(axis=-1, keepdims=True) for vectors in (joints, poles))
    angles = np.arctan2((cross(joints, poles) * ways).sum(axis=-1), (joints * poles).sum(axis=-1))
    return about(ways, angles * ramp(np.minimum(lengths(joints), lengths(poles)) / long, 0.1, 0.35))
