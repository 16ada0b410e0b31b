"""Edits of hand-made Recordings, on real floors."""

import dataclasses
import functools

import numpy as np
from walks import level, stairs, strips

from footfall.sim.editing.changes import Edit
from footfall.sim.editing.editor import Editor
from footfall.sim.editing.identities import codes_of, to_text
from footfall.sim.editing.remarks import remarks_on
from footfall.sim.frames import Frames
from footfall.sim.navigation import build_floor
from footfall.sim.recording import TRIP

TERRAINS = {"level": level(), "stairs": stairs(), "gap": strips((-100, 0, 0, 0), (1.2, 100, 0, 0))}


@functools.cache
def floor_of(name):
    corners = TERRAINS[name].quads[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
    return build_floor(corners, np.arange(len(corners)).reshape(-1, 3))


def edit(change, *ordinals):
    return Edit(type(change).__name__, to_text(codes_of(0, np.array(ordinals))), change)


def edited(recording, *edits, on="level"):
    return Editor(recording).apply(edits, {0: floor_of(on)})


def remarks(result):
    return remarks_on(result, Frames(1, 24))


def with_trips(recording, *trips):
    return dataclasses.replace(recording, trips=np.array(list(trips), TRIP))
