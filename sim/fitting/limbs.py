"""Which bones of a limb's chain are its joints, among twist bones, hip bones, toes and fingers.

Every choice of three joints gets a cost for being unlike a leg or an arm, and the cheapest wins.
"""

import math
from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..rigs.rig import angle_between, length, square_to, unit
from ..rigs.skeleton import NO_BONE
from .pairs import Pair
from .tree import Tree

NAMED = 0.15  # what a fitting name takes off the cost
WRIST = 0.72  # of the way from elbow to fingertips
PASTERN = 0.25  # of a quadruped's leg: its foot starts below this height
STRAIGHT = math.radians(0.5)  # a joint that bends less only splits a bone

Joints = tuple[int, int, int]  # places in a chain; the place after its last bone is its end


class Limb:
    def __init__(self, tree: Tree, pair: Pair, side: int) -> None:
        self.tree, self.chain, self.across = tree, pair.chains[side], pair.across
        self.points = np.vstack([tree.heads[self.chain], tree.end(self.chain[-1])])
        self.along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(self.points, axis=0), axis=1))])
        self.total, self.count = self.along[-1], len(self.chain)
        twin = tree.heads[pair.chains[1 - side]]
        self.gaps = np.linalg.norm(self.points[:, None] - twin, axis=2).min(axis=1) / self.total

    def bone(self, place: int) -> int:
        return self.chain[place] if 0 <= place < self.count else NO_BONE

    def is_split(self, place: int) -> bool:
        return angle_between(*np.diff(self.points[place - 1 : place + 2], axis=0)) < STRAIGHT

    def is_fork(self, place: int) -> bool:
        """Whether several chains go on from a bone, as fingers do."""
        return place < self.count and len(self.onward(self.chain[place], place)) > 1

    def onward(self, bone: int, place: int) -> list[int]:
        """The children of a bone that reach well past a place in the chain, but not as far as a whole limb."""
        start, way = self.points[place], unit(self.points[-1] - self.points[place])
        least = 0.4 * length(self.points[-1] - start)
        tips = {child: self.tree.end(self.tree.longest(child)[1][-1]) for child in self.tree.children[bone]}
        return [child for child, tip in tips.items() if (tip - start) @ way > least or self._is_thumb(child, start)]

    def _is_thumb(self, bone: int, wrist: np.ndarray) -> bool:
        return bool(self.tree.children[bone]) and length(self.tree.heads[bone] - wrist) < 0.1 * self.total

    def kinks(self, start: int, end: int) -> float:
        """Bones between two joints should only split the way evenly."""
        way = self.points[end] - self.points[start]
        inner = (self.points[start + 1 : end] - self.points[start]) / (length(way) + 1e-9 * self.total)
        off, shares = np.linalg.norm(square_to(inner, unit(way)), axis=1), inner @ unit(way)
        return float(np.sum(4 * off + 0.05 + 0.3 * (np.abs(shares - 0.5) > 0.35)))

    def shared_cost(self, joints: Joints, parts: tuple[str, str, str]) -> float:
        named = sum(
            self.tree.hinted(self.chain[place : place + 1], part) for place, part in zip(joints, parts, strict=True)
        )
        return self.kinks(*joints[:2]) + self.kinks(*joints[1:]) + 0.6 * (joints[2] == self.count) - NAMED * named


def leg_bones(tree: Tree, pair: Pair) -> list[tuple[int, ...]]:
    """The thigh, shin, foot and toe of each side of a biped."""
    return [
        (*map(limb.bone, joints), limb.bone(_toe(limb, joints[2]))) for limb, joints in _cheapest(tree, pair, _leg_cost)
    ]


def arm_bones(tree: Tree, pair: Pair) -> list[tuple[int, ...]]:
    """The shoulder, upper arm, forearm and hand of each side."""
    arms: list[tuple[int, ...]] = []
    choices = (_cheapest(tree, each, _arm_cost) for each in _without_props(tree, pair))
    for limb, (upper, fore, hand) in min(choices, key=lambda sides: sum(_arm_cost(*side) for side in sides)):
        digits = [bone for bone in limb.onward(limb.bone(fore), hand) if tree.children[bone]]
        is_finger = len(digits) > 1 and not limb.is_fork(hand)
        arms.append(
            (limb.bone(upper - 1), limb.bone(upper), limb.bone(fore), NO_BONE if is_finger else limb.bone(hand))
        )
    return arms


