"""The figures from which the built-in walks and runs are drawn, for a person 1.75 m tall.

They follow joint curves measured on motion capture of walks at 1.0 to 1.7 m/s and runs at 2.8 to 4.9 m/s.
Angles are in degrees, lengths in metres, and a phase is a share of the stride from the left foot's landing.
"""

from typing import NamedTuple


class Footwork(NamedTuple):
    duty: float  # the phase at which the foot leaves the ground
    lead: float  # how far the footprint's ankle is ahead of the hips at the landing
    width: float  # of each footprint from the line of travel
    knee: float  # its least bend
    pitch: dict[float, float]  # toes up, by phase
    swing: dict[float, tuple[float, float]]  # the ankle ahead of the hips and above the ground, by phase
    splay: float = 5  # of the toes, outward


class Trunk(NamedTuple):
    bob: float  # half the rise and fall of the hips
    lowest: float  # the phase at which they are lowest
    sway: float  # toward the foot that bears the weight
    twist: float  # of the pelvis, with the leading leg
    tip: float  # of the pelvis, down on the side of the swinging leg
    counter: float  # twist of the shoulders, against the pelvis
    lean: float
    stoop: float = 0  # of the chest, from the pelvis
    nod: float = 1  # of the head, below level


class Arms(NamedTuple):
    carry: float  # mean angle of the upper arm ahead of straight down
    swing: float
    bend: float  # mean angle of the elbow
    pump: float  # more bend as the arm comes forward
    spread: float  # of the upper arm from straight down, sideways
    inward: float  # turn of the forearm across the body
    curl: float = 0.3  # of the hand; 1 is a fist
    uneven: float = 0.08  # share by which the left arm swings more than the mean, and the right less


class Figures(NamedTuple):
    name: str
    speed: float  # m/s
    stride: float  # two steps
    footwork: Footwork
    trunk: Trunk
    arms: Arms
    weight: float = 1


class Style(NamedTuple):
    """A way of walking at any speed. The first group of fields scale a walk's figures, and the second add to them."""

    name: str
    weight: float
    stride: float = 1
    width: float = 1
    sway: float = 1
    hips: float = 1  # the pelvis's twist and tip
    shoulders: float = 1
    swing: float = 1

    splay: float = 0
    lean: float = 0
    stoop: float = 0
    nod: float = 0
    bend: float = 0
    spread: float = 0
    curl: float = 0
    uneven: float = 0


def styled(figures: Figures, style: Style) -> Figures:
    work, trunk, arms = figures.footwork, figures.trunk, figures.arms
    work = work._replace(
        lead=style.stride * work.lead,
        width=style.width * work.width,
        pitch={phase: style.stride * pitch for phase, pitch in work.pitch.items()},
        swing={phase: (style.stride * ahead, up * style.stride**0.5) for phase, (ahead, up) in work.swing.items()},
        splay=work.splay + style.splay,
    )
    trunk = trunk._replace(
        bob=style.stride**2 * trunk.bob,
        sway=style.sway * trunk.sway,
        twist=style.hips * trunk.twist,
        tip=style.hips * trunk.tip,
        counter=style.shoulders * trunk.counter,
        **{name: getattr(trunk, name) + getattr(style, name) for name in ("lean", "stoop", "nod")},
    )
    added = {name: getattr(arms, name) + getattr(style, name) for name in ("bend", "spread", "curl", "uneven")}
    arms = arms._replace(swing=style.swing * arms.swing, pump=style.swing * arms.pump, **added)
    name = f"{style.name} {figures.name}".strip()
    return Figures(name, figures.speed, style.stride * figures.stride, work, trunk, arms, style.weight)


STYLES = (
    Style("", 3),
    Style("relaxed", 2, stride=1.02, sway=1.15, shoulders=1.3, swing=0.8, splay=3, lean=-3, stoop=4, nod=2, bend=-6,
          uneven=0.2),
    Style("purposeful", 2, stride=0.98, sway=0.8, shoulders=1.2, swing=1.25, splay=-1, lean=2.5, stoop=-3, bend=13,
          curl=0.3, uneven=-0.14),
    Style("narrow", 1.5, stride=0.96, width=0.8, sway=0.9, hips=1.55, shoulders=0.7, swing=0.85, splay=-3, lean=-1,
          stoop=-3, nod=-1, bend=2, spread=1, curl=-0.05, uneven=0.12),
    Style("heavy", 1.5, stride=0.955, width=1.5, sway=1.38, hips=0.65, shoulders=1.4, swing=0.7, splay=6, lean=0.5,
          stoop=7, nod=4, bend=3, spread=4, curl=0.1, uneven=-0.2),
)  # fmt: skip

