"""Which bone is which part of the body."""

from typing import NamedTuple

SIDES = ("left", "right")
TRUNK = ("hips", "chest", "head")
LEG = ("thigh", "shin", "foot", "toe")
FORELEG = ("front_thigh", "front_shin", "front_foot", "front_toe")
ARM = ("shoulder", "upper_arm", "forearm", "hand")
PAIRED = (*LEG, *FORELEG, *ARM, "thumb", "eye", "lid")
PARTS = (*TRUNK, *(f"{part}_{side}" for part in PAIRED for side in SIDES))


class Mapping(NamedTuple):
    """The spine, the neck and the fingers are what lies between and beyond these bones. Left and right give facing."""

    is_quadruped: bool
    bones: dict[str, str]  # a bone's name for each of PARTS that has one


def sided(parts: tuple[str, ...], side: str) -> tuple[str, ...]:
    return tuple(f"{part}_{side}" for part in parts)


def label_of(part: str) -> str:
    """As in "Left Upper Arm"."""
    *words, last = part.split("_")
    return " ".join([last, *words] if last in SIDES else [*words, last]).title()
