"""A Company as a Delivery. Whatever is made to read it is gone again when the reading ends."""

import functools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ...sim.characters import Character
from ...sim.delivery_settings import UNITS, DeliverySettings
from ...sim.export.delivery import Delivery, Motion, Person, Space
from ...sim.progress import Progress, Work, within
from ..write.company import Company, Life
from ..write.staging import Staging
from .dressing import dress
from .materials import Library
from .rigging import Rigging


class Delivered(NamedTuple):
    delivery: Delivery
    warnings: tuple[str, ...]  # of what could not be carried
    riggings: dict[int, Rigging]  # by the character's key: each makes a Motion of any Poses
    characters: dict[int, Character]


def delivery_of(company: Company, settings: DeliverySettings) -> Work[Delivered]:
    staging, library, people, riggings = Staging(), Library(), [], {}
    lives: dict[int, list[Life]] = defaultdict(list)
    for key, life in zip(company.recording.agents["character"][company.lives.rows].tolist(), company, strict=True):
        lives[key].append(life)

    def motion(character: Character, rigging: Rigging, life: Life) -> Motion:
        poses = company.poses(character, life.row, np.arange(life.first, life.last + 1))
        return rigging.motion(poses, settings.root_motion)

    try:
        models, outfits = yield from company.prepare(staging)
        for done, (key, model) in enumerate(models.items()):
            work = dress(company.scene, key, model, [outfits[life.row] for life in lives[key]], library)
            riggings[key], worn = yield from within(work, done / len(models), (done + 1) / len(models))
            for life, own in zip(lives[key], worn, strict=True):
                name = library.name("node", company.name(life.row))
                moves = functools.partial(motion, model.character, riggings[key], life)
                crowd = company.recording.crowds[int(company.recording.agents["crowd"][life.row])]
                people.append(Person(name, life.row, riggings[key].rig, own, life.first, life.last, moves, crowd))
    finally:
        staging.discard()
    yield Progress(1, "Preparing motion, which is compiled on first use")
    people.sort(key=lambda person: person.number)
    space = Space(settings.up, UNITS[settings.unit])
    delivery = Delivery(company.rate, *company.span, tuple(people), tuple, space)
    return Delivered(
        delivery, tuple(library.warnings), riggings, {key: model.character for key, model in models.items()}
    )
