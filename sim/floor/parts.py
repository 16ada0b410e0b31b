"""What is left of each patch when its footprints are cut out."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyclipper

from ..progress import Progress, Work
from .arrays import bounds_of
from .rings import Rings, joined

Path = list[list[int]]  # a ring, in units

FEW = 400  # footprints; a patch with more is halved, since the clipper's time grows faster than its input
HEAPED = 4  # footprints this deep all cross each other, so they are cut a few at a time, the largest first
AT_ONCE = 24
NARROWEST = 2048  # units; a box this small is not halved
OVERLAP = 16  # units that two halves share, so that they join again
PAUSE = 3000  # footprints between two chances to pause


def part_steps(outlines: Rings, footprints: Rings) -> Work[Rings]:
    """Each patch's outlines less its footprints. All are in units, and enclose where they wind positively."""
    cut = np.isin(outlines.patches, footprints.patches)
    found, outlines = [outlines.take(~cut)], outlines.take(cut)
    yield Progress(0.0, "Cutting out obstacles")
    cutter, subjects, patches = Cutter(footprints), Paths(outlines), np.unique(outlines.patches)
    paths: list[Path] = []
    labels: list[int] = []
    done = paused = 0
    for patch, rings, chosen in zip(patches.tolist(), _of(patches, outlines), _of(patches, footprints), strict=True):
        for left, count in cutter.cut(subjects.listed(rings), chosen):
            paths += left
            labels += [patch] * len(left)
            done += count
            if done > paused + PAUSE:
                found.append(_rings(paths, labels))
                paused, paths, labels = done, [], []
                yield Progress(min(done / len(footprints.counts), 1.0), "Cutting out obstacles")
    return joined([*found, _rings(paths, labels)])


def united(footprints: Rings) -> Rings:
    """The outlines of what each patch's footprints cover together."""
    if not len(footprints.counts):
        return footprints
    paths, patches = Paths(footprints), np.unique(footprints.patches)
    found = [_clipped(paths.listed(own), [], pyclipper.CT_UNION) for own in _of(patches, footprints)]
    return _rings([path for paths in found for path in paths], np.repeat(patches, list(map(len, found))).tolist())


def _of(patches: np.ndarray, rings: Rings) -> Iterator[np.ndarray]:
    """The rings of each patch in turn."""
    order = np.argsort(rings.patches, kind="stable")
    firsts, ends = (np.searchsorted(rings.patches[order], patches + past).tolist() for past in (0, 1))
    return (order[first:end] for first, end in zip(firsts, ends, strict=True))


def _rings(paths: list[Path], patches: list[int]) -> Rings:
    points = np.fromiter(chain.from_iterable(chain.from_iterable(paths)), np.int64).reshape(-1, 2)
    return Rings(points, np.array([len(path) for path in paths], np.int64), np.array(patches, np.int64))


class Paths:
    """Rings as the lists that the clipper takes, made only when they are needed."""

    def __init__(self, rings: Rings) -> None:
        self.points, self.bounds = rings.points, bounds_of(rings.counts).tolist()

    def listed(self, rings: np.ndarray) -> list[Path]:
        return [self.points[self.bounds[ring] : self.bounds[ring + 1]].tolist() for ring in rings.tolist()]


class Cutter:
    """Cuts chosen footprints from outlines."""

    def __init__(self, footprints: Rings) -> None:
        self.footprints, firsts = Paths(footprints), bounds_of(footprints.counts)[:-1]
        self.lows, self.highs = (side.reduceat(footprints.points, firsts) for side in (np.minimum, np.maximum))
        self.areas = (self.highs - self.lows).astype(float).prod(axis=1)

    def cut(self, subject: list[Path], chosen: np.ndarray) -> Iterator[tuple[list[Path], int]]:
        """Finished rings, with the number of footprints dealt with since the last ones."""
        if not subject:
            return
        halves = self._halves(chosen) if len(chosen) > FEW else []
        for box, within in halves:
            yield from self.cut(_clipped(subject, [box], pyclipper.CT_INTERSECTION), within)
        if halves:
            return
        batch = FEW
        if len(chosen) > AT_ONCE and self._depth(chosen) > HEAPED:
            batch, chosen = AT_ONCE, chosen[np.argsort(-self.areas[chosen], kind="stable")]
        for first in range(0, len(chosen), batch):
            footprints = self.footprints.listed(chosen[first : first + batch])
            subject = _clipped(subject, footprints, pyclipper.CT_DIFFERENCE)
            yield [], len(footprints)
            if not subject:
                return
        yield subject, 0

    def _depth(self, chosen: np.ndarray) -> float:
        """How many of the footprints' boxes lie over a point among them, on average."""
        span = self.highs[chosen].max(axis=0) - self.lows[chosen].min(axis=0)
        return self.areas[chosen].sum() / span.astype(float).prod()

    def _halves(self, chosen: np.ndarray) -> list[tuple[Path, np.ndarray]]:
        """Two half-planes, as boxes, and the footprints in each; none when halving would not help."""
        lows, highs = self.lows[chosen], self.highs[chosen]
        middles = (lows + highs) // 2
        axis = int(np.ptp(middles, axis=0).argmax())
        middle = int(np.median(middles[:, axis]))
        before, after = lows[:, axis] <= middle + OVERLAP, highs[:, axis] >= middle - OVERLAP
        if (
            np.ptp(middles[:, axis]) < NARROWEST
            or before.sum() + after.sum() > 1.5 * len(chosen)
            or before.all()
            or after.all()
        ):
            return []
        return [
            (_half_plane(axis, middle + OVERLAP, -1), chosen[before]),
            (_half_plane(axis, middle - OVERLAP, 1), chosen[after]),
        ]


def _half_plane(axis: int, border: int, side: int) -> Path:
    far = 2**33  # units; past the widest scene
    low, high = sorted((border, side * far))
    if axis:
        return [[-far, low], [far, low], [far, high], [-far, high]]
    return [[low, -far], [high, -far], [high, far], [low, far]]


def _clipped(subject: list[Path], clips: list[Path], operation: int) -> list[Path]:
    clipper = pyclipper.Pyclipper()
    try:
        clipper.AddPaths(subject, pyclipper.PT_SUBJECT)
    except pyclipper.ClipperException:  # it has no area
        return []
    if clips:
        clipper.AddPaths(clips, pyclipper.PT_CLIP)
    return clipper.Execute(operation, pyclipper.PFT_POSITIVE, pyclipper.PFT_POSITIVE)
