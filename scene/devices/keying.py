"""Keys the leaves of automatic doors."""

import bpy
import numpy as np

from ...sim.doorways import openness
from ...sim.errors import FootfallError
from ..editing.results import shown_of
from ..store import simulation_of
from ..units import frame_rate, metres_per_unit
from .doors import LEAVES
from .parts import clear_keys, key_location
from .roots import devices_in, parts_of, placing_of, settings_of

_STRAIGHT = 1e-6  # of the way open: a key that bends its curve less is left out


def key_doors(scene: bpy.types.Scene) -> None:
    """From the simulation with its edits. With none they shut, unless a bake still walks through them."""
    roots = [root for root in devices_in(scene, "DOOR") if root.is_editable]
    try:
        simulation = simulation_of(scene) if roots else None
    except FootfallError:
        return
    for root in roots if simulation or not scene.footfall.baked_stamp else ():
        matrix, door, parts = placing_of(scene, root), settings_of(root), parts_of(root)
        leaves = {parts[name]: sense for name, sense in LEAVES.items() if name in parts}
        for leaf in leaves:
            clear_keys(leaf)
            leaf.location.x = 0
        if simulation and np.isfinite(matrix).all():
            shown = shown_of(scene, simulation).edited.shown
            shares = openness(shown, np.linalg.pinv(matrix), door, frame_rate(scene))
            kept = np.flatnonzero(np.r_[True, np.abs(np.diff(shares, 2)) > _STRAIGHT, True][: len(shares)])
            slides = shares[kept] * door.width / 2 / metres_per_unit(scene)
            for leaf, sense in leaves.items():
                key_location(leaf, 0, np.c_[simulation.first_frame + kept, sense * slides])
