"""Finds what a motion is: its role, range, loop, speed, contacts and peak. The motion decides, and the name hints."""

from dataclasses import replace

import numpy as np

from ..roles import GAIT_ROLES, PEAK_ROLES
from .cleaning import cleaned, lead_in
from .clip import Facts, Motion
from .contacts import RATE, find_footing
from .gestures import Doing
from .loops import as_cycle, best_loop, resampled, states, thrice
from .names import Hint, hint_of
from .signals import clipped, lengths
from .strides import ASKEW, Stride, best_stride, measure_stride, overlapping, velocity_of
from .trace import Trace

HELD_ROLES = ("IDLE", "SIT", "TALK", "PHONE", "READ", "EAT", "CHEW", "SWIM", "CLIMB")  # they always loop
TAKE_SECONDS = 3.5  # a motion that is longer may hold more than its name says
STILL = 0.0005  # m: a motion that changes by less is a pose
FEWEST_FRAMES = 8  # of anything but a pose


def study(motion: Motion, role: str = "", span: tuple[float, float] | None = None) -> Facts:
    """What is given of the role and the range is taken as it is, and the rest is found to suit it."""
    take = _Take(motion)
    stride = take.stride(span)
    reason = ""
    if not role:
        role, reason = _role(take, hint_of(motion.name), stride)
    facts = take.gait(role, stride, span) if role in GAIT_ROLES else take.act(role, span, stride is not None)
    return replace(facts, reason=reason)


class _Take:
    """A motion made ready for study. A cycle is laid out three times, and its own times begin at `offset`."""

    def __init__(self, motion: Motion) -> None:
        self.start, self.frame_count = lead_in(motion), len(motion.shifts)
        motion, self.is_captured = cleaned(motion), motion.is_captured
        cycle = None if self.start else as_cycle(motion)
        self.is_cycle, self.end = cycle is not None, (cycle or motion).seconds
        self.offset = self.end if cycle else 0.0
        rate = max(RATE, motion.rate)
        laid = thrice(cycle) if cycle else motion
        self.trace = Trace(resampled(laid, 0, laid.seconds, rate))
        self.footing = find_footing(self.trace)
        self.still_footing = find_footing(self.trace, may_slide=False) if self.footing.belt.any() else self.footing
        self.doing = Doing(Trace(cycle or motion), self._own(self.still_footing.contacts, 0, self.end))

    @property
    def is_at_ease(self) -> bool:
        return bool(self.doing.idle.all() or self.doing.seated.all())

    def _own(self, contacts: tuple, start: float, end: float) -> tuple:
        moved = (tuple((low - self.offset, high - self.offset) for low, high in spans) for spans in contacts)
        return tuple(clipped(spans, start, end) for spans in moved)

    def stride(self, span: tuple[float, float] | None) -> Stride | None:
        start, end = (time + self.offset for time in span or (self.start, self.end))
        whole = span or self.is_cycle
        stride = measure_stride(self.trace, self.footing, start, end, states(self.trace)) if whole else None
        is_steady = stride and (span or self.doing.planted.all(axis=1).mean() < 0.5)
        return stride if is_steady else best_stride(self.trace, self.footing, start, end)

    def gait(self, role: str, stride: Stride | None, span: tuple[float, float] | None) -> Facts:
        if stride is None:
            start, end = span or (self.start, self.end)
            speed = float(lengths(velocity_of(self.trace, self.footing, start + self.offset, end + self.offset)))
            return Facts(role, start, end, True, speed, self._own(self.footing.contacts, start, end), start)
        contacts, start, end = stride.contacts, stride.start - self.offset, stride.end - self.offset
        if role == "WALK" and len(contacts) == 2:
            contacts = overlapping(contacts, end - start)
        return Facts(role, start, end, True, stride.speed, self._own(contacts, -np.inf, np.inf), start)

    def act(self, role: str, span: tuple[float, float] | None, has_steps: bool) -> Facts:
        first, last = self._frames(role)
        is_whole = first == 0 and last == len(self.doing.planted) - 1
        is_loop = role in HELD_ROLES or (self.is_cycle and is_whole and role not in PEAK_ROLES)
        if is_loop and not (self.is_cycle and is_whole):
            first, last = best_loop(self.doing.trace, first, last)
        start, end = span or (max(first / self.doing.rate, self.start), last / self.doing.rate)
        footing = self.footing if has_steps and role == "OTHER" else self.still_footing
        contacts = self._own(footing.contacts, start, end)
        return Facts(role, start, end, is_loop, 0, contacts, self.doing.peak(role, start, end))

    def _frames(self, role: str) -> tuple[int, int]:
        doing = self.doing
        whole = (0, len(doing.planted) - 1)
        if role == "SIT":
            return doing.held(doing.seated & (doing.paces < 0.4)) or whole
        if role == "OTHER" or (self.is_cycle and role != "IDLE" and self.end < 2 * TAKE_SECONDS):
            return whole
        if role == "IDLE":
            return whole if self.is_cycle and doing.planted.all() else doing.held(doing.idle) or whole
        if role in HELD_ROLES:
            return doing.held(doing.standing & doing.planted.all(axis=1)) or whole
        if self.end < TAKE_SECONDS:
            return whole
        if role == "JUMP" and (flight := doing.flight()):
            return max(flight[0] - round(0.7 * doing.rate), 0), min(flight[1] + round(0.8 * doing.rate), whole[1])
        return doing.gesture(role) or doing.active()


