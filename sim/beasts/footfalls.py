"""The steps of a whole life. Each leg has its turn in every stride, and lets it pass if its foot is in place."""

import math

import numpy as np

from ..jit import Rows, kernel
from ..motion.footprints import fit
from ..motion.ground import Ground, height_under
from ..motion.steps import STEP
from ..rigs.algebra import swivel
from ..rigs.paws import FORE
from .paces import Paces
from .quarters import Carriage
from .strides import LIFTS
from .trunk import Frame

NEAR, LEVER = 0.05, 0.2  # a foot stays put within so many m of its place. Its yaw counts at the length of LEVER
BREAKOVER, SETTLING = 0.3, 0.15  # shares of a contact in which the heel rises, and in which the sole comes to lie flat
LEAN = 0.3  # share of a slope by which the legs lean with it, so that those on the lower side reach
STRADDLE = 0.25  # of an end's way sideways in a stride: each foot stands so much wider, lest they cross
BESIDE = 0.1  # m from the middle: the least at which the other foot is taken to be
ANY_MOVE = -1.0  # m: no bound on how far back a footprint may be moved
LONG_AGO = -1.0  # s


def plan_footfalls(
    track: Rows, carriage: Carriage, paces: Paces, frame: Frame, paws: Rows, ground: Ground
) -> tuple[Rows, ...]:
    """Each leg's STEPs; the first is where it starts."""
    rows, time, mix = np.arange(len(paces.gaits)), track["time"].copy(), track["mix"].copy()
    way, lean = np.exp(1j * track["facing"]), LEAN * carriage.slope
    middle, shrink = frame.ends.mean(), np.cos(carriage.slope)
    centers = track["x"] + 1j * track["y"] + way * (middle + frame.height * np.sin(lean))
    places, legs = paces.places[..., 0] + 1j * paces.places[..., 1] - middle, []
    for limb in range(len(paws)):
        end, side = int(limb >= FORE.start), 1 - 2 * (limb % 2)
        phase = track["phase"] - np.interp(mix, rows, paces.landings[:, limb])
        lifts, landings = _turns(time, phase, np.interp(mix, rows, paces.duties[:, limb]))
        place = np.interp(mix, rows, places[:, limb])
        aims = centers + way * (shrink * place.real + 1j * (place.imag + side * STRADDLE * carriage.sweep[:, end]))
        steps = _timed(lifts, landings)
        # A contact lasts from a landing to the next lift, and its footprint is amid the foot's places in it.
        contact = np.array([landings, (landings + lifts[1:]) / 2, lifts[1:]])
        aim = np.interp(contact, time, aims).mean(axis=0)
        steps["x"], steps["y"], steps["z"] = aim.real, aim.imag, np.interp(contact[1], time, track["floor"])
        steps["asked_x"], steps["asked_y"] = aim.real, aim.imag
        steps["yaw"] = np.interp(contact, time, track["facing"] + (end - 0.5) * carriage.bend).mean(axis=0)
        steps["mix"] = np.interp((lifts[:-1] + landings) / 2, time, mix)
        across = -2 * side * max(abs(paces.places[0, limb, 1]), BESIDE)
        legs.append(steps[: _tread(steps, paws, limb, across, ground, np.zeros(1, STEP))])
    return tuple(legs)


def leg_phases(steps: Rows, times: np.ndarray) -> np.ndarray:
    """The phase of a leg's loop, and so many whole steps."""
    events = np.column_stack([steps["swing"], steps["settle"]]).ravel()[1:]
    return np.interp(times, events, LIFTS * np.arange(len(events)))


def _turns(time: np.ndarray, phase: np.ndarray, duty: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The times (N + 1,) at which a leg may lift, and (N,) at which it then lands."""
    counts = np.arange(math.ceil(phase[0]), math.floor(phase[-1]) + 2)
    lifts = np.interp(counts - 1, np.maximum.accumulate(phase - duty), time)
    return lifts, np.interp(counts[:-1], np.maximum.accumulate(phase), time)


def _timed(lifts: np.ndarray, landings: np.ndarray) -> Rows:
    steps, contacts = np.zeros(len(landings), STEP), lifts[1:] - landings
    steps["swing"], steps["settle"], steps["done"] = lifts[:-1], landings, landings + SETTLING * contacts
    steps["push"][1:] = lifts[1:-1] - BREAKOVER * contacts[:-1]
    for name in ("push", "swing", "settle", "done"):
        steps[name][0] = LONG_AGO
    return steps


@kernel
def _tread(steps: Rows, paws: Rows, limb: int, across: float, ground: Ground, spare: Rows) -> int:
    """Fit to the ground the steps that are worth taking, and move them to the front. Returns how many they are."""
    count, other = 0, spare[0]
    for index in range(len(steps)):
        step, last = steps[index], steps[max(count - 1, 0)]
        turned = LEVER * abs(step.yaw - last.yaw)
        if count and math.hypot(step.x - last.asked_x, step.y - last.asked_y) + turned < NEAR:
            continue
        under = height_under(ground, step.x, step.y, step.z)
        x, y = swivel(0.0, across, step.yaw)
        other.x, other.y, other.z = step.x + x, step.y + y, step.z if math.isnan(under) else under
        step.z = other.z
        fit(ground, paws[limb], step, other, step.yaw, ANY_MOVE)
        if count == 0 or math.hypot(step.x - last.x, step.y - last.y) + turned > NEAR / 2:
            steps[count] = step
            count += 1
    return count
