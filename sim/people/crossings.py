"""The built-in clips that links play. For those in water, z = 0 is its surface and the top of its banks."""

from .hands import GROUND, HANG, Hand
from .scores import STAND, STRAIGHT, Foot, Score

RUNG, RUNG_AHEAD = 0.28, 0.28  # m from rung to rung, and from the origin to a ladder
BANK = 0.2  # m from the water's edge to where one stands before and after a swim
FLAT = Foot()

# fmt: off
SWUNG_BACK = Hand((-0.12, 0.27, 0.92), (-0.4, -1, 0), elbow=(-1, 0.3, 0.3))
SWINGING = Hand((0.28, 0.25, 1.08), elbow=(-0.8, 0.3, -0.6))
THROWN_UP = Hand((0.33, 0.32, 1.62), (0.5, -1, -0.2), elbow=(0.2, 0.6, -1), curl=0.25)
SPREAD = Hand((0.28, 0.47, 1.53), (0.5, -0.4, -0.8), elbow=(-0.3, 0.7, -1), curl=0.2)
STEADYING = Hand((0.33, 0.33, 1.17), (0, -0.7, -0.7), elbow=(-0.6, 0.5, -0.7))
JUMPS = (
    Score(
        "Jump", 1.95, is_loop=False, rate=60, slack=0.5, level=0.7,
        hips={0.08: STAND, 0.4: (-0.05, 0, -0.19), 0.6: (0.04, 0, 0.015), 0.72: (0.04, 0, 0.22), 0.87: (0.03, 0, 0.31),
              1.02: (0.02, 0, 0.21), 1.15: (0.01, 0, -0.015), 1.33: (-0.06, 0, -0.24), 1.85: STAND},
        pelvis={0.05: STRAIGHT, 0.4: (0, 27, 0), 0.64: (0, 8, 0), 0.9: (3, 8, 0), 1.13: (0, 10, 0), 1.37: (0, 28, 0),
                1.85: STRAIGHT},
        chest={0.05: STRAIGHT, 0.38: (0, 12, 0), 0.68: (0, -5, 0), 1.1: (-3, 6, 0), 1.4: (0, 15, 0), 1.9: STRAIGHT},
        head={0: STRAIGHT, 0.35: (0, 6, 0), 0.65: (0, -4, 0), 1.05: (0, 14, 0), 1.42: (0, 10, 0), 1.85: STRAIGHT},
        left={0.02: HANG, 0.28: SWUNG_BACK, 0.55: SWINGING, 0.83: THROWN_UP, 1.04: SPREAD, 1.37: STEADYING, 1.88: HANG},
        right={0: HANG, 0.26: SWUNG_BACK, 0.53: SWINGING, 0.82: THROWN_UP._replace(place=(0.31, 0.3, 1.65)),
               1.05: SPREAD._replace(place=(0.24, 0.48, 1.58)), 1.38: STEADYING, 1.92: HANG},
        left_foot={0.47: FLAT, 0.6: Foot(pitch=-35), 0.7: Foot(-0.04, 0.1, 0.24, -35, point=15),
                   0.88: Foot(0.1, 0.11, 0.63, -10, point=15), 1.05: Foot(0.06, 0.1, 0.22, -15, point=5),
                   1.15: Foot(pitch=-16), 1.23: FLAT},
        right_foot={0.47: FLAT, 0.6: Foot(pitch=-35), 0.7: Foot(-0.1, 0.1, 0.22, -35, point=20),
                    0.9: Foot(-0.1, 0.11, 0.58, -20, point=25), 1.05: Foot(0, 0.1, 0.22, -18, point=8),
                    1.15: Foot(pitch=-18), 1.24: FLAT},
    ),
)

HIGH_HOLD = Hand((RUNG_AHEAD, 0.17, 6 * RUNG), (1, 0, -0.6), (0.6, -0.1, 1), (0, 0.55, -1), 0.7, GROUND)
LOW_HOLD = HIGH_HOLD._replace(place=(RUNG_AHEAD, 0.17, 5 * RUNG), palm=(0.8, 0, -1), fingers=(1, -0.1, 0.8))
LET_GO = HIGH_HOLD._replace(place=(RUNG_AHEAD - 0.07, 0.19, 5.5 * RUNG), curl=0.25)
HIGH_STEP, LOW_STEP = Foot(0.145, 0.11, RUNG, splay=17), Foot(0.145, 0.11, 0, splay=17)
STEPPING = Foot(0.03, 0.11, 0.6 * RUNG, splay=17, point=14)
CLIMBS = (
    Score(
        "Climb", 1.4, slack=0, level=0.5, hips={0.15: (-0.15, -0.025, -0.1), 0.85: (-0.15, 0.025, -0.1)},
        pelvis={0: (-3, 6, -3), 0.7: (3, 6, 3)}, chest={0: (-3, 2, 7), 0.7: (3, 2, -7)},
        head={0: (5, -13, 0), 0.7: (-5, -13, 0)},
        left={0: HIGH_HOLD, 0.75: LOW_HOLD, 1.08: LET_GO}, right={0.05: LOW_HOLD, 0.38: LET_GO, 0.7: HIGH_HOLD},
        left_foot={0.05: LOW_STEP, 0.38: STEPPING, 0.7: HIGH_STEP},
        right_foot={0: HIGH_STEP, 0.75: LOW_STEP, 1.08: STEPPING},
    ),
)

