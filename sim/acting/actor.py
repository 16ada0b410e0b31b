"""One agent who acts: what every layer needs to know of them, and the spaces that it works in."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ..acts import NOTHING, Deed, Side
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw
from ..floor import Piece
from ..floor.surface import ground_heights, surface_of
from ..jit import Row
from ..motion.walks import Body, course_of, size_of
from ..recording import Recording, rows_of
from ..rigs.curves import ramp, sampled
from ..rigs.skeleton import LEFT, RIGHT

Points: TypeAlias = Callable[[np.ndarray], np.ndarray]  # from times (T,) to (T, 3) m in the floor's space

FOREVER = 1e6  # s
SHORTEST = 0.4  # s that any act takes
AFTERLIFE = 4.0  # s by which an act that lasts to the end of a life goes on, so that it does not ease out in the shot
EYE_LEVEL, SEATED_EYE_LEVEL = 0.93, 0.44  # shares of a person's height: above the ground, and above a seat
LYING_HEAD = (0.7, 0.1)  # shares of it: away from where they stood, and up
SINKING = 1.5  # s in which another is taken to sit down, rise or fall
LEDGE = np.array([(-4.0, -3, 0), (4, -3, 0), (0, 5, 0)])  # m round one who has no floor
HANDS: dict[int, int] = {Side.LEFT: LEFT, Side.RIGHT: RIGHT}


class Actor:
    def __init__(self, character: Character, recording: Recording, piece: Piece, row: int) -> None:
        self.character, self.recording, self.piece, self.row = character, recording, piece, row
        self.skeleton, agent = character.skeleton, recording.agents[row]
        self.look, self.height, self.size = int(agent["look"]), float(agent["height"]), size_of(self.skeleton, agent)
        self.second = math.sqrt(self.size)  # seconds of the shot in one of the body's own
        self.course = course_of(recording, piece, row)  # as recorded
        self.born, self.gone = int(agent["first"]) / recording.rate, int(agent["last"]) / recording.rate
        acts = rows_of(recording.acts, row)
        falls: list[tuple[float, float]] = acts[["start", "facing"]][acts["deed"] == Deed.FALL].tolist()
        self.fallen, self.fall_facing = falls[0] if falls else (FOREVER, 0.0)
        self._acts = acts[(acts["start"] < self.fallen) | (acts["deed"] == Deed.FALL)]
        self._acts["end"] = np.maximum(self._acts["end"], self._acts["start"] + SHORTEST)

    def acts(self, *deeds: Deed) -> list[Row]:
        """By start. Nothing starts after a fall."""
        return list(self._acts[np.isin(self._acts["deed"], deeds)])

    def span(self, act: Row) -> tuple[float, float]:
        """The start and end of an act that may go on for any time."""
        start, end = float(act["start"]), float(act["end"])
        return start, self.gone + AFTERLIFE if end > self.gone - 0.5 / self.recording.rate else end

    def cue(self, act: Row, role: str) -> str:
        return role if act["cue"] == NOTHING else self.recording.cues[act["cue"]]

    def clip(self, act: Row, role: str) -> Clip | None:
        cue = self.cue(act, role)
        return self.character.dealt(cue, draw(self.look, f"clip {cue}"))

    def point(self, act: Row) -> np.ndarray:
        """(3,) in the floor's space."""
        return act["point"] + (self.recording.origin - self.piece.origin)

    def place_of(self, row: int, times: np.ndarray) -> np.ndarray:
        """(T, 3): where anyone is recorded, in the floor's space."""
        return self.recording.sample(times, np.array([row])).positions[:, 0] - self.piece.origin

    def recorded(self, time: float) -> tuple[np.ndarray, float]:
        """The actor's own place and heading at the nearest sample."""
        places, headings, first, rate = self.course
        index = min(max(round(time * rate) - first, 0), len(places) - 1)
        return places[index], float(headings[index])

    def aim(self, act: Row) -> Points:
        """The partner's head, the target or the point."""
        recording, lag = self.recording, float(act["lag"])
        if act["partner"] != NOTHING:
            return lambda times: self._head_of(int(act["partner"]), times - lag)
        if act["target"] == NOTHING:
            return fixed(self.point(act))
        track, offset = recording.targets[act["target"]], recording.origin - self.piece.origin
        return lambda times: sampled(track, np.clip((times - lag) * recording.rate, 0, len(track) - 1)) + offset

    def ground(self, points: np.ndarray, reach: float) -> np.ndarray:
        """The height of the ground within `reach` of points (..., 3); where there is none, their own."""
        heights = ground_heights(self.piece.surface, np.ascontiguousarray(points).reshape(-1, 3), float(reach))
        return np.where(np.isnan(heights), points[..., 2].ravel(), heights).reshape(points.shape[:-1])

    def to_body(self, body: Body, points: np.ndarray) -> np.ndarray:
        """Points (T, 3) or (3,) of the floor's space, in character space."""
        return swiveled(points - body.places, -body.facings) / self.size

    def to_floor(self, body: Body, points: np.ndarray) -> np.ndarray:
        """Points (..., T, 3) of character space, in the floor's."""
        return body.places + self.size * swiveled(points, body.facings)

    def _head_of(self, row: int, times: np.ndarray) -> np.ndarray:
        """Sampled as a target is, so that the track of a head can stand in for it to the last bit."""
        recording = self.recording
        samples = np.clip(times * recording.rate, 0, len(recording.offsets) - 1)
        first, last = int(samples.min(initial=len(recording.offsets) - 1)), math.ceil(samples.max(initial=0))
        track = head_track(recording, row, np.arange(first, max(first, last) + 1))
        return sampled(track, samples - first) + (recording.origin - self.piece.origin)


