"""Poses: a pure function of Recording, agent and time, so any slice of agents or frames can be made alone."""

import dataclasses
from typing import NamedTuple

import numpy as np

from .acting.actor import Actor
from .acting.blinks import blink
from .acting.props import Carried, built_in_props, scene_props, used_props
from .acting.staging import Staging
from .beasts.leaps import QUADRUPED
from .birds.airs import airs_of
from .birds.wings import feeding_of, pose_flier
from .characters import Character
from .floor import Piece
from .floor.surface import surface_of
from .motion.locomotion import locomote
from .motion.passages import BIPED
from .motion.walks import course_of, size_of
from .recording import Recording, rows_of
from .rigs.fliers import is_flier
from .rigs.twist import find_segments, spread_twist

_LEDGE = np.array([(-4.0, -3, 0), (4, -3, 0), (0, 5, 0)])  # m round one who has no floor


class Poses(NamedTuple):
    """One agent at given times. Every array is continuous over time, in sign too."""

    places: np.ndarray  # (T, 3) m, world space: the origin of character space
    facings: np.ndarray  # (T,) radians from +X toward +Y
    size: float  # scales character space
    rotations: np.ndarray  # (T, B, 4), as in a Clip
    shifts: np.ndarray  # (T, 3), as in a Clip
    props: tuple[Carried, ...] = ()


def pose_agent(character: Character, recording: Recording, piece: Piece, row: int, times: np.ndarray) -> Poses:
    """An agent that appears, on the floor `piece`, at one or more times in seconds."""
    if is_flier(character.skeleton):
        return _pose_flier(character, recording, row, times)
    mover = QUADRUPED if character.skeleton.is_quadruped else BIPED
    agent, props = recording.agents[row], []
    if agent["is_stranded"]:
        piece = _level_at(piece, recording.offsets[agent["first"], row] + (recording.origin - piece.origin))
    if len(rows_of(recording.acts, row)):
        staging = Staging(Actor(character, recording, piece, row), mover)
        body = staging.body_at(times)
        props += scene_props(staging.actor, staging.carryings, body, times)
        props += used_props(staging.actor, staging.carryings, body, times)
        props += built_in_props(staging.actor, staging.gestures, body, times)
    else:
        body = locomote(character, recording, piece, row, course_of(recording, piece, row), mover)(times)
        character.solve_legs(body.feet, body.rotations, body.shifts)
        blink(character.skeleton, int(agent["look"]), times, body.rotations)
    spread_twist(character.skeleton, character.kept("twist", lambda: find_segments(character.skeleton)), body.rotations)
    size = size_of(character.skeleton, agent)
    return Poses(body.places + piece.origin, body.facings, size, body.rotations, body.shifts, tuple(props))


class Troop(NamedTuple):
    """Several agents at the same times: the arrays of their Poses, stacked."""

    places: np.ndarray  # (A, T, 3) float64
    facings: np.ndarray  # (A, T) float64
    sizes: np.ndarray  # (A,)
    rotations: np.ndarray  # (A, T, B, 4) float32
    shifts: np.ndarray  # (A, T, 3) float32
    props: tuple[tuple[Carried, ...], ...]  # of each


def pose_agents(character: Character, recording: Recording, piece: Piece, rows: np.ndarray, times: np.ndarray) -> Troop:
    """What `pose_agent` gives for each of some agents of one character."""
    places, facings, sizes, rotations, shifts, props = zip(
        *(pose_agent(character, recording, piece, row, times) for row in rows.tolist()), strict=True
    )
    single = np.array(rotations, np.float32), np.array(shifts, np.float32)
    return Troop(np.array(places), np.array(facings), np.array(sizes), *single, props)


def _level_at(piece: Piece, feet: np.ndarray) -> Piece:
    """With no ground but a level one under some feet, which would otherwise find the seats round them."""
    return dataclasses.replace(piece, relief=piece.relief._replace(surface=surface_of(feet + _LEDGE)))


def _pose_flier(character: Character, recording: Recording, row: int, times: np.ndarray) -> Poses:
    agent, skeleton, airs = recording.agents[row], character.skeleton, airs_of(recording, row, times)
    pose = pose_flier(skeleton, character.clips, airs, feeding_of(recording, row, times), agent, times)
    return Poses(airs.places, airs.headings, size_of(skeleton, agent), *pose)