WALKS = (
    Figures(
        "stroll", 0.6, 0.86,
        Footwork(
            0.65, 0.22, 0.075, 8,
            {0: 10.5, 0.1: 0, 0.42: 0, 0.54: -7, 0.65: -35, 0.71: -41, 0.81: -20, 0.97: 12},
            {0.73: (-0.235, 0.19), 0.82: (-0.04, 0.15), 0.92: (0.16, 0.102)},
        ),
        Trunk(bob=0.007, lowest=0.05, sway=0.028, twist=3, tip=2.5, counter=2, lean=1.5),
        Arms(carry=-4, swing=6, bend=20, pump=5, spread=11, inward=3),
    ),
    Figures(
        "walk", 1.3, 1.38,
        Footwork(
            0.61, 0.322, 0.062, 8,
            {0: 19, 0.1: 0, 0.3: 0, 0.42: -5, 0.51: -20, 0.61: -59, 0.665: -68, 0.78: -34, 0.965: 22},
            {0.69: (-0.32, 0.242), 0.8: (-0.04, 0.172), 0.91: (0.235, 0.111)},
        ),
        Trunk(bob=0.016, lowest=0.03, sway=0.021, twist=5, tip=3.5, counter=3.5, lean=3),
        Arms(carry=-6.5, swing=13.5, bend=27, pump=11, spread=11, inward=3),
    ),
    Figures(
        "brisk walk", 2.0, 1.68,
        Footwork(
            0.585, 0.367, 0.058, 8,
            {0: 22, 0.095: 0, 0.26: 0, 0.39: -7, 0.48: -25, 0.585: -67, 0.64: -77, 0.77: -38, 0.965: 26},
            {0.67: (-0.365, 0.268), 0.79: (-0.045, 0.186), 0.91: (0.275, 0.12)},
        ),
        Trunk(bob=0.02, lowest=0.03, sway=0.016, twist=7, tip=4, counter=5, lean=5),
        Arms(carry=-7, swing=20, bend=35, pump=15, spread=11.5, inward=6),
    ),
)  # fmt: skip
RUNS = (
    Figures(
        "jog", 2.25, 1.72,
        Footwork(
            0.4, 0.185, 0.055, 15,
            {0: 9, 0.06: 0, 0.17: 0, 0.27: -12, 0.34: -32, 0.4: -53, 0.55: -80, 0.7: -55, 0.85: -10, 0.96: 10},
            {0.5: (-0.45, 0.29), 0.62: (-0.35, 0.345), 0.78: (-0.03, 0.225), 0.92: (0.2, 0.125)},
        ),
        Trunk(bob=0.032, lowest=0.17, sway=0.011, twist=4, tip=4, counter=8, lean=7),
        Arms(carry=-21, swing=19, bend=104, pump=6, spread=20, inward=5, curl=0.65),
    ),
    Figures(
        "run", 3.6, 2.55,
        Footwork(
            0.31, 0.225, 0.048, 15,
            {0: 8, 0.045: 0, 0.12: 0, 0.2: -13, 0.26: -35, 0.31: -58, 0.45: -100, 0.57: -112, 0.72: -62, 0.86: -8,
             0.95: 10},
            {0.42: (-0.56, 0.385), 0.58: (-0.39, 0.51), 0.76: (0.02, 0.31), 0.91: (0.285, 0.17)},
        ),
        Trunk(bob=0.037, lowest=0.14, sway=0.008, twist=6, tip=5, counter=11, lean=9),
        Arms(carry=-19, swing=28, bend=106, pump=9, spread=20, inward=5, curl=0.65),
    ),
    Figures(
        "sprint", 5.2, 3.35,
        Footwork(
            0.25, 0.255, 0.042, 15,
            {0: 5, 0.035: 0, 0.09: 0, 0.16: -14, 0.21: -37, 0.25: -60, 0.4: -108, 0.56: -130, 0.72: -62, 0.86: -4,
             0.95: 8},
            {0.37: (-0.63, 0.445), 0.56: (-0.36, 0.63), 0.74: (0.09, 0.41), 0.9: (0.365, 0.215)},
        ),
        Trunk(bob=0.036, lowest=0.115, sway=0.006, twist=8, tip=5, counter=12, lean=12),
        Arms(carry=-14, swing=41, bend=97, pump=16, spread=16, inward=6, curl=0.5),
    ),
)  # fmt: skip
GAITS = (*WALKS, *RUNS)
