"""The built-in gestures. They are often played over a walk or a seat, so they say nothing with the legs."""

from .hands import HANG, Hand
from .human import MOUTH
from .props import CIGARETTE_END, CUP_RIM, PHONE_SPEAKER, ROLL_END
from .scores import STRAIGHT, Score

EAR = (0.005, 0.083, 1.63)

# fmt: off
READY = Hand((0.23, 0.12, 1.06), (-0.3, -1, 0.1), elbow=(-0.6, 0.45, -1), curl=0.36)
OFFER = Hand((0.33, 0.29, 1.17), (0, -0.55, 1), (1, 0.45, 0.1), (-0.4, 0.2, -1), 0.14)
LIFTED = Hand((0.32, 0.17, 1.28), (0, -1, 0.3), (1, -0.1, 0.75), (-0.3, 0.35, -1), 0.2)
BEAT = Hand((0.35, 0.17, 1.14), (0, -1, 0.3), (1, -0.05, -0.05), (-0.4, 0.35, -1), 0.14)
OWN_CHEST = Hand((0.19, 0.07, 1.29), (-1, -0.3, 0), (0.1, -1, 0.55), (0, 0.6, -1), 0.28)
TALKS = (
    Score(
        "Talk", 8, stance={0: -0.6, 3.4: -0.7, 4.6: 0.5, 6.8: 0.6},
        chest={0: (2, 1, 0), 0.9: (4, 0, 0), 1.2: (5, 3, 0), 2.6: (-2, 0, 1), 4.2: (1, -1, 0), 5.4: (4, 3, 0),
               7: (0, 1, 0)},
        head={0: (0, 1, 0), 0.85: (2, -3, 1), 1.15: (1, 5, 1), 1.45: (0, 0, 0), 1.75: (0, 5, 0), 2.6: (-5, -2, 5),
              3.3: (-3, 1, 4), 3.9: (11, 6, 0), 4.6: (8, 4, -1), 5: (0, -3, -2), 5.35: (0, 5, -2), 6.2: (-2, -1, 2),
              6.9: (0, 4, 1), 7.3: (0, 0, 0)},
        right={0: READY, 0.4: READY, 0.85: LIFTED, 1.12: BEAT, 1.45: LIFTED._replace(place=(0.33, 0.17, 1.22)),
               1.7: BEAT, 2: BEAT, 2.6: OFFER, 3.2: OFFER, 3.95: OWN_CHEST, 4.45: OWN_CHEST, 5: LIFTED, 5.3: BEAT,
               5.6: BEAT, 6.15: OFFER, 6.5: OFFER, 7.3: READY},
    ),
    Score(
        "Talk with Both Hands", 7, stance={0: 0.5, 2.6: 0.6, 3.8: -0.5, 5.8: -0.4},
        chest={0: (0, 1, 0), 1: (0, -3, 1), 1.9: (0, 0, 0), 2.9: (-3, 4, 0), 3.6: (-2, 4, 0), 4.7: (-6, 0, -1),
               5.8: (3, 1, 1)},
        head={0: (0, 2, 0), 1: (3, -4, -6), 1.7: (2, -1, -5), 2.5: (0, -2, 0), 2.85: (0, 6, 0), 3.15: (0, 1, 0),
              3.45: (0, 6, 0), 4.2: (-4, 0, 2), 4.6: (7, 0, 2), 4.95: (-6, 1, 1), 5.3: (4, 1, 0), 6.2: (0, 5, 1)},
        left={0: READY, 0.3: READY, 1: OFFER, 1.6: OFFER, 2.5: LIFTED, 2.82: BEAT, 3.15: LIFTED, 3.45: BEAT, 3.8: BEAT,
              4.5: OFFER._replace(place=(0.29, 0.35, 1.2)), 5.1: OFFER._replace(place=(0.29, 0.35, 1.2)), 5.9: READY},
        right={0.2: READY, 0.92: OFFER._replace(place=(0.3, 0.33, 1.21)), 1.5: OFFER._replace(place=(0.3, 0.33, 1.21)),
               2.45: LIFTED, 2.78: BEAT, 3.1: LIFTED, 3.4: BEAT, 3.7: BEAT, 4.4: READY, 5: READY, 5.6: OFFER,
               5.9: OFFER,
               6.6: READY},
    ),
)

