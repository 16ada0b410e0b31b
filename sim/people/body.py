"""The built-in human's mesh: one surface for the trunk, arms and legs, with a head and shoes."""

import functools

import numpy as np

from .head import add_head
from .human import HEEL, SOLE_WIDTH, TIP, human_skeleton
from .loft import Loft, Section, Skin, around, chain, outline
from .looks import Figure

X, Z = 0, 2
TRUNK_SIDES, ARM_SIDES, LEG_SIDES = 20, 12, 14
ARMHOLE = range(3, 7)  # the trunk's columns that the left arm takes

# Rows from the top down: height, then front, back and half width for the broad figure and for the slender one.
NECK = (
    (1.58, 0.052, 0.05, 0.048, 0.048, 0.046, 0.043),
    (1.51, 0.05, 0.06, 0.052, 0.044, 0.055, 0.045),
    (1.478, 0.052, 0.07, 0.062, 0.048, 0.064, 0.055),
)
COLLAR = ((1.484, 0.056, 0.076, 0.07, 0.052, 0.07, 0.063), (1.462, 0.068, 0.09, 0.118, 0.06, 0.082, 0.108))
SHOULDERS = (
    (1.434, 0.086, 0.102, 0.166, 0.074, 0.092, 0.152),
    (1.372, 0.108, 0.112, 0.172, 0.098, 0.098, 0.155),
    (1.305, 0.12, 0.112, 0.163, 0.128, 0.097, 0.146),
)
BELLY = (
    (1.25, 0.12, 0.106, 0.159, 0.13, 0.091, 0.14),
    (1.18, 0.116, 0.097, 0.152, 0.105, 0.082, 0.129),
    (1.1, 0.114, 0.092, 0.15, 0.096, 0.078, 0.126),
    (1.03, 0.114, 0.103, 0.159, 0.102, 0.098, 0.15),
    (0.972, 0.112, 0.12, 0.171, 0.104, 0.122, 0.171),
)
SEAT = (
    (0.971, 0.103, 0.112, 0.163, 0.096, 0.114, 0.163),
    (0.925, 0.1, 0.124, 0.171, 0.093, 0.128, 0.174),
    (0.87, 0.088, 0.116, 0.174, 0.082, 0.12, 0.178),
)
CROTCH = ((-0.06, 0, 0.825), (-0.003, 0, 0.81), (0.052, 0, 0.825))  # from back to front
LEG = (
    Section(0.785, 0.004, 0.091, 0.087, 0.094, 0.081),
    Section(0.68, 0.008, 0.09, 0.08, 0.082, 0.074),
    Section(0.57, 0.012, 0.088, 0.066, 0.066, 0.062),
    Section(0.52, 0.013, 0.088, 0.063, 0.06, 0.058),
    Section(0.47, 0.012, 0.088, 0.06, 0.06, 0.056),
    Section(0.42, 0.008, 0.088, 0.055, 0.064, 0.055),
    Section(0.34, 0.004, 0.088, 0.052, 0.069, 0.056),
    Section(0.2, 0.002, 0.088, 0.047, 0.054, 0.047),
    Section(0.088, 0.002, 0.088, 0.047, 0.048, 0.042),
)
# Height, depth and thickness from the arm's axis; and the slope at which the ring rises outward.
UPPER_ARM = ((1.362, 0.061, 0.029, 1.95), (1.334, 0.058, 0.042, 0.95), (1.28, 0.053, 0.046, 0.4))
LOWER_ARM = (
    (1.23, 0.049, 0.044, 0.2), (1.16, 0.042, 0.04, 0.2), (1.115, 0.04, 0.039, 0.2), (1.07, 0.042, 0.04, 0.2),
    (1.0, 0.039, 0.036, 0.2), (0.89, 0.029, 0.024, 0.2),
)  # fmt: skip
SLEEVE = 0.005  # m thick
# Height, depth and thickness; and how far the fingers curl inward.
HAND = (
    (0.864, 0.027, 0.019, 0), (0.83, 0.038, 0.019, 0), (0.78, 0.043, 0.016, 0.003), (0.74, 0.04, 0.013, 0.02),
    (0.708, 0.028, 0.009, 0.046),
)  # fmt: skip
THUMB = (
    Section(0.845, 0.008, 0.284, 0.014, 0.014, 0.012),
    Section(0.805, 0.032, 0.28, 0.013, 0.015, 0.012),
    Section(0.762, 0.042, 0.274, 0.008, 0.008, 0.008),
)
# Along the shoe from its tip: x, share of the sole's width, and height.
SHOE = (
    (TIP, 0.45, 0.022), (0.188, 0.8, 0.036), (0.155, 0.98, 0.043), (0.118, 1, 0.052), (0.07, 0.93, 0.078),
    (0.03, 0.86, 0.105), (-0.035, 0.82, 0.105), (HEEL + 0.006, 0.66, 0.08), (HEEL, 0.42, 0.05),
)  # fmt: skip
SHOE_OUTLINE = ((0.4, 1), (0.85, 0.68), (1, 0.25), (1, 0.06), (0.92, 0))  # shares of half width and height
SLENDER_LIMBS = 0.88
SLENDER_ARM_SHIFT = 0.01  # m inward

SPINE = chain(
    Z,
    "hips",
    (0.96, 1.1, "spine"),
    (1.08, 1.2, "ribs"),
    (1.18, 1.32, "chest"),
    (1.47, 1.53, "neck"),
    (1.52, 1.6, "head"),
)
ARM = chain(Z, "shoulder", (1.5, 1.33, "upper_arm"), (1.17, 1.06, "forearm"), (0.89, 0.84, "hand"))
LIMB = chain(Z, "hips", (1.0, 0.78, "thigh"), (0.56, 0.43, "shin"), (0.13, 0.0, "foot"))
SOLE = chain(X, "foot", (0.112, 0.158, "toe"))