def _without_props(tree: Tree, pair: Pair) -> list[Pair]:
    """The pair as it is, and less the last bones that may only hold a prop: rigid ones, or those on one side."""

    def to_skin(chain: list[int]) -> list[int]:
        return chain[: 1 + max((place for place, bone in enumerate(chain) if tree.is_skinned(bone)), default=0)]

    (first, second), fewer = pair.chains, min(map(len, pair.chains))
    cuts = (to_skin(first), to_skin(second)), (first[:fewer], second[:fewer])
    return [pair, *(pair._replace(chains=cut) for cut in cuts if min(map(len, cut)) > 2 and cut != pair.chains)]


def beast_leg_bones(tree: Tree, pair: Pair, up: np.ndarray) -> list[tuple[int, ...]]:
    """The same for a quadruped, whose shin starts at the joint that folds the leg best."""
    legs = []
    for limb in (Limb(tree, pair, side) for side in range(2)):
        heights = limb.points @ up - (tree.points(limb.chain) @ up).min()
        first = next((place for place in range(limb.count - 2) if limb.gaps[place] > 0.04), 0)
        joints = [place for place in range(first, limb.count) if place == first or not limb.is_split(place)]
        joints = [*(joints if len(joints) > 2 else range(first, limb.count)), limb.count]
        lowest = max(PASTERN * heights[first], min(heights[joints[-2]], 1.5 * PASTERN * heights[first]))
        foot = next((index for index in range(2, len(joints)) if heights[joints[index]] <= lowest), len(joints) - 1)
        thigh, *middle = joints[_is_girdle(limb, joints[: foot + 1]) : foot]
        shin = max(middle, key=lambda place: _fold(limb, thigh, place, joints[foot]))
        toe = joints[min(foot + 1, len(joints) - 1)]
        legs.append(tuple(map(limb.bone, (thigh, shin, joints[foot], toe))))
    return legs


def _is_girdle(limb: Limb, joints: list[int]) -> bool:
    """A shoulder blade or a hip bone runs out to the side, or is the first of four bones above the foot."""
    is_sideways = abs(unit(limb.points[joints[1]] - limb.points[joints[0]]) @ limb.across) > 0.3
    is_named = bool(limb.tree.hinted([limb.bone(joints[0])], "girdle"))
    return len(joints) > 4 or (len(joints) > 3 and (is_sideways or is_named))


def _fold(limb: Limb, thigh: int, shin: int, foot: int) -> float:
    """Long levers on both sides of a joint that is bent already."""
    upper, lower = np.diff(limb.points[[thigh, shin, foot]], axis=0)
    return length(upper) * length(lower) * (0.15 + angle_between(upper, lower))


def _cheapest(tree: Tree, pair: Pair, cost: Callable[[Limb, Joints], float]) -> list[tuple[Limb, Joints]]:
    """Sides with as many bones choose together."""
    limbs = [Limb(tree, pair, side) for side in range(2)]
    costs = [{joints: cost(limb, joints) for joints in combinations(range(limb.count + 1), 3)} for limb in limbs]
    if limbs[0].count == limbs[1].count:
        costs = 2 * [{joints: costs[0][joints] + costs[1][joints] for joints in costs[0]}]
    return [(limb, min(each, key=each.__getitem__)) for limb, each in zip(limbs, costs, strict=True)]


def _unlike(one: float, other: float) -> float:
    return abs(math.log((one + 1e-12) / (other + 1e-12))) if one and other else 10.0


def _leg_cost(limb: Limb, joints: Joints) -> float:
    upper, lower = np.diff(limb.points[list(joints)], axis=0)
    return (
        limb.shared_cost(joints, ("thigh", "shin", "foot"))
        + _unlike(length(upper), length(lower))
        + 0.5 * angle_between(upper, lower)
        + 1.5 * (1 - (length(upper) + length(lower)) / limb.total)
        + 2 * (limb.gaps[joints[0]] < 0.04)
    )


def _arm_cost(limb: Limb, joints: Joints) -> float:
    upper, fore = np.linalg.norm(np.diff(limb.points[list(joints)], axis=0), axis=1)
    hand = limb.total - limb.along[joints[2]]
    if joints[2] == limb.count:
        fore, hand = WRIST * fore, (1 - WRIST) * fore
    return (
        limb.shared_cost(joints, ("upper_arm", "forearm", "hand"))
        + _unlike(upper, 1.05 * fore)
        + 0.8 * _unlike(hand + 0.1 * (upper + fore), 0.43 * (upper + fore))
        + 3 * max(limb.along[joints[0]] / limb.total - 0.25, 0)
        + (limb.gaps[joints[0]] < 0.12)
        - 0.5 * limb.is_fork(joints[2])
    )


def _toe(limb: Limb, foot: int) -> int:
    """The first joint that is well along the foot."""
    reach = limb.total - limb.along[foot]
    return next((p for p in range(foot + 1, limb.count) if limb.along[p] - limb.along[foot] > 0.3 * reach), limb.count)
