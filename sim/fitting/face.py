"""The head among the bones beyond the chest, and the eyes and lids in it."""

from itertools import combinations

import numpy as np

from ..rigs.rig import length, square_to
from ..rigs.skeleton import NO_BONE
from .tree import Tree

SKULL = 0.19  # of a leg's length: how far a human's head joint is above the shoulders


def head_in(tree: Tree, chain: list[int], expected: np.ndarray, leg: float, is_quadruped: bool) -> int:
    """The bone with the most flesh and the most features on it. With no flesh, it is the one nearest `expected`."""
    girths = np.array([np.prod(_spread(tree.flesh[bone])[1:]) ** 0.5 for bone in chain])
    girths /= girths.max() or 1
    if is_quadruped:  # whose neck may be thicker than its head
        girths = 0.8 * (np.arange(len(chain)) == np.flatnonzero(girths >= 0.5 * girths.max())[-1])

    def score(place: int) -> float:
        bone = chain[place]
        named = tree.hinted([bone], "head") * (1 - tree.hinted([bone], "end"))
        astray = 4 * length(tree.heads[bone] - expected) / leg if tree.rig.is_bare and not is_quadruped else 0
        features = min(max(len(tree.children[bone]) - 1, 0), 2)
        return girths[place] + 0.45 * features + 0.9 * named - astray - 0.4 * (place == 0) - _is_crown(tree, bone)

    return chain[max(range(len(chain)), key=score)]


def eyes_in(tree: Tree, head: int, frame: np.ndarray) -> tuple[int, int]:
    """Left and right: twins in the front of the head, each amid a ball of flesh, or named as eyes."""
    places = {bone: frame @ (tree.heads[bone] - tree.heads[head]) for bone in tree.below(head)[1:]}
    scores = {bone: _is_ball(tree, bone) + tree.hinted([bone], "eye") for bone in places}
    offers = [bone for bone, place in places.items() if scores[bone] and place[0] > 0]
    twins = [
        (scores[one] + scores[other], *sorted((one, other), key=lambda bone: -places[bone][1]))
        for one, other in combinations(offers, 2)
        if length(places[one] - places[other] * (1, -1, 1)) < 0.3 * abs(places[one][1] - places[other][1])
    ]
    _, left, right = max(twins, default=(0, NO_BONE, NO_BONE))
    return int(left), int(right)


def lid_of(tree: Tree, head: int, eye: int, frame: np.ndarray) -> int:
    """A bone that turns about the same axis as an eye, with its flesh above that."""
    reach = 0.15 * tree.span(head, eye)

    def is_lid(bone: int) -> bool:
        if bone == eye or length(square_to(tree.heads[bone] - tree.heads[eye], frame[1])) > reach:
            return False
        if not len(tree.flesh[bone]):
            return tree.hinted([bone], "lid") > tree.hinted([bone], "lower")
        offset = frame @ (tree.flesh[bone].mean(axis=0) - tree.heads[bone])
        return bool(offset[2] > 0.3 * length(offset)) and not _is_ball(tree, bone)

    return min(filter(is_lid, tree.below(head)[1:]), key=lambda bone: tree.span(bone, eye), default=NO_BONE)


def _is_crown(tree: Tree, bone: int) -> bool:
    """Whether a bone only marks the top of the one before, and so has most of its flesh short of its joint."""
    if tree.children[bone] or not len(tree.flesh[bone]) or tree.parents[bone] == NO_BONE:
        return False
    along = tree.heads[bone] - tree.heads[tree.parents[bone]]
    return bool(np.quantile((tree.flesh[bone] - tree.heads[bone]) @ along, 0.75) < 0)


def _is_ball(tree: Tree, bone: int) -> bool:
    """Whether a bone's flesh is round, and centered on its joint."""
    spread = _spread(tree.flesh[bone])
    if spread[0] <= 0.6 * spread[2]:
        return False
    return (
        length(np.ptp(tree.flesh[bone], axis=0) / 2 + tree.flesh[bone].min(axis=0) - tree.heads[bone]) < spread[0] / 2
    )


def _spread(points: np.ndarray) -> np.ndarray:
    """The standard deviations along the main axes, the least first."""
    return np.sqrt(np.abs(np.linalg.eigvalsh(np.cov(points.T)))) if len(points) > 3 else np.zeros(3)
