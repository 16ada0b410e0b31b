"""Making a clip's step fit a real sole.

A clip's feet may slide, hover, stretch their legs or stop dead on a key, and its soles may be other than this body's.
"""

import numpy as np

from ..jit import Row, Rows
from ..people.footing import rolled
from ..rigs.curves import blurred, held, sampled
from ..rigs.legs import STRAIGHTEST, toe_flex
from .repertoire import SECTION, STAGES, SWUNG

LEAVES, LANDS = SECTION, 2 * SECTION  # samples of a curve
SWING = slice(LEAVES, LANDS + 1)
SLACKS = np.array([0, 0.004, 0.01, 0.02, 0.035, 0.05])
KNEE_JERK, GLANCE = 0.105, 1 / 24  # m: the most that a knee's travel changes from one such time, in s, to the next
SMOOTHING = 3  # samples
DIP, UPRIGHT = 0.03, 0.97  # m that the hips may be lowered for a stride; the steepest that a leg is at its ends
LONGEST_WALK, RUNNING_DUTY = 2.3, 0.5  # lengths of a leg in a stride; the duty below which a gait has a flight
LEADS = np.array([0.3, 0.6])  # the least and the most of a contact that passes before the body is over the foot
USUAL_HEEL = 0.1  # m behind the ankle; a longer one lands flatter, or the ankle would fall as the sole comes down
JOLT, PITCH_JOLT = 0.5, 2.5  # m/s and radians a second by which a foot may change its pace as it leaves or lands
EASING = 0.45  # share of the swing over which a greater change is spread
CLEARANCE = 0.045  # of its length, that a sole keeps over level ground in the middle of a swing


def condition(gait: Rows, curve: Rows, leg: Row, heights: np.ndarray) -> float:
    """Change a gait, its curve and the hips' shifts upward in place. Returns the longest stride that the leg spans."""
    most = LONGEST_WALK * (leg["upper"] + leg["lower"]) if gait["duty"] > RUNNING_DUTY else np.inf
    scale = min(most / gait["stride"], 1)
    for part in (gait["stride"], curve["pitch"], curve["lift"], heights):
        part *= scale
    gait["lead"] = np.clip(gait["lead"], *(gait["duty"] * LEADS))
    curve["pitch"][curve["pitch"] > 0] *= USUAL_HEEL / max(-leg["heel"], USUAL_HEEL)
    _roll_one_way(curve["pitch"])
    _soften(curve["pitch"], gait, PITCH_JOLT)
    longest = min(_keep_in_reach(gait, curve, leg, heights), most)
    ankles = _ankles(gait, curve, leg)
    start, span = ankles[LEAVES], ankles[LANDS] - ankles[LEAVES]
    _soften(ankles, gait, JOLT)
    curve["progress"][SWING] = (ankles[SWING] - start).real / span.real
    curve["lift"][SWING] = (ankles[SWING] - start - span * curve["progress"][SWING]).imag
    keep_clear(curve, leg)
    gait["slack"] = slack_for(gait, curve, leg, heights)
    return longest


def slack_for(gait: Rows, curve: Rows, leg: Row, heights: np.ndarray) -> float:
    """The least that keeps the knee from jerking: the straighter a leg, the more its knee moves as the ankle does."""
    phases = np.interp(STAGES, range(4), [gait["settle"], gait["duty"], 1, 1 + gait["settle"]])
    ankles = _ankles(gait, curve, leg) + gait["stride"] * (gait["lead"] - phases) - leg["pelvis_x"] - leg["hip_x"]
    ankles -= 1j * (leg["pelvis_z"] + leg["hip_z"] + sampled(heights, phases % 1 * (len(heights) - 1)))
    length = leg["upper"] + leg["lower"]
    tops = np.sqrt(np.maximum(((STRAIGHTEST - SLACKS[:, None]) * length) ** 2 - ankles.real**2, 0))
    drops = np.maximum(-ankles.imag - tops, 0).max(axis=1, keepdims=True)
    spans = np.abs(ankles + 1j * drops)
    along = (spans + (leg["upper"] - leg["lower"]) * length / spans) / 2
    knees = np.sqrt(np.maximum(leg["upper"] ** 2 - along**2, 0))  # off the line from hip to ankle
    for slack, knee in zip(SLACKS, knees, strict=True):
        around = [np.interp(phases + by * GLANCE * gait["cadence"], phases, knee, period=1) for by in (-1, 1)]
        if (sum(around) - 2 * knee).max() < KNEE_JERK:
            return float(slack)
    return float(SLACKS[-1])


