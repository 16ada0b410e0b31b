"""What each patch loses: the footprints of blockers from step to head height, and of floor that covers it."""

from typing import NamedTuple

import numpy as np

from ..jit import Rows
from ..layout import Role
from ..progress import Progress, Work
from ..settings import FloorSettings
from .arrays import distinct
from .cells import NONE
from .clipping import PROBE, shadows
from .culling import culled
from .patches import Patches, planes_of
from .rays import UP
from .rings import NO_RINGS, Rings, grown, joined
from .shells import Shells, boxes_by
from .soup import Soup
from .tolerances import BLOCKER_GROWTH, COVER_GROWTH, FLAT, FLUSH, RIM
from .tree import Boxes, Tree, boxes_of, pair_batches, tree_of


class Solids(NamedTuple):
    """Every triangle that blocks or covers: the soup's, and then the fillers."""

    corners: np.ndarray  # (S, 3, 3)
    patches: np.ndarray  # (S,) the patch of a floor triangle, else NONE
    bottoms: np.ndarray  # (S,) the height above a floor from which it blocks
    tree: Tree


class Probes(NamedTuple):
    """The pieces of floor to look over: a whole patch where it is flat, or else one triangle."""

    boxes: Boxes
    patches: np.ndarray
    triangles: np.ndarray  # NONE for a whole patch

    def take(self, which: np.ndarray) -> "Probes":
        return Probes(self.boxes.take(which), self.patches[which], self.triangles[which])


def solids_of(soup: Soup, shells: Shells, floor: np.ndarray, patches: Patches, step: float) -> Solids:
    """`patches` holds the soup's `floor` triangles and then the fillers."""
    fillers = patches.corners[len(floor) :]
    labels = np.r_[np.full(len(soup.corners), NONE), patches.labels[len(floor) :]]
    labels[floor] = patches.labels[: len(floor)]
    bottoms = np.full(len(labels), step + FLAT)
    obstacles = np.flatnonzero(soup.roles == Role.OBSTACLE)
    # A flat obstacle blocks the floor that it lies in, but a wall does not block the floor that it holds up.
    flat = (shells.body_boxes.highs - shells.body_boxes.lows)[shells.bodies[obstacles], UP] < FLUSH
    bottoms[obstacles] = np.where(flat, -FLUSH, FLAT)
    boxes = Boxes(*(np.concatenate(sides) for sides in zip(shells.boxes, boxes_of(fillers), strict=True)))
    corners = np.concatenate([soup.corners, fillers]) if len(fillers) else soup.corners
    return Solids(corners, labels, bottoms, tree_of(boxes, labels))


def probes_of(patches: Patches) -> Probes:
    boxes = boxes_of(patches.corners)
    whole = boxes_by(patches.labels, boxes)
    # A thin or hollow patch has much in its box that is nowhere near it.
    compact = patches.planes["exact"] & (2 * np.bincount(patches.labels, _areas(boxes)) >= _areas(whole))
    entire, single = np.flatnonzero(compact), np.flatnonzero(~compact[patches.labels])
    boxes = Boxes(*(np.concatenate(sides) for sides in zip(whole.take(entire), boxes.take(single), strict=True)))
    return Probes(boxes, np.r_[entire, patches.labels[single]], np.r_[np.full(len(entire), NONE), single])


def probe_rows(patches: Patches, probes: Probes, margin: float = RIM) -> Rows:
    rows = np.zeros(len(probes.patches), PROBE)
    rows["low"], rows["high"] = probes.boxes.grown(margin)
    rows["patch"], rows["margin"] = probes.patches, np.where(probes.triangles == NONE, np.inf, margin)
    single = probes.triangles != NONE
    corners, planes = patches.corners[probes.triangles[single]], patches.planes[probes.patches]
    rows["triangle"][single] = corners[:, :, :2]
    own = ~planes["exact"]
    planes[own] = planes_of(patches.corners[probes.triangles[own]], np.arange(own.sum()))
    for field in ("dx", "dy", "z"):
        rows[field] = planes[field]
    return rows


def paired(patches: Patches, probes: Probes, which: np.ndarray, margin: float = RIM) -> tuple[Rows, np.ndarray]:
    """The rows of just the probes in a list of pairs, and the list renumbered to match."""
    numbers, firsts = distinct(which)
    return probe_rows(patches, probes.take(which[firsts]), margin), numbers


def footprint_steps(patches: Patches, probes: Probes, solids: Solids, settings: FloorSettings) -> Work[Rings]:
    """Grown footprints in units, each labeled with the patch that it is cut from."""
    step, head = settings.step + FLAT, settings.height - FLAT
    lowest = min(FLUSH, solids.bottoms.min(initial=FLUSH))
    reach = probes.boxes.swept(RIM, lowest, head)
    found = [NO_RINGS]
    for share, which, others in pair_batches(solids.tree, reach, probes.patches):
        rows, numbers = paired(patches, probes, which)
        floor = solids.patches[others] != NONE
        blockers, _ = shadows(rows, solids.corners, (numbers, others), solids.bottoms[others], head)
        covers, _ = shadows(rows, solids.corners, (numbers[floor], others[floor]), FLUSH, step)
        found += [grown(culled(blockers), BLOCKER_GROWTH), grown(culled(covers), COVER_GROWTH)]
        yield Progress(share, "Finding obstacles")
    return joined(found)


def _areas(boxes: Boxes) -> np.ndarray:
    return (boxes.highs[:, 0] - boxes.lows[:, 0]) * (boxes.highs[:, 1] - boxes.lows[:, 1])
