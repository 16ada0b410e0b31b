"""The built-in walks and runs."""

import numpy as np

from ..clips.clip import Clip
from ..clips.signals import wave
from ..jit import Row, Rows
from ..rigs.arms import close_hand
from ..rigs.legs import FOOT, solve_legs, toe_flex
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, UP, about, multiply
from .footing import LEGS, angles, headroom, rolled
from .gaits import Arms, Figures
from .human import SIDES, human_skeleton
from .keys import cycle

RATE = 120
STANCE_KEYS = 24
PRONATION, WRIST_DRAG = 14, 0.3  # degrees that a palm is turned back; share of its elbow's swing that a wrist has


def travel_clip(figures: Figures, rate: float = RATE) -> Clip:
    """One stride of a walk or run."""
    cadence, trunk = figures.speed / figures.stride, figures.trunk
    phases = np.linspace(0, 1, round(rate / cadence) + 1)
    twist, tip = -trunk.twist * wave(phases - 0.02), trunk.tip * wave(phases - 0.16)
    counter, nod = trunk.counter * wave(phases + 0.5 - _arm_phase(figures)), wave(2 * (phases - trunk.lowest - 0.05))
    turns = {
        "hips": angles(twist, 0.6 * trunk.lean, tip),
        "spine": angles(0.45 * (counter - twist), 0.4 * trunk.lean + 0.6 * nod, -0.8 * tip),
        "chest": angles(0.55 * (counter - twist), trunk.stoop, -0.45 * tip),
        "head": angles(-0.85 * counter, trunk.nod - trunk.stoop - 0.7 * trunk.lean - 0.8 * nod, 0.25 * tip),
    }
    feet = np.zeros((len(phases), 2), FOOT)
    for side, (suffix, sign) in enumerate(SIDES):
        own = phases + side / 2
        ahead = own - _arm_phase(figures)
        turns |= _arm(figures.arms, suffix, sign, ahead)
        feet[:, side] = _foot(figures, LEGS[side], sign, own % 1)
    sway, bob = trunk.sway * wave(phases - trunk.lowest - 0.27), -trunk.bob * wave(2 * (phases - trunk.lowest))
    rotations, shifts = _on_feet(
        turns, np.column_stack([np.zeros_like(phases), sway, bob]), feet, figures.footwork.knee
    )
    for side in range(len(SIDES)):
        close_hand(human_skeleton(), side, rotations, figures.arms.curl)
    duty, rate = figures.footwork.duty, (len(phases) - 1) * cadence
    contacts = tuple(((landing / cadence, (landing + duty) / cadence),) for landing in (0, 0.5))
    role = "WALK" if duty > 0.5 else "RUN"
    name, skeleton = figures.name.title(), human_skeleton()
    return Clip(name, role, skeleton, rate, rotations, shifts, contacts, True, figures.speed, figures.weight)


def _arm_phase(figures: Figures) -> float:
    """An arm is farthest ahead when the leg on its side is farthest behind, which is earlier in a run."""
    return min(0.5, figures.footwork.duty + 0.06)


def _arm(arms: Arms, suffix: str, sign: int, phases: np.ndarray) -> dict[str, np.ndarray]:
    """An arm that is farthest ahead at phase 0, and crosses the body only there. Elbow and wrist follow late."""
    skeleton = human_skeleton()
    ahead, late, later = ((1 + sign * arms.uneven) * wave(phases - lag) for lag in (0, 0.05, 0.2))
    hinge, along, _ = skeleton.axes[skeleton.names.index("upper_arm" + suffix)].T
    spread = sign * np.radians(arms.spread) - np.arctan2(along[1], -along[2])
    hanging = multiply(about(AHEAD, spread), about(along, sign * np.radians(arms.inward * (1 + ahead))))
    pronated = about(along, sign * np.radians(PRONATION / 2))
    return {
        "upper_arm" + suffix: multiply(about(ACROSS, -np.radians(arms.carry + arms.swing * ahead)), hanging),
        "forearm" + suffix: multiply(about(hinge, -np.radians(arms.bend + arms.pump * late)), pronated),
        "hand" + suffix: multiply(about(hinge, -np.radians(WRIST_DRAG * arms.pump * later)), pronated),
    }


def _foot(figures: Figures, leg: Row, sign: int, phases: np.ndarray) -> Rows:
    """(F,) FOOT: rolling over a fixed footprint through the stance, then through the keys of the swing."""
    work = figures.footwork
    foot: Rows = np.zeros(len(phases), FOOT)
    stance = np.linspace(0, work.duty, STANCE_KEYS)
    rolling = rolled(leg, np.radians(cycle(work.pitch, stance))) + work.lead - stance * figures.stride
    ankle = dict(zip(stance, rolling, strict=True)) | {phase: complex(*place) for phase, place in work.swing.items()}
    foot["x"] = cycle({phase: place.real for phase, place in ankle.items()}, phases, flat_ends=False)
    foot["z"] = cycle({phase: place.imag for phase, place in ankle.items()}, phases, flat_ends=False)
    foot["y"], foot["yaw"] = sign * work.width, sign * np.radians(work.splay)
    foot["pitch"] = np.radians(cycle(work.pitch, phases))
    outward = rolled(leg, np.maximum(foot["pitch"], np.radians(work.pitch[work.duty]))).real * np.sin(foot["yaw"])
    foot["y"] += outward - outward.mean()  # a foot rolls the way that it points
    foot["flex"] = toe_flex(foot["pitch"].copy(), np.maximum(phases - work.duty, 0) / (1 - work.duty))
    return foot


def _on_feet(
    turns: dict[str, np.ndarray], shifts: np.ndarray, feet: Rows, knee: float
) -> tuple[np.ndarray, np.ndarray]:
    """Carry the hips as high as knees bent by `knee` degrees allow, and bend the legs to the feet."""
    names = human_skeleton().names
    rotations = np.tile(IDENTITY.astype(np.float32), (len(feet), len(names), 1))
    for bone, turn in turns.items():
        rotations[:, names.index(bone)] = turn
    shifts = shifts + UP * headroom(rotations, shifts, feet, knee).min()
    solve_legs(LEGS, feet, rotations, shifts)
    return rotations, shifts