def _ankles(gait: Rows, curve: Rows, leg: Row) -> np.ndarray:
    """Through a step on level ground, as ahead + up * 1j from the footprint that it leaves."""
    ankles = rolled(leg, curve["pitch"]) + gait["stride"] * (SWUNG == 1)
    ankles[SWING] = ankles[LEAVES] + (ankles[LANDS] - ankles[LEAVES]) * curve["progress"][SWING]
    return ankles + 1j * curve["lift"]


def keep_clear(curve: Rows, leg: Row) -> None:
    """Raise a swing wherever the sole would meet level ground."""
    pitch = curve["pitch"]
    flex = np.maximum(toe_flex(pitch, SWUNG), toe_flex(pitch, 1.6 * (1 - SWUNG)))
    ball = complex(leg["ball"], leg["ball_height"] - leg["ankle_height"]) * np.exp(1j * pitch)
    toes = np.array([[0], [leg["tip"] - leg["ball"]]]) - 1j * leg["ball_height"]
    heel = complex(leg["heel"], -leg["ankle_height"]) * np.exp(1j * pitch)
    lowest = -np.minimum(heel.imag, (ball + toes * np.exp(1j * (pitch + flex))).imag.min(axis=0))
    line = lowest[LEAVES] + curve["progress"] * (lowest[LANDS] - lowest[LEAVES])
    needed = lowest - line + CLEARANCE * (leg["tip"] - leg["heel"]) * np.sqrt(4 * SWUNG * (1 - SWUNG))
    lacking = np.maximum(needed - curve["lift"], 0) * (SWUNG % 1 > 0)
    spread = blurred(held(lacking, SMOOTHING), SMOOTHING + 1)
    curve["lift"] += np.maximum(lacking, spread * np.minimum(24 * SWUNG * (1 - SWUNG), 1))


def _roll_one_way(pitch: np.ndarray) -> None:
    """On the ground a heel only rises before the swing, and a sole only flattens after it."""
    pitch[: LEAVES + 1] = np.minimum.accumulate(np.minimum(pitch[: LEAVES + 1], 0))
    sign = np.sign(pitch[LANDS])
    pitch[LANDS:] = sign * np.minimum.accumulate(np.maximum(sign * pitch[LANDS:], 0))
    for section in (slice(LEAVES + 1), SWING, slice(LANDS, None)):
        pitch[section] = _smoothed(pitch[section])


def _smoothed(values: np.ndarray) -> np.ndarray:
    """With its ends where they are."""
    return blurred(np.pad(values, SMOOTHING, "reflect", reflect_type="odd"), SMOOTHING)[SMOOTHING:-SMOOTHING]


def _soften(values: np.ndarray, gait: Rows, most: float) -> None:
    """Bend the ends of a swing until they join the stance with no greater change of rate than `most`."""
    values[SWING] = _smoothed(values[SWING])
    shares = np.array([gait["duty"] - gait["settle"], 1 - gait["duty"], gait["settle"]])
    seconds = shares / gait["cadence"]
    rates = np.diff(values) * SECTION / seconds.repeat(SECTION)
    for jolt, away in ((rates[LEAVES - 1] - rates[LEAVES], SWUNG), (rates[LANDS - 1] - rates[LANDS], 1 - SWUNG)):
        excess = jolt * max(1 - most / (abs(jolt) + 1e-9), 0)
        values += excess * seconds[1] * away * np.maximum(1 - away / EASING, 0) ** 3


def _keep_in_reach(gait: Rows, curve: Rows, leg: Row, heights: np.ndarray) -> float:
    """Shorten a stride that the leg could span only in a crouch."""
    length, ankles = leg["upper"] + leg["lower"], rolled(leg, curve["pitch"][[LANDS, LEAVES]])
    hips = leg["pelvis_z"] + leg["hip_z"] + sampled(heights, np.array([0, gait["duty"]]) * (len(heights) - 1)) - DIP
    reaches = np.sqrt(length**2 - np.minimum(hips - ankles.imag, UPRIGHT * length) ** 2)
    ahead, behind = reaches + (1, -1) * (leg["pelvis_x"] + leg["hip_x"] - ankles.real)
    longest = (ahead + behind) / gait["duty"]
    gait["stride"] = min(gait["stride"], longest)
    gait["speed"] = gait["stride"] * gait["cadence"]
    gait["lead"] = np.clip(gait["lead"], gait["duty"] - behind / gait["stride"], ahead / gait["stride"])
    return float(longest)
