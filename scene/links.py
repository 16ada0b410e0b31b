"""Adds links to a scene's list, and removes them."""

import bpy
import numpy as np

from ..sim.errors import FootfallError
from .objects import add_spot, cursor_of
from .properties.link import MADE, can_be_end
from .properties.lists import Entry, add_to, remove_active
from .read.roster import places_of
from .units import metres_per_unit

_END_RADIUS = 0.2  # m
# In metres, from a new link's start to its end.
_SPANS = {"JUMP": (2, 0, 0), "DROP": (1, 0, -1), "LADDER": (1, 0, 3), "LIFT": (1, 0, 3), "SWIM": (5, 0, 0)}


def add_link(scene: bpy.types.Scene, kind: str = "JUMP", start: str = "", end: str = "", name: str = "") -> Entry:
    """A link between two named objects. An empty is made for each that has no name, the first at the 3D cursor."""
    first, last, span = _end_named(scene, start), _end_named(scene, end), np.array(_SPANS[kind])
    if first and first == last:
        raise FootfallError(f'"{start}" is both the start and the end of the link: name two objects')
    link = add_to(scene, "link", name or kind.title())
    spot = _spot_of(scene, first) if first else _spot_of(scene, last) - span if last else cursor_of(scene)
    link.start = first or _add_end(scene, f"{link.name} Start", spot)
    link.end = last or _add_end(scene, f"{link.name} End", spot + span)
    link.kind = kind
    return link


def remove_link(scene: bpy.types.Scene) -> None:
    """Remove the active link, and the empties that were made for it and serve nothing else."""
    link = scene.footfall.links[scene.footfall.active_link]
    made = {thing for thing in (link.start, link.end) if thing and MADE in thing and thing.is_editable}
    remove_active(scene, "link")
    for other in bpy.data.scenes:
        made -= _all_ends(other) | places_of(other)
    bpy.data.batch_remove([thing for thing in made if not thing.children])


def selected_ends(context: bpy.types.Context) -> tuple[str, str]:
    """The names of two selected objects, the active one last, unless a link joins them already. Else none."""
    selected = {thing for thing in context.selected_objects if can_be_end(thing)}
    if len(selected) != 2 or any({link.start, link.end} == selected for link in context.scene.footfall.links):
        return "", ""
    start, end = sorted(selected, key=lambda thing: (thing == context.object, thing.name))
    return start.name, end.name


def _all_ends(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    return {thing for link in scene.footfall.links for thing in (link.start, link.end)}


def _end_named(scene: bpy.types.Scene, name: str) -> bpy.types.Object | None:
    thing = scene.objects.get(name)
    if name and not (thing and can_be_end(thing)):
        raise FootfallError(f'The scene has no object named "{name}" that can be the end of a link: name an empty')
    return thing


def _spot_of(scene: bpy.types.Scene, thing: bpy.types.Object) -> np.ndarray:
    return np.array(thing.matrix_world.translation) * metres_per_unit(scene)


def _add_end(scene: bpy.types.Scene, name: str, spot: np.ndarray) -> bpy.types.Object:
    end = add_spot(scene, name, spot, _END_RADIUS)
    end[MADE], end.show_in_front = True, True
    return end