def _role(take: _Take, hint: Hint, stride: Stride | None) -> tuple[str, str]:
    """The role, and the reason if it is Other."""
    shapes = take.doing.trace.shapes
    if hint.special:
        return "OTHER", f'Its name has "{hint.special}"'
    if (take.frame_count < FEWEST_FRAMES and not stride) or (
        np.ptp(shapes, axis=0).max() < STILL and not (hint.role and take.is_at_ease)
    ):
        return "OTHER", "It is a pose"
    is_take = take.end > TAKE_SECONDS
    if hint.is_passing and not is_take:
        return "OTHER", "Its name is that of a start, a stop or a turn"
    if hint.role in GAIT_ROLES or (stride and not stride.fault and not hint.role):
        is_vouched = hint.is_plain and take.is_cycle and stride and stride.fault != ASKEW
        if stride is None or (stride.fault and not is_vouched):
            return "OTHER", stride.fault if stride else "It has no whole stride"
        if hint.is_passing and take.is_cycle and stride.end - stride.start > 0.9 * take.end:
            return "OTHER", "Its name is that of a start, a stop or a turn"
        return (hint.role if take.is_cycle and hint.role else stride.role), ""
    if hint.role:
        reason = _objection(take, hint)
        return "OTHER" if reason else hint.role, reason
    role = _unnamed_role(take, hint.is_plain)
    return role, "" if role != "OTHER" else stride.fault if stride else "It is like no role"


def _objection(take: _Take, hint: Hint) -> str:
    """Why a motion is not what its name says."""
    doing = take.doing
    stands = doing.planted.mean() > 0.9 and doing.trace.statures.min() > 0.7
    match hint.role:
        case "IDLE" if hint.is_plain and take.is_cycle and stands:
            return ""
        case "IDLE" if hint.is_passing or not (doing.held(doing.idle) or doing.idle.mean() > 0.6):
            return "It does not stand at ease"
        case "SIT" if hint.is_passing or not (doing.seated.all() or (take.is_captured and doing.held(doing.seated))):
            return "It does not stay on a seat"
        case "FALL" if doing.trace.statures[0] < 0.7 or doing.trace.hips[-1, 2] > doing.trace.hips[0, 2] - 0.3:
            return "It does not go from standing to lying"
        case "JUMP" if not doing.flight():
            return "It lacks a take-off or a landing"
        case "SWIM" if doing.trace.leans.mean() < np.radians(50) and not doing.skeleton.is_quadruped:
            return "It treads water"
        case "IDLE" | "SIT" | "FALL" | "JUMP" | "SWIM" | "CLIMB":
            return ""
    return "" if doing.trace.statures.max() > 0.75 else "It is not done standing"


def _unnamed_role(take: _Take, is_silent: bool) -> str:
    """Under a name that says something else, only the plainest of motions gets a role."""
    doing = take.doing
    shortest = 1 if is_silent and take.is_cycle else TAKE_SECONDS
    if doing.idle.all() and (is_silent or doing.paces.max() < 0.25) and take.end > shortest:
        return "IDLE"
    if not is_silent:
        return "OTHER"
    if doing.standing[0] and doing.lying[-1]:
        return "FALL"
    if not doing.skeleton.is_quadruped and doing.held(doing.seated):
        return "SIT"
    if doing.flight() and doing.standing[0] and doing.standing[-1] and doing.planted[[0, -1]].all():
        return "JUMP"
    if role := next((role for role in doing.signs if doing.gesture(role)), ""):
        return role
    return "IDLE" if take.end > TAKE_SECONDS and doing.idle.mean() > 0.8 and doing.held(doing.idle) else "OTHER"
