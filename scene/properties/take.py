"""One take in a scene's list. Its edits are among its custom properties."""

import bpy
from bpy.props import IntProperty, PointerProperty, StringProperty

from .lists import Entry, free_name


def _keep_unique(take: Entry, context: bpy.types.Context) -> None:
    """The command line finds a take by its name."""
    name = free_name(take.name or "Take", {other.name for other in take.id_data.footfall.takes if other != take})
    if name != take.name:
        take.name = name


class FootfallTake(bpy.types.PropertyGroup):
    __annotations__ = {
        "name": StringProperty(name="Name", description="Name of the take", update=_keep_unique),
        "simulation": PointerProperty(type=bpy.types.Text, description="Holds the recording", options={"HIDDEN"}),
        "copies": IntProperty(description="Number of the first duplicate that it has no use for", options={"HIDDEN"}),
        "edits_digest": StringProperty(description="Digest of its edits", options={"HIDDEN"}),
    }
