"""The bones of a rig that are body, joined as a body is: under one root, with no controls and no loose feet."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..rigs.rig import SKINNED, Rig, length, unit
from ..rigs.skeleton import NO_BONE
from .hints import hints_of

TOUCHING = 0.002  # of a rig's size: places this near are the same
LOOSE_REACH = 0.3  # of a rig's size: the most that a loose foot or hand measures


class Tree:
    """Bones have their indices in the rig. Those in `wanted` are kept even if they move nothing."""

    def __init__(self, rig: Rig, wanted: Iterable[int] = ()) -> None:
        self.rig, self.heads = rig, rig.heads
        self.size = length(np.ptp(rig.heads[~rig.is_control | rig.is_control.all()], axis=0)) or 1.0
        self.flesh = [_flesh_of(rig, bone) for bone in range(len(rig.names))]
        self._skinned = set(np.unique(rig.flesh.owners[rig.flesh.parts == SKINNED]).tolist())
        self._ends: dict[tuple[int, int], np.ndarray] = {}  # by bone and parent
        self.parents = _joined(rig, set(wanted), TOUCHING * self.size)
        self.children: dict[int, list[int]] = {bone: [] for bone in (NO_BONE, *self.parents)}
        for bone, parent in self.parents.items():
            self.children[parent].append(bone)
        self._join_roots()
        self._join_loose_ends()

    def hang(self, bone: int, parent: int) -> None:
        self.children[self.parents[bone]].remove(bone)
        self.children[parent].append(bone)
        self.parents[bone] = parent

    def above(self, bone: int) -> Iterator[int]:
        return line_from(self.parents, bone)

    def below(self, bone: int) -> list[int]:
        """The bone and its descendants, each after its parent."""
        bones = [bone]
        for each in bones:
            bones.extend(self.children[each])
        return bones

    def way(self, start: int, end: int) -> list[int]:
        """The bones from one to another, with both."""
        rising, falling = list(self.above(start)), list(self.above(end))
        top = next(bone for bone in rising if bone in falling)
        return rising[: rising.index(top) + 1] + falling[: falling.index(top)][::-1]

    def longest(self, bone: int) -> tuple[float, list[int]]:
        """The length and the bones of the longest chain from a bone."""
        chains = [(self.span(bone, child), *self.longest(child)) for child in self.children[bone]]
        if not chains:
            return length(self.end(bone) - self.heads[bone]), [bone]
        first, rest, chain = max(chains, key=lambda each: each[0] + each[1])
        return first + rest, [bone, *chain]

    def span(self, one: int, other: int) -> float:
        return length(self.heads[one] - self.heads[other])

    def end(self, bone: int) -> np.ndarray:
        """Where a bone with no child ends: at the far side of its flesh."""
        if (key := (bone, self.parents[bone])) not in self._ends:
            self._ends[key] = self._far_side(bone)
        return self._ends[key]

    def _far_side(self, bone: int) -> np.ndarray:
        head, flesh = self.heads[bone], self.flesh[bone]
        if not len(flesh):
            return self.rig.tails[bone] if self.rig.is_bare else head
        onward = next((head - self.heads[other] for other in self.above(bone) if self.span(bone, other)), head * 0)
        way = unit(flesh.mean(axis=0) - head if self.is_skinned(bone) else onward)
        return head + way * max(((flesh - head) @ way).max(), 0)

    def is_skinned(self, bone: int) -> bool:
        return bone in self._skinned

    def points(self, bones: Iterable[int]) -> np.ndarray:
        """The flesh of bones, with their joints and ends."""
        return np.vstack([part for bone in bones for part in (self.flesh[bone], self.heads[bone], self.end(bone))])

    def hinted(self, bones: Iterable[int], hint: str) -> float:
        """1 if the name of any of the bones suggests it, else 0."""
        return float(any(hint in hints_of(self.rig.names[bone]) for bone in bones))

    def _gap(self, bone: int, point: np.ndarray) -> float:
        near = self.points([bone]) if not self.children[bone] else self.heads[[bone, *self.children[bone]]]
        return float(np.linalg.norm(np.vstack([near, self.rig.tails[bone]]) - point, axis=1).min())

    def _join_roots(self) -> None:
        """Hang each lesser root on the bone that it starts nearest to, the nearest first."""
        roots = sorted(self.children[NO_BONE], key=lambda root: -len(self.below(root)))
        gaps = {root: {bone: self._gap(bone, self.heads[root]) for bone in self.parents} for root in roots[1:]}
        while gaps:
            body = self.below(roots[0])
            _, _, root, parent = min(
                (near[bone], -self.span(root, bone), root, bone) for root, near in gaps.items() for bone in body
            )
            self.hang(root, parent)
            del gaps[root]

    def _join_loose_ends(self) -> None:
        """Hang a foot or a hand that is parented to a fleshless root on the limb that ends at it."""
        for bone, parent in list(self.parents.items()):
            if parent == NO_BONE or not self._is_root(parent) or self.longest(bone)[0] > LOOSE_REACH * self.size:
                continue
            own = self.below(bone)
            tips = [
                tip
                for tip in self.parents
                if not self.children[tip] and tip not in own and len(self.way(tip, parent)) > 2
            ]
            tips = [tip for tip in tips if self._leads_to(tip, bone)]
            if tips:
                self.hang(bone, min(tips, key=lambda tip: self._gap(tip, self.heads[bone])))

    def _leads_to(self, tip: int, bone: int) -> bool:
        """Whether a limb's last bone ends at a bone, or points at it from about its own length away."""
        before, onward = np.diff(self.heads[[self.parents[tip], tip, bone]], axis=0)
        is_next = unit(before) @ unit(onward) > 0.85 and length(before) / 2 < length(onward) < 2 * length(before)
        is_near = self._gap(tip, self.heads[bone]) < self.span(bone, self.parents[bone]) / 3
        return bool(is_near or (is_next and self.longest(bone)[0] < length(before) + length(onward)))

    def _is_root(self, bone: int) -> bool:
        if self.rig.is_bare:
            return self.parents[bone] == NO_BONE
        return not any(len(self.flesh[other]) for other in self.above(bone))


