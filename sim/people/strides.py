"""The built-in stand, walks and runs."""

import numpy as np

from ..clips.clip import Clip
from ..jit import Row, Rows
from ..rigs.curves import cycle
from ..rigs.kinematics import forward_kinematics
from ..rigs.legs import FOOT, MOST_FLEX, measure_legs, solve_legs, toe_flex
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, multiply
from .gaits import Arms, Figures
from .human import SIDES, human_skeleton

RATE = 120
STAND_SECONDS = 12
STAND_RATE = 15
STAND_WIDTH = 0.1  # m, of each foot from the middle
STAND_SPLAY, WALK_SPLAY = 9, 5  # degrees that the toes point out
STAND_KNEE = 6  # degrees
STANCE_KEYS = 24
STAND_ARMS = Arms(carry=-1, swing=1, bend=15, pump=1.5, spread=11, inward=4)


def stand_clip() -> Clip:
    """Breathing, a slow shift of weight from leg to leg, and a look to each side."""
    phases = np.linspace(0, 1, STAND_SECONDS * STAND_RATE + 1)
    weight = cycle({0: 1, 0.3: 0.8, 0.45: -0.9, 0.8: -1}, phases)
    look = cycle({0: 0, 0.14: 2, 0.21: 17, 0.36: 15, 0.44: -2, 0.62: 0, 0.69: -14, 0.82: -12, 0.9: -1}, phases)
    breath = _wave(3 * phases)
    turns = {
        "hips": _angles(2 * weight, 0, 1.8 * weight),
        "spine": _angles(-weight, 1 + 0.4 * breath, -1.6 * weight),
        "chest": _angles(0.15 * look, -0.8 * breath, -0.9 * weight),
        "head": _angles(0.85 * look, 1 + _wave(2 * phases), 0.7 * weight),
    }
    feet = np.zeros((len(phases), 2), FOOT)
    for foot, (suffix, sign) in zip(feet.T, SIDES, strict=True):
        turns |= _arm(STAND_ARMS, suffix, sign, sign * weight / 2, breath)
        foot["y"], foot["yaw"] = sign * STAND_WIDTH, sign * np.radians(STAND_SPLAY)
    feet["z"] = measure_legs(human_skeleton())["ankle_height"]
    shifts = np.column_stack([0.025 + 0.004 * _wave(2 * phases), 0.022 * weight, np.zeros_like(phases)])
    rotations, shifts = _on_feet(turns, shifts, feet, STAND_KNEE)
    contacts = (((0.0, STAND_SECONDS),),) * 2
    return Clip("Stand", "IDLE", human_skeleton(), STAND_RATE, rotations, shifts, contacts, is_loop=True)


def travel_clip(figures: Figures, rate: float = RATE) -> Clip:
    """One stride of a walk or run."""
    cadence, trunk = figures.speed / figures.stride, figures.trunk
    phases = np.linspace(0, 1, round(rate / cadence) + 1)
    twist, tip = -trunk.twist * _wave(phases - 0.02), trunk.tip * _wave(phases - 0.16)
    counter, nod = trunk.counter * _wave(phases + 0.5 - _arm_phase(figures)), _wave(2 * (phases - trunk.lowest - 0.05))
    turns = {
        "hips": _angles(twist, 0.6 * trunk.lean, tip),
        "spine": _angles(0.45 * (counter - twist), 0.4 * trunk.lean + 0.6 * nod, -0.8 * tip),
        "chest": _angles(0.55 * (counter - twist), 0, -0.45 * tip),
        "head": _angles(-0.85 * counter, 1 - 0.7 * trunk.lean - 0.8 * nod, 0.25 * tip),
    }
    feet, legs = np.zeros((len(phases), 2), FOOT), measure_legs(human_skeleton())
    for side, (suffix, sign) in enumerate(SIDES):
        own = phases + side / 2
        ahead = own - _arm_phase(figures)
        turns |= _arm(figures.arms, suffix, sign, _wave(ahead), _wave(ahead - 0.05))
        feet[:, side] = _foot(figures, legs[side], sign, own % 1)
    sway, bob = trunk.sway * _wave(phases - trunk.lowest - 0.27), -trunk.bob * _wave(2 * (phases - trunk.lowest))
    rotations, shifts = _on_feet(
        turns, np.column_stack([np.zeros_like(phases), sway, bob]), feet, figures.footwork.knee
    )
    duty, rate = figures.footwork.duty, (len(phases) - 1) * cadence
    contacts = tuple(((landing / cadence, (landing + duty) / cadence),) for landing in (0, 0.5))
    role = "WALK" if duty > 0.5 else "RUN"
    return Clip(figures.name.title(), role, human_skeleton(), rate, rotations, shifts, contacts, True, figures.speed)


