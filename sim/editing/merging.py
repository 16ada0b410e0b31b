"""Puts edited people back among the others, whose poses must not change by a bit.

So whoever looked at an edited person, met them, or shared a prop with them, does so with a ghost of them as simulated.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..acts import NOTHING, Deed, Prop
from ..journal import Journal
from ..recording import Recording
from .excerpts import NEVER, SEEN_DEEDS, Excerpt, assembled, by_agent, ghost_acts

HANDLING = (Deed.TAKE, Deed.PUT)


def merged(simulated: Recording, is_plain: np.ndarray, latest: Sequence[Excerpt], count: int) -> Recording:
    """With `count` rows of people, and then the ghosts."""
    has_left, props = ~is_plain, list(simulated.props)
    for one in latest:
        has_left[one.roles["row"][~one.roles["has_own_props"]]] = False
    acts = simulated.acts[is_plain[simulated.acts["agent"]]]
    is_redirected = (acts["partner"] != NOTHING) & ~is_plain[acts["partner"]]
    handlers = simulated.handlings["agent"]
    originals = np.union1d(acts["partner"][is_redirected], handlers[has_left[handlers]])
    acts["partner"][is_redirected] = count + np.searchsorted(originals, acts["partner"][is_redirected])
    parts = [_plain(simulated, is_plain), _ghosts(simulated, originals, has_left)]
    columns = [count + np.arange(len(originals))]
    total = count + len(originals)
    for one in latest:
        ghosts = len(one.recording.agents) - len(one)
        parts.append(_with_own_props(one, props))
        columns.append(np.r_[one.roles["row"], total + np.arange(ghosts)])
        total += ghosts
    recording = assembled(parts, [slice(len(is_plain)), *columns], total)
    _forget(recording, np.setdiff1d(np.flatnonzero(~is_plain), np.concatenate(columns)))
    recording.agents["ordinal"][count:] = NOTHING
    return replace(recording, acts=by_agent([acts, recording.acts]), props=tuple(props))


def _plain(simulated: Recording, is_plain: np.ndarray) -> Recording:
    """Without any acts."""
    trips, changes = (table[is_plain[table["agent"]]] for table in (simulated.trips, simulated.journal.changes))
    journal = Journal(simulated.journal.outlines, changes)
    thoughts = simulated.thoughts.each(lambda table: table[is_plain[table["agent"]]])
    return replace(simulated, acts=simulated.acts[:0], trips=trips, journal=journal, thoughts=thoughts)


def _ghosts(simulated: Recording, rows: np.ndarray, has_left: np.ndarray) -> Recording:
    acts = ghost_acts(simulated, rows, 0, (*SEEN_DEEDS, *HANDLING))
    acts = acts[has_left[rows[acts["agent"]]] | ~np.isin(acts["deed"], HANDLING)]
    tracks = simulated.offsets[:, rows], simulated.headings[:, rows]
    return Recording(simulated.rate, simulated.origin, *tracks, simulated.agents[rows], {}, acts=acts)


def _with_own_props(excerpt: Excerpt, props: list[Prop]) -> Recording:
    """The props that its people no longer share are added to the list."""
    acts = excerpt.recording.acts.copy()
    owners = np.flatnonzero(excerpt.roles["has_own_props"])
    is_own = (acts["prop"] != NOTHING) & np.isin(acts["agent"], owners)
    pairs, numbers = np.unique(acts["agent"][is_own].astype(np.int64) << 32 | acts["prop"][is_own], return_inverse=True)
    acts["prop"][is_own] = len(props) + numbers
    props += [props[index] for index in pairs.astype(np.int32).tolist()]
    return replace(excerpt.recording, acts=acts)


def _forget(recording: Recording, rows: np.ndarray) -> None:
    recording.offsets[:, rows], recording.headings[:, rows] = np.nan, np.nan
    recording.agents["first"][rows], recording.agents["last"][rows] = 0, NEVER
