"""Who is picked: the baked people whose objects are selected, or if there are none, those picked in the viewport."""

import bpy
import numpy as np

from ..sim.editing.edited import Edited
from ..sim.editing.identities import from_pairs, from_text, parts_of, to_text
from ..sim.inspection.picking import Bodies
from . import status
from .promoting.listing import promoted
from .read.roster import ancestors, view_layer_of
from .units import metres_per_unit
from .write.baked import CROWD_KEY, ORDINAL


def picked(scene: bpy.types.Scene) -> list[tuple[int, int]]:
    """Each one's crowd key and ordinal."""
    return list(zip(*(part.tolist() for part in parts_of(picked_codes(scene))), strict=True))


def picked_codes(scene: bpy.types.Scene) -> np.ndarray:
    """The same, as the sorted numbers of sim/editing/identities.py."""
    people = [person for thing in view_layer_of(scene).objects.selected if thing and (person := person_of(thing))]
    return from_pairs(people) if people else from_text(scene.footfall.picked)


def pick(scene: bpy.types.Scene, codes: np.ndarray) -> None:
    """These and no others."""
    view_layer = view_layer_of(scene)
    for thing in [thing for thing in view_layer.objects.selected if thing and person_of(thing)]:
        thing.select_set(False, view_layer=view_layer)
    scene.footfall.picked = to_text(codes)
    status.redraw()


def bodies_to_pick(scene: bpy.types.Scene, edited: Edited, time: float) -> Bodies:
    """A hero is where its rig is, however far that is from the simulated person."""
    bodies = edited.bodies_at(time)
    for person, rig in promoted(scene).items():
        is_own = edited.identities[bodies.rows] == from_pairs([person])
        bodies.feet[is_own] = rig.matrix_world.translation * metres_per_unit(scene)
    return bodies


def person_of(thing: bpy.types.Object) -> tuple[int, int] | None:
    """The crowd's key and the ordinal of the baked person that an object is part of."""
    family = (thing, *ancestors(thing))
    return next(((rig[CROWD_KEY], rig[ORDINAL]) for rig in family if CROWD_KEY in rig and ORDINAL in rig), None)
