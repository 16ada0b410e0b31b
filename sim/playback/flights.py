"""A flier's schedule: at rest, feeding, gliding, flying or beating hard, with its pitch and bank in the path."""

import functools
import math

import numpy as np

from ..birds.airs import EASY, Airs, airs_of
from ..birds.pigeon import pigeon_skeleton
from ..birds.wings import BEATS, FLYING, GLIDING, OWN_TEMPO, RESTING, beating_of, feeding_of, pose_flier, tilts_of
from ..characters import Character
from ..clips.clip import Clip
from ..draws import draw
from ..recording import AGENT, Recording
from ..rigs.curves import closed
from ..rigs.quaternions import UP, about, continuous, multiply, normalized, rotate
from .paths import Path, path_through
from .rehearsals import RATE
from .spells import FOREVER, Spell, Timeline, timed

REST, FEED, GLIDE, FLY, HOVER = range(5)
NAMES, EFFORTS = ("Rest", "Feed", "Glide", "Fly", "Hover"), (0, 0, 0, EASY, 1)
IDLING, WING_FADE = 5.0, 0.2  # s: of a pigeon's loops on the ground, and of a change of clip
STRETCH = 2.0  # s for which wings keep one rate


def flight_of(character: Character, recording: Recording, row: int, times: np.ndarray) -> tuple[Path, Timeline]:
    agent, airs = recording.agents[row], airs_of(recording, row, times)
    look, size = int(agent["look"]), float(agent["height"]) / character.skeleton.height
    aloft = np.select([airs.hovering > 0.5, airs.efforts < np.mean(GLIDING)], [HOVER, GLIDE], FLY)
    states = np.where(airs.spread > 0.5, aloft, np.where(feeding_of(recording, row, times) > 0.5, FEED, REST))
    if character.skeleton is not pigeon_skeleton():
        states = np.where(states >= GLIDE, FLY, REST)
    beating = beating_of(airs, times, size)
    changes = np.diff(states, prepend=-1) != 0
    firsts = np.flatnonzero(changes | ((states >= FLY) & (np.diff(times // STRETCH, prepend=0) != 0))).tolist()
    timeline = Timeline(timed(-FOREVER, FOREVER, functools.partial(_clip, character, REST), 0, IDLING))
    for first, last in zip(firsts, [*firsts[1:], len(times) - 1], strict=True):
        if first < last:
            state, ends = int(states[first]), times[[first, last]]
            clock = beating[[first, last]] if state >= FLY else ends / math.sqrt(size)
            phases, clip = _phases(character, look, state, clock), functools.partial(_clip, character, state)
            rate, fade = float(np.diff(phases)[0] / np.diff(ends)[0]), WING_FADE * changes[first]
            timeline.lay(Spell(ends[0], ends[1], clip, phases[0] - rate * ends[0], rate, 0, fade))
    turns, middle = multiply(about(UP, airs.headings), tilts_of(airs)), UP * float(agent["height"]) / 2
    return path_through(times, airs.places + middle - rotate(turns, np.tile(middle, (len(turns), 1))), turns), timeline


def _own_loop(character: Character, state: int) -> Clip | None:
    return next((clip for clip in character.clips if clip.role == (FLYING if state >= GLIDE else RESTING)), None)


def _phases(character: Character, look: int, state: int, clock: np.ndarray) -> np.ndarray:
    if clip := _own_loop(character, state):
        return clock * draw(look, "tempo", *OWN_TEMPO) / clip.seconds + draw(look, "phase")
    return clock * (draw(look, "tempo", *BEATS) if state >= FLY else 1 / IDLING) + draw(look, "phase")


def _clip(character: Character, state: int) -> Clip:
    def make() -> Clip:
        skeleton, beats, agent = character.skeleton, draw(0, "tempo", *BEATS), np.zeros(1, AGENT)[0]
        agent["height"], seconds = skeleton.height, 1 / beats if state >= GLIDE else IDLING
        times = np.linspace(0, seconds, max(round(seconds * RATE), RATE) + 1) - draw(0, "phase") / beats
        level, flying = np.zeros(len(times)), np.full(len(times), float(state >= GLIDE))
        efforts, hovering = level + EFFORTS[state], level + (state == HOVER)
        airs = Airs(np.zeros((len(times), 3)), level, level, level, efforts, EASY * times, hovering, flying, flying)
        rotations, shifts = pose_flier(skeleton, (), airs, level + (state == FEED), agent, times)
        rotations, rate = continuous(normalized(closed(rotations))), (len(times) - 1) / seconds
        role = FLYING if state >= GLIDE else RESTING
        return Clip(NAMES[state], role, skeleton, rate, rotations, closed(shifts), (), True)

    return _own_loop(character, state) or character.kept((_clip, state), make)
