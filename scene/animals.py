"""Makes a built-in animal the whole cast of a crowd."""

import bpy

from ..sim.creatures import CREATURES
from ..sim.errors import FootfallError
from .casts import add_actor
from .crowd_profiles import drop_spare_profiles, fit_profile
from .properties.lists import Entry


def cast_animals(scene: bpy.types.Scene, crowd: Entry, kind: str) -> None:
    """`kind` is a creature's name in any case, such as "SHEEP". Unless one was picked, the profile is made to suit."""
    keys = {creature.name.upper(): key for key, creature in CREATURES.items()}
    if kind.upper() not in keys:
        raise FootfallError(f'There is no built-in animal "{kind}": pick one of {", ".join(map(str.title, keys))}')
    crowd.cast.clear()
    add_actor(crowd, keys[kind.upper()])
    fit_profile(crowd)
    drop_spare_profiles(scene)
