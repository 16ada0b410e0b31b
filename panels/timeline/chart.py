"""Lays a Timeline out as boxes, lines and words, in the pixels of a region. With little room it shows less."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...sim.inspection.story import TOP
from ...sim.inspection.timeline import GOAL, Bar, Grip, Lane, Timeline
from ...sim.survey.framing import Box
from ...sim.survey.palette import Color
from .inks import Inks, legible_on

# In lines of text
_ROW, _LEGIBLE_ROW, _GAP, _INSET, _PAD, _INDENT = 1.15, 0.72, 0.3, 0.07, 0.3, 0.6
_LEAST_CURVES, _MOST_CURVES = 2.2, 7.0
_APART = 0.14  # between the curves of equal priorities, or one would hide the other
_RESERVED = 0.25  # of a resource's row: the strip for its reservation
_WASHES = {Grip.NOTHING: 0.14, Grip.RESERVES: 0.5, Grip.HOLDS: 1.0}
_TICKS = (0, 1, 2, -1, 5, 10, 3, -10, 100, -100, 1000)  # in the order in which they are given room
_GOAL_SIGN = "◎"  # where a behavior has its color
_KNEE = 3.0  # the priority past which the scale is squeezed, so that one of 100 does not flatten the rest


class Word(NamedTuple):
    text: str
    left: float
    middle: float
    color: Color


class Marks(NamedTuple):
    boxes: list[tuple[Box, Color]]
    lines: list[tuple[np.ndarray, Color]]  # (N, 2, 2)
    words: list[Word]


class Chart:
    """It stands on `bottom`, and takes no more of the height up to `top` than it needs."""

    def __init__(
        self, timeline: Timeline, inks: Inks, bottom: float, top: float, line: float, measure: Callable[[str], float]
    ) -> None:
        """`line` is the height of a line of text, and `measure` gives a text's width."""
        self.timeline, self.inks, self.bottom, self.line, self.measure = timeline, inks, bottom, line, measure
        room, lanes = max(top - bottom, 1) / line, [*timeline.goals, *timeline.behaviors, *timeline.resources]
        if room < _LEGIBLE_ROW * len(lanes) + _GAP:
            lanes = [lane for lane in (*timeline.goals, *timeline.behaviors) if lane.depth == 0]
        gap = _GAP * any(lane.machine == TOP for lane in lanes)
        spare = room - 2 * gap - _LEGIBLE_ROW * len(lanes)
        roomy = np.clip(room - 2 * gap - len(lanes), _LEAST_CURVES, _MOST_CURVES)
        curves = roomy if gap and spare >= _LEAST_CURVES else 0
        row = min((room - gap * (1 + bool(curves)) - curves) / max(len(lanes), 1), _ROW)
        self.row, self.is_legible, self.curves_top = row * line, row >= _LEGIBLE_ROW - 1e-6, bottom + curves * line
        self.top = self.curves_top + (len(lanes) * row + gap * (1 + bool(curves))) * line
        self.rows = [  # each lane, and its lower edge
            (lane, self.top - (index + 1) * self.row - gap * line * (lane.machine == TOP))
            for index, lane in enumerate(lanes)
        ]
        self.is_cut = not self.is_legible or (bool(timeline.resources) and not curves)
        values = np.concatenate([[0, 1], *(curve.points[:, 1] for curve in timeline.priorities)])
        self._least, self._most = np.nanmin(values), np.nanmax(values)

    def names_width(self) -> float:
        widths = (self.measure(lane.name) + _INDENT * self.line * lane.depth for lane, _ in self.rows)
        return max(max(widths, default=0), self.measure("Priority  100")) + (1 + 2 * _PAD) * self.line

    def names(self, width: float) -> Marks:
        marks, pad, side = self._paper(width), _PAD * self.line, min(0.6 * self.line, 0.8 * self.row)
        for lane, low in self.rows:
            left, middle = pad + _INDENT * self.line * lane.depth, low + self.row / 2
            if lane.machine == GOAL and self.is_legible:
                marks.words.append(Word(_GOAL_SIGN, left, middle, self.inks.gray(1)))
            elif lane.machine >= 0:
                swatch = left, middle - side / 2, left + side, middle + side / 2
                marks.boxes.append((swatch, self.inks.machines[lane.machine]))
            if self.is_legible:
                marks.words.append(Word(lane.name, left + side + pad, middle, self.inks.gray(1)))
        if self.curves_top > self.bottom:
            marks.words.append(Word("Priority", 2 * pad + side, (self.bottom + self.curves_top) / 2, self.inks.gray(1)))
        for text, height in self._ticks():
            marks.words.append(Word(text, width - pad - self.measure(text), height, self.inks.gray(0.75)))
        return marks

    def tracks(self, width: float, origin: float, scale: float, start: float = 0) -> Marks:
        """Time 0 is at the pixel `origin`, and a second is `scale` wide. Words keep to the right of `start`."""
        marks = self._paper(width)
        for lane, low in self.rows:
            for bar in lane.bars:
                left, right = max(origin + bar.start * scale, start), min(origin + bar.end * scale, width)
                if left < right:
                    self._add_bar(marks, lane, bar, (left, low, right, low + self.row))
        marks.boxes.extend(((0, height, width, height + 1), self.inks.gray(0.13)) for _, height in self._ticks())
        levels = Counter[bytes]()
        for machine, points in self.timeline.priorities if self.curves_top > self.bottom else ():
            level = np.unique(points[:, 1][np.isfinite(points[:, 1])]).tobytes()
            pixels = np.c_[
                origin + points[:, 0] * scale, self._height(points[:, 1]) - levels[level] * _APART * self.line
            ]
            levels[level] += 1
            pieces = np.stack([pixels[:-1], pixels[1:]], axis=1)
            marks.lines.append((pieces[np.isfinite(pieces).all(axis=(1, 2))], self.inks.machines[machine]))
        return marks

    def _paper(self, width: float) -> Marks:
        edge = (0, self.top, width, self.top + 1), self.inks.gray(0.25)
        return Marks([((0, self.bottom, width, self.top), self.inks.paper), edge], [], [])

    def _add_bar(self, marks: Marks, lane: Lane, bar: Bar, box: Box) -> None:
        left, low, right, high = box
        low, high = low + _INSET * self.row, high - _INSET * self.row
        own = self.inks.machines[bar.machine] if bar.status is None else self.inks.statuses[bar.status]
        if lane.machine == TOP and bar.grip is Grip.RESERVES:
            return marks.boxes.append(((left, low, right, low + _RESERVED * self.row - 1), self.inks.wash(own, 0.7)))
        color = self.inks.wash(own if bar.grip else self.inks.gray(0.5), _WASHES[bar.grip])
        low += _RESERVED * self.row * (lane.machine == TOP and any(one.grip is Grip.RESERVES for one in lane.bars[-1:]))
        marks.boxes.append(((left, low, max(right - 1, left + 1), high), color))
        if self.is_legible and (text := self._fitted(bar.label, right - left - 1.5 * _PAD * self.line)):
            ink = legible_on(color) if bar.grip else self.inks.gray(0.65)
            marks.words.append(Word(text, left + _PAD * self.line, (low + high) / 2, ink))

    def _fitted(self, text: str, width: float) -> str:
        """As much of a text as fits, if that is enough to know it by."""
        if width < self.line:
            return ""
        cuts = (text, *(text[:end] + "…" for end in range(len(text) - 1, 2, -1)))
        return next((cut for cut in cuts if self.measure(cut) <= width), "")

    def _height(self, priorities: np.ndarray | float) -> np.ndarray:
        ends, margin = np.arcsinh(np.array([self._least, self._most]) / _KNEE), 0.4 * self.line
        return np.interp(np.arcsinh(priorities / _KNEE), ends, (self.bottom + margin, self.curves_top - margin))

    def _ticks(self) -> list[tuple[str, float]]:
        ticks: list[tuple[str, float]] = []
        for value in _TICKS if self.curves_top > self.bottom else ():
            height = float(self._height(value))
            if self._least <= value <= self._most and all(abs(height - y) > 0.7 * self.line for _, y in ticks):
                ticks.append((str(value), height))
        return ticks
