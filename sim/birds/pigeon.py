"""The built-in bird: its measures, its plumages and its skeleton, in metres, standing with its wings spread."""

import functools

import numpy as np

from ..rigs.fliers import flier_skeleton
from ..rigs.skeleton import NO_BONE, Skeleton

PIGEON, NAME = 99, "Pigeon"  # its key as a character: the last of the built-in ones
HEIGHT, RADIUS, SPEED = 0.245, 0.3, 7.0  # m; m, about half its span; m/s
PECK = "PECK"  # the cue of one who feeds

PARTS = ("coat", "hood", "collar", "wing", "bar", "quill", "beak", "shank", "eye")
PLUMAGES = {  # how common each is, and the sRGB colors of the first six parts
    "Blue": (5, "8A93A3 5C6578 3F6B62 A9B0BC 2A2B31 4A4E59"),
    "Slate": (3, "555B68 3E4350 4F4263 666C79 24252A 30333B"),
    "Rust": (1, "B49C8C 8A5A44 74452F D5C8BC 7A432C A8988C"),
    "Pied": (1, "E6E3DD 3A3D47 3B5A55 DCD9D3 4A4E59 E6E3DD"),
    "White": (0.5, "ECEAE5 ECEAE5 E2E0DC ECEAE5 DEDBD5 E2E0DC"),
}
PLAIN = {"beak": "38322F", "shank": "B9524B", "eye": "1A0F08"}

SHOULDER, WRIST, WING_TIP = (0.045, 0.052, 0.14), (0.06, 0.16, 0.14), (0.0, 0.31, 0.14)
_TRUNK = (  # a bone, its parent, its joint and its end
    ("Body", "", (0, 0, 0.115), (0.06, 0, 0.115)),
    ("Neck", "Body", (0.06, 0, 0.135), (0.09, 0, 0.2)),
    ("Head", "Neck", (0.09, 0, 0.2), (0.14, 0, 0.215)),
    ("Tail", "Body", (-0.09, 0, 0.118), (-0.21, 0, 0.118)),
)
_LEFT = (
    ("Wing", "Body", SHOULDER, WRIST),
    ("Hand", "Wing.", WRIST, WING_TIP),
    ("Leg", "Body", (0, 0.022, 0.075), (0, 0.022, 0)),
)


@functools.cache
def pigeon_skeleton() -> Skeleton:
    bones = list(_TRUNK)
    for side, sign in (("L", 1), ("R", -1)):
        for name, parent, *points in _LEFT:
            mirrored = ((x, sign * y, z) for x, y, z in points)
            bones.append((f"{name}.{side}", parent + side * parent.endswith("."), *mirrored))  # type: ignore[arg-type]
    names = tuple(bone[0] for bone in bones)
    parents = tuple(names.index(bone[1]) if bone[1] else NO_BONE for bone in bones)
    joints, ends = (np.array([bone[index] for bone in bones], float) for index in (2, 3))
    along = (ends - joints) / np.linalg.norm(ends - joints, axis=1, keepdims=True)
    across = np.cross(along, [0.1, 0, 1])
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    axes = np.stack([across, along, np.cross(across, along)], axis=-1)
    bulk = np.stack([np.minimum(joints, ends), np.maximum(joints, ends)], axis=1)
    return flier_skeleton(names, parents, (joints, ends, axes), bulk, HEIGHT, np.eye(4))
