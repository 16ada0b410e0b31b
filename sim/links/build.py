"""The stages that make a profile's links, in order."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ..floor import Piece
from ..floor.tolerances import FLAT
from ..floor.tree import tree_of
from ..jit import Rows
from ..layout import Layout
from ..paths.links import LINK, NO_LINKS, Kind, Links
from ..paths.reach import Reach
from ..profiles import Profile
from ..progress import Progress, Work, within
from ..settings import BodySettings, LayoutSettings
from .courses import GRAZE, Solids
from .leaps import LANDINGS, Found, Setting, drops_from, jump_rise, jumps_from
from .ledges import Sites, Walls, beside_ground, facing_walls, ground_boxes, sites_of, walls_of
from .placing import placed
from .spacing import spaced, without_twins
from .steps import LONGEST_RISER, one_way_rises, steps_from

STEP_SPACING = 0.75  # m
BATCH = 10_000  # sites between two chances to pause


class Search(NamedTuple):
    """For one kind of link."""

    walls: Walls
    chosen: np.ndarray  # whether each wall is worth a look
    find: Callable[[Sites], Found]
    spacing: float  # m


def link_steps(piece: Piece, layout: Layout, profile: Profile, whole: Piece | None = None) -> Work[Links]:
    """`whole` is the piece before any island was dropped."""
    if layout.links:
        yield Progress(0.0, "Placing links")
    links, body = placed(piece, layout.links, profile), profile.body
    kinds = _wanted(layout.settings, body)
    if not kinds or not len(piece.subdivision.cells):
        return links
    yield Progress(0.1, "Finding ledges")
    setting, rows = Setting(piece, Solids(layout.scenery, piece.origin), body), links.rows
    rooms = Reach(piece.subdivision, NO_LINKS.rows, body.radius).regions
    shares = np.linspace(0.1, 1, len(kinds) + 1).tolist()
    for done, search in enumerate(_searches(setting, whole or piece, kinds, layout.settings.link_spacing)):
        found = yield from within(_search_steps(setting, search, rooms), shares[done], shares[done + 1])
        rows = np.concatenate([rows, without_twins(rows, found, rooms, search.spacing)], dtype=LINK)
    return links._replace(rows=rows)


def _wanted(settings: LayoutSettings, body: BodySettings) -> list[Kind]:
    lowest, highest = one_way_rises(body)
    asked = {Kind.DROP: settings.drops and body.drop, Kind.JUMP: settings.jumps and body.jump}
    return [kind for kind, wanted in {**asked, Kind.STEP: highest - lowest > FLAT}.items() if wanted]


def _searches(setting: Setting, whole: Piece, kinds: list[Kind], spacing: float) -> Iterator[Search]:
    body, ground = setting.body, ground_boxes(setting.piece)
    walls = walls_of(setting.piece, ground)
    if Kind.DROP in kinds:
        chosen = beside_ground(walls, ground, body.radius + max(LANDINGS), -body.deepest_drop - FLAT, -body.step_down)
        yield Search(walls, chosen, partial(drops_from, setting), spacing)
    if Kind.JUMP in kinds:
        rise = jump_rise(body) + FLAT
        chosen = facing_walls(walls, body.widest_gap + GRAZE, -max(body.deepest_drop + FLAT, rise), rise)
        yield Search(walls, chosen, partial(jumps_from, setting, walls, tree_of(walls.boxes)), spacing)
    if Kind.STEP in kinds:
        chosen = beside_ground(walls, ground, LONGEST_RISER, *one_way_rises(body))
        yield Search(walls, chosen, partial(steps_from, setting, whole), STEP_SPACING)


def _search_steps(setting: Setting, search: Search, rooms: np.ndarray) -> Work[Rows]:
    sites = sites_of(setting.piece, search.walls, search.chosen, min(setting.body.radius, search.spacing / 3))
    which, found = [np.zeros(0, np.int64)], [np.zeros(0, LINK)]
    for first in range(0, len(sites.numbers), BATCH):
        yield Progress(first / len(sites.numbers), "Generating links")
        batch = search.find(sites.take(slice(first, first + BATCH)))
        which.append(first + batch.sites)
        found.append(batch.rows)
    return spaced(sites.take(np.concatenate(which)), np.concatenate(found, dtype=LINK), rooms, search.spacing)
