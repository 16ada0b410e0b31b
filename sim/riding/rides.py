"""A rider as the stages of motion take anyone: a Recording and a floor in which nothing is carried."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from ..acting.actor import LEDGE, Actor, head_track, swiveled
from ..acting.props import Carried
from ..acts import NOTHING, Deed
from ..characters import Character
from ..floor import Piece
from ..floor.surface import surface_of
from ..jit import Row, Rows
from ..motion.walks import Body, size_of
from ..moving.fleet import moved
from ..recording import Recording, rows_of
from ..rigs.quaternions import UP, about, multiply
from .decks import Decks
from .grounds import Grounds, grounds_of
from .supports import matrices_of, supports_of, undone
from .unrolling import Unrolled, yaws_of

HANDLINGS = (Deed.TAKE, Deed.PUT)


class Ride(NamedTuple):
    actor: Actor  # in the still space
    unrolled: Unrolled
    grounds: Grounds

    def carried(self, body: Body, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A body's places in the world, and the radians that its facings gain."""
        return self.unrolled.carried(body.places + self.grounds.origin, times)

    def carried_prop(self, prop: Carried, body: Body, times: np.ndarray) -> Carried:
        """In a hand it goes with the body, and at rest with the support where it is taken or was put down."""
        still, (places, yaws) = body.places + self.grounds.origin, self.carried(body, times)
        acts = [act for act in self.actor.acts(*HANDLINGS) if act["prop"] == prop.prop]
        if prop.is_handled is not None and acts and len(rests := np.flatnonzero(~prop.is_handled)):
            starts, middles = np.array([(act["start"], (act["start"] + act["end"]) / 2) for act in acts], float).T
            when = middles[np.searchsorted(starts[1:], times[rests], "right")]
            still[rests] = np.column_stack(
                [np.interp(when, self.unrolled.times, axis) for axis in self.unrolled.places.T]
            )
            matrices, yaws[rests] = self.unrolled.fixed_to(self.unrolled.stretch_at(when), times[rests])
            places[rests] = moved(matrices, still[rests])
        return prop._replace(
            places=places + swiveled(prop.places - still, yaws), turns=multiply(about(UP, yaws), prop.turns)
        )


def unrolled_of(decks: Decks, recording: Recording, piece: Piece, row: int) -> Unrolled | None:
    """None for one who never stands on a mover."""
    if (supports := supports_of(decks, recording, piece, row)) is None:
        return None
    return Unrolled(decks, supports, (recording.agents["first"][row] + np.arange(len(supports.decks))) / recording.rate)


def riders_among(
    character: Character, recording: Recording, piece: Piece, rows: np.ndarray, decks: Decks
) -> Iterator[tuple[int, Ride]]:
    """With their indices in `rows`."""
    for index in np.flatnonzero(decks.near(recording, rows).any(axis=1)).tolist():
        if ride := ride_of(character, recording, piece, int(rows[index]), decks):
            yield index, ride


def ride_of(character: Character, recording: Recording, piece: Piece, row: int, decks: Decks) -> Ride | None:
    if (unrolled := unrolled_of(decks, recording, piece, row)) is None:
        return None
    agent, (still, own) = recording.agents[row], _still(recording, row, unrolled)
    aimed = np.flatnonzero((still.acts["agent"] == own) & np.isin(still.acts["deed"], (Deed.LOOK, Deed.REACH)))
    acts, times = rows_of(recording.acts, row), np.arange(len(recording.offsets)) / recording.rate
    targets: list[np.ndarray] = []
    for index, act in zip(aimed, acts[np.isin(acts["deed"], (Deed.LOOK, Deed.REACH))], strict=True):
        if (track := _aim_of(recording, piece, decks, act)) is not None:
            still.acts["target"][index], still.acts["partner"][index] = len(targets), NOTHING
            targets.append(unrolled.seen(track, times) - recording.origin)
    still = replace(still, targets=np.array(targets, np.float32).reshape(-1, len(times), 3))
    grounds = grounds_of(unrolled, piece, recording.origin, size_of(character.skeleton, agent))
    if agent["is_stranded"]:
        grounds = grounds._replace(surface=surface_of(unrolled.places[0] - recording.origin + LEDGE))
    return Ride(Actor(character, still, cast(Piece, grounds), own), unrolled, grounds)


def _still(recording: Recording, row: int, unrolled: Unrolled) -> tuple[Recording, int]:
    """The rider in the still space, and its row there, with those who share a paired act or a prop with it."""
    acts, handlings = rows_of(recording.acts, row), recording.handlings
    shared = handlings[np.isin(handlings["prop"], acts["prop"]) & (handlings["agent"] != row)]
    partners = acts["partner"][(acts["deed"] == Deed.PAIR) & (acts["partner"] != NOTHING)]
    rows = np.unique(np.r_[row, partners, shared["agent"]])
    own, first = int(np.searchsorted(rows, row)), int(recording.agents["first"][row])
    offsets, headings = recording.offsets[:, rows], recording.headings[:, rows]
    times, life = np.arange(len(offsets)) / recording.rate, slice(first, first + len(unrolled.times))
    for other in np.flatnonzero(rows != row):
        offsets[:, other] = unrolled.seen(offsets[:, other] + recording.origin, times) - recording.origin
    offsets[life, own] = unrolled.places - recording.origin
    headings -= unrolled.fixed_to(unrolled.stretch_at(times), times)[1][:, None]
    acts = np.concatenate([acts, shared])
    acts = _placed(acts[np.lexsort((acts["start"], acts["agent"]))], unrolled, recording.origin)
    acts["agent"] = np.searchsorted(rows, acts["agent"])
    acts["partner"] = np.where(np.isin(acts["partner"], rows), np.searchsorted(rows, acts["partner"]), NOTHING)
    trips = rows_of(recording.trips, row).copy()
    trips["agent"] = own
    agents = recording.agents[rows]
    agents["is_stranded"] = False  # its ledge is in the ground that goes with it
    return replace(recording, offsets=offsets, headings=headings, agents=agents, trips=trips, acts=acts), own


def _placed(acts: Rows, unrolled: Unrolled, origin: np.ndarray) -> Rows:
    """An act's point is fixed to the support from its start, or from the first frame if it starts before that."""
    times = np.maximum(acts["start"].astype(float), 0)
    indices = unrolled.stretch_at(times)
    for act, index, time in zip(acts, indices.tolist(), times.tolist(), strict=True):
        stretch = unrolled.stretches[index]
        matrix = matrices_of(unrolled.decks, stretch.deck, np.array([time]))[0] @ stretch.to_own
        act["point"] = undone(matrix, act["point"] + origin) - origin
        act["facing"] -= yaws_of(matrix)
    return acts


def _aim_of(recording: Recording, piece: Piece, decks: Decks, act: Row) -> np.ndarray | None:
    """(S, 3) in the world: what a LOOK or a REACH is at. None for the point of a REACH, which is on the support."""
    samples = np.arange(len(recording.offsets))
    if (partner := int(act["partner"])) != NOTHING:
        is_seated = (rows_of(recording.acts, partner)["deed"] == Deed.SIT).any()
        if not is_seated or (theirs := unrolled_of(decks, recording, piece, partner)) is None:
            return head_track(recording, partner, samples) + recording.origin
        heads = head_track(*_still(recording, partner, theirs), samples) + recording.origin
        return theirs.carried(heads, samples / recording.rate)[0]
    if act["target"] != NOTHING:
        return recording.targets[act["target"]] + recording.origin
    return np.tile(act["point"] + recording.origin, (len(samples), 1)) if act["deed"] == Deed.LOOK else None
