"""One agent as an engine plays it: a path, a schedule of shared clips, and the footsteps that those make.

Like poses, these depend on nobody else, and any slice of time is that slice of the whole.
"""

import bisect
import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..acting.actor import Actor, level_at, swiveled
from ..acting.seats import plan_seat
from ..acts import Deed
from ..characters import Character
from ..clips.clip import Clip
from ..floor import Piece
from ..movers import Mover
from ..poses import pose_agent
from ..recording import Recording, rows_of
from ..riding.decks import decks_of
from ..riding.rides import Ride, ride_of
from ..rigs.curves import ramp, sampled
from ..rigs.fliers import is_flier
from ..rigs.kinematics import forward_kinematics
from ..rigs.quaternions import UP, about, multiply, rotate
from ..rigs.skeleton import PELVIS
from .acting import Seated, lay_fall, lay_gestures, lay_idles, lay_seat, seated_on, standing
from .crossings import crossings
from .flights import flight_of
from .gaits import paces_of, style_of, swings_of
from .keepers import Spectators
from .lying import lay_rests
from .paths import Path, path_through, thinned
from .spells import Spell, Timeline, blended
from .striding import strides

RATE, MARGIN = 20, 0.4  # samples a second at which a body is posed; s beyond each end of its life
RIDE_ERROR = 0.002  # m that a rider's path may be off: against a deck, more would show as sliding
FINE = 100  # samples a second in which footsteps are found
STILL, STILL_TURN = 0.005, 0.02  # m and radians within which someone stays who needs no poses
DOWN, LANDED = 0.4, 0.3  # how planted a foot is that has landed; and the body's m/s by which it may outrun the body
SHORTEST_STEP = 0.2  # s from one landing of a foot to the next
MOVING = (Deed.REACH, Deed.TAKE, Deed.PUT, Deed.PAIR, Deed.FALL)  # may take one off the recorded place

FOOTSTEP = np.dtype([("time", float), ("foot", int), ("place", float, 3)])  # s; a leg's index; m, world space
NO_FOOTSTEPS = np.zeros(0, FOOTSTEP)


class Schedule(NamedTuple):
    path: Path
    spells: list[Spell]
    footsteps: np.ndarray = NO_FOOTSTEPS

    def cut(self, start: float, end: float) -> "Schedule":
        """What bears on the times between two."""
        starts, times = [spell.start for spell in self.spells], self.footsteps["time"]
        first = max(bisect.bisect_right(starts, start) - 1, 0)
        first -= first > 0 and start < starts[first] + self.spells[first].fade
        spells = self.spells[first : max(bisect.bisect_right(starts, end), 1)]
        return Schedule(self.path.cut(start, end), spells, self.footsteps[(times >= start) & (times <= end)])


def scheduler(
    character: Character,
    recording: Recording,
    piece: Piece,
    rows: np.ndarray,
    styles: int,
    movers: Sequence[Mover] = (),
) -> Callable[[int], Schedule]:
    """For any of some agents that appear. A character has so many `styles` of walking at the most."""
    spectators = functools.cache(lambda: Spectators(character, recording, piece, rows))

    def schedule(row: int) -> Schedule:
        if movers and (ride := ride_of(character, recording, piece, row, decks_of(tuple(movers)))):
            return _ridden(ride, styles)
        if row in spectators().indices:
            return Schedule(*spectators().played(row))
        return _schedule_of(character, recording, piece, row, styles)

    return schedule


def _schedule_of(character: Character, recording: Recording, piece: Piece, row: int, styles: int) -> Schedule:
    born, gone = (int(recording.agents[end][row]) / recording.rate for end in ("first", "last"))
    if is_flier(character.skeleton):
        path, timeline = flight_of(character, recording, row, _times(born, gone))
        return Schedule(thinned(path), timeline.played(born, gone))
    if (agent := recording.agents[row])["is_stranded"]:
        piece = level_at(piece, recording.offsets[agent["first"], row] + (recording.origin - piece.origin))
    return _played(Actor(character, recording, piece, row), styles)


def _ridden(ride: Ride, styles: int) -> Schedule:
    """Clips and distances are those of the still space, so nobody walks for being carried."""
    path, spells, footsteps = _played(ride.actor, styles)
    path = path.at(_times(ride.actor.born, ride.actor.gone))
    places, gained = ride.unrolled.carried(path.places, path.times)
    footsteps = footsteps.copy()
    footsteps["place"] = ride.unrolled.carried(footsteps["place"], footsteps["time"])[0]
    path = path._replace(places=places, turns=multiply(about(UP, gained), path.turns))
    return Schedule(thinned(path, RIDE_ERROR), spells, footsteps)


def _played(actor: Actor, styles: int) -> Schedule:
    seats = [seated_on(actor, seat) for act in actor.acts(Deed.SIT) if (seat := plan_seat(actor, act))]
    return (
        _still(actor, seats)
        if _is_still(actor, seats)
        else _moving(actor, seats, _times(actor.born, actor.gone), styles)
    )


def _times(born: float, gone: float) -> np.ndarray:
    return np.arange(math.floor((born - MARGIN) * RATE), math.ceil((gone + MARGIN) * RATE) + 1) / RATE


def _is_still(actor: Actor, seats: list[Seated]) -> bool:
    """One who is needs no poses."""
    places, headings, *_ = actor.course
    if (seats and seats[0].seat.keys[0] > actor.born) or any(seated.seat.table for seated in seats[1:]):
        return False
    is_held = np.abs(places - places[0]).max() < STILL and np.ptp(headings) < STILL_TURN
    return bool(is_held) and not actor.acts(*MOVING) and not len(rows_of(actor.recording.trips, actor.row))


