"""The floor near a point that was placed by hand, such as the end of a link."""

import numpy as np

REACH = 0.6  # m in plan from a point to its floor
HOVER = 1.0  # m that a point may be over its floor
SUNK = 0.5  # m that it may be under it
UPRIGHT = 2.0  # a miss in height counts this many times one in plan, so a point just past a ledge keeps to its top
AROUND = np.array(
    [(0.0, 0.0, 0.0)]
    + [
        (distance * np.cos(turn), distance * np.sin(turn), 0.0)
        for distance in REACH * np.array([0.05, 0.15, 0.3, 0.5, 0.75, 1.0])
        for turn in np.arange(16) * np.pi / 8
    ]
)
