"""Locks crowds to what they do in the simulation that is shown, and unlocks them."""

import bpy

from ..sim.errors import FootfallError
from ..sim.locks import bound_to
from ..sim.recording import Recording
from . import store
from .properties.lists import Entry
from .read.cast import looks_of


def lock(crowd: Entry) -> list[str]:
    """Gives the names of the other crowds that had to be locked with it."""
    scene = crowd.id_data
    simulation = store.simulation_of(scene)
    if simulation is None or crowd.key not in simulation.recording.crowds:
        raise FootfallError(f'"{crowd.name}" has not been simulated: simulate, and then lock it')
    others = [other for other in _bound(crowd, simulation.recording) if not other.locked_in]
    _set(scene, [crowd, *others], scene.footfall.simulation)
    return [other.name for other in others]


def unlock(crowd: Entry) -> list[str]:
    """Gives the names of the other crowds that had to be unlocked with it."""
    try:
        others = [other for other in _bound(crowd, store.simulation_in(crowd.locked_in).recording) if other.locked_in]
    except FootfallError:
        others = []  # what cannot be read binds nobody
    _set(crowd.id_data, [crowd, *others], None)
    return [other.name for other in others]


def _set(scene: bpy.types.Scene, crowds: list[Entry], text: bpy.types.Text | None) -> None:
    for crowd in crowds:
        crowd.locked_looks, crowd.locked_in = looks_of(crowd) if text else "", text
    store.sweep()
    scene.update_tag()


def _bound(crowd: Entry, recording: Recording) -> list[Entry]:
    """The other crowds that share partners or props with it, directly or through others."""
    found, waiting = {crowd.key}, [crowd.key]
    while waiting:
        new = bound_to(recording, waiting.pop()) - found
        found |= new
        waiting += new
    return [other for other in crowd.id_data.footfall.crowds if other.key in found - {crowd.key}]
