"""Has people look at a point that may move, in place of whatever they looked at then."""

import numpy as np

from ..acts import NOTHING, Deed
from .changes import Gaze
from .excerpts import Excerpt

SHORTEST_LOOK = 0.4  # s that what is left of an earlier look must last
BEFOREHAND = 2.0  # s by which a look that begins with a life begins before it, so that the head is already turned


def aimed(excerpt: Excerpt, gaze: Gaze) -> Excerpt:
    recording = excerpt.recording
    acts, people = recording.acts, recording.agents[: len(excerpt)]
    born, gone = people["first"] / recording.rate, people["last"] / recording.rate
    looks = np.zeros(len(people), acts.dtype)
    looks["agent"], looks["deed"], looks["target"] = np.arange(len(people)), Deed.LOOK, len(recording.targets)
    looks["cue"] = looks["partner"] = looks["prop"] = NOTHING
    looks["start"], looks["end"] = np.where(gaze.start <= born, born - BEFOREHAND, gaze.start), gaze.end
    is_cut = (acts["deed"] == Deed.LOOK) & (acts["start"] < gaze.end) & (acts["end"] > gaze.start)
    earlier, later = acts[is_cut], acts[is_cut]
    earlier["end"], later["start"] = gaze.start, gaze.end
    rest = np.concatenate([earlier, later])
    rest = rest[rest["end"] - rest["start"] >= SHORTEST_LOOK]
    acts = np.concatenate([acts[~is_cut], rest, looks[(gaze.start < gone) & (gaze.end > born)]])
    track = (np.frombuffer(gaze.track).reshape(1, -1, 3) - recording.origin).astype(np.float32)
    return excerpt.changed(
        acts=acts[np.lexsort((acts["start"], acts["agent"]))], targets=np.concatenate([recording.targets, track])
    )