@functools.cache
def human_skin(figure: Figure) -> Skin:
    loft = Loft(human_skeleton())
    shoulders, hips = _add_trunk(loft, figure)
    crotch = loft.ring(np.array(CROTCH), lambda _: {"hips": 0.6, "thigh.L": 0.2, "thigh.R": 0.2})
    add_head(loft, figure)
    for loft.sign in (1, -1):
        top, middle, bottom = ([ring[loft.sign * column] for column in (*ARMHOLE, ARMHOLE.stop)] for ring in shoulders)
        _add_arm(loft, figure, [middle[0], *top, middle[-1], *bottom[::-1]])
        _add_leg(loft, figure, [hips[loft.sign * column] for column in range(TRUNK_SIDES // 2 + 1)] + crotch)
        _add_shoe(loft)
    return loft.skin()


def _add_trunk(loft: Loft, figure: Figure) -> tuple[list[list[int]], list[int]]:
    """Returns the rings that hold the armholes, and the lowest ring."""

    def rings(rows: tuple[tuple[float, ...], ...], boxy: float) -> list[list[int]]:
        sections = [Section(z, 0, 0, *(sizes[3:] if figure.slender else sizes[:3])) for z, *sizes in rows]
        return [loft.ring(outline(section, around(TRUNK_SIDES), boxy), _weigh_trunk) for section in sections]

    neck, collar, shoulders = rings(NECK, 0), rings(COLLAR, 0), rings(SHOULDERS, 0.05)
    belly, seat = rings(BELLY, 0.07), rings(SEAT, 0.08)
    loft.join(neck, "skin")
    loft.join([neck[-1], *collar, shoulders[0]], "top")
    loft.join(shoulders, "top", skip=[*ARMHOLE, *(TRUNK_SIDES - 1 - column for column in ARMHOLE)])
    loft.join([shoulders[-1], *belly, seat[0]], "top")
    loft.join(seat, "trousers")
    return shoulders, seat[-1]


def _weigh_trunk(point: np.ndarray) -> dict[str, float]:
    """The spine's weights, less what the nearer thigh and shoulder take."""
    _, y, z = point
    thigh = LIMB(point)["thigh"] * min(abs(y) / 0.07, 1) if z < 1 else 0
    shoulder = float(np.interp(abs(y), (0.06, 0.16), (0, 1)) * np.interp(z, (1.25, 1.4), (0, 0.8)))
    limbs = {"thigh": thigh, "shoulder": 0.8 * shoulder, "upper_arm": 0.2 * shoulder}
    return {name: weight * (1 - thigh - shoulder) for name, weight in SPINE(point).items()} | limbs


def _add_arm(loft: Loft, figure: Figure, armhole: list[int]) -> None:
    skeleton, girth = loft.skeleton, SLENDER_LIMBS if figure.slender else 1
    shoulder, wrist = skeleton.joints[[skeleton.names.index("upper_arm.L"), skeleton.names.index("hand.L")]]

    def ring(z: float, depth: float, thickness: float, slope: float, more: float = 0, curl: float = 0) -> list[int]:
        x, y, _ = shoulder + (wrist - shoulder) * (z - shoulder[Z]) / (wrist[Z] - shoulder[Z])
        y += np.interp(z, (1.2, 1.37), (0, 0.003 - SLENDER_ARM_SHIFT * figure.slender)) - curl
        depth, thickness = girth * depth + more, girth * thickness + more
        points = outline(Section(z, x, y, depth, depth, thickness), around(ARM_SIDES))
        points[:, Z] += slope * (points[:, 1] - y)
        return loft.ring(points, ARM)

    covered = len(LOWER_ARM) if figure.long_sleeves else 1
    sleeve = [armhole, *(ring(*row) for row in UPPER_ARM), *(ring(*row, SLEEVE) for row in LOWER_ARM[:covered])]
    bare = [ring(*row) for row in LOWER_ARM[covered - 1 :]]
    bare += [ring(z, depth, thickness, 0.2 - 15 * curl, curl=curl) for z, depth, thickness, curl in HAND]
    loft.join([*sleeve, bare[0]], "top")
    loft.join(bare, "skin")
    loft.face(bare[-1][::-1], "skin")
    loft.closed([outline(section, around(6)) for section in THUMB], ARM, "skin")


def _add_leg(loft: Loft, figure: Figure, opening: list[int]) -> None:
    angles, rings = around(LEG_SIDES) - 1.5 * 2 * np.pi / LEG_SIDES, [opening]
    for section in LEG:
        girth = np.interp(section.z, (0.5, 0.8), (SLENDER_LIMBS, 1)) if figure.slender else 1
        center = np.array([section.x, section.y, section.z])
        rings.append(loft.ring(center + girth * (outline(section, angles) - center), LIMB))
    loft.join(rings, "trousers")
    loft.face(rings[-1][::-1], "trousers")


def _add_shoe(loft: Loft) -> None:
    middle = loft.skeleton.joints[loft.skeleton.legs[0].foot][1]
    shape = [*((-aside, up) for aside, up in SHOE_OUTLINE), *SHOE_OUTLINE[::-1]]
    rings = [
        np.array([(x, middle + aside * width * SOLE_WIDTH / 2, up * height) for aside, up in shape])
        for x, width, height in SHOE
    ]
    loft.closed(rings, SOLE, "shoes")
