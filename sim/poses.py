"""Poses: a pure function of Recording, agent and time, so any slice of agents or frames can be made alone."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .acting.actor import Actor, level_at
from .acting.blinks import blink
from .acting.props import Carried, built_in_props, scene_props, used_props
from .acting.staging import Staging
from .beasts.leaps import QUADRUPED
from .birds.airs import airs_of
from .birds.wings import feeding_of, pose_flier
from .characters import Character
from .floor import Piece
from .motion.locomotion import locomote
from .motion.passages import BIPED
from .motion.walks import Body, course_of, size_of
from .movers import Mover
from .recording import Recording, rows_of
from .riding.decks import decks_of
from .riding.pinning import Pinning
from .riding.rides import Ride, ride_of, riders_among
from .rigs.fliers import is_flier
from .rigs.twist import find_segments, spread_twist
from .spectating.keepers import Keepers, keepers_of
from .spectating.posing import pose_keepers


class Poses(NamedTuple):
    """One agent at given times. Every array is continuous over time, in sign too."""

    places: np.ndarray  # (T, 3) m, world space: the origin of character space
    facings: np.ndarray  # (T,) radians from +X toward +Y
    size: float  # scales character space
    rotations: np.ndarray  # (T, B, 4), as in a Clip
    shifts: np.ndarray  # (T, 3), as in a Clip
    props: tuple[Carried, ...] = ()


def pose_agent(
    character: Character, recording: Recording, piece: Piece, row: int, times: np.ndarray, movers: Sequence[Mover] = ()
) -> Poses:
    """An agent that appears, on the floor `piece` and on `movers`, at one or more times in the Recording's seconds."""
    if movers and (ride := ride_of(character, recording, piece, row, decks_of(tuple(movers)))):
        return _pose_rider(ride, times)
    rows = np.array([row])
    if not len(rows_of(recording.acts, row)) or not (keepers := keepers_of(character, recording, piece, rows)):
        return pose_in_layers(character, recording, piece, row, times)
    troop = _troop(character, recording, piece, rows, times, keepers, {})
    return Poses(
        troop.places[0], troop.facings[0], float(troop.sizes[0]), troop.rotations[0], troop.shifts[0].astype(float)
    )


def pose_in_layers(character: Character, recording: Recording, piece: Piece, row: int, times: np.ndarray) -> Poses:
    """The way that serves for anyone on an unmoving floor."""
    if is_flier(character.skeleton):
        return _pose_flier(character, recording, row, times)
    mover = QUADRUPED if character.skeleton.is_quadruped else BIPED
    agent, props = recording.agents[row], list[Carried]()
    if agent["is_stranded"]:
        piece = level_at(piece, recording.offsets[agent["first"], row] + (recording.origin - piece.origin))
    if len(rows_of(recording.acts, row)):
        body, props = _staged(Staging(Actor(character, recording, piece, row), mover), times)
    else:
        body = locomote(character, recording, piece, row, course_of(recording, piece, row), mover)(times)
        character.solve_legs(body.feet, body.rotations, body.shifts)
        blink(character.skeleton, int(agent["look"]), times, body.rotations)
    _twist(character, body)
    size = size_of(character.skeleton, agent)
    return Poses(body.places + piece.origin, body.facings, size, body.rotations, body.shifts, tuple(props))


def _pose_rider(ride: Ride, times: np.ndarray) -> Poses:
    actor = ride.actor
    mover = QUADRUPED if actor.skeleton.is_quadruped else BIPED
    body, props = _staged(Staging(actor, mover, functools.partial(Pinning, ride)), times)
    _twist(actor.character, body)
    places, gained = ride.carried(body, times)
    carried = tuple(ride.carried_prop(prop, body, times) for prop in props)
    return Poses(places, body.facings + gained, actor.size, body.rotations, body.shifts, carried)


def _staged(staging: Staging, times: np.ndarray) -> tuple[Body, list[Carried]]:
    body = staging.body_at(times)
    props = scene_props(staging.actor, staging.carryings, body, times)
    props += used_props(staging.actor, staging.carryings, body, times)
    return body, props + built_in_props(staging.actor, staging.gestures, body, times)


def _twist(character: Character, body: Body) -> None:
    spread_twist(character.skeleton, character.kept("twist", lambda: find_segments(character.skeleton)), body.rotations)


class Troop(NamedTuple):
    """Several agents at the same times: the arrays of their Poses, stacked."""

    places: np.ndarray  # (A, T, 3) float64
    facings: np.ndarray  # (A, T) float64
    sizes: np.ndarray  # (A,)
    rotations: np.ndarray  # (A, T, B, 4) float32
    shifts: np.ndarray  # (A, T, 3) float32
    props: tuple[tuple[Carried, ...], ...]  # of each


def pose_agents(
    character: Character,
    recording: Recording,
    piece: Piece,
    rows: np.ndarray,
    times: np.ndarray,
    movers: Sequence[Mover] = (),
) -> Troop:
    """What `pose_agent` gives for each of some agents of one character."""
    rides = dict(riders_among(character, recording, piece, rows, decks_of(tuple(movers)))) if movers else {}
    others = np.delete(np.arange(len(rows)), list(rides))
    keepers = keepers_of(character, recording, piece, rows[others]) if len(others) else None
    keepers = keepers and keepers._replace(at=others[keepers.at])
    return _troop(character, recording, piece, rows, times, keepers, rides)


def _troop(
    character: Character,
    recording: Recording,
    piece: Piece,
    rows: np.ndarray,
    times: np.ndarray,
    keepers: Keepers | None,
    rides: dict[int, Ride],
) -> Troop:
    """Those who keep their seats are posed all at once, and the rest one by one. `rides` are by index in `rows`."""
    shape, is_left = (len(rows), len(times)), np.ones(len(rows), bool)
    places, facings, sizes = np.empty((*shape, 3)), np.empty(shape), np.empty(len(rows))
    rotations, shifts = (
        np.empty((*shape, len(character.skeleton.names), 4), np.float32),
        np.empty((*shape, 3), np.float32),
    )
    props: list[tuple[Carried, ...]] = [()] * len(rows)
    if keepers:
        sitters, at = pose_keepers(character, recording, keepers, times, rotations, shifts), keepers.at
        places[at], facings[at] = (sitters["place"] + recording.origin)[:, None], sitters["facing"][:, None]
        sizes[at], is_left[at] = sitters["size"], False
    for one in np.flatnonzero(is_left).tolist():
        ride, row = rides.get(one), int(rows[one])
        poses = _pose_rider(ride, times) if ride else pose_in_layers(character, recording, piece, row, times)
        places[one], facings[one], sizes[one], rotations[one], shifts[one], props[one] = poses
    return Troop(places, facings, sizes, rotations, shifts, tuple(props))


def _pose_flier(character: Character, recording: Recording, row: int, times: np.ndarray) -> Poses:
    agent, skeleton, airs = recording.agents[row], character.skeleton, airs_of(recording, row, times)
    pose = pose_flier(skeleton, character.clips, airs, feeding_of(recording, row, times), agent, times)
    return Poses(airs.places, airs.headings, size_of(skeleton, agent), *pose)
