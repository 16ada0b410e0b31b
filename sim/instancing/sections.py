"""How a body is cut into sections, and the few vertices by which the shape of each is judged."""

from typing import NamedTuple

import numpy as np

from ..rigs.lineage import branch
from ..rigs.quaternions import IDENTITY
from ..rigs.skeleton import PELVIS, Skeleton
from .skinning import Bound, rest_matrices, skin_matrices, skinned
from .tolerance import Tolerance

# A face is in a limb if any vertex has so much weight there, and in the body if all have so much. So they overlap.
LIMB_SHARE, BODY_SHARE = 0.12, 0.5
FRAME_MARKERS, SEAM_MARKERS, TIPS = 6, 3, 5  # that give the frame; at a cut; the most on a bone
SHARED = 0.3  # of a vertex, on its second bone
APART = 1.3  # errors between tips
LEAST_WEIGHT = 0.1  # of a bone on a marker
STIFFNESS = 1e-3  # m² for each marker, against turning about an axis that they all lie near


class Section(NamedTuple):
    name: str
    anchor: int  # a bone
    bones: frozenset[int]
    is_limb: bool = True  # it reaches into the body, which holds the cut shut

    def holds(self, bound: Bound) -> np.ndarray:
        """(V,) the share of each vertex's weight that is on its bones."""
        return (np.isin(bound.bones, list(self.bones)) * bound.weights).sum(axis=1)

    def faces(self, bound: Bound, corners: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """(F,) whether each is in it, from the vertex of each corner and each face's first corner."""
        shares = self.holds(bound)[corners]
        if self.is_limb:
            return np.maximum.reduceat(shares, starts) > LIMB_SHARE
        return np.minimum.reduceat(shares, starts) >= BODY_SHARE


INFLUENCE = np.dtype(  # of one bone on one marker, from the bone's joint and times its weight
    [("marker", np.int32), ("bone", np.int32), ("weight", np.float32), ("arm", np.float32, 3), ("swell", np.float32, 3)]
)


class Markers(NamedTuple):
    """A section's frame is that of its anchor bone, moved and turned to where the markers fit their neutral shape."""

    anchor: int
    influences: np.ndarray  # INFLUENCE
    gains: np.ndarray  # (M,)
    shares: np.ndarray  # (F,) of the middle, for the first few
    levers: np.ndarray  # (F, 3, 3): the turn, as a vector, for each one's place about the middle

    def only(self, chosen: list[int]) -> "Markers":
        """They start with those that give the frame."""
        numbers = np.full(len(self.gains), -1)
        numbers[chosen] = range(len(chosen))
        influences = self.influences.copy()
        influences["marker"] = numbers[influences["marker"]]
        return self._replace(influences=influences[influences["marker"] >= 0], gains=self.gains[chosen])


def cut(skeleton: Skeleton, gazes: bool, walks: bool, gestures: bool) -> tuple[Section, ...]:
    """Parts that move each in their own way need far fewer poses apart than together, but each costs time to place."""
    roots = {f"Leg {number}": leg.thigh for number, leg in enumerate(skeleton.legs, 1) if walks}
    roots |= {f"Arm {number}": arm.upper for number, arm in enumerate(skeleton.arms, 1) if gestures}
    roots |= {"Head": skeleton.head} if gazes and skeleton.head != PELVIS else {}
    limbs = [Section(name, root, frozenset(branch(skeleton, root))) for name, root in roots.items()]
    rest = frozenset(range(len(skeleton.names) + 1)).difference(*(limb.bones for limb in limbs))
    kept = (word for word, limb in (("Legs", "Leg 1"), ("Arms", "Arm 1"), ("Head", "Head")) if limb not in roots)
    return Section(" ".join(("Trunk", *kept)), (PELVIS, *skeleton.spine)[-1], rest, is_limb=False), *limbs


def markers_of(skeleton: Skeleton, section: Section, bound: Bound, tolerance: Tolerance) -> Markers:
    """From the vertices of a section's faces."""
    is_seam = (section.holds(bound) < BODY_SHARE) & section.is_limb
    seam = np.flatnonzero(is_seam)[_spread(bound.points[is_seam], SEAM_MARKERS)]
    standing = _standing(skeleton, bound)
    framing = np.r_[_spread(standing, FRAME_MARKERS), seam].astype(int)
    chosen = bound.only(np.r_[framing, _tips(bound, standing, APART * tolerance.error)])
    gains, standing = np.ones(len(chosen.points)), standing[framing]
    gains[len(framing) - len(seam) : len(framing)] = tolerance.seam_gain
    shares = gains[: len(framing)] ** 2 / (gains[: len(framing)] ** 2).sum()
    crosses = np.cross((standing - shares @ standing)[:, None], np.eye(3)).transpose(0, 2, 1)
    inertia = np.einsum("m,mij,mkj->ik", shares, crosses, crosses) + STIFFNESS * np.eye(3)
    levers = np.linalg.inv(inertia) @ (shares[:, None, None] * crosses)
    return Markers(
        section.anchor, _influences(skeleton, chosen), *(one.astype(np.float32) for one in (gains, shares, levers))
    )


def _standing(skeleton: Skeleton, bound: Bound) -> np.ndarray:
    return skinned(bound, skin_matrices(skeleton, np.tile(IDENTITY, (1, len(skeleton.names), 1)), np.zeros((1, 3))))[0]


def _tips(bound: Bound, standing: np.ndarray, apart: float) -> list[int]:
    """The extremes of each bone's flesh, and of what it shares with another. None is near another."""
    chosen: list[int] = []
    shared = bound.weights[:, 1:2].sum(axis=1) > SHARED
    pairs = np.where(shared[:, None], np.sort(bound.bones[:, :2]), bound.bones[:, :1])[:, [0, -1]]
    for first, second in np.unique(pairs, axis=0)[::-1]:
        own = np.flatnonzero((pairs[:, 0] == first) & (pairs[:, 1] == second))
        for vertex in own[_spread(standing[own], TIPS)].tolist():
            if np.linalg.norm(standing[chosen] - standing[vertex], axis=1).min(initial=np.inf) > apart:
                chosen.append(vertex)
    return chosen


def _spread(points: np.ndarray, count: int) -> list[int]:
    """Each is the farthest from those before."""
    chosen: list[int] = []
    gaps = np.linalg.norm(points - points.sum(axis=0) / max(len(points), 1), axis=1)
    for _ in range(min(count, len(points))):
        chosen.append(int(gaps.argmax()))
        gaps = np.minimum(np.linalg.norm(points - points[chosen[-1]], axis=1), gaps if chosen[1:] else np.inf)
    return chosen


def _influences(skeleton: Skeleton, markers: Bound) -> np.ndarray:
    weights = np.where(markers.weights >= np.minimum(LEAST_WEIGHT, markers.weights[:, :1]), markers.weights, 0)
    rows, ranks = np.nonzero(weights)
    bones, shares = markers.bones[rows, ranks], (weights / weights.sum(axis=1, keepdims=True))[rows, ranks]
    bones = np.where(bones < len(skeleton.names), bones, PELVIS)
    matrices, table = rest_matrices(skeleton)[bones, :3], np.zeros(len(rows), INFLUENCE)
    table["marker"], table["bone"], table["weight"] = rows, bones, shares
    table["arm"] = shares[:, None] * (
        np.einsum("nij,nj->ni", matrices[..., :3], markers.points[rows]) + matrices[..., 3]
    )
    table["swell"] = shares[:, None] * np.einsum("nij,nj->ni", matrices[..., :3], markers.swells[rows])
    return table
