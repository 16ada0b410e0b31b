"""Adds herds, and makes a crowd a herd."""

from dataclasses import asdict

import bpy

from ..sim.creatures import CREATURES
from ..sim.directions import WALK
from ..sim.errors import FootfallError
from ..sim.herd_settings import MACHINES, PRESETS
from ..sim.livestock import COW, SHEEP
from ..sim.progress import Work
from .animals import cast_animals
from .animation import remove_entry
from .behaviors import add_line
from .crowds import add_crowd
from .jobs import Outcome
from .pastures import make_pasture
from .properties.lists import Entry, free_name
from .properties.pasture import WATER, grounds_of

ANIMALS = {"SHEEP": SHEEP, "CATTLE": COW}  # the built-in one of each preset that has one
ROOM = 2.5  # times the square of Too Near: the m² for each animal in a start that is made
NO_WATER = "The pasture has no water: press Add Trough, or set Drinks a Day to 0"


def add_herd(scene: bpy.types.Scene, preset: str, source: str, count: int, character: str, seed: int) -> Work[Outcome]:
    """With a pasture on the ground under it, if the scene has none."""
    if not character and preset not in ANIMALS:
        raise FootfallError(f"There are no built-in {preset.lower()}: select the rig of your own first")
    cast, room = [character or CREATURES[ANIMALS[preset]].name], ROOM * PRESETS[preset].herd_near ** 2
    added = yield from add_crowd(scene, source, "", count, seed, "", cast, herd_room=room)
    crowd = scene.footfall.crowds[-1]
    crowd.name, crowd.herd.is_on = free_name(preset.title(), scene.footfall.crowds), True
    apply_preset(crowd, preset)
    made = "" if grounds_of(scene) else f', and made a pasture of "{make_pasture(scene).name}"'
    warnings = added.warnings + (NO_WATER,) * lacks_water(scene)
    return Outcome(f'Added the herd "{crowd.name}" in "{crowd.source.name}"{made}', warnings)


def apply_preset(crowd: Entry, preset: str) -> None:
    """Where it starts and whom it keeps near are the shot's business, and stay."""
    for name, value in asdict(PRESETS[preset]).items():
        if name not in ("start", "measure", "particular"):
            setattr(crowd.herd, name, value)


def lacks_water(scene: bpy.types.Scene) -> bool:
    is_thirsty = any(crowd.enabled and crowd.herd.is_on and crowd.herd.drinks > 0 for crowd in scene.footfall.crowds)
    return is_thirsty and all(patch.kind != WATER for patch in scene.footfall.pasture.patches)


def fit_to_herd(crowd: Entry) -> None:
    """A herd's behaviors take the place of Walk, and give it back. A herd with no cast is of sheep."""
    if crowd.herd.is_on and not crowd.cast:
        cast_animals(crowd.id_data, crowd, CREATURES[SHEEP].name)
    walk = (WALK.machine,)
    old, new = (walk, MACHINES) if crowd.herd.is_on else (MACHINES, walk if crowd.goal else ())
    for index in reversed([index for index, entry in enumerate(crowd.behaviors) if entry.machine in old]):
        remove_entry(crowd.behaviors, index)
    for machine in new:
        if all(entry.machine != machine for entry in crowd.behaviors):
            add_line(crowd, machine)
    crowd.active_behavior = 0
