"""Two-bone leg IK: from where the feet are to the rotations of thigh, shin, foot and toe."""

import math

import numpy as np

from ..jit import Row, Rows, inlined, kernel
from ..scalars import clamp
from .algebra import Turn, Vector, cosine_sine, get_turn, multiply, rotate, set_turn, unit
from .curves import ramp
from .kinematics import forward_kinematics
from .quaternions import ACROSS, inverse, normalized, to_matrices, to_vectors
from .quaternions import multiply as multiply_all
from .skeleton import PELVIS, Skeleton

STRAIGHTEST = 0.9988  # of a leg's length: a knee bent by 6 degrees. Beyond it the leg eases out, so it never snaps
MOST_FLEX = math.radians(42)  # of the toes; a foot that is steeper stands on its tip
UNFLEXED = 0.4  # share of the swing by which the toes are straight
BACKWARD = math.radians(-20)  # a knee that is bent back by more at rest is made so
MOST_FOLDED = -0.9  # the cosine of a knee's bend
KNEE_FOLLOW = 0.7  # share of the foot's yaw that the knee takes

LEG = np.dtype(
    [
        *[(name, np.int64) for name in ("thigh", "shin", "foot", "toe")],  # bones
        *[(f"pelvis_{axis}", float) for axis in "xyz"],  # m, character space, at rest
        *[(f"hip_{axis}", float) for axis in "xyz"],  # m from the pelvis
        *[(f"upper_{axis}", float) for axis in "xyz"],  # m from hip to knee
        *[(f"lower_{axis}", float) for axis in "xyz"],  # m from knee to ankle
        *[(f"hinge_{axis}", float) for axis in "xyz"],  # unit: the knee bends about it
        ("upper", float),  # m
        ("lower", float),
        ("bend_cosine", float),  # of half the knee's bend at rest
        ("bend_sine", float),
        ("way", float),  # 1 for a knee that points ahead, -1 for one that points back, as a bird's hock does
        ("ankle_height", float),  # m above the sole
        ("ball_height", float),
        ("heel", float),  # m ahead of the ankle
        ("ball", float),
        ("tip", float),
        ("width", float),  # m, of the sole
    ]
)

FOOT = np.dtype(
    [
        *[(axis, float) for axis in "xyz"],  # m: the ankle
        ("yaw", float),  # radians to the left
        ("pitch", float),  # radians, toes up
        ("bank", float),  # radians, left side up
        ("flex", float),  # radians that the toes are bent up
        ("swivel", float),  # radians that the knee is turned about the line from hip to ankle
        ("ground", float),  # m: the height of its footprint, or between two
        ("strain", float),  # 1 from leaving to landing in a step to another level, else 0
        ("load", float),  # 1 on the ground, falling to 0 in the middle of a swing
    ]
)


def measure_legs(skeleton: Skeleton) -> Rows:
    """(L,) LEG."""
    legs = np.zeros(len(skeleton.legs), LEG)
    for row, leg in zip(legs, skeleton.legs, strict=True):
        pelvis, hip, knee, ankle, ball = skeleton.joints[[PELVIS, leg.thigh, leg.shin, leg.foot, leg.toe]]
        upper, lower = knee - hip, ankle - knee
        span = normalized(ankle - hip)
        hinge = normalized(ACROSS - span * (ACROSS @ span))
        vectors = {"pelvis": pelvis, "hip": hip - pelvis, "upper": upper, "lower": lower, "hinge": hinge}
        for name, vector in vectors.items():
            row[f"{name}_x"], row[f"{name}_y"], row[f"{name}_z"] = vector
        for name, value in leg._asdict().items():
            row[name] = value
        row["upper"], row["lower"] = np.linalg.norm(np.cross([upper, lower], hinge), axis=1)
        bend = math.atan2(np.cross(upper, lower) @ hinge, upper @ lower - (upper @ hinge) * (lower @ hinge))
        row["bend_cosine"], row["bend_sine"] = math.cos(bend / 2), math.sin(bend / 2)
        row["way"] = -1 if bend < BACKWARD else 1
        row["ankle_height"], row["ball_height"], row["ball"] = ankle[2], ball[2], ball[0] - ankle[0]
    return legs


def feet_of(skeleton: Skeleton, legs: Rows, rotations: np.ndarray, shifts: np.ndarray) -> Rows:
    """(T, L) FOOT, from which `solve_legs` gives the legs of consecutive poses again. Angles do not wrap."""
    joints, turns = forward_kinematics(skeleton, rotations, shifts)
    feet, soles = np.zeros((len(shifts), len(legs)), FOOT), to_matrices(turns[:, legs["foot"]])
    feet["x"], feet["y"], feet["z"] = np.moveaxis(joints[:, legs["foot"]], -1, 0)
    feet["yaw"] = np.unwrap(np.arctan2(-soles[..., 0, 1], soles[..., 1, 1]), axis=0)
    feet["pitch"] = np.unwrap(np.arctan2(soles[..., 2, 0], soles[..., 2, 2]), axis=0)
    feet["bank"] = np.arcsin(np.clip(soles[..., 2, 1], -1, 1))
    feet["flex"] = -to_vectors(multiply_all(inverse(turns[:, legs["foot"]]), turns[:, legs["toe"]]))[..., 1]
    solved = rotations.astype(np.float32, order="C")
    solve_legs(legs, feet, solved, np.ascontiguousarray(shifts, float))
    gaps = multiply_all(turns[:, legs["thigh"]], inverse(multiply_all(turns[:, [PELVIS]], solved[:, legs["thigh"]])))
    ways = normalized(joints[:, legs["foot"]] - joints[:, legs["thigh"]])
    feet["swivel"] = np.unwrap(2 * np.arctan((gaps[..., 1:] * ways).sum(axis=-1) / gaps[..., 0]), axis=0)
    return feet


