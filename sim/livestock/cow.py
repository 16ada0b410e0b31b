"""A dairy cow."""

import numpy as np

from .markings import Marking, blotches
from .species import Extra, Knot, Slice, Species, Swelling, Tube

CHAINS = {
    "back": ((-0.55, 0, 1.25), (-0.3, 0, 1.24), (-0.02, 0, 1.21), (0.26, 0, 1.16), (0.52, 0, 1.04)),
    "neck": ((0.52, 0, 1.04), (0.75, 0, 1.12), (0.96, 0, 1.21), (1.16, 0, 1.3), (1.55, 0, 1.02)),
    "jaw": ((1.2, 0, 1.19), (1.49, 0, 0.97)),
    "tail": ((-0.82, 0, 1.37), (-0.92, 0, 1.22), (-0.93, 0, 0.98), (-0.93, 0, 0.74), (-0.93, 0, 0.46)),
    "ear": ((1.19, 0.1, 1.335), (1.17, 0.32, 1.35)),
    "hind": ((-0.62, 0.17, 1.17), (-0.45, 0.21, 0.84), (-0.72, 0.18, 0.5), (-0.685, 0.17, 0.135), (-0.575, 0.17, 0)),
    "fore": (
        (0.42, 0.12, 1.3),
        (0.6, 0.17, 1.02),
        (0.45, 0.19, 0.76),
        (0.462, 0.17, 0.41),
        (0.466, 0.16, 0.135),
        (0.57, 0.16, 0),
    ),
}
TRUNK = (
    Slice((-0.86, 1.32), (-0.84, 1.08), 0.07, "Pelvis"),
    Slice((-0.82, 1.4), (-0.8, 0.95), 0.18, "Pelvis", pear=-0.15),
    Slice((-0.68, 1.42), (-0.66, 0.85), 0.235, "Pelvis", pear=-0.15),
    Slice((-0.47, 1.42), (-0.46, 0.76), 0.28, "Pelvis"),
    Slice((-0.26, 1.395), (-0.26, 0.65), 0.35, "Pelvis Spine1 Spine1", pear=0.15),
    Slice((-0.02, 1.38), (-0.02, 0.6), 0.375, "Spine1 Spine2", pear=0.2),
    Slice((0.2, 1.39), (0.2, 0.62), 0.325, "Spine2 Spine2 Chest", pear=0.2),
    Slice((0.4, 1.42), (0.42, 0.65), 0.255, "Chest", pear=0.2),
    Slice((0.56, 1.41), (0.63, 0.68), 0.215, "Chest Chest Chest Neck1", pear=0.15),
    Slice((0.7, 1.375), (0.77, 0.83), 0.155, "Chest Neck1 Neck1", pear=0.1),
    Slice((0.86, 1.365), (0.9, 0.97), 0.12, "Neck1 Neck2 Neck2"),
    Slice((1.02, 1.38), (1.04, 1.06), 0.105, "Neck2 Neck3 Neck3"),
    Slice((1.15, 1.405), (1.16, 1.11), 0.1, "Neck3 Head"),
    Slice((1.23, 1.37), (1.22, 1.16), 0.06, "Head"),
)
SWELLINGS = (
    Swelling((-0.46, 0.19, 1.35), 0.09, (0, 0.075, 0.055)),  # the hook
    Swelling((-0.82, 0.13, 1.31), 0.07, (-0.04, 0.015, 0.025)),  # the pin
    Swelling((-0.27, 0.26, 1.22), 0.12, (0, -0.05, -0.015)),  # the hollow of the flank
)
DEWLAP = (
    Slice((0.5, 0.8), (0.52, 0.65), 0.07, "Chest"),
    Slice((0.62, 0.9), (0.7, 0.62), 0.07, "Chest"),
    Slice((0.72, 1.0), (0.84, 0.72), 0.045, "Chest Chest Neck1"),
    Slice((0.87, 1.08), (0.95, 0.87), 0.03, "Neck1 Neck1 Neck2"),
    Slice((1.02, 1.15), (1.07, 1.0), 0.025, "Neck2 Neck3 Neck3"),
    Slice((1.15, 1.18), (1.18, 1.1), 0.02, "Neck3 Head"),
)
HEAD = (
    Slice((1.17, 1.41), (1.11, 1.22), 0.07, "Head"),
    Slice((1.24, 1.445), (1.13, 1.13), 0.115, "Head", pear=-0.15),
    Slice((1.35, 1.36), (1.21, 1.08), 0.122, "Head", pear=-0.25),
    Slice((1.44, 1.25), (1.32, 1.07), 0.088, "Head"),
    Slice((1.52, 1.16), (1.42, 1.025), 0.074, "Head", pear=0.1),
    Slice((1.56, 1.125), (1.46, 0.995), 0.078, "Head", pear=0.1),
)
MUZZLE = (
    Slice((1.55, 1.135), (1.45, 1.0), 0.077, "Head", pear=0.1),
    Slice((1.59, 1.1), (1.5, 0.975), 0.085, "Head", pear=0.1),
    Slice((1.6, 1.05), (1.55, 0.98), 0.06, "Head"),
)
JAW = (
    Slice((1.22, 1.2), (1.16, 1.1), 0.07, "Head Jaw"),
    Slice((1.3, 1.14), (1.24, 1.035), 0.075, "Jaw"),
    Slice((1.42, 1.06), (1.37, 0.99), 0.055, "Jaw"),
    Slice((1.5, 1.01), (1.46, 0.945), 0.06, "Jaw"),
    Slice((1.53, 0.98), (1.505, 0.95), 0.04, "Jaw"),
)
EAR = (
    Knot((1.19, 0.08, 1.335), 0.025, "Head"),
    Knot((1.19, 0.14, 1.34), 0.033, "Ear"),
    Knot((1.185, 0.21, 1.345), 0.058, "Ear"),
    Knot((1.175, 0.28, 1.35), 0.045, "Ear"),
    Knot((1.17, 0.325, 1.35), 0.012, "Ear"),
)
EYE = (
    Knot((1.325, 0.1, 1.285), 0.024, "Head"),
    Knot((1.33, 0.128, 1.287), 0.019, "Head"),
    Knot((1.332, 0.136, 1.288), 0.008, "Head"),
)
NOSTRIL = (Knot((1.57, 0.04, 1.06), 0.02, "Head"), Knot((1.592, 0.056, 1.066), 0.014, "Head"))
HIND_LEG = (
    Slice((-0.715, 0.06), (-0.605, 0.06), 0.052, "HindHoof", 0.17),
    Slice((-0.715, 0.095), (-0.63, 0.1), 0.043, "HindHoof", 0.17),
    Slice((-0.741, 0.14), (-0.639, 0.15), 0.05, "HindHoof HindCannon", 0.17),
    Slice((-0.736, 0.22), (-0.652, 0.22), 0.041, "HindCannon", 0.172),
    Slice((-0.762, 0.4), (-0.663, 0.4), 0.044, "HindCannon", 0.177),
    Slice((-0.812, 0.53), (-0.643, 0.49), 0.064, "HindCannon Shin", 0.18),
    Slice((-0.778, 0.63), (-0.587, 0.58), 0.058, "Shin", 0.185),
    Slice((-0.77, 0.78), (-0.49, 0.72), 0.078, "Shin Shin Shin Thigh", 0.195),
    Slice((-0.82, 0.94), (-0.39, 0.87), 0.108, "Shin Thigh Thigh", 0.19),
    Slice((-0.84, 1.12), (-0.4, 1.1), 0.115, "Thigh Thigh Pelvis", 0.165),
    Slice((-0.78, 1.3), (-0.48, 1.3), 0.07, "Pelvis", 0.12),
)
FORE_LEG = (
    Slice((0.43, 0.06), (0.54, 0.06), 0.054, "ForeHoof", 0.16),
    Slice((0.43, 0.095), (0.517, 0.1), 0.045, "ForeHoof", 0.16),
    Slice((0.407, 0.14), (0.508, 0.15), 0.052, "ForeHoof ForeCannon", 0.16),
    Slice((0.422, 0.22), (0.504, 0.22), 0.042, "ForeCannon", 0.163),
    Slice((0.424, 0.34), (0.511, 0.34), 0.045, "ForeCannon", 0.167),
    Slice((0.409, 0.41), (0.537, 0.41), 0.064, "ForeCannon Forearm", 0.17),
    Slice((0.407, 0.49), (0.523, 0.49), 0.055, "Forearm", 0.174),
    Slice((0.356, 0.66), (0.554, 0.66), 0.077, "Forearm", 0.185),
    Slice((0.33, 0.8), (0.59, 0.79), 0.082, "Forearm UpperArm", 0.19),
    Slice((0.32, 1.01), (0.68, 0.99), 0.095, "UpperArm Shoulder", 0.17),
    Slice((0.33, 1.2), (0.58, 1.2), 0.075, "Shoulder Chest", 0.135),
    Slice((0.38, 1.34), (0.48, 1.34), 0.03, "Chest", 0.08),
)
TAIL = (
    Knot((-0.72, 0, 1.385), 0.04, "Pelvis"),
    Knot((-0.85, 0, 1.375), 0.04, "Pelvis Tail1"),
    Knot((-0.92, 0, 1.22), 0.027, "Tail1 Tail2"),
    Knot((-0.93, 0, 0.98), 0.02, "Tail2 Tail3"),
    Knot((-0.93, 0, 0.72), 0.016, "Tail3 Tail4"),
)
SWITCH = (
    Knot((-0.93, 0, 0.76), 0.017, "Tail3 Tail4"),
    Knot((-0.93, 0, 0.66), 0.04, "Tail4"),
    Knot((-0.93, 0, 0.55), 0.04, "Tail4"),
    Knot((-0.93, 0, 0.44), 0.008, "Tail4"),
)
UDDER = (
    Slice((-0.6, 0.55), (-0.42, 0.55), 0.08, "Pelvis"),
    Slice((-0.68, 0.62), (-0.33, 0.6), 0.135, "Pelvis"),
    Slice((-0.73, 0.76), (-0.26, 0.7), 0.145, "Pelvis"),
    Slice((-0.76, 0.98), (-0.3, 0.85), 0.1, "Pelvis"),
)
TEATS = tuple(
    (Knot((x, 0.065, 0.58), 0.018, "Pelvis"), Knot((x, 0.07, 0.485), 0.011, "Pelvis")) for x in (-0.58, -0.43)
)

