"""What describes a built-in person.

Heights and thicknesses are in metres on the reference human, on which everyone is modeled before they take their own
proportions. A factor of 1 is as on the reference.
"""

from typing import NamedTuple


class Build(NamedTuple):
    curves: float = 0  # from 0 for a man's chest, waist and hips to 1 for a woman's
    fat: float = 0  # from -0.4 for thin to 1 for stout
    muscle: float = 0  # from -1 for slight to 1 for athletic
    breadth: float = 1  # factor on the width of the chest and shoulders
    trunk: float = 1  # factor on the length of the back
    neck: float = 1  # factor on its length
    head: float = 1  # factor on its size, as are the next two
    hands: float = 1
    feet: float = 1
    stoop: float = 0  # m ahead for each metre up the chest


class Face(NamedTuple):
    """Factors, unless a range is given."""

    jaw: float = 1  # width
    length: float = 1  # from the eyes to the chin
    nose: float = 1
    lips: float = 1
    brows: float = 1
    cheeks: float = 0  # from -1 for hollow to 1 for round
    age: float = 0  # from 0 to 1: folds, jowls and heavy lids
    lashes: bool = False  # long ones, under arched brows
    smile: float = 1


class Hair(NamedTuple):
    line: tuple[tuple[float, float], ...]  # degrees from the front toward the left, and the height of its edge there
    top: float  # thickness at the crown
    sides: float
    locks: float = 0  # depth of the grooves between locks
    curls: float = 0  # depth of those between curls
    quiff: float = 0  # more thickness over the forehead
    hangs: bool = False  # straight down from the widest of the skull, over the ears
    bald: bool = False  # on top


class Top(NamedTuple):
    hem: float  # height
    cuff: float  # height at which the sleeves end
    ease: float  # between it and the body
    drape: float = 0.8  # from 0 where it follows the waist to 1 where it hangs straight
    scoop: float = 0  # how far its neckline dips below a crew neck's
    folds: float = 0  # depth of those below the chest
    ribbed: bool = False  # drawn in at the hem and cuffs
    sleeves: str = "top"  # their part
    stripes: tuple[float, ...] = ()  # a height within each band that is of the part "trim"


class Bottom(NamedTuple):
    hem: float  # height
    ease: float
    drape: float = 0.8  # from 0 where it follows the legs to 1 where it hangs straight
    skirt: bool = False


class Shoes(NamedTuple):
    top: float  # height
    sole: float  # thickness
    toe: float  # factor on the height of the toe box
    sporty: bool = False  # with white soles and laces


class Figure(NamedTuple):
    """One of the meshes that everyone shares."""

    name: str
    height: float  # m in the world, in shoes
    speed: float  # m/s, of an easy walk
    weight: float  # how common it is
    build: Build
    face: Face
    hair: Hair
    top: Top
    bottom: Bottom
    shoes: Shoes
    extras: tuple[str, ...]  # keys of body.HEADWEAR and body.TRIMMINGS
    decks: tuple[str, str, str, str, str]  # for hair, top, trim, bottom and shoes: keys of palettes.DECKS
