"""The built-in clips of those who watch a match."""

from .hands import HANG, Hand
from .scores import STAND, STRAIGHT, Score

# fmt: off
ON_CROWN = Hand((0.0, 0.07, 1.745), (0, -0.6, -0.8), (-0.35, -0.75, 0.55), (0.55, 1, 0), 0.2, "head")
AT_NAPE = Hand((-0.07, 0.07, 1.69), (0.6, -0.7, -0.3), (-0.6, -0.7, 0.35), (0.8, 0.8, 0), 0.2, "head")
ON_FACE = Hand((0.145, 0.045, 1.62), (-1, -0.35, 0), (0.05, -0.15, 1), (0.4, 0.3, -1), 0.15, "head")
PLEADING = Hand((0.3, 0.4, 1.25), (0, -0.3, 1), (0.8, 0.6, 0.2), (-0.3, 0.3, -1), 0.12)
FLUNG = Hand((0.34, 0.44, 1.45), (-0.2, -0.4, 1), (0.7, 0.5, 0.5), (-0.1, 0.4, -1), 0.1)
DISMAYS = (
    Score(
        "Hands on Head", 6, weight=2, slack=0.3, stance={0: 0.5, 2.4: 0.6, 3.6: -0.5, 5.2: -0.4},
        chest={0: (0, -5, 0), 1.4: (3, -7, 1), 3: (-3, 3, 0), 4.4: (-5, 5, -1)},
        head={0: (0, -10, 0), 1.4: (5, -14, 2), 3: (-4, 8, 0), 3.6: (4, 11, 0), 4.3: (-7, 11, -1), 5.2: (0, 2, 0)},
        left={0: ON_CROWN, 2: ON_CROWN, 3.1: AT_NAPE, 4.8: AT_NAPE},
        right={0: ON_CROWN, 2.1: ON_CROWN, 3.2: AT_NAPE, 4.9: AT_NAPE},
    ),
    Score(
        "Face in Hands", 5, slack=0.3, level=0, stance={0: -0.4},
        chest={0: (0, 13, 0), 1.6: (2, 19, 0), 3.4: (-2, 17, 1)},
        head={0: (0, 12, 0), 1.2: (0, 17, 0), 1.8: (7, 17, 0), 2.4: (-7, 17, 0), 3: (6, 16, 0), 3.7: (-2, 15, 0)},
        left={0: ON_FACE}, right={0: ON_FACE},
    ),
    Score(
        "Protest", 3.6, stance={0: 0.4, 1.8: -0.3},
        chest={0: (0, 2, 0), 0.5: (3, -5, 0), 1.1: (2, 4, 0), 1.9: (-6, -3, 1), 2.7: (-3, 5, 0)},
        head={0: (0, 2, 0), 0.55: (4, -9, 3), 1.2: (-8, 3, 0), 1.5: (8, 3, 0), 2: (-10, -6, -3), 2.8: (0, 6, 0)},
        left={0: PLEADING, 0.5: FLUNG, 1.05: PLEADING, 1.4: PLEADING, 1.9: FLUNG, 2.7: PLEADING},
        right={0.05: PLEADING, 0.45: FLUNG, 1: PLEADING, 1.5: PLEADING, 1.95: FLUNG, 2.6: PLEADING},
    ),
)

SWEPT = Hand((0.36, 0.24, 1.36), (0.3, -0.2, -1), elbow=(-0.2, 0.5, -1), curl=0.15)
OVERHEAD = Hand((0.14, 0.3, 1.95), (1, -0.3, 0), elbow=(0.3, 1, -0.3), curl=0.08)
SPREAD = OVERHEAD._replace(place=(0.12, 0.42, 1.91))
HANDS_UP = tuple(
    Score(
        name, 1.6, is_loop=False, slack=0.5,
        hips={0: STAND, 0.2: (0.02, 0, -0.02), 0.7: (0.04, 0, 0.01), 1.5: STAND},
        chest={0: STRAIGHT, 0.2: (0, 3, 0), 0.75: (0, -7, 0), 1.55: STRAIGHT},
        head={0: STRAIGHT, 0.75: (0, -8, 0), 1.5: STRAIGHT},
        left={0: HANG, 0.33: SWEPT, 0.66: top, 0.86: top, 1.2: SWEPT, 1.55: HANG},
        right={0: HANG, 0.3: SWEPT, 0.63: top, 0.88: top, 1.22: SWEPT, 1.55: HANG},
    )
    for name, top in (("Hands Up", OVERHEAD), ("Hands Up Wide", SPREAD))
)
# fmt: on
