"""Scatters people over an area: by number, by density or by its weights."""

import numpy as np

from ..areas import is_solid, plan_areas
from ..draws import uniform
from ..errors import FootfallError
from ..floor.cells import NONE
from ..layout import Place
from ..paths import Ends, select
from .cast import new_members
from .lots import MOST_PEOPLE, Lot, Placed
from .places import EDGE_NUDGE, PILOT, Site, Test
from .scatter import overlaps

DOORWAY = 20  # places round a spot at which people enter one by one
SURVEY = 4 * PILOT  # places that measure how much of an area is usable
THINNING = 7  # what a draw is for
MARGIN = 1.2  # times as many places as seem to be needed are tried next


class Painted(Site):
    """The part of a source that has weight. It is filled evenly and then thinned, so density follows the weights."""

    def __init__(self, lot: Lot) -> None:
        corners, weights, source = lot.marks.corners, lot.marks.weights, lot.crowd.source
        if len(weights) == 0:
            raise FootfallError(
                f"{lot} has no such weights: pick a vertex group or an attribute, or press Paint Weights"
            )
        is_kept = weights.any(axis=1) & (plan_areas(corners) > 0 if is_solid(corners) else plan_areas(corners) != 0)
        if not is_kept.any():
            raise FootfallError(f"{lot} has a weight of 0 all over: paint where people are to be")
        self.weights = weights[is_kept]
        super().__init__(
            lot.floor, Place(source.name, source.point, corners[is_kept]), "Source", lot.space, lot.keys, lot.radius
        )

    def weights_at(self, indices: np.ndarray) -> np.ndarray:
        return self._blended(self.weights[..., None], indices)[:, 0]

    def thinned(self, indices: np.ndarray, places: Ends) -> Ends:
        return select(places, self.weights.max() * uniform(*self.keys, indices, THINNING) < self.weights_at(indices))

    def _lay_flat(self, corners: np.ndarray, areas: np.ndarray) -> None:
        self._cover(corners, np.abs(plan_areas(corners)))


def in_area(lot: Lot) -> Placed:
    crowd, mode = lot.crowd, lot.settings.mode
    site = Painted(lot) if mode == "PAINT" else Site(lot.floor, crowd.source, "Source", lot.space, lot.keys, lot.radius)
    site.bulk = lot.bulk
    usable = lot.aim(site.places(np.arange(PILOT), EDGE_NUDGE), site)
    if lot.has_doorways:
        return lot.in_turn(_doorways(site, usable))
    count = crowd.settings.count if lot.settings.is_counted else _count_by_density(lot, site, usable)
    lot.doorways = _doorways(site, usable) if crowd.entrance.settings.out_of_view else None
    places = _scattered(lot, site, usable, count)
    fit = int((places.cells != NONE).sum())
    is_shared = fit < count and len(lot.company.present) > 0
    is_shared = is_shared and len(site.spread(usable, count, np.zeros((0, 3)), np.zeros(0)).cells) > fit
    remedy = "enlarge it, lower Radius, or " + (
        "set Enter Over so that they come one by one" if mode == "AREA" else "ask for fewer"
    )
    ending = f"{', beside the other crowds that stand there' * is_shared}: {remedy}"
    return new_members(places), lot.shortfall(fit, count, ending)


def _count_by_density(lot: Lot, site: Site, usable: Test) -> int:
    if site.is_spot:
        raise FootfallError(f"{lot} is a spot, and so has no density: pick a mesh, or set Placement to Area")
    indices, places = site.numbered(np.arange(SURVEY), EDGE_NUDGE)
    weights = site.weights_at(indices) if isinstance(site, Painted) else np.ones(len(indices))
    area = site.area * weights[usable(places)].sum() / SURVEY
    return lot.counted(lot.settings.density * area, "its Density")


def _scattered(lot: Lot, site: Site, usable: Test, count: int) -> Ends:
    """A stranger has no say in where the places are, and only empties the ones that it stands on."""
    (mates, strangers, _), wanted = lot.company, count
    while True:
        indices, places = site.spread_numbered(usable, wanted, mates["start"], mates["radius"])
        is_full = len(indices) < wanted or wanted >= 4 * MOST_PEOPLE
        if isinstance(site, Painted):
            places = site.thinned(indices, places)
        places.cells[overlaps(places.points, lot.bulk, strangers["start"], strangers["radius"])] = NONE
        free = np.flatnonzero(places.cells != NONE)
        if len(free) >= count:
            return select(places, slice(free[count - 1] + 1))
        if is_full:
            break
        wanted = min(int(MARGIN * wanted * count / max(len(free), 1)) + 1, 8 * wanted)
    if isinstance(site, Painted) or len(free) == len(places.cells):
        return places
    others = lot.company.present
    taken, radii = np.r_[others["start"], places.points[free]], np.r_[others["radius"], np.full(len(free), lot.bulk)]
    more = site.spread(usable, count - len(free), taken, radii)
    return Ends(np.r_[places.cells, more.cells], np.r_[places.points, more.points])


def _doorways(site: Site, usable: Test) -> Ends:
    """Places for people who enter at different times, and so may share them."""
    tried = SURVEY if isinstance(site, Painted) else DOORWAY if site.is_spot else PILOT
    indices, places = site.numbered(np.arange(tried), site.radius)
    places = site.thinned(indices, places) if isinstance(site, Painted) else places
    return select(places, usable(places))