AT_EAR = Hand(EAR, (-0.2, -1, -0.05), (-0.65, 0.1, 0.75), (0.6, 0.55, -1), 0.18, "head", PHONE_SPEAKER)
PHONES = (
    Score(
        "Phone", 10, prop="phone", rate=20, right={0: AT_EAR}, stance={0: 0.8, 4: 0.7, 5.4: -0.7, 8.7: -0.8},
        chest={0: (0, 2, 1), 3: (4, 3, 1), 5.5: (-3, -1, 2), 8: (-2, 2, 1)},
        head={0: (2, 7, 5), 1.2: (4, 9, 5), 1.5: (4, 14, 5), 1.8: (4, 8, 5), 2.1: (5, 13, 5), 2.5: (6, 8, 5),
              4: (12, 9, 4), 5.2: (-6, -3, 6), 6.6: (-9, -1, 7), 7: (-8, 4, 6), 7.4: (-7, 0, 6), 8.8: (0, 6, 5)},
    ),
)

WAVE_OUT = Hand((0.24, 0.47, 1.57), (1, -0.1, 0), (0.2, 0.55, 1), (0.2, 0.3, -1), 0.1)
WAVE_IN = Hand((0.27, 0.28, 1.6), (1, -0.2, 0), (0.2, -0.3, 1), (0.2, 0.5, -1), 0.12)
RISING = Hand((0.28, 0.28, 1.27), (0.2, -0.8, -0.5), elbow=(-0.3, 0.25, -1), curl=0.2)
WAVES = (
    Score(
        "Wave", 3.2, stance={0: 0, 0.8: 0.5, 2.2: 0.5},
        chest={0.05: STRAIGHT, 0.7: (-3, -2, -3), 2.1: (-2, -1, -3), 2.9: STRAIGHT},
        head={0: STRAIGHT, 0.45: (0, -6, -2), 1.2: (0, -2, -4), 2.1: (0, -1, -3), 2.8: STRAIGHT},
        right={0.05: HANG, 0.4: RISING, 0.68: WAVE_IN, 0.92: WAVE_OUT, 1.15: WAVE_IN, 1.38: WAVE_OUT, 1.61: WAVE_IN,
               1.85: WAVE_OUT, 2.12: WAVE_IN, 2.48: RISING, 2.95: HANG},
    ),
)

UNDER = Hand((0.31, 0, 1.24), (0, -1, 0.6), (1, -0.3, 0.15), (-0.3, 0.6, -1), 0.13, point=(0, -0.01, -0.015))
OVER = UNDER._replace(palm=(0, -1, -0.6), fingers=(0.8, -0.4, 0.65))
UNDER_APART = UNDER._replace(place=(0.31, 0.06, 1.22), fingers=(1, -0.1, 0.15))
OVER_APART = OVER._replace(place=(0.29, 0.12, 1.3), fingers=(0.75, -0.1, 0.8))
CLAP_TIMES = (0, 0.333, 0.683, 1.017, 1.35, 1.7, 2.05, 2.383)
CLAPS = (
    Score(
        "Clap", 2.733, rate=60, slack=0, stance={0: 0.3}, chest={0: (2, 1, 0), 1.4: (0, -1, 1)},
        head={0: (0, -2, 1), 1.2: (3, 1, -2)},
        left={clap + after: hand for clap in CLAP_TIMES for after, hand in ((0, UNDER), (0.2, UNDER_APART))},
        right={clap + after: hand for clap in CLAP_TIMES for after, hand in ((0, OVER), (0.21, OVER_APART))},
    ),
)

