"""The instanced form: shared, ready-posed sections that Geometry Nodes place on each frame."""

import numpy as np

from ...sim.bake_settings import BakeSettings
from ...sim.instancing.matching import Matcher
from ...sim.progress import Progress, Work
from ..write.baked import COUNT
from ..write.company import Company
from ..write.models import Model, Outfit
from ..write.props import Props
from ..write.staging import Staging
from .garments import Flesh
from .players import Players
from .posing import Posing


def add_instances(
    staging: Staging,
    company: Company,
    models: dict[int, Model],
    outfits: dict[int, Outfit],
    props: Props,
    settings: BakeSettings,
) -> Work[list[str]]:
    """All of a company, as one person of the Staging. Returns warnings."""
    posing, characters = Posing(company), company.recording.agents["character"][company.lives.rows]
    fleshes = {}
    for key in np.unique(characters).tolist():
        fleshes[key] = Flesh(models[key])
        yield from staging.now_and_then(Progress(0, "Reading the characters"))
    players, done = Players(staging, company, settings.matte), 0
    staging.live[players.root][COUNT] = len(company)
    for key, flesh in fleshes.items():
        character, lives = models[key].character, company.only(characters == key).lives
        builds, choices = zip(*map(outfits.__getitem__, lives.rows.tolist()), strict=True)
        matcher = Matcher(character.skeleton, flesh.bound_of, posing.tolerance_of(character, key, settings.error))
        for _ in posing.teach(matcher, character, key):
            yield from staging.now_and_then(Progress(done / len(company), f"Learning the poses of {character.name}"))
        for count in posing.match(matcher, character, lives, np.array(builds)):
            done += count
            yield from staging.now_and_then(
                Progress(done / len(company), f"Instancing person {done:,} of {len(company):,}")
            )
        garments = flesh.garments(choices, sections := list(matcher.tracks), settings.matte)
        for section in sections:
            players.add_section(character.name, matcher, section, garments, lives.rows)
            yield from staging.now_and_then(Progress(done / len(company), f"Storing {character.name}"))
    for (is_built_in, name), track in posing.props.items():
        players.add_prop(props.built_in_prop(name) if is_built_in else props.originals[name], track)
    for row, carried in posing.handed:
        life = company.life_of(row)
        comes, goes = life.first > company.span[0], life.last < company.span[1]
        props.add(company.name(row), carried, life.frames, comes, goes)
    return [
        f'Instances leave out the hair, lights or strokes of "{part}": convert it to a mesh, or bake keyframes'
        for flesh in fleshes.values()
        for part in flesh.lost
    ]
