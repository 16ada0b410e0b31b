"""Says in words what agents are doing: "walk+phone+look"."""

import numpy as np

from .acts import Deed
from .recording import ACTIVITIES, FIRST_LINK, Recording

STILL = 0.05  # m/s under which one who has acts waits
CARRY = "carry"


def activities_of(recording: Recording, times: np.ndarray, speeds: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Names, and (T, N) indices into them. `times` are in order, and `speeds` are everyone's at those times.

    A name is how the agent gets about, unless it acts standing still, and then its acts in order of their starts.
    """
    names, found = list(ACTIVITIES), recording.activities(times).astype(np.int64)
    if len(recording.acts) == 0:
        return names, found
    is_actor = np.isin(np.arange(len(recording.agents)), recording.acts["agent"])
    found = np.where(is_actor & (found < FIRST_LINK), speeds < STILL, found)
    words, spans = _spans(recording)
    spans = spans[(spans["start"] <= times[-1]) & (spans["end"] > times[0])]
    moments, which = np.nonzero((spans["start"] <= times[:, None]) & (times[:, None] < spans["end"]))
    cells, spoken = moments * len(recording.agents) + spans["agent"][which], spans["cue"][which]
    while len(cells):  # each round adds a word for every agent that has one left
        _, firsts = np.unique(cells, return_index=True)
        pairs, numbers = np.unique(found.flat[cells[firsts]] * len(words) + spoken[firsts], return_inverse=True)
        found.flat[cells[firsts]] = len(names) + numbers
        names += [_joined(names[pair // len(words)], words[pair % len(words)]) for pair in pairs.tolist()]
        cells, spoken = np.delete(cells, firsts), np.delete(spoken, firsts)
    return names, found


def _spans(recording: Recording) -> tuple[list[str], np.ndarray]:
    """Words, and the acts with `cue` as an index into those. Carrying is among them."""
    words = [*(deed.name.lower() for deed in Deed), CARRY, *(cue.lower() for cue in recording.cues)]
    acts = recording.acts.copy()
    acts["cue"] = np.where(acts["cue"] < 0, acts["deed"], acts["cue"] + len(Deed) + 1)
    carried, puts = acts[acts["deed"] == Deed.TAKE], acts[acts["deed"] == Deed.PUT]
    ends = np.full(len(recording.props), np.inf)
    ends[puts["prop"]] = puts["start"]
    carried["start"], carried["end"], carried["cue"] = carried["end"].copy(), ends[carried["prop"]], len(Deed)
    acts = np.concatenate([acts, carried])
    return words, acts[np.argsort(acts["start"], kind="stable")]


def _joined(name: str, word: str) -> str:
    return word if name == "wait" else f"{name}+{word}"
