"""Convex cells cut by segments, each along its whole chord, until no segment runs through a face.

A chord of a convex face leaves two convex faces whatever the segments are, so they may cross, repeat or be needless.
"""

import numpy as np

from ..areas import cross
from ..progress import Progress, Work
from .arrays import bounds_of, components, cycles, owners_of
from .cells import NONE
from .rings import Rings
from .splitting import POINT, SEGMENT, SIDE, TASK, USED, Cutting, Faces, clip_all, cut_all
from .tree import Boxes, boxes_of, pair_batches, tree_of


def chord_steps(
    cells: Rings, twins: np.ndarray, boxes: Boxes, segments: np.ndarray, tolerance: float
) -> Work[tuple[Faces, np.ndarray]]:
    """Cut cells by the (S, 2, 3) segments in their boxes, but shave nothing thinner than the tolerance.

    Gives the faces and the number of sides of each.
    """
    faces, bounds = _faces_of(cells, twins), bounds_of(cells.counts)
    segments = segments[_cutting_order(segments)]
    plan, found = np.ascontiguousarray(segments[:, :, :2]).reshape(-1, 4).view(SEGMENT).ravel(), []
    for share, homes, near in pair_batches(tree_of(boxes_of(segments)), boxes):
        clipped, kept = plan[near], np.empty(len(near), bool)
        clip_all(faces, bounds[homes], clipped, tolerance, kept)
        found.append((homes[kept], near[kept], clipped[kept]))
        yield Progress(share / 2, "Cutting along areas")
    homes, near, clipped = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    clipped, spans = clipped[np.lexsort((near, homes))], bounds_of(np.bincount(homes, minlength=len(cells.counts)))
    room = 4 * len(clipped) + 16
    while True:
        used = np.array([(len(faces.sides), len(faces.points))], USED)
        sides, points = np.r_[faces.sides, np.zeros(3 * room, SIDE)], np.r_[faces.points, np.zeros(room, POINT)]
        stacks = np.empty(room, TASK), np.empty(room, SEGMENT)
        if cut_all(Cutting(sides, points, used, tolerance), bounds, spans, clipped, *stacks):
            return _face_by_face(Faces(sides[: used["sides"][0]], points[: used["points"][0]]))
        room *= 4


def plan_of(faces: Faces) -> np.ndarray:
    """(N, 2) where each side starts."""
    return np.c_[faces.points["x"], faces.points["y"]][faces.sides["origin"]]


def centroids(rings: Rings) -> np.ndarray:
    """(R, 2) of convex rings."""
    homes, firsts = owners_of(rings.counts), rings.points[bounds_of(rings.counts)[:-1]]
    tails = rings.points - firsts[homes]
    heads = tails[rings.following()]
    weights = np.maximum(cross(tails, heads), 1e-30)
    sums = np.column_stack([np.bincount(homes, weights * axis) for axis in (tails + heads).T])
    return firsts + sums / (3 * np.bincount(homes, weights))[:, None]


def fanned(faces: Faces, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Triangles that fill the faces: (3 T,) origins, (3 T,) twins and (T,) faces.

    A face of more than three sides is a fan round a new point, whose number is the face's past all the others.
    """
    sides, homes = faces.sides, owners_of(counts)
    fan = (counts > 3)[homes]
    places = bounds_of(np.where(fan, 3, 1))
    origins, twins, owners = np.empty((3, places[-1]), np.int64)
    places, nexts = places[:-1], sides["next"][fan]
    origins[places], twins[places], owners[places] = sides["origin"], np.r_[places, NONE][sides["twin"]], homes
    origins[places[fan] + 1], origins[places[fan] + 2] = sides["origin"][nexts], len(faces.points) + homes[fan]
    twins[places[fan] + 1], twins[places[nexts] + 2] = places[nexts] + 2, places[fan] + 1
    return origins, twins, owners[::3]


def _faces_of(cells: Rings, twins: np.ndarray) -> Faces:
    sides, glued = np.zeros(len(twins), SIDE), np.flatnonzero(twins != NONE)
    sides["twin"], sides["next"], sides["cell"] = twins, cells.following(), owners_of(cells.counts)
    sides["origin"] = components(len(twins), glued, sides["next"][twins[glued]])
    sides["edge"] = np.arange(len(sides))
    points = np.ones(sides["origin"].max() + 1, POINT)
    points["edge"][sides["origin"]] = sides["edge"]
    points["x"], points["y"] = cells.points[points["edge"]].T
    return Faces(sides, points)


def _cutting_order(segments: np.ndarray) -> np.ndarray:
    """At random, so that few are cut in two, but long ones tend to come first, since their lines are the surest."""
    lengths = np.hypot(*(segments[:, 1] - segments[:, 0])[:, :2].T)
    return np.argsort(-lengths * np.random.default_rng(0).uniform(1, 2, len(lengths)), kind="stable")


def _face_by_face(faces: Faces) -> tuple[Faces, np.ndarray]:
    order, counts = cycles(faces.sides["next"])
    moved, sides = np.full(len(order) + 1, NONE), faces.sides[order]  # the last entry keeps NONE as it is
    moved[order] = np.arange(len(order))
    sides["twin"], sides["next"] = moved[sides["twin"]], moved[sides["next"]]
    return Faces(sides, faces.points), counts
