"""A small Grazing that is written by hand, so that all that comes of it is known."""

from dataclasses import replace

import numpy as np

from footfall.sim.grazing import ENTRY, HOUR, IDENTITY, LONG_MOVE, NO_GRASS, WATER, Activity, Grazing, Lattice
from footfall.sim.recording import AGENT, Recording

ENTRIES = [  # time, animal, cell, bite, direction, choice, activity, leads, collides
    (-2 * HOUR, 0, 7, 0, 0, 0, Activity.GRAZE, False, False),
    (-2 * HOUR, 1, 8, 0, 0, 0, Activity.LONG_REST, False, False),
    (-1.5 * HOUR, 0, 7, 0, 0, 0, Activity.RUMINATE, False, False),
    (-600, 1, 9, 30, 2, 4, Activity.GRAZE, False, True),
    (1, 1, 14, 20, 1, 2, Activity.GRAZE, False, False),
    (3, 0, 20, 0, 5, LONG_MOVE, Activity.LEAD, True, False),
    (5, 1, 14, 10, 1, 1, Activity.GRAZE, False, False),
    (6, 0, 27, 50, 0, 3, Activity.GRAZE, False, False),
]


def hand_grazing(columns=6, rows=5):
    """Two kinds on a slope, at 9 on the second day. Cell 0 has no ground, and cell 1 is water."""
    lattice, cells = Lattice(100.0, -20.0, 2.0, columns, rows), np.arange(columns * rows)
    heights, kinds = (lattice.middles(cells)[:, 0] / 10).astype(np.float32), (cells >= 18).astype(np.int8)
    heights[0], kinds[:2], fulls = np.nan, NO_GRASS, np.array([100.0, 200.0])
    grass, eaten = np.where(kinds < 0, 0, 0.8 * fulls[kinds]).astype(np.float32), (30 * (cells == 9)).astype(np.float32)
    marks, animals = (WATER * (cells == 1)).astype(np.uint8), np.array([(3, 1), (3, 0)], IDENTITY)
    parts = fulls, heights, kinds, marks, grass, eaten, animals, np.array(ENTRIES, ENTRY)
    return Grazing(lattice, 33 * HOUR, ("Rye", "Clover"), *parts)


def hand_recording(name="Ewes", **size):
    """20 s of two animals, who are in the other order than in its Grazing."""
    agents = np.zeros(2, AGENT)
    agents["crowd"], agents["ordinal"], agents["last"] = 3, (0, 1), 20
    recording = Recording(
        1, np.zeros(3), np.zeros((21, 2, 3), np.float32), np.zeros((21, 2), np.float32), agents, {3: name}
    )
    return replace(recording, grazing=hand_grazing(**size))
