"""Layers over locomotion. Each changes the body beneath it for a span of time, and each frame by itself."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from ..motion.walks import Body
from ..rigs.inertia import MOMENT, SPAN, Offset, Pose, offset_of, settled
from .actor import Actor

Below: TypeAlias = Callable[[np.ndarray], Body]  # the body at any times; the caller may change what it returns


class Layer(ABC):
    """It leaves the body as it is at its start and at its end."""

    def __init__(self, stack: "Stack", start: float, end: float) -> None:
        self.actor, self.skeleton, self.below = stack.actor, stack.actor.skeleton, stack.top()
        self.start, self.end = start, end
        self.spin: tuple[float, float] | None = None  # when it may turn the pelvis by half a turn or more

    @abstractmethod
    def apply(self, body: Body, times: np.ndarray) -> Body:
        """At times within its span. It may change `body`, which is what lies below."""

    def covers(self, times: np.ndarray, margin: float = 0) -> np.ndarray:
        return (times >= self.start - margin) & (times < self.end + margin)


class Stack:
    def __init__(self, actor: Actor, walk: Below) -> None:
        self.actor, self.walk = actor, walk
        self._layers: list[Layer] = []

    def add(self, layer: Layer) -> None:
        self._layers.append(layer)

    def top(self) -> Below:
        """The body under the layers that have been added so far."""
        return functools.partial(self._body_at, len(self._layers))

    def spins(self) -> list[tuple[float, float]]:
        return [layer.spin for layer in self._layers if layer.spin]

    def _body_at(self, depth: int, times: np.ndarray) -> Body:
        body, first, last = self.walk(times), times.min(), times.max()
        for layer in self._layers[:depth]:
            if layer.start <= last and layer.end > first:
                rows = np.flatnonzero(layer.covers(times))
                if len(rows) == len(times):
                    body = layer.apply(body, times)
                elif len(rows):
                    put(body, rows, layer.apply(taken(body, rows), times[rows]))
        return body


class Solving(Layer):
    """Leg IK. What lies over it sees whole poses, and its feet count for nothing."""

    def apply(self, body: Body, times: np.ndarray) -> Body:
        self.actor.character.solve_legs(body.feet, body.rotations, body.shifts)
        return body


class Timing(NamedTuple):
    """In seconds of the shot."""

    start: float
    half_life: float  # of the change at the start
    leave: float  # when the change back begins
    end: float  # when it is over


class Playing(Layer):
    """A layer that plays something else than what is below, with an inertialized change to it and back."""

    def __init__(self, stack: Stack, timing: Timing) -> None:
        super().__init__(stack, timing.start, timing.end)
        self.timing = timing

    @abstractmethod
    def played(self, body: Body, times: np.ndarray) -> Body:
        """What plays, with no easing. It does not change `body`."""

    def resumed(self, body: Body, times: np.ndarray) -> Body:
        """What plays after that."""
        return body

    def apply(self, body: Body, times: np.ndarray) -> Body:
        _, _, leave, end = self.timing
        if len(rows := np.flatnonzero(times < leave)):
            put(body, rows, self._entered(taken(body, rows), times[rows]))
        if len(rows := np.flatnonzero(times >= leave)):
            resumed = self.resumed(taken(body, rows), times[rows])
            put(body, rows, eased(resumed, self._exit, times[rows] - leave, (end - leave) / SPAN))
        return body

    def _entered(self, body: Body, times: np.ndarray) -> Body:
        played, elapsed, half_life = self.played(body, times), times - self.start, self.timing.half_life
        return eased(played, self._entry, elapsed, half_life) if elapsed.min() < SPAN * half_life else played

    @functools.cached_property
    def _entry(self) -> Offset:
        times = self.start + MOMENT
        body = self.below(times)
        return offset_between(body, self.played(body, times))

    @functools.cached_property
    def _exit(self) -> Offset:
        times = self.timing.leave + MOMENT
        body = self.below(times)
        return offset_between(self._entered(body, times), self.resumed(body, times))


def taken(body: Body, rows: np.ndarray) -> Body:
    """A copy of some frames."""
    return Body(*(part[rows] for part in body))


def put(body: Body, rows: np.ndarray, frames: Body) -> None:
    for part, values in zip(body, frames, strict=True):
        part[rows] = values


def _packed(body: Body) -> Pose:
    feet = body.feet.view(float).reshape(len(body.feet), -1)
    return body.rotations.astype(float), np.column_stack([body.places, body.facings, body.shifts, feet])


def offset_between(old: Body, new: Body) -> Offset:
    return offset_of(_packed(old), _packed(new))


def eased(body: Body, offset: Offset, elapsed: np.ndarray, half_life: float) -> Body:
    rotations, values = settled(_packed(body), offset, elapsed, half_life)
    feet = np.ascontiguousarray(values[:, 7:]).view(body.feet.dtype)
    return Body(values[:, :3], values[:, 3], rotations.astype(np.float32), values[:, 4:7].copy(), feet)