def head_track(recording: Recording, row: int, samples: np.ndarray) -> np.ndarray:
    """(S, 3) float32, m from the Recording's origin: about where anyone's eyes are."""
    agent, acts, times = recording.agents[row], rows_of(recording.acts, row), samples / recording.rate
    held = np.clip(samples, agent["first"], max(agent["first"], agent["last"]))
    height, places = float(agent["height"]), recording.offsets[held, row].astype(float)
    heads = places + np.array([0, 0, EYE_LEVEL * height])
    for act in acts[(acts["deed"] == Deed.SIT) | (acts["deed"] == Deed.FALL)]:
        start, end = float(act["start"]), float(act["end"])
        if act["deed"] == Deed.SIT:
            low = act["point"] + np.array([0, 0, SEATED_EYE_LEVEL * height])
            shares = ramp(times, start + SINKING, start + 2 * SINKING) * (1 - ramp(times, end - SINKING, end))
        else:
            low = places + height * (LYING_HEAD[0] * way_of(act["facing"]) + (0, 0, LYING_HEAD[1]))
            shares = ramp(times, start, start + SINKING)
        heads += shares[:, None] * (low - heads)
    return heads.astype(np.float32)


def hand_of(act: Row) -> int | None:
    """The hand that an act asks for, if any."""
    return HANDS.get(int(act["side"]))


def level_at(piece: Piece, feet: np.ndarray) -> Piece:
    """With no ground but a level one under some feet, which would otherwise find the seats round them."""
    return dataclasses.replace(piece, relief=piece.relief._replace(surface=surface_of(feet + LEDGE)))


def merged(spans: Sequence[tuple[float, float]], gap: float) -> list[tuple[float, float]]:
    """Spans of time in order, with those joined that are less than `gap` apart."""
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1] + gap:
            start, last = joined.pop()
            end = max(end, last)
        joined.append((start, end))
    return joined


def fixed(point: np.ndarray) -> Points:
    return lambda times: np.tile(point, (len(times), 1))


def way_of(heading: float) -> np.ndarray:
    return np.array([math.cos(heading), math.sin(heading), 0])


def heading_of(way: np.ndarray) -> float:
    return math.atan2(way[1], way[0])


def swiveled(points: np.ndarray, angles: np.ndarray | float) -> np.ndarray:
    """Points (..., 3) turned about the vertical."""
    cosines, sines, x, y = np.cos(angles), np.sin(angles), points[..., 0], points[..., 1]
    turned = np.empty((*np.broadcast_shapes(x.shape, cosines.shape), 3))
    turned[..., 0], turned[..., 1], turned[..., 2] = cosines * x - sines * y, sines * x + cosines * y, points[..., 2]
    return turned
