"""One edit that changes where people are, or what they do, applied to an Excerpt of them."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from ..acts import Deed
from ..draws import bits
from ..movers import Mover
from ..words import people
from .aiming import aimed
from .bending import bent
from .changes import Bend, Duplicate, Edit, Gaze, Move, Recast, Retime
from .excerpts import Excerpt
from .identities import FIRST_COPY, from_text, identities_in
from .moving import moved
from .retiming import retimed

if TYPE_CHECKING:
    from ..navigation import Floor

Floors: TypeAlias = Mapping[int, "Floor"]  # by the crowd's key. With none, heights only follow the handles
Movers: TypeAlias = tuple[Mover, ...]  # in the Recording's time

COPY_LOOK = 310  # what a draw is for


class Applied(NamedTuple):
    excerpt: Excerpt
    notes: tuple[str, ...] = ()


def applied(edit: Edit, before: Excerpt, floors: Floors, simulated: int, movers: Movers = ()) -> Applied:
    """`simulated` is the number of rows before the first duplicate's."""
    codes = identities_in(before.recording.agents)
    is_chosen = np.isin(codes, codes[: len(before)])
    match change := edit.change:
        case Move():
            return _paired(before, _moved(before, is_chosen, change, floors, movers))
        case Duplicate():
            numbers = change.first + np.searchsorted(from_text(edit.people), codes)
            copies = _copied(before, is_chosen, numbers, change.is_varied, simulated)
            return _paired(before, _moved(copies, is_chosen, change.move, floors, movers))
        case Bend():
            after, is_moved = bent(before, is_chosen, change)
            still = _some(~is_moved[:, : len(before)].any(axis=0), "There is no walk to bend in these frames for {}")
            return Applied(_grounded(after, is_moved & any(change.shift), floors, movers), still)
        case Retime():
            after = before if change == Retime() else retimed(before, is_chosen, change)
            lost = _some(after.recording.agents["last"][: len(after)] < 0, "It takes {} out of the shot's frames")
            return Applied(after, lost + _paired(before, after).notes)
        case Gaze():
            birds = _some(before.recording.agents["flies"][: len(before)], "Birds do not aim their gaze ({} here)")
            return Applied(aimed(before, change) if change.track else before, birds)
    assert isinstance(change, Recast)
    return _recast(before, is_chosen, change)


def _moved(before: Excerpt, is_chosen: np.ndarray, move: Move, floors: Floors, movers: Movers) -> Excerpt:
    if not (move.angle or any(move.shift)):
        return before
    after = moved(before, is_chosen, move)
    return _grounded(after, np.broadcast_to(is_chosen, after.recording.headings.shape), floors, movers)


def _grounded(excerpt: Excerpt, is_moved: np.ndarray, floors: Floors, movers: Movers) -> Excerpt:
    agents, roles = excerpt.recording.agents[: len(excerpt)], excerpt.roles.copy()
    roles["is_unchecked"] = ~(agents["flies"] | agents["is_stranded"] | np.isin(agents["crowd"], list(floors)))
    excerpt = Excerpt(excerpt.recording, roles)
    if not floors:
        return excerpt
    from .footing import grounded  # imports numba

    return grounded(excerpt, is_moved, floors, movers)


def _copied(before: Excerpt, is_chosen: np.ndarray, numbers: np.ndarray, is_varied: bool, simulated: int) -> Excerpt:
    agents, roles = before.recording.agents.copy(), before.roles.copy()
    agents["ordinal"][is_chosen] = FIRST_COPY + numbers[is_chosen]
    if is_varied:
        agents["look"] = bits(agents["look"], COPY_LOOK, numbers) >> np.uint64(32)
    roles["row"] = simulated + numbers[: len(before)]
    return Excerpt(before.recording, roles).changed(agents=agents).parted()


def _recast(before: Excerpt, is_chosen: np.ndarray, recast: Recast) -> Applied:
    agents = before.recording.agents.copy()
    suits = agents["flies"] == recast.flies
    is_new = is_chosen & suits & (agents["character"] != recast.character)
    for name in ("character", "height", "radius"):
        agents[name][is_new] = getattr(recast, name)
    after = Excerpt(before.recording, before.roles.copy()).changed(agents=agents)
    after.roles["has_own_props"] |= is_new[: len(before)]
    return Applied(after, _some(~suits[: len(before)], "A bird and a walker cannot trade places: {} left as before"))


def _paired(before: Excerpt, after: Excerpt) -> Applied:
    """With a note on the paired acts that were lost."""
    old, new = (one.recording.acts for one in (before, after))
    counts = [np.bincount(acts["agent"][acts["deed"] == Deed.PAIR], minlength=len(before)) for acts in (old, new)]
    return Applied(
        after, _some(counts[0] > counts[1], "A paired act is lost for {}: to keep it, edit both partners alike")
    )


def _some(flags: np.ndarray, sentence: str) -> tuple[str, ...]:
    return (sentence.format(people(int(flags.sum()))),) if flags.any() else ()
