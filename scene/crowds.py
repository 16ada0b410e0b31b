"""Adds crowds to a scene's list."""

from collections.abc import Sequence
from itertools import count

import bpy

from ..sim.creatures import CREATURES, creature_actor
from ..sim.directions import WALK
from ..sim.errors import FootfallError
from ..sim.progress import Work, within
from .animation import copy_curves
from .behaviors import add_line
from .casts import add_actor, key_named
from .crowd_profiles import fit_profile, profile_for
from .flocks import are_fliers
from .jobs import Outcome
from .properties.cast import castable, character_with
from .properties.crowd import can_be_place
from .properties.generated import copy_stored
from .properties.lists import Entry, add_to, named_in
from .properties.values import copy_values
from .provisional import provisional
from .read.cast import own_actor
from .starter import Ends, make_ends

READING = 0.8  # share of the work that reading new characters is
NEEDED_SOURCES = {"PAINT": "the mesh to paint", "CURVE": "the curve", "SEATS": "the seats"}  # that cannot be made
_AIMLESS = ("SEATS", "SINGLES")  # the placements for which no goal is made


def place_named(scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
    if not name:
        return None
    thing = scene.objects.get(name)
    if thing is None:
        raise FootfallError(f'The scene has no object named "{name}": name a mesh for an area, or an empty for a spot')
    if not can_be_place(thing):
        raise FootfallError(f'"{name}" cannot be a source or goal: name a mesh for an area, or an empty for a spot')
    return thing


def add_crowd(
    scene: bpy.types.Scene,
    source_name: str,
    goal_name: str,
    people: int,
    seed: int,
    profile_name: str,
    characters: Sequence[str],
    placement: str = "AREA",
    herd_room: float = 0,
) -> Work[Outcome]:
    """With no characters, the built-in cast walks. Its profile is found first, as the start area is made to suit it.

    A herd, which says how many m² each of it wants, gets no goal and no behavior.
    """
    source, goal = place_named(scene, source_name), place_named(scene, goal_name)
    if source is None and placement in NEEDED_SOURCES:
        raise FootfallError(f"That placement needs a source: select {NEEDED_SOURCES[placement]} first")
    with provisional(scene):
        keys = yield from within(_keys_of(scene, characters), 0, READING if characters else 0)
        known = {entry.key for entry in scene.footfall.profiles}
        profile = named_in(scene, "profile", profile_name) if profile_name else _profile_of(scene, keys)
        is_flock = are_fliers(scene, keys)
        is_aimless, is_profile_new = is_flock or herd_room > 0, profile.key not in known
        making = make_ends(scene, source, goal, people, profile, is_aimless, herd_room, is_profile_new)
        making = within(making, READING if characters else 0, 1)
        ends = Ends(source, goal) if (source and (goal or is_flock)) or placement in _AIMLESS else (yield from making)
    settings = scene.footfall
    name = next(name for number in count(1) if (name := f"Crowd {number}") not in settings.crowds)
    crowd = settings.crowds.add()
    crowd.name, crowd.key, crowd.source, crowd.goal = name, settings.next_key, ends.source, ends.goal
    crowd.count, crowd.seed, crowd.entry = people, seed, ends.entry
    crowd.profile_key, crowd.is_profile_picked = profile.key, bool(profile_name)
    for key in keys:
        add_actor(crowd, key)
    if ends.goal or is_flock:
        add_line(crowd, WALK.machine)
    crowd.placement.mode = placement
    fit_profile(crowd)
    settings.next_key += 1
    settings.active_crowd = len(settings.crowds) - 1
    made = ", ".join(f'"{thing.name}"' for thing in ends.made)
    who = ", ".join(f'"{castable(scene)[key]}"' for key in keys)
    way = "".join(f' {word} "{end.name}"' for word, end in (("from", ends.source), ("to", ends.goal)) if end)
    summary = f"Added a crowd{who and f' of {who}'}{way}{made and f', and made {made}'}"
    tight = f"There is little room, so people enter one by one over {ends.entry:.0f} s: see Enter Over under Entrances"
    return Outcome(summary, (tight,) if ends.entry else ends.warnings)


def duplicate_crowd(scene: bpy.types.Scene, crowd: Entry) -> None:
    settings, path = scene.footfall, crowd.path_from_id()
    twin = add_to(scene, "crowd", crowd.name)
    crowd, name = scene.path_resolve(path), twin.name  # the list has moved in memory
    copy_stored(crowd, twin)
    twin.name, twin.key, settings.next_key = name, settings.next_key, settings.next_key + 1
    twin.locked_in = None
    for old, new in zip(crowd.behaviors, twin.behaviors, strict=True):
        copy_values(old, new)
    copy_curves(scene, path, twin.path_from_id())


def _keys_of(scene: bpy.types.Scene, names: Sequence[str]) -> Work[list[int]]:
    keys = []
    for index, name in enumerate(names):
        keys.append((yield from within(key_named(scene, name), index / len(names), (index + 1) / len(names))))
    return keys


def _profile_of(scene: bpy.types.Scene, keys: list[int]) -> Entry:
    """One for the widest of the creatures and the user's characters."""
    try:
        actors = [own_actor(scene, entry) for key in keys if (entry := character_with(scene, key))]
    except FootfallError as error:
        raise FootfallError(f"{error}. Add Character lists it there") from error
    actors += [creature_actor(key) for key in keys if key in CREATURES]
    actors = [actor for actor in actors if not actor.flies]
    return profile_for(scene, max(actors, key=lambda actor: actor.radius)) if actors else scene.footfall.profiles[0]