def toe_flex(pitch: np.ndarray, swing: np.ndarray) -> np.ndarray:
    """Toes lie on the ground under a raised heel, and straighten early in the swing."""
    return np.clip(-pitch, 0, MOST_FLEX) * (1 - ramp(swing, 0, UNFLEXED))


@kernel
def solve_legs(legs: Rows, feet: Rows, rotations: np.ndarray, shifts: np.ndarray) -> None:
    """Write the legs' rotations (T, B, 4) that put the ankles at `feet`, (T, 2) FOOT in character space."""
    targets = np.empty((len(feet), 3))
    for side in range(len(legs)):  # in short loops, whose turns the processor overlaps
        leg = legs[side]
        for frame in range(len(feet)):
            foot = feet[frame, side]
            x, y, z = hip_place(leg, get_turn(rotations, frame, PELVIS), shifts, frame)
            targets[frame, 0], targets[frame, 1], targets[frame, 2] = foot.x - x, foot.y - y, foot.z - z
            set_turn(rotations, frame, leg.toe, _toes_up(foot.flex))
        for frame in range(len(feet)):
            set_turn(rotations, frame, leg.shin, _knee(leg, _vector(targets, frame)))
        for frame in range(len(feet)):
            thigh = _thigh(leg, _vector(targets, frame), get_turn(rotations, frame, leg.shin), feet[frame, side])
            set_turn(rotations, frame, leg.thigh, thigh)
        for frame in range(len(feet)):
            thigh = get_turn(rotations, frame, leg.thigh)
            shin = multiply(thigh, get_turn(rotations, frame, leg.shin))
            set_turn(rotations, frame, leg.thigh, relative(get_turn(rotations, frame, PELVIS), thigh))
            set_turn(rotations, frame, leg.foot, relative(shin, sole_turn(feet[frame, side])))


@inlined
def _vector(vectors: np.ndarray, frame: int) -> Vector:
    return vectors[frame, 0], vectors[frame, 1], vectors[frame, 2]


@inlined
def hip_place(leg: Row, pelvis: Turn, shifts: np.ndarray, frame: int) -> Vector:
    x, y, z = rotate(pelvis, (leg.hip_x, leg.hip_y, leg.hip_z))
    return x + leg.pelvis_x + shifts[frame, 0], y + leg.pelvis_y + shifts[frame, 1], z + leg.pelvis_z + shifts[frame, 2]


@inlined
def _knee(leg: Row, target: Vector) -> Turn:
    x, y, z = target
    stretch = math.sqrt(x * x + y * y + z * z) / (leg.upper + leg.lower)
    if stretch > STRAIGHTEST:
        stretch = 1 - (1 - STRAIGHTEST) * math.exp((STRAIGHTEST - stretch) / (1 - STRAIGHTEST))
    span = stretch * (leg.upper + leg.lower)
    cosine = (span * span - leg.upper * leg.upper - leg.lower * leg.lower) / (2 * leg.upper * leg.lower)
    cosine = clamp(cosine, MOST_FOLDED, 1.0)
    near, far = math.sqrt((1 + cosine) / 2), math.sqrt((1 - cosine) / 2)  # the cosine and sine of half the bend
    far *= leg.way
    sine = far * leg.bend_cosine - near * leg.bend_sine
    return near * leg.bend_cosine + far * leg.bend_sine, sine * leg.hinge_x, sine * leg.hinge_y, sine * leg.hinge_z


@inlined
def _thigh(leg: Row, target: Vector, knee: Turn, foot: Row) -> Turn:
    """Its whole turn. The knee is a hinge that follows the foot, with no pole to flip."""
    tx, ty, tz = target
    distance = math.sqrt(tx * tx + ty * ty + tz * tz) + 1e-9
    cosine, sine = _half(KNEE_FOLLOW * foot.yaw)
    facing = (cosine, 0.0, 0.0, sine)
    x, y, z = rotate(knee, (leg.lower_x, leg.lower_y, leg.lower_z))
    x, y, z = rotate(facing, (x + leg.upper_x, y + leg.upper_y, z + leg.upper_z))
    agreement = math.sqrt(x * x + y * y + z * z) * distance + x * tx + y * ty + z * tz
    thigh = multiply(unit(agreement + 1e-9, y * tz - z * ty, z * tx - x * tz, x * ty - y * tx), facing)
    if foot.swivel != 0:
        cosine, sine = _half(foot.swivel)
        thigh = multiply((cosine, sine * tx / distance, sine * ty / distance, sine * tz / distance), thigh)
    return thigh


@inlined
def sole_turn(foot: Row) -> Turn:
    (yaw_cosine, yaw_sine), (cosine, sine) = _half(foot.yaw), _half(foot.bank)
    return multiply((yaw_cosine * cosine, yaw_cosine * sine, yaw_sine * sine, yaw_sine * cosine), _toes_up(foot.pitch))


@inlined
def _toes_up(angle: float) -> Turn:
    cosine, sine = _half(angle)
    return cosine, 0.0, -sine, 0.0


@inlined
def _half(angle: float) -> tuple[float, float]:
    return cosine_sine(angle / 2)


@inlined
def relative(parent: Turn, child: Turn) -> Turn:
    w, x, y, z = parent
    return multiply((w, -x, -y, -z), child)
