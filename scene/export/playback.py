"""A Company as shared clips, paths and schedules, for big crowds in engines."""

import functools
from collections import defaultdict
from pathlib import Path

import numpy as np

from ...sim.delivery_settings import DeliverySettings
from ...sim.errors import FootfallError
from ...sim.export.delivery import Person
from ...sim.playback.schedules import scheduler
from ...sim.playback.troupes import Troupe
from ...sim.playback.writing import Playback, Player, write_playback
from ...sim.progress import Work
from ..write.channels import FAR
from ..write.company import Company
from .reading import Delivered

APART = "Heroes have keys of their own, so the JSON only lists them: export {} as glTF or FBX"


def export_playback(
    path: Path, company: Company, delivered: Delivered, settings: DeliverySettings
) -> Work[tuple[str, ...]]:
    """Gives its warnings."""
    recording, delivery, troupes, players = company.recording, delivered.delivery, {}, []
    for key, rigging in delivered.riggings.items():
        motion = functools.partial(rigging.motion, root_motion=False)
        troupes[key] = Troupe(delivered.characters[key], rigging.rig, rigging.size, motion)
    heroes = {row: company.heroes[row] for row in company.lives.rows.tolist() if row in company.heroes}
    kinds: dict[tuple[int, int], list[Person]] = defaultdict(list)
    agents = recording.agents[["crowd", "character"]].tolist()
    for person in delivery.people:
        if person.number not in heroes:
            kinds[agents[person.number]].append(person)
    for (crowd, key), people in kinds.items():
        troupe, rows = troupes[key], np.array([person.number for person in people])
        piece = company.floors[crowd].world
        schedule = scheduler(troupe.character, recording, piece, rows, settings.walk_styles, company.movers)
        sizes = recording.agents["height"][rows] / troupe.character.skeleton.height
        players += [Player(person, troupe, size, schedule) for person, size in zip(people, sizes.tolist(), strict=True)]
    players.sort(key=lambda player: player.person.number)
    if not players and company.source is None:
        raise FootfallError("Everyone is a hero, with keys of their own: export them as glTF or FBX")
    origin = recording.origin if np.abs(recording.origin).max() > FAR else np.zeros(3)
    yield from write_playback(
        path, Playback(delivery, players, heroes, company.first_frame / company.rate, origin), settings
    )
    return (APART.format(", ".join(f'"{name}"' for name in heroes.values())),) if heroes else ()
