"""A walk: one person's track and steps over a stretch of floor, and their body at any time of it."""

import math
from typing import NamedTuple

import numpy as np

from ..characters import Character
from ..draws import draw
from ..floor import Piece
from ..jit import Row, Rows
from ..recording import Recording
from ..rigs.curves import blurred
from ..rigs.measures import middle_of
from ..rigs.quaternions import UP, about, rotate
from ..rigs.skeleton import HIP_HEIGHT, Skeleton
from .blend import Manner, Trunk, blend, trunk_of
from .danglers import SPARSE, Dangler, danglers_of, lift, lifts_of
from .drums import keep_beat
from .feet import place_feet
from .ground import Ground, heights_under
from .moments import LEAD_IN, RATE, moments_at
from .pelvis import carry_pelvis
from .planning import plan_steps
from .styles import styles_of
from .swings import shape_swings
from .track import follow

TEMPO = (0.96, 1.05)  # the range of people's own seconds, in those of their size
VIGOR = (0.75, 1.2)
TRUNK = 0.9  # m from an adult's hips to the top of the head
BEYOND = 0.5  # s outside a life for which motion carries on, as motion blur needs
SWINGING = 0.4  # s: the radius over which a heading is smoothed, where it swings the feet round the middle
UNSEEN = LEAD_IN - 27  # moments at each end of a track that have no bearing on the pelvis within the life


class Body(NamedTuple):
    """A person at given times, before the legs are bent to the feet."""

    places: np.ndarray  # (T, 3) m, in the floor's space: the origin of character space
    facings: np.ndarray  # (T,) radians
    rotations: np.ndarray  # (T, B, 4)
    shifts: np.ndarray  # (T, 3)
    feet: Rows  # (T, L) FOOT, in character space


class Course(NamedTuple):
    """Consecutive samples of one agent."""

    places: np.ndarray  # (S, 3) m, in the floor's space
    headings: np.ndarray  # (S,) radians
    first: int  # the first one's number in the Recording
    rate: int  # samples a second


def course_of(recording: Recording, piece: Piece, row: int) -> Course:
    agent = recording.agents[row]
    life = slice(int(agent["first"]), int(agent["last"]) + 1)
    places = recording.offsets[life, row] + (recording.origin - piece.origin)
    return Course(places, recording.headings[life, row].astype(float), life.start, recording.rate)


def size_of(skeleton: Skeleton, agent: Row) -> float:
    """Metres of the world in one of the body's own."""
    return float(agent["height"]) / skeleton.height


def _amid_feet(places: np.ndarray, course: Course, middle: np.ndarray, ground: Ground) -> np.ndarray:
    """(S, 3) the origin of a long body whose `middle` is on some places."""
    places = places - rotate(about(UP, blurred(np.unwrap(course.headings), math.ceil(SWINGING * course.rate))), middle)
    found = heights_under(ground, places[:, 0] + 1j * places[:, 1], places[:, 2])
    return np.c_[places[:, :2], np.where(np.isnan(found), places[:, 2], found)]


class Walk:
    def __init__(self, character: Character, piece: Piece, agent: Row, course: Course, is_decked: bool = False) -> None:
        look, self._size = int(agent["look"]), size_of(character.skeleton, agent)
        self._character, self._agent, self._began = character, agent, course.first / course.rate
        self._second = math.sqrt(self._size) * draw(look, "tempo", *TEMPO)
        lean = TRUNK / max(character.skeleton.height - HIP_HEIGHT, TRUNK)
        self._manner = Manner(draw(look, "vigor", *VIGOR), lean, draw(look, "idle"), draw(look, "idling"))
        ground, spacing = Ground(piece.surface, self._size, is_decked), course.rate * self._second / RATE
        places = course.places / self._size
        if character.skeleton.is_quadruped:
            places = _amid_feet(places, course, middle_of(character.skeleton), ground)
        self._plan(look, places, course.headings, spacing, ground)

    def _plan(self, look: int, places: np.ndarray, headings: np.ndarray, spacing: float, ground: Ground) -> None:
        character, styles, style = self._character, styles_of(self._character), draw(look, "style")
        self._track = follow(places, headings, spacing, styles.dealt(style, False, None).gaits, ground)
        if runs := bool(self._track["speed"].max() > styles.brisk):
            self._track = follow(places, headings, spacing, styles.dealt(style, True, None).gaits, ground)
        idle = self._manner.idle if self._track["idle"].any() else None
        gaits, curves, *_ = self._repertoire = styles.dealt(style, runs, idle)
        times = self._began + (self._track["time"] - LEAD_IN / RATE) * self._second
        beats = keep_beat(self._track, self._agent, times)
        self._steps = plan_steps(self._track, gaits, character.legs, ground, draw(look, "phase"), beats)
        shape_swings(self._steps, curves, character.legs, ground)
        shown = self._track[UNSEEN:-UNSEEN]
        pelvis, shifts = blend(self._repertoire, shown, self._manner, Trunk(), bones=1)
        carry_pelvis(shown, gaits, character.legs, self._feet(shown), pelvis, shifts, np.empty(len(shown)))
        self._danglers = character.kept(Dangler, lambda: danglers_of(character.skeleton))
        if self._danglers:
            pose = self._blended(self._track[::SPARSE].copy())
            self._lifts = lifts_of(character.skeleton, self._danglers, self._track, pose, ground)

    def facing_at(self, time: float) -> float:
        return float(moments_at(self._track, self._own(np.array([time])))["facing"][0])

    def body_at(self, times: np.ndarray) -> Body:
        """At one or more times, in seconds of the shot."""
        moments = moments_at(self._track, self._own(times))
        rotations, shifts = self._blended(moments)
        if self._danglers:
            lift(self._danglers, self._lifts, moments["time"], rotations)
        places = np.array([moments["x"], moments["y"], moments["support"]]).T * self._size
        return Body(places, moments["facing"], rotations, shifts, self._feet(moments))

    def _blended(self, moments: Rows) -> tuple[np.ndarray, np.ndarray]:
        skeleton = self._character.skeleton
        trunk = self._character.kept(Trunk, lambda: trunk_of(skeleton))
        return blend(self._repertoire, moments, self._manner, trunk, len(skeleton.names))

    def _feet(self, moments: Rows) -> Rows:
        return place_feet(self._steps, self._repertoire.curves, self._character.legs, moments)

    def _own(self, times: np.ndarray) -> np.ndarray:
        start, end = LEAD_IN / RATE, (len(self._track) - 1 - LEAD_IN) / RATE
        return (times / self._second + (start - self._began / self._second)).clip(start - BEYOND, end + BEYOND)
