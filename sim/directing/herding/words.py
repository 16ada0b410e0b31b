"""The senses and actions of animals on a pasture."""

from typing import Literal

import numpy as np

from ...acts import Deed
from ...behavior.runs import Call
from ...behavior.vocabulary import NOBODY, Target, Truth, action, sense
from ...floor.cells import NONE
from ...grazing import Activity
from ...herd.embodying import send_herd
from ...herd.grazed import Grazed
from ..gestures import Gestures
from ..legs import Legs
from ..moves.spots import Spots
from .herding import Herding
from .roaming import Roam

Doing = Literal["graze", "drink", "ruminate", "short_rest", "long_rest", "join", "follow", "lead"]
PURPOSES = {"water": Activity.DRINK, "grass": Activity.GRAZE, "rest": Activity.LONG_REST}
DIPPED, HIGHEST = 0.06, 0.7  # m under a rim at which a muzzle is; and the share of a body's height that it can reach
NO_HERD = "their crowd is no herd: switch Herd on for it"
NOWHERE = (
    "there is nowhere that they know of or can get to: give the pasture such a place, or pick one that is in reach"
)


def _of_animals(call: Call, name: str) -> np.ndarray:
    """A field of each one's ANIMAL, or NONE for a crowd that is no herd."""
    if not _is_herd(call):
        return np.full(len(call), NONE)
    herding = call.world.part(Herding)
    return herding.animals[name][herding.numbers[call.rows]].astype(np.int64)


def _is_herd(call: Call) -> bool:
    return isinstance(call.world.cast, Grazed) and call.world.part(Herding).numbers[call.rows[0]] != NONE


def _refuse(call: Call, cause: str) -> None:
    call.world.failures[call.owner, call.rows] = True
    call.world.reports.note(call.owner, call.rows, "NOT_DONE", cause)


@sense
def in_herd(call: Call) -> Truth:
    """Whether the agent's crowd is a herd."""
    return np.full(len(call), _is_herd(call))


@sense
def minded_to(call: Call, activity: Doing) -> Truth:
    """Whether an animal's needs and its herd have it do something now."""
    return _of_animals(call, "activity") == Activity[activity.upper()]


@sense
def called_away(call: Call) -> Truth:
    """Whether another behavior, such as Shy, keeps an animal from doing as it is minded to."""
    return _of_animals(call, "is_away") > 0


@sense
def on_the_move(call: Call) -> Truth:
    """Whether an animal has a cell, a spot or a place by its herd or leader to get to."""
    return _of_animals(call, "is_moving") > 0


@sense
def would_lie(call: Call) -> Truth:
    """Whether an animal takes this rest, or this spell of ruminating, lying down."""
    return _of_animals(call, "lies") > 0


@sense
def at_water(call: Call) -> Truth:
    """Whether an animal has got to its own spot at the water."""
    return minded_to(call, "drink") & (_of_animals(call, "spot") != NONE) & ~on_the_move(call)


@action(lasts=True)
def heed_needs(call: Call) -> None:
    """Say that this state does what the animal is minded to. With any other in charge of its legs, it drops that."""
    if _is_herd(call):
        call.world.part(Herding).heed(call)
    else:
        _refuse(call, NO_HERD)


@action(needs=("legs",))
def roam(call: Call) -> None:
    """Heed an animal's needs: walk wherever those and its herd send it, and stand between two moves."""
    heed_needs(call)
    if _is_herd(call):
        call.world.part(Legs).ask(call, Roam)


@action(needs=("mouth",))
def lap(call: Call) -> None:
    """Play Drink over and over, with the muzzle as high as the water at an animal's spot, or else at the ground."""
    levels, spots = np.zeros(len(call), np.float32), _of_animals(call, "spot")
    if (has_spot := spots != NONE).any():
        levels[has_spot] = call.world.part(Herding).life.world.spots["level"][spots[has_spot]] - DIPPED
    levels = np.clip(levels, 0, HIGHEST * call.world.members["height"][call.rows])
    call.world.part(Gestures).start(call, Deed.PLAY, np.inf, cue=call.world.log.cue("DRINK"), level=levels)


@action
def lead_herd(call: Call, to: Literal["water", "grass", "rest"], place: Target = None) -> None:
    """Have the nearest of those who ask set off, as a leader: to a place, or to the nearest or best that it knows.

    The herd then drinks, grazes or rests there. Those who first ask after another has, as they enter late, follow too.
    It fails, and is reported, if there is nowhere to go.
    """
    if not _is_herd(call):
        return _refuse(call, NO_HERD)
    herding, rows, places = call.world.part(Herding), call.rows, np.full((len(call), 2), np.nan)
    if herding.are_late(call):
        return None
    if (place != NOBODY).any():
        crowd, finder, here = int(call.world.crowds[rows[0]]), call.world.part(Spots), herding.legs.orders.places(rows)
        cells, points = finder.find(crowd, rows, finder.choose(crowd, rows, place, here), here)
        rows, places = rows[cells != NONE], points[cells != NONE, :2].copy()
    herding.life.make_room()
    if not (len(rows) and send_herd(herding.life.world, herding.numbers[rows], int(PURPOSES[to]), places)):
        herding.forget_asking(call)
        _refuse(call, NOWHERE)
    return None
