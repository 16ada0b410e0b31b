"""The poses of one section of one character that its people share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..rigs.skeleton import Skeleton
from .search import index_of, nearest, nearest_of_all, uncovered
from .sections import Markers
from .shapes import Shapes, bones_of, shapes_of
from .skinning import rigid, skin_matrices

MOST_ENTRIES = 3000  # entries: the index grows as their square, and so does Blender's time for a frame
# In errors, by the number of people who share a dictionary. The poses of a few leave gaps between entries. Those of
# thousands make the reaches overlap so far that hardly any pose is near the edge of its own.
SHARERS = 1000, 5000
REACHES = 0.9, 1.1  # of an entry
LENIENCES = 1.8, 3  # by which a pose that was not learned from may miss its entry; past that it is skinned on its frame
UNSEEN = 0.05  # errors by which a marker that is not kept may be out of reach
TRIALS, MOST_TRIALS = 500, 4000  # poses that are kept from each lesson, and in all, to find which markers matter
BLIND = 0.0005  # share of those whose error the markers may miss
STRANGE = -2  # in place of an entry, for a pose that is near none


class Samples(NamedTuple):
    """Poses, with the build of whoever has each."""

    rotations: np.ndarray  # (P, B, 4)
    builds: np.ndarray  # (P,) steps

    def only(self, chosen: np.ndarray) -> "Samples":
        return Samples(self.rotations[chosen], self.builds[chosen])


def joined_samples(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def no_samples(skeleton: Skeleton) -> Samples:
    return Samples(np.zeros((0, len(skeleton.names), 4), np.float32), np.zeros(0, int))


class Tolerance(NamedTuple):
    error: float  # m in character space
    sharers: int  # people of the character

    @property
    def reach(self) -> float:
        """m. Blender's time for a frame grows with the entries, and those as the inverse cube of this."""
        return self.error * float(np.interp(self.sharers, SHARERS, REACHES))

    @property
    def lenience(self) -> float:
        return self.error * float(np.interp(self.sharers, SHARERS, LENIENCES))


class Dictionary:
    """It learns, settles, and then names the entry for any pose. That depends only on the pose and the learning."""

    def __init__(self, skeleton: Skeleton, markers: Markers, tolerance: Tolerance) -> None:
        self.skeleton, self.markers, self.tolerance = skeleton, markers, tolerance
        self.points = np.zeros((0, len(markers.gains), 3), np.float32)
        self._trials = [self.points]
        self._entries = [no_samples(skeleton)]
        self._index = index_of(self.points)

    def __len__(self) -> int:
        return len(self.points)

    def learn(self, samples: Samples, shapes: Shapes) -> int:
        """Returns how many entries they needed. In order of time they would need more, each just out of reach."""
        order = np.random.default_rng(0).permutation(len(shapes.points))
        new = uncovered(self.points, shapes.points, order, self.tolerance.reach)[: MOST_ENTRIES - len(self.points)]
        self.points = np.concatenate([self.points, shapes.points[new]])
        self._trials.append(shapes.points[order[:TRIALS]])
        self._entries.append(samples.only(new))
        return len(new)

    def settle(self) -> None:
        """End the learning, and keep only as many markers as it takes to find an entry that is near at all of them."""
        trials, chosen = np.concatenate(self._trials), list(range(len(self.markers.shares)))
        trials, self._trials = trials[:: len(trials) // MOST_TRIALS + 1], []
        while len(self):
            found = nearest_of_all(self.points[:, chosen].copy(), trials[:, chosen].copy())
            errors = np.linalg.norm(trials - self.points[found], axis=2)
            errors[:, chosen] = 0
            worst = errors.argmax(axis=1)[errors.max(axis=1) > self.tolerance.reach + UNSEEN * self.tolerance.error]
            if len(worst) <= BLIND * len(trials):
                break
            chosen += np.argsort(-np.bincount(worst), kind="stable")[: min(2, len(set(worst)))].tolist()
        self.markers, self.points = self.markers.only(chosen), self.points[:, chosen].copy()
        self._index = index_of(self.points)

    def find(self, shapes: Shapes, is_strict: np.ndarray) -> np.ndarray:
        """(P,) entries, or STRANGE. Threads may call it at once."""
        found, squares = nearest(self._index, shapes.points)
        strict = min(REACHES) * self.tolerance.error
        reaches = np.where(is_strict | (len(self) == MOST_ENTRIES), strict, self.tolerance.lenience)
        return np.where(squares > reaches**2, np.int32(STRANGE), found)

    @property
    def entries(self) -> Samples:
        return joined_samples(self._entries)

    def matrices(self, samples: Samples) -> np.ndarray:
        """(P, B + 1, 4, 4) from the rest pose to the section's frame."""
        shifts = np.zeros((len(samples.builds), 3))
        places, turns, _ = shapes_of(self.markers, bones_of(self.skeleton, samples.rotations, shifts), samples.builds)
        back = np.linalg.inv(rigid(places.astype(float), turns.astype(float)))
        return back[:, None] @ skin_matrices(self.skeleton, samples.rotations, shifts)
