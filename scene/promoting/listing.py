"""Which people of a scene are hero rigs. This does not import numba.

The scene's list points at each armature, so renaming one changes nothing, and a duplicate stands for nobody.
"""

from collections.abc import Collection
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.recording import Recording
from ..properties.lists import Entry
from .changes import PROP, Person, changed_people, has_bones, individuals

PARTS, PROPS = "parts", "props"  # an entry's custom properties: its other objects, and the scene's props that it has


class Spared(NamedTuple):
    """What a new bake leaves out: hero rigs, and the baked people whom it will promote as they have been changed."""

    heroes: dict[int, str]  # the name of each one's armature, by the row of the person whom it stands for
    props: frozenset[str]  # the names of the scene's props that they have copies of


def standing(scene: bpy.types.Scene) -> list[Entry]:
    """The entries whose rigs are in the scene. The list is the only user of one that was deleted in the viewport."""
    entries = scene.footfall.hero_rigs
    things = set(scene.objects) if entries else set()
    return [entry for entry in entries if entry.rig in things]


def promoted(scene: bpy.types.Scene) -> dict[Person, bpy.types.Object]:
    return {(entry.crowd_key, entry.ordinal): entry.rig for entry in standing(scene)}


def rows_for(recording: Recording, people: Collection[Person]) -> dict[Person, int]:
    """For those of them who are in a Recording. The first row counts, as an edited one ends with ghosts."""
    agents = recording.agents
    rows = np.flatnonzero(np.isin(agents["ordinal"], [ordinal for _, ordinal in people]))
    found = zip(agents[["crowd", "ordinal"]][rows].tolist(), rows.tolist(), strict=True)
    return {person: row for person, row in reversed(list(found)) if person in people}


def spared_in(scene: bpy.types.Scene, recording: Recording, skinned_too: bool = True) -> Spared:
    changed = individuals([one for one in changed_people(scene) if skinned_too or has_bones(one.rig)])
    entries = [entry for entry in standing(scene) if skinned_too or has_bones(entry.rig)]
    rigs = {who: person.rig for who, person in changed.items()}
    rigs |= {(entry.crowd_key, entry.ordinal): entry.rig for entry in entries}
    props = {thing[PROP] for person in changed.values() for thing in person.bodies.values() if thing.get(PROP)}
    props |= {thing.name for entry in entries for thing in entry.get(PROPS, {}).values() if thing}
    return Spared({row: rigs[person].name for person, row in rows_for(recording, rigs).items()}, frozenset(props))


def belongings(scene: bpy.types.Scene) -> dict[str, list[bpy.types.Object]]:
    """By the name of each armature that a bake leaves out, the meshes and the props that go with it."""
    changed = {person.rig.name: list(person.bodies.values()) for person in changed_people(scene)}
    return changed | {entry.rig.name: [*filter(None, entry.get(PARTS, {}).values())] for entry in standing(scene)}