HORN = (
    Knot((1.22, 0.06, 1.405), 0.03, "Head"),
    Knot((1.22, 0.16, 1.425), 0.024, "Head"),
    Knot((1.25, 0.225, 1.48), 0.017, "Head"),
    Knot((1.295, 0.22, 1.555), 0.003, "Head"),
)
UNDERLINE = ((-0.95, -0.4, -0.3, 0.2, 0.32, 0.56, 0.62, 0.9, 1.2), (0.42, 0.42, 0.74, 0.7, 0.47, 0.47, 0.86, 1.06, 1.2))
COATS = {  # the hide in four patches, underside, face, blaze, ear, switch, muzzle and udder
    "Holstein": (3, "E8E4DC 1C1A1A E8E4DC 1C1A1A E8E4DC 1C1A1A E8E4DC 1C1A1A E8E4DC 8C6F6A DDAA9C"),
    "Friesian": (2, "E8E4DC 1C1A1A 1C1A1A 1C1A1A E8E4DC 1C1A1A 1C1A1A 1C1A1A E8E4DC 353030 DDAA9C"),
    "Spotted": (2, "E8E4DC E8E4DC 1C1A1A 1C1A1A E8E4DC 1C1A1A E8E4DC 1C1A1A E8E4DC C2958C DDAA9C"),
    "Ayrshire": (2, "7E3F22 E8E2D6 7E3F22 7E3F22 E8E2D6 7E3F22 E8E2D6 7E3F22 E8E2D6 C99C8E DDAA9C"),
    "Hereford": (1.5, "74341C 74341C 74341C 74341C E6DECF E6DECF E6DECF 74341C E6DECF D0A294 DDAA9C"),
    "Jersey": (1.5, "AE7C48 AE7C48 AE7C48 AE7C48 B98C5A 8A5F38 8A5F38 7A5230 2B211B 2E2825 D9AE94"),
    "Angus": (1, "1F1C1B 1F1C1B 1F1C1B 1F1C1B 1F1C1B 1F1C1B 1F1C1B 1F1C1B 161413 353030 3D3432"),
}


