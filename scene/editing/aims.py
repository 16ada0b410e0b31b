"""What a gaze edit is aimed at: an object, or a person, who is found again in each simulation."""

import bpy
import numpy as np

from ...sim.editing.edited import Edited
from ...sim.editing.identities import from_pairs, from_text
from ...sim.inspection.picking import axis_of
from ..promoting.listing import promoted
from ..properties.lists import Entry

EYES = 0.93  # of a height


def aim_of(edit: Entry) -> bpy.types.Object | None:
    """For a person, their hero rig if they have one."""
    if not edit.watched:
        return edit.target or edit.handle
    rigs = promoted(edit.id_data)
    return next((rig for who, rig in rigs.items() if from_pairs([who])[0] in from_text(edit.watched)), None)


def watched_row(edit: Entry, edited: Edited) -> int | None:
    """None if that person is not in the shot."""
    rows = np.flatnonzero(np.isin(edited.identities, from_text(edit.watched)) & edited.appears)
    return int(rows[0]) if len(rows) else None


def eyes_of(edited: Edited, row: int, times: np.ndarray) -> np.ndarray:
    """(T, 3) in metres in world space."""
    recording, row = edited.home_of(row)
    return np.array([(1 - EYES, EYES) @ axis_of(recording, row, time) for time in times.tolist()])
