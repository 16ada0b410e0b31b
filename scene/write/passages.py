"""Where each prop is and when it shows, from what each person does with it. Bakes and exports share this."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...sim.acting.rests import last_trip
from ...sim.acts import Deed
from ...sim.poses import Carried
from ...sim.recording import Recording, rows_of
from ...sim.rigs.curves import held
from ...sim.rigs.quaternions import UP, about, continuous

Holder = TypeVar("Holder")


class Passage(NamedTuple, Generic[Holder]):
    """The frames on which one person has a prop."""

    person: Holder
    frames: np.ndarray
    carried: Carried


class Passages(dict[int, list[Passage[Holder]]]):
    """By the index of one of the Recording's props."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    def add(self, person: Holder, carried: Carried, frames: np.ndarray, comes: bool, goes: bool) -> Carried | None:
        """Note what a person does with one of the scene's props. A built-in one is given back, if it ever shows.

        `frames` reach one beyond each end of their life. `comes` and `goes` say whether those are within the shot.
        """
        is_shown, prop = carried.is_shown.copy(), carried.prop
        is_shown[0], is_shown[-1] = is_shown[1] and not comes, is_shown[-2] and not goes
        if isinstance(prop, str):
            return carried._replace(is_shown=is_shown) if is_shown.any() else None
        assert carried.is_handled is not None
        is_shown[0] |= not (self.recording.props[prop].is_copy and carried.is_handled[0])
        is_shown[-1] |= not carried.is_handled[-1]
        rows = np.flatnonzero(held(carried.is_handled, 1))
        passages = self.setdefault(prop, [])
        if len(rows) or not passages:
            rows = rows if len(rows) else np.array([1])
            part = Carried(prop, carried.places[rows], carried.turns[rows], 1.0, is_shown[rows])
            passages.append(Passage(person, frames[rows], part))
        return None

    def add_leftovers(self, person: Holder, frame: int) -> None:
        """Give a person the scene's props that were last put down, or carried off, in the pre-roll."""
        recording = self.recording
        for prop in np.unique(recording.handlings["prop"]).tolist():
            last = rows_of(recording.handlings, prop, "prop")[-1]
            agent, is_put = recording.agents[last["agent"]], last["deed"] == Deed.PUT
            is_over = last["end"] <= 0 if is_put else agent["last"] < agent["first"]
            if is_over and (trip := last_trip(recording, prop)):
                places, turns = (last["point"] + recording.origin)[None], about(UP, np.array(trip.yaws[1:]))
                carried = Carried(prop, places, turns, 1.0, np.array([is_put]))
                self[prop] = [Passage(person, np.array([frame]), carried)]

    def joined(self, prop: int) -> Passage[Holder]:
        """One for all who handle a prop, given to the first. It has no frames while the prop rests."""
        passages = self[prop]
        frames, rows = np.unique(np.concatenate([passage.frames for passage in passages]), return_index=True)
        places, turns, is_shown = (
            np.concatenate([getattr(passage.carried, name) for passage in passages])[rows]
            for name in ("places", "turns", "is_shown")
        )
        return Passage(passages[0].person, frames, Carried(prop, places, continuous(turns), 1.0, is_shown))