ALOFT = Hand((0.13, 0.37, 1.93), (0.8, -0.6, 0), elbow=(0.3, 1, -0.3), curl=0.95)
DRAWN = Hand((0.18, 0.35, 1.68), (0.5, -0.9, 0), elbow=(0.4, 0.8, -0.8), curl=0.95)
PUMPED = Hand((0.22, 0.25, 1.5), (-0.3, -1, 0), elbow=(0.4, 0.4, -1), curl=1)
PUNCHED = ALOFT._replace(place=(0.2, 0.26, 1.93))
CLENCHED = Hand((0.23, 0.2, 1.2), (-0.3, -1, 0.4), curl=0.9)
CHEERS = (
    Score(
        "Cheer", 2.6, stance={0: 0.3, 1.3: -0.3},
        hips={0: (0.02, 0, -0.045), 0.28: (0.035, 0, 0.01), 0.62: (0.02, 0, -0.04), 0.9: (0.035, 0, 0.01),
              1.25: (0.02, 0, -0.04), 1.55: (0.04, 0, 0.01), 2.15: (0.035, 0, 0.01)},
        chest={0: (0, 2, 0), 0.32: (2, -7, 0), 0.65: (0, 1, 0), 0.95: (-2, -7, 0), 1.28: (0, 1, 0), 1.6: (0, -9, 2),
               2.15: (0, -7, -2)},
        head={0.05: (0, -3, 0), 0.38: (3, -12, 0), 0.7: (0, -5, 0), 1: (-4, -12, 0), 1.33: (0, -5, 0),
              1.8: (6, -15, 2)},
        left={0.03: DRAWN, 0.33: ALOFT, 0.66: DRAWN, 0.95: ALOFT, 1.28: DRAWN, 1.6: ALOFT,
              1.9: ALOFT._replace(place=(0.1, 0.47, 1.88)), 2.2: ALOFT},
        right={0: DRAWN, 0.28: ALOFT, 0.62: DRAWN, 0.9: ALOFT, 1.24: DRAWN, 1.55: ALOFT,
               1.85: ALOFT._replace(place=(0.13, 0.28, 1.95)), 2.15: ALOFT},
    ),
    Score(
        "Pump a Fist", 2.2, stance={0: 0.5},
        hips={0: (0.02, 0, -0.03), 0.25: (0.035, 0, 0.01), 0.6: (0.02, 0, -0.03), 0.85: (0.035, 0, 0.01),
              1.2: (0.02, 0, -0.035), 1.5: (0.04, 0, 0.01), 1.8: (0.035, 0, 0.01)},
        chest={0: (-3, 5, 1), 0.27: (5, -4, -5), 0.6: (-3, 4, 1), 0.87: (5, -4, -5), 1.2: (-4, 6, 2), 1.5: (6, -6, -6),
               1.8: (5, -5, -5)},
        head={0.05: (0, 2, 0), 0.33: (0, -10, 0), 0.65: (0, 1, 0), 0.93: (0, -10, 0), 1.25: (0, 3, 0),
              1.6: (-3, -13, 0)},
        right={0: PUMPED, 0.26: PUNCHED, 0.6: PUMPED, 0.86: PUNCHED, 1.2: PUMPED, 1.48: PUNCHED, 1.8: PUNCHED},
        left={0.1: CLENCHED, 0.45: CLENCHED._replace(place=(0.19, 0.22, 1.15)), 0.75: CLENCHED,
              1.5: CLENCHED._replace(place=(0.17, 0.23, 1.13))},
    ),
)

CUP_HELD = Hand((0.3, 0.13, 1.17), (-0.4, -1, 0), (1, -0.4, 0), (-0.5, 0.35, -1), 0.5)
CUP_NEAR = Hand((0.19, 0.02, 1.49), (-0.8, -0.55, -0.2), (0.53, -0.83, 0.15), (0.1, 1, -0.8), 0.5, "head", CUP_RIM)
CUP_SIP = Hand(MOUTH, (-0.65, -0.53, -0.5), (0.42, -0.85, 0.32), (0.2, 0.75, -1), 0.5, "head", CUP_RIM)
DRINKS = (
    Score(
        "Drink", 7, prop="cup", slack=0.4, stance={0: -0.6, 4.6: -0.4},
        chest={1: (0, 1, 0), 1.9: (2, 3, 0), 2.9: (2, -3, 0), 4.1: (0, 1, 0)},
        head={0.4: (0, 2, 0), 1.1: (-4, 12, 0), 1.9: (-2, 5, 0), 2.5: (-2, -9, 0), 3: (-2, -13, 0), 3.7: (0, 3, 0),
              4.8: (2, 2, 0), 5.4: (15, 0, -1), 6.4: (12, 1, -1)},
        right={0.9: CUP_HELD, 1.65: CUP_NEAR, 2.05: CUP_SIP, 3.1: CUP_SIP, 3.5: CUP_NEAR, 4.3: CUP_HELD},
    ),
)

