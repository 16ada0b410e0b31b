"""The limbs of a body: chains that leave one bone, have bones of the same lengths, and start side by side."""

from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from ..rigs.rig import length, unit
from .tree import Tree

SHORTEST = 0.06  # of a rig's size
UNEVEN, SLACK = 0.15, 0.01  # twin bones may differ by this share of their length, and this of the rig's size
APART = 0.05  # of a limb's length: where a pair is this far apart, it shows which way is across
IN_LINE = 0.8  # cosine: pairs of one body lie this nearly the same way across it
CANDIDATES = 64  # pairs with the most votes, of which one shows that way


class Pair(NamedTuple):
    chains: tuple[list[int], list[int]]  # each from its first bone to its tip
    length: float  # over which they are alike
    across: np.ndarray  # (3,) unit: from the second chain to the first
    gap: float  # between them, where they start

    @property
    def bones(self) -> list[int]:
        return [*self.chains[0], *self.chains[1]]

    @property
    def merit(self) -> float:
        """Its length, less for chains with unlike numbers of bones: a big head can be as long as an arm."""
        fewer, more = sorted(map(len, self.chains))
        return self.length * fewer / more

    def swapped(self) -> "Pair":
        return self._replace(chains=self.chains[::-1], across=-self.across)


def find_pairs(tree: Tree) -> list[Pair]:
    """The longest first, and all with their first chain on the same side. Fingers are within a limb, so no pairs."""
    offers = [pair for parent in tree.parents for pair in _offers(tree, parent)]
    if not offers:
        return []
    across = _across(offers)
    pairs: list[Pair] = []
    taken: set[int] = set()
    for pair in sorted(offers, key=lambda pair: -pair.merit * abs(pair.across @ across)):
        if abs(pair.across @ across) > IN_LINE and taken.isdisjoint(pair.bones):
            pairs.append(pair if pair.across @ across > 0 else pair.swapped())
            taken.update(*(tree.below(chain[0]) for chain in pair.chains))
    return pairs


def _across(offers: list[Pair]) -> np.ndarray:
    """The way that most pairs lie. Strands of hair or of a skirt, which all match each other, share their votes."""
    rivals = Counter(chain[0] for pair in offers for chain in pair.chains)
    votes = [pair.merit**3 / (pair.length + pair.gap) / max(rivals[c[0]] for c in pair.chains) for pair in offers]
    ways = np.array([pair.across for pair in offers])
    likely = ways[np.argsort(np.negative(votes), kind="stable")[:CANDIDATES]]
    return likely[((likely @ ways.T) ** 8 @ votes).argmax()]


def _offers(tree: Tree, parent: int) -> list[Pair]:
    reaches = {child: tree.longest(child)[0] for child in tree.children[parent]} if tree.children[parent][1:] else {}
    offers = []
    for one, other in combinations([child for child, reach in reaches.items() if reach > SHORTEST * tree.size], 2):
        alike, first, second = _match(tree, (parent, parent), one, other, skips=1)
        if alike < 0.6 * min(reaches[one], reaches[other]) or alike < 0.3 * max(reaches[one], reaches[other]):
            continue
        first, second = (chain[:-1] + tree.longest(chain[-1])[1] for chain in (first, second))
        gaps = [tree.heads[left] - tree.heads[right] for left, right in zip(first, second, strict=False)]
        gap = next((gap for gap in gaps if length(gap) > APART * alike), tree.end(first[-1]) - tree.end(second[-1]))
        offers.append(Pair((first, second), alike, unit(gap), length(gap)))
    return offers


def _match(
    tree: Tree, anchors: tuple[int, int], one: int, other: int, skips: int
) -> tuple[float, list[int], list[int]]:
    """The longest chains from two bones that are alike, and their length. One may have `skips` bones more."""
    near, far = tree.span(anchors[0], one), tree.span(anchors[1], other)
    options: list[tuple[float, list[int], list[int]]] = [(-np.inf, [], [])]
    if abs(near - far) <= UNEVEN * max(near, far) + SLACK * tree.size:
        if not (tree.children[one] and tree.children[other]):
            return min(tree.longest(one)[0], tree.longest(other)[0]) - abs(near - far), [one], [other]
        options.append((0, [one], [other]))
        for left, right in product(tree.children[one], tree.children[other]):
            alike, first, second = _match(tree, (one, other), left, right, skips)
            step = min(tree.span(one, left), tree.span(other, right)) - abs(near - far)
            options.append((alike + step, [one, *first], [other, *second]))
    elif skips and near < far:
        found = (_match(tree, anchors, child, other, skips - 1) for child in tree.children[one])
        options += [(alike, [one, *first], second) for alike, first, second in found]
    elif skips:
        found = (_match(tree, anchors, one, child, skips - 1) for child in tree.children[other])
        options += [(alike, first, [other, *second]) for alike, first, second in found]
    return max(options, key=lambda option: option[0])
