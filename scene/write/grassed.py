"""The grass that a scene has been given: its names, its object, and its removal. This does not import numba."""

import bpy

from ...sim.errors import FootfallError
from ...sim.grazing import Grazing
from ..store import Simulation
from .baked import remove_bake

LEDGER, NAME = "footfall_grass", "Footfall Grass"
ATTRIBUTES = GROWTH, GRAZED, KIND = "grass_growth", "grass_grazed", "grass_kind"
NO_HERD = "The simulation has no herd, and so no grass: add a herd, and simulate again"


def grazing_of(simulation: Simulation) -> Grazing:
    if simulation.recording.grazing is None:
        raise FootfallError(NO_HERD)
    return simulation.recording.grazing


def grass_object(scene: bpy.types.Scene) -> bpy.types.Object | None:
    return scene[LEDGER]["rigs"].get("0") if LEDGER in scene else None


def remove_grass(scene: bpy.types.Scene) -> None:
    remove_bake(scene, LEDGER)