def _still(actor: Actor, seats: list[Seated]) -> Schedule:
    place, heading = (seats[0].place(actor.size), seats[0].seat.mark.heading) if seats else actor.recorded(actor.born)
    if actor.skeleton.is_quadruped:  # its origin is behind the recorded place, on the ground there
        poses = pose_agent(actor.character, actor.recording, actor.piece, actor.row, np.array([actor.born]))
        place = poses.places[0] - actor.piece.origin
    path = Path(np.array([actor.born]), (place + actor.piece.origin)[None], about(UP, [heading]), np.zeros(1))
    return Schedule(path, _acted(actor, Timeline(standing(actor)), seats, [], heading))


def _moving(actor: Actor, seats: list[Seated], times: np.ndarray, styles: int) -> Schedule:
    character, skeleton, size = actor.character, actor.skeleton, actor.size
    poses = pose_agent(character, actor.recording, actor.piece, actor.row, times)
    joints = forward_kinematics(skeleton, poses.rotations, poses.shifts)[0]
    ankles = joints[:, [leg.foot for leg in skeleton.legs[: 1 if skeleton.is_quadruped else 2]]]
    path, timeline = path_through(times, poses.places, about(UP, poses.facings)), Timeline(standing(actor))
    paces = paces_of(character, style_of(character, actor.look, styles))
    for spell in strides(character, paces, size, swings_of(poses, ankles, times), path):
        timeline.lay(spell)
    facing = float(np.interp(actor.fallen, times, poses.facings))
    spells = _acted(actor, timeline, seats, crossings(actor, paces, times, joints), facing)
    places = poses.places.copy()
    for seated in seats:
        shares = ramp(seated.seat._replace(rises=np.zeros((0, 2))).shares(times), 0, 1)[:, None]
        places += shares * (seated.place(size) + actor.piece.origin - places)
    if any(spell.is_pinned for spell in spells):
        pinned = blended(
            spells, times, path.distances, lambda spell, phases: np.full(len(phases), 1.0 * spell.is_pinned)
        )
        hips = blended(spells, times, path.distances, lambda spell, phases: _marks(character, spell, phases)[:, 0, :3])
        places += size * pinned[:, None] * swiveled(joints[:, PELVIS] - hips, poses.facings)
    path = thinned(path._replace(places=places))
    return Schedule(path, spells, _footsteps(actor, spells, path))


def _acted(actor: Actor, timeline: Timeline, seats: list[Seated], links: list[Spell], facing: float) -> list[Spell]:
    for seated in seats:
        lay_seat(actor, timeline, seated)
    for spell in links:
        timeline.lay(spell)
    lay_rests(actor, timeline)
    lay_gestures(actor, timeline)
    lay_fall(actor, timeline, facing)
    lay_idles(actor, timeline)
    return timeline.played(actor.born, actor.gone)


def _marks(character: Character, spell: Spell, phases: np.ndarray) -> np.ndarray:
    """(T, 1 + L, 4): the pelvis and each sole in character space, and 1 for a sole that is planted."""
    clip = spell.clip()
    marks = character.kept((_marks, clip), lambda: _marks_of(clip))
    return sampled(marks, phases * (len(marks) - 1))


def _marks_of(clip: Clip) -> np.ndarray:
    """A clip with no contacts keeps its feet on the ground."""
    skeleton, times = clip.skeleton, np.arange(len(clip.shifts)) / clip.rate
    joints, turns = forward_kinematics(skeleton, clip.rotations, clip.shifts)
    marks = np.ones((len(times), 1 + len(skeleton.legs), 4))
    marks[:, 0, :3] = joints[:, PELVIS]
    for index, leg in enumerate(skeleton.legs, 1):
        down = np.tile(-UP * skeleton.joints[leg.foot, 2], (len(times), 1))
        marks[:, index, :3] = joints[:, leg.foot] + rotate(turns[:, leg.foot], down)
    for index, spans in enumerate(clip.contacts, 1):
        laps = [(start - lap, end - lap) for start, end in spans for lap in (0, clip.seconds * clip.is_loop)]
        marks[:, index, 3] = np.any([times < 0, *((times >= start) & (times <= end) for start, end in laps)], axis=0)
    return marks


def _footsteps(actor: Actor, spells: list[Spell], path: Path) -> np.ndarray:
    """When and where the feet that are played come down."""
    course = path.at(np.arange(math.ceil(actor.born * FINE), math.floor(actor.gone * FINE) + 1) / FINE)
    soles = blended(spells, course.times, course.distances, lambda spell, at: _marks(actor.character, spell, at)[:, 1:])
    turns = np.broadcast_to(course.turns[:, None], soles.shape)
    places = course.places[:, None] + actor.size * rotate(turns, soles[..., :3])
    body, feet = (FINE * np.linalg.norm(np.diff(part[..., :2], axis=0), axis=-1) for part in (course.places, places))
    is_down = (soles[1:, :, 3] > DOWN) & (feet < body[:, None] + LANDED * actor.second)  # a fade may still carry it on
    legs, samples = np.nonzero((is_down[1:] & ~is_down[:-1]).T)
    is_new = (np.diff(legs, prepend=-1) > 0) | (np.diff(samples, prepend=0) > SHORTEST_STEP * FINE * actor.second)
    legs, samples = legs[is_new], samples[is_new] + 2
    steps = np.zeros(len(legs), FOOTSTEP)
    steps["time"], steps["foot"] = course.times[samples], legs
    steps["place"] = places[samples, legs]
    return np.sort(steps, order="time")
