"""USE, planned: when a prop is up, where the body has a place for it, and what the head and eyes do meanwhile."""

import functools
import math
from typing import NamedTuple

import numpy as np

from ..acts import Deed
from ..motion.walks import Body
from ..rigs.quaternions import ACROSS, IDENTITY, about, mixed, multiply
from ..rigs.skeleton import Skeleton
from .actor import AFTERLIFE, Actor, hand_of
from .anatomy import SIGNS, anatomy_of
from .gaze import Sight
from .layers import Layer, Stack
from .stoops import window
from .usages import USAGES, Landmark

RISING, FALLING = 0.8, 0.75  # s, however short the use: one that is cut off gets only part of the way
LATER, SOONER = 0.6, 0.35  # s by which each stage comes after the one before, and goes before it
PAUSE = 3.0  # s between the sips, drags or bites of one long use
EYE_LEVEL = 0.36  # share of the way from the mouth to the top of the head
ARM = 0.646  # m: the reach for which places before the chest are given
STRAIGHTENING = 0.5  # share of its turn that a head gives up for what is brought to it
LINE, LINES, PAGE = 1.3, 12, (0.05, 0.06)  # s to read a line; lines to a page; m from its middle across, and up
RETURN = 0.15  # share of a line's time in which the eyes go back


class Use(NamedTuple):
    start: float  # s
    end: float
    role: str
    side: int | None
    number: int  # among the agent's acts of that deed

    def shares(self, times: np.ndarray, stage: int = 0) -> np.ndarray:
        """(T,) from 0 as the prop is held to 1 at a stage of its Usage."""
        start, end = self.start + stage * LATER, self.end - stage * SOONER
        return window(times, (start, start + RISING, end - FALLING, end))


def plan_uses(actor: Actor) -> list[Use]:
    """By start."""
    uses = []
    for number, act in enumerate(actor.acts(Deed.USE) if actor.skeleton.arms else ()):
        (start, end), cue = actor.span(act), actor.cue(act, "DRINK")
        role = cue if cue in USAGES or not (clip := actor.clip(act, cue)) else clip.role
        longest, seconds = USAGES[role].longest if role in USAGES else 0, min(end, actor.gone + AFTERLIFE) - start
        count = math.floor((seconds + PAUSE) / (longest + PAUSE)) if longest else 1
        if count > 1:
            starts = np.linspace(start, start + seconds - longest, count).tolist()
            uses += [Use(first, first + longest, role, hand_of(act), number) for first in starts]
        else:
            uses.append(Use(start, end, role, hand_of(act), number))
    return sorted(uses, key=lambda use: use.start)


def place_of(skeleton: Skeleton, role: str, side: int, stage: int) -> np.ndarray:
    """(3,) in the neutral stand: where a stage of a use has the prop's point."""
    usage, head, mouth = USAGES[role], skeleton.head, skeleton.mouth
    place, high = np.array(usage.stages[stage].place) * (1, SIGNS[side], 1), skeleton.bulk[head, 1]
    level = (
        skeleton.joints[list(skeleton.eyes), 2].mean() if skeleton.eyes else mouth[2] + EYE_LEVEL * (high - mouth)[2]
    )
    if usage.landmark == Landmark.EAR:
        middle = skeleton.joints[head, 0]  # and a hat's brim is not the side of the head
        return place + np.array([middle, SIGNS[side] * min(high[1], mouth[0] - middle), level])
    if usage.landmark == Landmark.EYES:
        return place + np.array([mouth[0], 0, level])
    return mouth + place * (anatomy_of(skeleton).reach / ARM if usage.landmark == Landmark.CHEST else 1)


def use_sights(actor: Actor, uses: list[Use], sides: tuple[int, ...]) -> list[Sight]:
    """One who reads follows the lines."""
    pages = [use for use in uses if use.role in USAGES and USAGES[use.role].landmark == Landmark.CHEST]
    return [
        Sight(
            use.start,
            use.end,
            functools.partial(_words, place_of(actor.skeleton, use.role, sides[0], 0), use.start),
            is_own=True,
        )
        for use in pages
    ]


def _words(middle: np.ndarray, start: float, times: np.ndarray) -> np.ndarray:
    lines = (times - start) / LINE
    across, down = (np.interp(one % 1, (0, 1 - RETURN, 1), (1, -1, 1)) for one in (lines, lines / LINES))
    return middle + np.column_stack([PAGE[1] * down, PAGE[0] * across, PAGE[1] * down])


class Nodding(Layer):
    """The head comes round toward what is brought to it, and tips back for a sip."""

    def __init__(self, stack: Stack, use: Use) -> None:
        super().__init__(stack, use.start, use.end)
        self._use = use

    def apply(self, body: Body, times: np.ndarray) -> Body:
        usage, bones = USAGES[self._use.role], [*self.skeleton.neck, self.skeleton.head]
        own = mixed(body.rotations[:, bones], IDENTITY, STRAIGHTENING * self._use.shares(times)[:, None])
        nods = usage.nod * self._use.shares(times, len(usage.stages) - 1) / len(bones)
        body.rotations[:, bones] = multiply(own, about(ACROSS, -nods)[:, None])
        return body