# A breaststroke. The arms go with the chest, so that up is the way of travel and ahead is toward the bottom.
GLIDING = Hand((0.26, 0.07, 1.93), (1, 0.2, -0.4), elbow=(0, 1, -0.3), curl=0.12)
SWEEPING = Hand((0.25, 0.47, 1.78), (0.7, 0.6, -0.6), elbow=(-0.4, 1, -0.2), curl=0.15)
PULLING = Hand((0.33, 0.3, 1.46), (0.2, -0.5, -1), elbow=(-0.2, 1, -0.5), curl=0.18)
GATHERED = Hand((0.27, 0.08, 1.5), (0.3, -1, -0.2), elbow=(0.3, 0.5, -1), curl=0.18)
STROKE = {0: GLIDING, 0.2: GLIDING, 0.55: SWEEPING, 0.85: PULLING, 1.12: GATHERED, 1.5: GLIDING}
TRAILING = Foot(-0.86, 0.08, -0.66, splay=3, point=135)
KICK = {0.15: TRAILING, 0.65: TRAILING, 1.12: Foot(-0.56, 0.14, -0.46, splay=20, point=115),
        1.38: Foot(-0.72, 0.33, -0.62, splay=25, point=85)}
SWIMS = (
    Score(
        "Swim", 1.7, level=0.7, slack=0.6, hips={0.3: (-0.09, 0, -1.22), 1: (-0.13, 0, -1.23)},
        pelvis={0.25: (0, 69, 0), 1: (0, 62, 0)}, chest={0.25: (0, -4, 0), 0.95: (0, -14, 0)},
        left=STROKE, right={time + 0.02: hand for time, hand in STROKE.items()}, left_foot=KICK, right_foot=KICK,
    ),
)

PLUNGE = Score(
    "Get In", 1.9, is_loop=False, level=0.7, slack=0.5,
    hips={0: STAND, 0.35: (0, 0, -0.2), 0.55: (0.25, 0, -0.1), 0.72: (0.5, 0, -0.2), 1.1: (0.78, 0, -1.32),
          1.9: (1.2, 0, -1.22)},
    pelvis={0: STRAIGHT, 0.35: (0, 28, 0), 0.7: (0, 8, 0), 1.1: (0, 14, 0), 1.9: (0, 64, 0)},
    head={0: STRAIGHT, 0.3: (0, 22, 0), 0.8: (0, 10, 0), 1.2: STRAIGHT},
    left={0: HANG, 0.4: STEADYING, 0.9: SPREAD, 1.4: GATHERED, 1.9: GLIDING},
    right={0: HANG, 0.45: STEADYING, 0.95: SPREAD, 1.42: GATHERED, 1.9: GLIDING},
    left_foot={0.35: FLAT, 0.55: Foot(0.35, 0.11, 0.1), 0.72: Foot(0.6, 0.11, -0.12, point=20),
               1.1: Foot(0.7, 0.13, -1.15, point=35), 1.9: Foot(0.5, 0.1, -0.72, point=120)},
    right_foot={0.4: FLAT, 0.53: Foot(pitch=-35), 0.72: Foot(0.36, 0.11, 0.08, point=35),
                1.1: Foot(0.6, 0.13, -1.1, point=40), 1.9: Foot(0.5, 0.1, -0.72, point=120)},
)

ON_BANK = Hand((0.11 - BANK, 0.29, 0.025), (0, 0, -1), (1, -0.1, -0.2), (-1, 0.7, 0.4), 0.1, GROUND)
PRESSING = ON_BANK._replace(place=(0.11 - BANK, 0.29, 0.045), fingers=(1, -0.1, -0.65))
OVER_BANK = ON_BANK._replace(place=(-0.3, 0.27, 0.14), fingers=(1, 0, 0.2), curl=0.2)
HANGING = Foot(-0.68, 0.11, -1.1, point=45)
HAUL = Score(
    "Get Out", 2.9, is_loop=False, level=0.6, slack=0.2,
    hips={0: (-1.55, 0, -1.22), 0.8: (-0.66, 0, -1.26), 1: (-0.56, 0, -1.25), 1.55: (-0.42, 0, -0.72),
          1.95: (-0.33, -0.02, -0.5), 2.3: (-0.12, 0.02, -0.36), 2.85: STAND},
    pelvis={0: (0, 64, 0), 0.9: (0, 15, 0), 1.55: (0, 38, 0), 1.95: (0, 58, 6), 2.3: (0, 46, 0), 2.85: STRAIGHT},
    chest={0: (0, -6, 0), 1: (0, 8, 0), 1.6: (0, 16, 0), 2: (0, 26, -4), 2.9: STRAIGHT},
    left={0: GLIDING, 0.55: OVER_BANK, 0.88: ON_BANK, 1.2: ON_BANK, 1.65: PRESSING, 1.8: PRESSING, 2.6: HANG},
    right={0: GLIDING, 0.6: OVER_BANK, 0.94: ON_BANK, 1.2: ON_BANK, 1.65: PRESSING, 1.85: PRESSING, 2.65: HANG},
    left_foot={0: Foot(-2.25, 0.1, -0.68, point=125), 0.95: HANGING, 1.5: Foot(-0.9, 0.16, -0.5, splay=25, point=70),
               1.78: Foot(-0.72, 0.24, -0.02, splay=40, point=55), 1.98: Foot(-0.3, 0.17, 0.1, splay=20, point=15),
               2.18: FLAT},
    right_foot={0: Foot(-2.25, 0.1, -0.68, point=125), 1: HANGING, 1.55: Foot(-0.72, 0.1, -0.6, point=50),
                2: Foot(-0.85, 0.1, -0.15, point=75), 2.33: Foot(-0.55, 0.1, 0.16, point=55), 2.68: FLAT},
)
# fmt: on
