"""Adds crowds to a scene's list."""

from itertools import count

import bpy

from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work
from .casts import add_actor, key_named, profile_for
from .jobs import Outcome
from .properties.cast import character_with
from .properties.crowd import can_be_place
from .properties.lists import named_in
from .read.cast import own_actor
from .starter import Ends, make_ends


def place_named(scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
    if not name:
        return None
    thing = scene.objects.get(name)
    if thing is None:
        raise FootfallError(f'The scene has no object named "{name}": name a mesh for an area, or an empty for a spot')
    if not can_be_place(thing):
        raise FootfallError(f'"{name}" cannot be a source or goal: name a mesh for an area, or an empty for a spot')
    return thing


def selected_places(context: bpy.types.Context) -> tuple[str, str]:
    """The names of a source and a goal: two selected objects, of which the active one is the goal. Else none."""
    selected = [thing for thing in context.selected_objects if can_be_place(thing)]
    if len(selected) != 2:
        return "", ""
    source, goal = sorted(selected, key=lambda thing: thing == context.object)
    return source.name, goal.name


def add_crowd(
    scene: bpy.types.Scene, source_name: str, goal_name: str, people: int, seed: int, profile_name: str, character: str
) -> Work[Outcome]:
    source, goal = place_named(scene, source_name), place_named(scene, goal_name)
    profile = named_in(scene, "profile", profile_name) if profile_name else scene.footfall.profiles[0]
    key = None
    if character:
        yield Progress(0, "Reading the character")
        key = key_named(scene, character)
        if (entry := character_with(scene, key)) and (actor := own_actor(scene, entry)) and not profile_name:
            profile = profile_for(scene, actor)
    ends = Ends(source, goal) if source and goal else (yield from make_ends(scene, source, goal, people, profile))
    settings = scene.footfall
    name = next(name for number in count(1) if (name := f"Crowd {number}") not in settings.crowds)
    crowd = settings.crowds.add()
    crowd.name, crowd.key, crowd.source, crowd.goal = name, settings.next_key, ends.source, ends.goal
    crowd.count, crowd.seed, crowd.entry = people, seed, ends.entry
    crowd.profile = profile.name
    if key is not None:
        add_actor(crowd, key)
    settings.next_key += 1
    settings.active_crowd = len(settings.crowds) - 1
    made = ", ".join(f'"{thing.name}"' for thing in ends.made)
    summary = f'Added a crowd from "{ends.source.name}" to "{ends.goal.name}"' + (made and f", and made {made}")
    tight = f"There is little room, so people enter one by one over {ends.entry:.0f} s: see Enter Over in its settings"
    return Outcome(summary, (tight,) if ends.entry else ())