BITE = Hand(MOUTH, (-0.45, -0.7, -0.5), (0.35, -0.7, 0.65), (0.2, 0.7, -1), 0.58, "head", ROLL_END)
ROLL_HELD, ROLL_NEAR = CUP_HELD._replace(curl=0.58), BITE._replace(place=(0.17, 0.02, 1.53))
EATS = (
    Score(
        "Eat", 6, prop="roll", slack=0.4, stance={0: 0.6, 4: 0.4},
        chest={0.8: (0, 1, 0), 1.8: (2, 6, 0), 2.6: (1, 4, 0), 3.6: (0, 1, 0)},
        head={0.3: (0, 2, 0), 0.9: (-4, 14, 0), 1.8: (-3, 5, 0), 2.4: (-2, 7, 2), 3.1: (2, 0, 0), 3.6: (3, 3, 0),
              4.1: (6, 0, 0), 4.6: (8, 3, 0), 5.1: (7, 0, 0)},
        right={0.7: ROLL_HELD, 1.4: ROLL_NEAR, 1.7: BITE, 2.6: BITE, 2.9: ROLL_NEAR, 3.7: ROLL_HELD},
    ),
)

SMOLDERING = Hand((0.29, 0.24, 1.26), (-0.3, -1, 0.2), (1, 0.25, 0.55), (-0.3, 0.25, -1), 0.24)
FLICKED = SMOLDERING._replace(place=(0.31, 0.27, 1.17), palm=(0, -1, -0.4), fingers=(1, 0.3, -0.05))
DRAG = Hand(MOUTH, (-1, -0.25, 0), (0.1, -0.55, 0.8), (0.5, 0.45, -1), 0.2, "head", CIGARETTE_END)
SMOKES = (
    Score(
        "Smoke", 9, prop="cigarette", slack=0.5, stance={0: 0.8, 5: 0.6},
        chest={1: (0, 2, 0), 1.9: (2, 4, 0), 3.2: (2, -2, 0), 4: (1, -2, 0), 5.4: (0, 3, 0)},
        head={0.8: (0, 1, 0), 1.8: (-5, 6, 0), 3: (-4, 2, 0), 4: (17, -11, -2), 5.1: (15, -7, -2), 6: (-9, 13, 1),
              7: (-8, 12, 1), 7.8: (0, 1, 0)},
        right={1: SMOLDERING, 1.6: DRAG._replace(place=(0.16, 0.03, 1.54)), 1.9: DRAG, 3.1: DRAG,
               3.4: DRAG._replace(place=(0.16, 0.03, 1.54)), 4.1: SMOLDERING, 5.7: SMOLDERING, 6.3: FLICKED,
               6.45: FLICKED._replace(fingers=(1, 0.3, 0.15)), 6.6: FLICKED, 6.9: FLICKED, 7.7: SMOLDERING},
    ),
)

UNDER_BOOK = Hand((0.3, 0.05, 1.22), (-0.6, 0, 0.8), (0.61, -0.64, 0.46), (-0.3, 0.45, -1), 0.16)
BOOK_EDGE = UNDER_BOOK._replace(place=(0.3, 0.1, 1.245), palm=(-0.6, -0.35, 0.8), fingers=(0.75, -0.35, 0.45), curl=0.2)
OVER_PAGE = Hand((0.255, -0.04, 1.33), (0.3, -0.4, -1), (0.5, -1, 0.25), (0, 0.8, -1), 0.35)
BESIDE_BOOK = Hand((0.27, 0.19, 1.3), (0, -1, 0), (1, -0.2, 0.6), (-0.3, 0.5, -1))
READS = (
    Score(
        "Read", 10, prop="book", slack=0.5, rate=20, stance={0: -0.7, 6: -0.5}, chest={0: (0, 5, 0), 6: (0, 6, 0)},
        head={0: (6, 25, 0), 1.3: (2, 26, 0), 1.6: (6, 27, 0), 2.9: (2, 29, 0), 3.4: (-2, 24, 1), 4.7: (-6, 26, 1),
              5: (-2, 27, 1), 6.5: (-6, 30, 1), 8: (0, 27, 0)},
        right={0: UNDER_BOOK},
        left={6.3: BOOK_EDGE, 6.75: BESIDE_BOOK, 7.25: OVER_PAGE, 7.45: OVER_PAGE,
              7.85: OVER_PAGE._replace(place=(0.25, 0.07, 1.37), fingers=(0.7, -0.6, 0.6)), 8.2: BESIDE_BOOK,
              8.7: BOOK_EDGE},
    ),
)
# fmt: on