def _underside(points: np.ndarray) -> np.ndarray:
    """The socks, the belly and the brisket, under a line that is given by X and Z."""
    return np.interp(points[:, 0], *UNDERLINE) - points[:, 2] + 0.03 * blotches(points, 0, 0.15)


def _blaze(points: np.ndarray) -> np.ndarray:
    """A stripe that narrows down the front of the face."""
    x, y, z = points.T
    return np.minimum(0.04 + 0.1 * (z - 1.15) - np.abs(y), x + z - 2.58)


MARKINGS = (
    Marking(lambda points: blotches(points, 1, 0.42), {"coat": "patch"}),
    Marking(lambda points: blotches(points, 2, 0.3) - 0.4, {"coat": "spot", "patch": "blot"}),
    Marking(_underside, dict.fromkeys(("coat", "patch", "spot", "blot"), "underside")),
    Marking(_blaze, {"face": "blaze"}),
)

CATTLE = Species(
    name="Cow",
    speed=1.2,
    chains=CHAINS,
    trunk=Tube("coat", TRUNK, 24, 3),
    limbs=(
        Tube("coat", DEWLAP, 6, 2),
        Tube("face", HEAD, 14, 2),
        Tube("muzzle", MUZZLE, 14),
        Tube("face", JAW),
        Tube("ear", EAR, flat=0.35),
        Tube("eye", EYE, 6),
        Tube("eye", NOSTRIL, 6),
        Tube("coat", HIND_LEG, 10, 2),
        Tube("coat", FORE_LEG, 10, 2),
        Tube("coat", TAIL, 6, 2),
        Tube("switch", SWITCH, 6),
        Tube("udder", UDDER, 10, 2),
        *(Tube("udder", teat, 5) for teat in TEATS),
    ),
    hoof=0.145,
    parts=(
        "coat",
        "patch",
        "spot",
        "blot",
        "underside",
        "face",
        "blaze",
        "ear",
        "switch",
        "muzzle",
        "udder",
        "hoof",
        "eye",
    ),
    coats=COATS,
    plain={"hoof": "37302A", "eye": "0E0A08", "horn": "D8CBAE"},
    swellings=SWELLINGS,
    markings=MARKINGS,
    extras=(Extra("Horns", Tube("horn", HORN, 6, 2), ("Ayrshire", "Jersey")),),
)