def _flesh_of(rig: Rig, bone: int) -> np.ndarray:
    """A bone's skin, or if it has none, its rigid parts. On a bone with skin they are hats, capes and the like."""
    owned = rig.flesh.owners == bone
    skin = owned & (rig.flesh.parts == SKINNED)
    return rig.flesh.points[skin if skin.any() else owned]


def _joined(rig: Rig, wanted: set[int], touching: float) -> dict[int, int]:
    """The parent of each bone that is used or wanted, and of those that they hang on."""
    is_joint = ~rig.is_control | rig.is_used | rig.is_control.all()
    is_joint[list(wanted)] = True
    parents = dict.fromkeys(np.flatnonzero(is_joint).tolist(), NO_BONE)
    is_direct = {bone: rig.parents[bone] in parents for bone in parents}
    parents |= {bone: rig.parents[bone] for bone in parents if is_direct[bone]}
    for bone in (bone for bone in parents if not is_direct[bone]):
        offers = _offered_parents(rig, bone, is_joint, touching)
        parents[bone] = next((other for other in offers if bone not in line_from(parents, other)), NO_BONE)
    needed = parents if rig.is_bare else {*np.flatnonzero(rig.is_used).tolist(), *wanted}
    kept = {other for bone in needed for other in line_from(parents, bone)}
    return {bone: parent for bone, parent in parents.items() if bone in kept}


def _offered_parents(rig: Rig, bone: int, is_joint: np.ndarray, touching: float) -> Iterator[int]:
    """For a bone under controls: joints that lie where its parent does, that end at it, or lie at other ancestors."""

    def at(places: np.ndarray, place: np.ndarray) -> np.ndarray:
        return is_joint & (np.linalg.norm(places - place, axis=1) < touching)

    def twins(other: int) -> list[int]:
        return np.flatnonzero(at(rig.heads, rig.heads[other]) & at(rig.tails, rig.tails[other])).tolist()

    ancestors = [other for other in line_from(dict(enumerate(rig.parents)), bone) if bone not in twins(other)]
    yield from twins(ancestors[0]) if ancestors else ()
    yield from np.flatnonzero(at(rig.tails, rig.heads[bone])).tolist()
    for ancestor in ancestors[1:]:
        yield from twins(ancestor)


def line_from(parents: dict[int, int], bone: int) -> Iterator[int]:
    """The bone, and then its ancestors."""
    while bone != NO_BONE:
        yield bone
        bone = parents[bone]
