"""Which pairs of limbs a body stands on, and so which way is up."""

import math

import numpy as np

from ..rigs.rig import angle_between, length, square_to, unit
from .pairs import Pair
from .tree import Tree

PLUMB = math.cos(math.radians(25))  # legs that are this near an axis of the armature stand along it
LEVEL = 0.12  # sine: the most that a line between hips, or between feet, slopes
ANKLE = math.radians(40)  # a limb whose last bone turns this far from straight down ends in a foot
USUAL_UPS = np.array([[0, 0, 1], [0, 1, 0]])  # of an armature


def plumbed(rough: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Up: the axis that a rough direction is near, if the body lies square to that, or else that direction."""
    up = unit(square_to(rough, across))
    nearest = np.eye(3)[np.abs(up).argmax()] * np.sign(up[np.abs(up).argmax()])
    return nearest if nearest @ up > PLUMB and abs(nearest @ across) < LEVEL else up


def over_feet(rough: np.ndarray, across: np.ndarray, between: np.ndarray) -> np.ndarray:
    """Up for a quadruped, which has `between` from one pair of feet to the other."""
    up = unit(square_to(square_to(rough, across), unit(square_to(between, across))))
    return plumbed(up, across) if abs(plumbed(up, across) @ unit(between)) < LEVEL else up


def start_of(tree: Tree, pair: Pair) -> np.ndarray:
    return tree.heads[[chain[0] for chain in pair.chains]].mean(axis=0)


def tip_of(tree: Tree, pair: Pair) -> np.ndarray:
    return np.mean([tree.end(chain[-1]) for chain in pair.chains], axis=0)


def up_from(tree: Tree, pair: Pair) -> np.ndarray:
    """If the pair were legs."""
    last = tree.heads[[chain[-1] for chain in pair.chains]].mean(axis=0)
    return plumbed(start_of(tree, pair) - last, pair.across)


def _lowest(tree: Tree, pair: Pair, up: np.ndarray) -> float:
    return float((tree.points(bone for chain in pair.chains for bone in tree.below(chain[0])) @ up).min())


def legness(tree: Tree, pair: Pair, longest: float) -> float:
    """Legs are long, reach lower than any other joint, carry the rest of the body above them, and end in feet."""
    up = up_from(tree, pair)
    ground, heights = _lowest(tree, pair, up), tree.heads[list(tree.parents)] @ up
    drop = start_of(tree, pair) @ up - ground
    if drop < 0.45 * pair.length or drop < 0.08 * tree.size:
        return 0
    fleshy = [bone for bone in tree.parents if tree.rig.is_bare or len(tree.flesh[bone])]
    under = max(ground - (tree.heads[fleshy] @ up).min(), 0) / drop
    sole = tree.points(bone for chain in pair.chains for bone in chain)
    sole = square_to(square_to(sole[sole @ up < (sole @ up).min() + 0.12 * drop], up), pair.across)
    return math.sqrt(drop / longest) * math.exp(
        -3 * under
        + 0.3 * float((USUAL_UPS @ up).max() > PLUMB)
        + 0.4 * float(tree.rig.view[2] @ up > PLUMB)
        + 0.2 * float(heights.max() > start_of(tree, pair) @ up)
        + 2 * min(length(np.ptp(sole, axis=0)) / drop, 0.2)
        - 0.08 * min(len(list(tree.above(pair.chains[0][0]))), 8)
        - 0.15 * pair.gap / drop
        - max(length(np.subtract(*(tree.end(chain[-1]) for chain in pair.chains))) / drop - 1, 0)
        + 0.3 * float(angle_between(tree.end(pair.chains[0][-1]) - tree.heads[pair.chains[0][-1]], -up) > ANKLE)
        + 0.2 * (tree.hinted(pair.bones, "leg") - tree.hinted(pair.chains[0][:1], "extra"))
    )


def other_legs(tree: Tree, legs: Pair, pairs: list[Pair], is_sure: bool) -> Pair | None:
    """A pair that stands on the same ground, under the other end of a level trunk."""

    def stands(pair: Pair) -> bool:
        up, trunk = up_from_four(tree, legs, pair), start_of(tree, pair) - start_of(tree, legs)
        drops = [start_of(tree, each) - tip_of(tree, each) for each in (legs, pair)]
        is_level = length(square_to(trunk, up)) > max(0.4 * drops[0] @ up, abs(trunk @ up))
        is_plumb = all(unit(drop) @ up > 0.85 for drop in drops) and up_from(tree, legs) @ up > PLUMB
        return is_level and is_plumb and drops[1] @ up > 0.5 * drops[0] @ up

    up = up_from(tree, legs)
    return min(pairs if is_sure else filter(stands, pairs), key=lambda pair: _lowest(tree, pair, up), default=None)


def up_from_four(tree: Tree, one: Pair, other: Pair) -> np.ndarray:
    rough = sum(start_of(tree, pair) - tip_of(tree, pair) for pair in (one, other))
    return over_feet(np.array(rough), one.across, tip_of(tree, one) - tip_of(tree, other))
