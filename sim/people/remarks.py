"""The built-in gestures that are meant for someone or something ahead. Like the others, they leave the legs alone."""

from .gestures import OFFER, OWN_CHEST, READY
from .hands import HANG, Hand
from .props import VIEWFINDER
from .scores import STRAIGHT, Score

# fmt: off
AT_EYE = Hand((0.125, 0.02, 1.635), (0, -1, 0), (0.5, 0, 0.87), (0.3, 0.4, -1), 0.5, "head", VIEWFINDER)
LOWERED = Hand((0.27, 0.01, 1.33), (0, -1, 0), (0.85, 0, 0.5), (-0.2, 0.45, -1), 0.5, point=VIEWFINDER)
AT_LENS = Hand((0.18, 0.045, 1.59), (0, -1, 0.25), (0.5, 0, 0.87), (0.3, 0.4, -1), 0.45, "head")
BY_CAMERA = Hand((0.3, 0.055, 1.28), (0, -1, 0.2), (0.85, 0, 0.5), (-0.2, 0.45, -1), 0.45)
PHOTOS = (
    Score(
        "Photo", 6, prop="camera", slack=0.15, stance={0: 0.3, 3: -0.3},
        chest={0.2: (0, 3, 0), 1.1: (0, 4, 0), 2.2: (-4, 5, 0), 3.6: (3, 4, 0), 4.7: (0, 3, 0)},
        head={0.2: (0, 3, 0), 1: (0, 1, 0), 2.2: (-4, 0, 0), 3.6: (3, -1, 0), 4.1: (2, 0, 0), 4.8: (0, 26, 0),
              5.5: (0, 24, 0)},
        right={0.2: LOWERED, 1: AT_EYE, 3.9: AT_EYE, 4.7: LOWERED},
        left={0.2: BY_CAMERA, 1: AT_LENS, 3.9: AT_LENS, 4.7: BY_CAMERA},
    ),
)

POINTING = Hand((0.56, 0.38, 1.5), (0, -0.7, -0.7), (1, 0.35, 0.25), (-0.1, 0.5, -1), 0.12)
SHOWING = Hand((0.42, 0.48, 1.3), (0.2, -0.5, 1), (1, 0.75, 0.25), (-0.3, 0.2, -1), 0.13)
POINTS = (
    Score(
        "Point", 6, stance={0: -0.4, 2.8: -0.6, 4.2: 0.4},
        chest={0: STRAIGHT, 0.9: (-4, 1, -1), 2.1: (-3, 1, -1), 3.1: (-7, -1, 0), 4.2: (-3, 0, 0), 5.2: (2, 1, 0)},
        head={0: STRAIGHT, 0.6: (-15, -5, 0), 1.9: (-13, -4, 0), 2.6: (6, 1, 2), 3: (5, 5, 2), 3.4: (4, 0, 1),
              4.4: (-8, 0, 0), 5.2: (3, 4, 0)},
        right={0.1: READY, 0.85: POINTING, 1.3: POINTING, 1.9: POINTING._replace(place=(0.57, 0.3, 1.46)),
               2.15: POINTING._replace(place=(0.57, 0.3, 1.46)), 3: SHOWING, 3.7: SHOWING, 4.4: OFFER, 4.7: OFFER,
               5.5: READY},
    ),
)

EXCUSING = Hand((0.3, 0.23, 1.36), (1, -0.35, -0.2), (0.35, 0, 1), (-0.2, 0.3, -1), 0.14)
HALF_RAISED = Hand((0.26, 0.23, 1.1), (0.1, -0.7, -0.7), elbow=(-0.5, 0.3, -1), curl=0.2)
SORRIES = (
    Score(
        "Sorry", 1.8, is_loop=False,
        chest={0: STRAIGHT, 0.5: (-2, 5, 0), 1.1: (-2, 4, 0), 1.7: STRAIGHT},
        head={0: STRAIGHT, 0.3: (0, -2, 2), 0.65: (0, 11, 6), 1.1: (0, 4, 5), 1.7: STRAIGHT},
        right={0: HANG, 0.28: HALF_RAISED, 0.55: EXCUSING, 1.05: EXCUSING, 1.38: HALF_RAISED, 1.75: HANG},
    ),
)

WARNING = Hand((0.3, 0.19, 1.45), (0.3, -1, 0), (0.3, 0, 1), (0, 0.4, -1), 0.14)
WAGGED = WARNING._replace(place=(0.41, 0.17, 1.35), fingers=(1, -0.05, 0.4))
FLUNG = Hand((0.3, 0.46, 1.3), (0.1, -0.5, 1), (0.8, 0.7, 0.35), (-0.3, 0.3, -1), 0.12)
CHOPPED = Hand((0.38, 0.22, 1.13), (0, -1, 0.4), (1, 0.05, 0), (-0.4, 0.4, -1), 0.12)
SCOLDS = (
    Score(
        "Scold", 5, stance={0: 0.5, 2: 0.6, 2.8: -0.5, 4.2: -0.4},
        chest={0: (3, 4, 0), 0.6: (7, 10, 0), 1.7: (7, 11, 0), 2.5: (0, -5, 0), 3: (0, -3, 0), 3.35: (0, 9, 0),
               3.7: (0, 2, 0), 4: (0, 9, 0)},
        head={0: (0, 2, 0), 0.55: (0, 8, 2), 0.78: (0, 2, 2), 1: (0, 8, 2), 1.23: (0, 2, 2), 1.5: (0, 9, 2),
              2.3: (9, -8, -3), 2.6: (-9, -6, -3), 2.9: (7, -3, 0), 3.35: (0, 8, 0), 3.7: (0, 0, 0), 4: (0, 8, 0)},
        right={0.25: WARNING, 0.52: WAGGED, 0.76: WARNING, 1: WAGGED, 1.24: WARNING, 1.5: WAGGED, 1.75: WAGGED,
               2.4: FLUNG, 2.95: FLUNG, 3.3: CHOPPED, 3.65: FLUNG, 3.97: CHOPPED, 4.4: CHOPPED},
        left={0.3: READY, 1: OWN_CHEST, 1.7: OWN_CHEST, 2.45: FLUNG, 3: FLUNG, 3.33: CHOPPED, 3.68: FLUNG,
              4: CHOPPED, 4.4: CHOPPED},
    ),
)
# fmt: on
