"""A Company as a Delivery. Whatever is made to read it is gone again when the reading ends."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...sim.characters import Character
from ...sim.delivery_settings import UNITS, DeliverySettings
from ...sim.export.delivery import Delivery, Item, Motion, Person, Rig, Space, Worn
from ...sim.poses import Carried, Poses
from ...sim.progress import Progress, Work, within
from ...sim.recording import rows_of
from ..promoting.listing import belongings
from ..write.baked import BLUR_FRAMES, Lives
from ..write.company import Company, Life
from ..write.models import Model, Outfit
from ..write.staging import Staging
from .dressing import dress
from .hero_rigs import read_hero
from .items import Items
from .materials import Library
from .rigging import Rigging


class Delivered(NamedTuple):
    delivery: Delivery
    warnings: tuple[str, ...]  # of what could not be carried
    riggings: dict[int, Rigging]  # by the character's key: each makes a Motion of any Poses
    characters: dict[int, Character]


def delivery_of(company: Company, settings: DeliverySettings, parts_finish: bool = False) -> Work[Delivered]:
    company = _with_every_hero(company)
    staging, reader = Staging(), _Reader(company, settings.root_motion, Library(parts_finish))
    try:
        models, outfits = yield from company.prepare(staging)
        for done, (key, model) in enumerate(models.items()):
            yield from within(reader.add(key, model, outfits), done / len(models), (done + 1) / len(models))
        yield from within(reader.props.read(staging), 1, 1)
    finally:
        staging.discard()
    yield Progress(1, "Preparing motion, which is compiled on first use")
    people, space = (
        tuple(person for _, person in sorted(reader.people.items())),
        Space(settings.up, UNITS[settings.unit]),
    )
    delivery = Delivery(company.rate, *company.span, people, functools.cache(reader.items), space)
    return Delivered(delivery, tuple(reader.library.warnings), reader.riggings, reader.characters)


def _with_every_hero(company: Company) -> Company:
    """A hero or its props may show in a slice's frames when its person has gone, or has yet to come."""
    whole, (rows, firsts, lasts) = company.whole, company.lives
    heroes = np.intersect1d(whole.sliced(replace(company.part, frames=None)).lives.rows, list(company.heroes))
    more = np.setdiff1d(heroes, rows).astype(rows.dtype)
    places = np.searchsorted(rows, more)
    firsts, lasts = np.insert(firsts, places, company.span[0]), np.insert(lasts, places, company.span[1])
    return replace(company, lives=Lives(np.insert(rows, places, more), firsts, lasts))


class _Reader:
    """People are known by row, and characters by key."""

    def __init__(self, company: Company, root_motion: bool, library: Library) -> None:
        self.company, self.root_motion, self.library = company, root_motion, library
        self.props, self.lives = Items(company, self.library), {life.row: life for life in company}
        self.keys = company.recording.agents["character"]
        self.riggings: dict[int, Rigging] = {}
        self.characters: dict[int, Character] = {}
        self.people: dict[int, Person] = {}
        self.carried: dict[int, tuple[Carried, ...]] = {}
        self.held: list[Item] = []  # by heroes

    def add(self, key: int, model: Model, outfits: dict[int, Outfit]) -> Work[None]:
        """The people of one character."""
        company, rows = self.company, self.company.lives.rows
        rows = rows[self.keys[rows] == key].tolist()
        extras = [row for row in rows if row not in company.heroes]
        rigging, worn = yield from dress(company.scene, key, model, [outfits[row] for row in extras], self.library)
        self.riggings[key], self.characters[key] = rigging, model.character
        for row, own in zip(extras, worn, strict=True):
            self._add_person(self.lives[row], company.name(row), rigging.rig, own, functools.partial(self._motion, row))
        for row in sorted(company.heroes.keys() & rows):
            yield from model.staging.paused(Progress(1, "Reading the hero rigs"))
            self._add_hero(row, rigging)

    def items(self) -> tuple[Item, ...]:
        """Those who carry nothing need not be posed for it."""
        company = self.company
        rows = [row for row in self.lives if row not in company.heroes and len(rows_of(company.recording.acts, row))]
        for row in set(rows).difference(self.carried):
            self._poses(row)
        return *self.props.of((self.lives[row], company.name(row), self.carried[row]) for row in rows), *self.held

    @functools.cached_property
    def _belongings(self) -> dict[str, list[str]]:
        """A prop that several heroes have goes with one, the same in every slice."""
        things, whole = belongings(self.company.scene), self.company.whole
        names = sorted(whole.heroes[row] for row in whole.heroes.keys() & whole.lives.rows.tolist())
        owners = {thing.name: name for name in names for thing in things.get(name, ())}
        return {name: [thing.name for thing in things.get(name, ()) if owners[thing.name] == name] for name in names}

    def _add_hero(self, row: int, rigging: Rigging) -> None:
        name = self.company.heroes[row]
        hero, items = read_hero(self.company, name, self._belongings[name], rigging, self.library, self.root_motion)
        self.held += items
        if hero:
            jointing, worn, first, last, motion = hero
            self._add_person(Life(row, first, last), name, jointing.rig, worn, lambda: motion)

    def _add_person(
        self, life: Life, name: str, rig: Rig, worn: tuple[Worn, ...], motion: Callable[[], Motion]
    ) -> None:
        (row, first, last), recording = life, self.company.recording
        crowd = recording.crowds[int(recording.agents["crowd"][row])]
        self.people[row] = Person(self.library.name("node", name), row, rig, worn, first, last, motion, crowd)

    def _poses(self, row: int) -> Poses:
        poses = self.company.poses(self.characters[self.keys[row]], row, self.lives[row].frames)
        self.carried[row] = poses.props
        return poses

    def _motion(self, row: int) -> Motion:
        (places, facings, size, rotations, shifts, _), life = self._poses(row), slice(BLUR_FRAMES, -BLUR_FRAMES)
        poses = Poses(places[life], facings[life], size, rotations[life], shifts[life])
        return self.riggings[self.keys[row]].motion(poses, self.root_motion)
