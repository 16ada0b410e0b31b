"""The poses of one section of one character that its people share."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..rigs.quaternions import normalized
from ..rigs.skeleton import Skeleton
from .search import index_of, nearest, nearest_of_all, uncovered
from .sections import Markers
from .shapes import Shapes, bones_of, shapes_of
from .skinning import rigid, skin_matrices
from .tolerance import Tolerance

MOST_ENTRIES = 3000  # entries: the index grows as their square, and so does Blender's time for a frame
UNSEEN = 0.05  # errors by which a marker that is not kept may be out of reach
TRIALS, MOST_TRIALS = 1200, 12_000  # poses that are kept from each lesson, and in all, to settle by
MARKER_TRIALS, BLIND = 4000, 0.0005  # of those, to find which markers matter; the share whose error they may miss
ROUNDS, PULL, STEP = 3, 4, 0.5  # of centering; the power of its distance by which a pose pulls; the share of the way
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


def _at_most(samples: Samples, count: int) -> Samples:
    return samples.only(np.arange(0, len(samples.builds), len(samples.builds) // (count + 1) + 1))


class Dictionary:
    """It learns, settles, and then names the entry for any pose. That depends only on the pose and the learning."""

    def __init__(self, skeleton: Skeleton, markers: Markers, tolerance: Tolerance) -> None:
        self.skeleton, self.markers, self.tolerance = skeleton, markers, tolerance
        self.points = np.zeros((0, len(markers.gains), 3), np.float32)
        self._trials = [no_samples(skeleton)]
        self._entries = [no_samples(skeleton)]
        self._index = index_of(self.points)

    def __len__(self) -> int:
        return len(self.points)

    def learn(self, samples: Samples, shapes: Shapes) -> int:
        """Returns how many entries they needed. In order of time they would need more, each just out of reach."""
        order = np.random.default_rng(0).permutation(len(shapes.points))
        new = uncovered(self.points, shapes.points, order, self.tolerance.reach)[: MOST_ENTRIES - len(self.points)]
        self.points = np.concatenate([self.points, shapes.points[new]])
        self._trials.append(samples.only(order[:TRIALS]))
        self._entries.append(samples.only(new))
        return len(new)

    def settle(self) -> None:
        """End the learning."""
        trials, self._trials = joined_samples(self._trials), []
        if len(self):
            trials = _at_most(trials, MOST_TRIALS if self.tolerance.is_crowded else MARKER_TRIALS)
            points = self._points_of(trials)
            if self.tolerance.is_crowded:
                self._center(joined_samples([trials, self.entries]), np.concatenate([points, self.points]))
            self._choose_markers(points[:: len(points) // (MARKER_TRIALS + 1) + 1])
        self._index = index_of(self.points)

    def _center(self, samples: Samples, points: np.ndarray) -> None:
        """Move each entry toward the farthest poses that it stands for. That halves those who are past the error."""
        for _ in range(ROUNDS):
            entries, found = self.entries, nearest_of_all(self.points, points)
            pulls = np.linalg.norm(points - self.points[found], axis=2).max(axis=1) ** PULL
            totals = np.bincount(found, pulls, len(self))[found]
            shares = STEP * np.divide(pulls, totals, out=np.zeros_like(totals), where=totals > 0)
            own, rotations, builds = entries.only(found), entries.rotations.copy(), entries.builds.astype(float)
            signs = np.copysign(1, np.einsum("pbi,pbi->pb", own.rotations, samples.rotations))[..., None]
            np.add.at(
                rotations,
                found,
                (shares[:, None, None] * (signs * samples.rotations - own.rotations)).astype(rotations.dtype),
            )
            np.add.at(builds, found, shares * (samples.builds - own.builds))
            self._entries = [Samples(normalized(rotations), builds)]
            self.points = self._points_of(self.entries)

    def _points_of(self, samples: Samples) -> np.ndarray:
        return shapes_of(self.markers, bones_of(self.skeleton, samples.rotations, np.zeros(3)), samples.builds).points

    def _choose_markers(self, trials: np.ndarray) -> None:
        """Keep only as many as it takes to find an entry that is near at all of them."""
        chosen = list(range(len(self.markers.shares)))
        while True:
            found = nearest_of_all(self.points[:, chosen].copy(), trials[:, chosen].copy())
            errors = np.linalg.norm(trials - self.points[found], axis=2)
            errors[:, chosen] = 0
            worst = errors.argmax(axis=1)[errors.max(axis=1) > self.tolerance.reach + UNSEEN * self.tolerance.error]
            if len(worst) <= BLIND * len(trials):
                break
            chosen += np.argsort(-np.bincount(worst), kind="stable")[: min(2, len(set(worst)))].tolist()
        self.markers, self.points = self.markers.only(chosen), self.points[:, chosen].copy()

    def find(self, shapes: Shapes, is_strict: np.ndarray) -> np.ndarray:
        """(P,) entries, or STRANGE. Threads may call it at once."""
        found, squares = nearest(self._index, shapes.points)
        reaches = np.where(is_strict | (len(self) == MOST_ENTRIES), self.tolerance.strictness, self.tolerance.lenience)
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
