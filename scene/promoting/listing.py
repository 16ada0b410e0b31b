"""Which people of a scene are hero rigs. This does not import numba.

The scene's list points at each armature, so renaming one changes nothing, and a duplicate stands for nobody.
"""

import bpy
import numpy as np

from ...sim.recording import Recording


def standing(scene: bpy.types.Scene) -> list[bpy.types.PropertyGroup]:
    """The entries whose rigs are in the scene. The list is the only user of one that was deleted in the viewport."""
    entries = scene.footfall.hero_rigs
    things = set(scene.objects) if entries else set()
    return [entry for entry in entries if entry.rig in things]


def heroes_in(scene: bpy.types.Scene, recording: Recording) -> dict[int, str]:
    """The name of each hero rig's armature, by the row of the person whom it stands for."""
    names = {(entry.crowd_key, entry.ordinal): entry.rig.name for entry in standing(scene)}
    agents = recording.agents
    rows = np.flatnonzero(np.isin(agents["ordinal"], [ordinal for _, ordinal in names]))
    people = zip(rows.tolist(), agents[["crowd", "ordinal"]][rows].tolist(), strict=True)
    return {row: names[person] for row, person in people if person in names}
