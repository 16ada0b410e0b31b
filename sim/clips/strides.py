"""The best stride of a take: one that is straight, level and steady, and ends as it began."""

import itertools
from typing import NamedTuple

import numpy as np

from ..rigs.angles import shortest
from .clip import Spans
from .contacts import Footing
from .loops import states
from .signals import lengths, within
from .trace import PLAN, Trace

SHORTEST = 0.25  # m, of a stride
MOST_TURN, MOST_CRAB = np.radians(14), np.radians(22)  # in one stride; and between facing and travel
MOST_RISE, MOST_SLOPE = 0.04, 0.03  # m in one stride, and more for each of its metres
MOST_SURGE = 0.22  # share by which the speed changes in one stride
MOST_MISFIT = 0.16  # m between the poses at its ends
LOWEST_STATURE, MOST_LEAN = 0.78, np.radians(42)
WALK_DUTY = 0.47  # share of a stride for which a foot is planted, above which it walks
SLOWEST_TROT = 2.0  # m/s: four legs walk below this, at a Froude number of 0.45, however briefly their feet touch
OVERLAP = 0.04  # share of a stride for which a walk has both feet down, at the least, after each landing
EDGE = 0.06  # share of a contact, at each end, that is left out of the ground's speed
ASKEW = "It goes backward or sideways"


class Stride(NamedTuple):
    start: float  # s
    end: float
    speed: float  # m/s
    contacts: tuple[Spans, ...]  # one for each leg, which lands from `start` on and may leave after `end`
    role: str
    cost: float
    fault: str  # why it is no plain walk or run, if it is not


def best_stride(trace: Trace, footing: Footing, start: float, end: float) -> Stride | None:
    """Among those that lie between two times, each from one landing or leaving of a foot to its next."""
    spans, known = [], states(trace)
    for contacts, edge in itertools.product(footing.contacts, (0, 1)):
        times = [span[edge] for span in contacts if max(start, 1e-6) <= span[edge] <= min(end, trace.times[-1] - 1e-6)]
        spans += [(first, _matched(trace, known, first, last, end)) for first, last in itertools.pairwise(times)]
    strides = [stride for span in spans if (stride := measure_stride(trace, footing, *span, known))]
    fastest = max((stride.speed for stride in strides if not stride.fault), default=1)
    return min(strides, key=lambda stride: (bool(stride.fault), stride.cost - stride.speed / fastest), default=None)


def _matched(trace: Trace, known: np.ndarray, start: float, end: float, latest: float) -> float:
    """The time near `end` at which the pose is most like that at `start`."""
    times = np.minimum(end + (end - start) * np.linspace(-0.05, 0.05, 21), latest)
    return float(times[lengths(trace.at(known, *times) - trace.at(known, start)).argmin()])


def measure_stride(trace: Trace, footing: Footing, start: float, end: float, known: np.ndarray) -> Stride | None:
    """None unless each foot takes one step between these times. `known` is the trace's states."""
    contacts = tuple(_one_step(spans, start, end, trace.times[-1]) for spans in footing.contacts)
    velocity = velocity_of(trace, footing, start, end)
    seconds, speed, frames = end - start, float(lengths(velocity)), trace.frames(start, end)
    if not all(contacts) or speed * seconds < SHORTEST:
        return None
    before, after = trace.at(np.gradient(trace.hips, axis=0) * trace.rate * PLAN, start, end)
    crab = abs(shortest(np.arctan2(velocity[1], velocity[0]) - trace.headings[frames].mean()))
    rise = abs(np.diff(trace.at(trace.hips[:, 2], start, end))[0])
    is_biped = not trace.skeleton.is_quadruped
    shares = {
        ASKEW: crab / MOST_CRAB,
        "It turns": abs(np.diff(trace.at(trace.headings, start, end))[0]) / MOST_TURN,
        "It climbs or descends": rise / (MOST_RISE + MOST_SLOPE * speed * seconds),
        "It starts or stops": lengths(after - before) / speed / MOST_SURGE,
        "No stride ends as it began": lengths(np.diff(trace.at(known, start, end), axis=0))[0] / MOST_MISFIT,
    }
    phase = (contacts[1][0][0] - contacts[0][0][0]) / seconds % 1
    faults = {
        ASKEW: crab > MOST_CRAB,
        "It crouches or crawls": trace.statures[frames].max() < LOWEST_STATURE
        or trace.leans[frames].mean() > MOST_LEAN,
        **{fault: share > 1 for fault, share in shares.items()},
        "It hops or limps": is_biped and abs(phase - 0.5) > 0.15,
    }
    fault = next((fault for fault, holds in faults.items() if holds), "")
    duty = np.mean([spans[0][1] - spans[0][0] for spans in contacts]) / seconds
    flies = np.mean(footing.clearances[frames].min(axis=1) > 0.02) > 0.08
    role = "RUN" if duty < WALK_DUTY and (flies or duty < 0.38 if is_biped else speed > SLOWEST_TROT) else "WALK"
    return Stride(start, end, speed, contacts, role, float(np.sum(np.square(list(shares.values())))), fault)


def velocity_of(trace: Trace, footing: Footing, start: float, end: float) -> np.ndarray:
    """(3,) m/s: of the body over the ground."""
    travel = np.diff(trace.at(trace.hips, start, end), axis=0)[0] * PLAN / (end - start)
    if not footing.belt.any():
        return travel
    inward = np.array([[1 - EDGE, EDGE], [EDGE, 1 - EDGE]])
    middles = [tuple(np.reshape(spans, (-1, 2)) @ inward) for spans in footing.contacts]
    frames = trace.frames(start, end)
    planted = np.stack([within(spans, trace.times[frames]) for spans in middles], axis=1)
    return travel - (footing.paces[frames][planted].mean(axis=0) if planted.any() else footing.belt)


def _one_step(spans: Spans, start: float, end: float, last: float) -> Spans:
    """A foot's contact in a stride that is to loop. A touch in the middle of its swing does not count."""
    seconds, slack = end - start, 0.06 * (end - start)
    near = [span for span in spans if span[1] > start - slack and span[0] < end + slack]
    most = max((high - low for low, high in near), default=0)
    near = [span for span in near if span[1] - span[0] > 0.4 * most or span[0] <= 0 or span[1] >= last - 1e-6]
    landings = [low for low, _ in near if low > max(start - slack, 0)]
    leavings = [high for _, high in near if high < min(end + slack, last - 1e-6)]
    if not landings or not leavings or any(slack * 2 < gap < seconds - slack * 2 for gap in np.diff(landings)):
        return ()
    landing = start + (landings[0] - start + 1e-9) % seconds
    return ((landing, landing + (leavings[-1] - landing) % seconds),)


def overlapping(contacts: tuple[Spans, ...], seconds: float) -> tuple[Spans, ...]:
    """The contacts of a biped's walk, lengthened where a foot would leave before the other has landed."""
    (left,), (right,) = contacts
    gaps = [
        max(OVERLAP * seconds + (other[0] - own[0]) % seconds - (own[1] - own[0]), 0) / 2
        for own, other in ((left, right), (right, left))
    ]
    return ((left[0] - gaps[1], left[1] + gaps[0]),), ((right[0] - gaps[0], right[1] + gaps[1]),)