def _arm_phase(figures: Figures) -> float:
    """An arm is farthest ahead when the leg on its side is farthest behind, which is earlier in a run."""
    return min(0.5, figures.footwork.duty + 0.06)


def _arm(arms: Arms, suffix: str, sign: int, ahead: np.ndarray, late: np.ndarray) -> dict[str, np.ndarray]:
    """An arm that is as far `ahead` as it goes at 1, and crosses the body only there. The elbow follows `late`."""
    skeleton = human_skeleton()
    hinge, along, _ = skeleton.axes[skeleton.names.index("upper_arm" + suffix)].T
    spread = sign * np.radians(arms.spread) - np.arctan2(along[1], -along[2])
    hanging = multiply(about(AHEAD, spread), about(along, sign * np.radians(arms.inward * (1 + ahead))))
    return {
        "upper_arm" + suffix: multiply(about(ACROSS, -np.radians(arms.carry + arms.swing * ahead)), hanging),
        "forearm" + suffix: about(hinge, -np.radians(arms.bend + arms.pump * late)),
    }


def _foot(figures: Figures, leg: Row, sign: int, phases: np.ndarray) -> Rows:
    """(F,) FOOT: rolling over a fixed footprint through the stance, then through the keys of the swing."""
    work, foot = figures.footwork, np.zeros(len(phases), FOOT)
    stance = np.linspace(0, work.duty, STANCE_KEYS)
    rolled = _rolled(leg, np.radians(cycle(work.pitch, stance))) + work.lead - stance * figures.stride
    ankle = dict(zip(stance, rolled, strict=True)) | {phase: complex(*place) for phase, place in work.swing.items()}
    foot["x"] = cycle({phase: place.real for phase, place in ankle.items()}, phases, flat_ends=False)
    foot["z"] = cycle({phase: place.imag for phase, place in ankle.items()}, phases, flat_ends=False)
    foot["y"], foot["yaw"] = sign * work.width, sign * np.radians(WALK_SPLAY)
    foot["pitch"] = np.radians(cycle(work.pitch, phases))
    foot["flex"] = toe_flex(foot["pitch"].copy(), np.maximum(phases - work.duty, 0) / (1 - work.duty))
    return foot


def _rolled(leg: Row, pitch: np.ndarray) -> np.ndarray:
    """The ankle, as ahead + up * 1j, of a foot that rolls on its heel, or on its ball and then its tip."""
    ankle, ball = 1j * leg["ankle_height"], leg["ball"] + 1j * leg["ball_height"]
    raised = leg["tip"] + (ball - leg["tip"]) * np.exp(1j * np.minimum(pitch + MOST_FLEX, 0))
    on_heel = leg["heel"] + (ankle - leg["heel"]) * np.exp(1j * pitch)
    return np.where(pitch > 0, on_heel, raised + (ankle - ball) * np.exp(1j * pitch))


def _on_feet(
    turns: dict[str, np.ndarray], shifts: np.ndarray, feet: Rows, knee: float
) -> tuple[np.ndarray, np.ndarray]:
    """Carry the hips as high as knees bent by `knee` degrees allow, and bend the legs to the feet."""
    skeleton = human_skeleton()
    legs = measure_legs(skeleton)
    rotations = np.tile(IDENTITY.astype(np.float32), (len(feet), len(skeleton.names), 1))
    for bone, turn in turns.items():
        rotations[:, skeleton.names.index(bone)] = turn
    hips = forward_kinematics(skeleton, rotations, shifts)[0][:, legs["thigh"]]
    reach = np.cos(np.radians(knee) / 2) * (legs["upper"] + legs["lower"])
    above = np.sqrt(reach**2 - (hips[..., 0] - feet["x"]) ** 2 - (hips[..., 1] - feet["y"]) ** 2)
    shifts = shifts + UP * (feet["z"] + above - hips[..., 2]).min()
    solve_legs(legs, feet, rotations, shifts)
    return rotations, shifts


def _angles(yaw: np.ndarray, lean: np.ndarray | float, tip: np.ndarray) -> np.ndarray:
    """Degrees to the left, forward, and left side up."""
    return multiply(
        multiply(about(UP, np.radians(yaw)), about(ACROSS, np.radians(lean))), about(AHEAD, np.radians(tip))
    )


def _wave(phases: np.ndarray) -> np.ndarray:
    return np.cos(2 * np.pi * phases)
