"""The hairstyles, garments and shoes of the built-in cast."""

from .figures import Bottom, Hair, Shoes, Top


def _even(*left: tuple[float, float]) -> tuple[tuple[float, float], ...]:
    """A hairline that is the same on both sides."""
    return (*left, *((360 - degrees, height) for degrees, height in left[::-1]))


BARBERED = ((66, 1.655), (72, 1.622), (81, 1.622), (88, 1.652), (104, 1.648), (120, 1.605), (145, 1.578), (180, 1.572))
SHORT = Hair(_even((0, 1.692), (30, 1.695), (48, 1.695), *BARBERED), 0.018, 0.007, locks=0.004, quiff=0.009)
PARTED = Hair(_even((0, 1.694), (22, 1.697), (44, 1.703), *BARBERED), 0.016, 0.007, locks=0.002, quiff=0.016)
CROPPED = Hair(_even((0, 1.699), (22, 1.702), (44, 1.706), *BARBERED), 0.006, 0.004)
UNDER_CAP = Hair(_even((0, 1.69), (50, 1.675), *BARBERED), 0.016, 0.009, locks=0.004)
TIGHT_CURLS = Hair(_even((0, 1.692), (48, 1.692), *BARBERED), 0.028, 0.006, curls=0.009)
BALDING = Hair(_even((0, 1.66), (60, 1.66), *BARBERED), 0, 0.009, locks=0.002, bald=True)
MOP = Hair(_even((0, 1.672), (45, 1.668), *BARBERED), 0.018, 0.014, locks=0.005)
TIED_BACK = Hair(
    _even((0, 1.698), (25, 1.692), (52, 1.668), (76, 1.636), (88, 1.652), (104, 1.646), (122, 1.605), (180, 1.58)),
    0.013, 0.009, locks=0.003,
)  # fmt: skip
BIG_CURLS = Hair(
    _even((0, 1.692), (35, 1.685), (60, 1.655), (76, 1.6), (110, 1.58), (180, 1.57)), 0.046, 0.042, curls=0.017
)
BOB = Hair(
    _even((0, 1.668), (38, 1.665), (50, 1.645), (60, 1.545), (110, 1.54), (180, 1.548)),
    0.016, 0.017, locks=0.003, hangs=True,
)  # fmt: skip
LONG = Hair(
    (
        (0, 1.688), (20, 1.7), (40, 1.68), (56, 1.64), (68, 1.5), (105, 1.485), (135, 1.38), (180, 1.34), (225, 1.38),
        (255, 1.485), (292, 1.5), (304, 1.635), (325, 1.664), (360, 1.688),
    ),
    0.015, 0.015, locks=0.005, hangs=True,
)  # fmt: skip

T_SHIRT = Top(0.93, 1.21, 0.008, 0.6, folds=0.005)
STRIPED_SHIRT = Top(0.94, 1.21, 0.01, 1, folds=0.004, stripes=(1.23, 1.12, 1.01))
SPORTS_SHIRT = Top(0.95, 1.25, 0.005, 0.15, folds=0.003, stripes=(1.23,))
SUIT_JACKET = Top(0.83, 0.885, 0.013, 0.6)
HOODIE = Top(0.91, 0.875, 0.021, 1, folds=0.007, ribbed=True)
WORK_VEST = Top(0.93, 1.04, 0.011, 1, sleeves="trim")
CARDIGAN = Top(0.92, 0.885, 0.013, 0.9, folds=0.003, ribbed=True)
COAT = Top(0.62, 0.875, 0.016, 0.35)
BODICE = Top(1.09, 1.28, 0.004, 0, scoop=0.045)
SHORT_JACKET = Top(1.035, 0.885, 0.012, 0.5, ribbed=True)
TUNIC = Top(0.85, 1.16, 0.009, 0.5, scoop=0.04, folds=0.006)

JEANS = Bottom(0.07, 0.007, 0.7)
BAGGY_JEANS = Bottom(0.075, 0.01, 1)
SLIM_JEANS = Bottom(0.115, 0.003, 0.15)
SLACKS = Bottom(0.06, 0.008, 0.95)
CAPRIS = Bottom(0.25, 0.004, 0.4)
SHORTS = Bottom(0.57, 0.011, 1)
FLARED_SKIRT = Bottom(0.47, 0.006, 1, skirt=True)
STRAIGHT_SKIRT = Bottom(0.42, 0.006, 0.4, skirt=True)

SNEAKERS = Shoes(0.09, 0.022, 1, sporty=True)
DRESS_SHOES = Shoes(0.09, 0.011, 0.85)
WORK_BOOTS = Shoes(0.11, 0.024, 1.2)
ANKLE_BOOTS = Shoes(0.16, 0.012, 0.85)
FLATS = Shoes(0.055, 0.008, 0.75)
