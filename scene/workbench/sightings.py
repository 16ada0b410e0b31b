"""The last reading of each scene's set, with where its objects were then."""

from typing import NamedTuple

import bpy
import numpy as np

from ...sim.movers import Mover
from ..read.digests import MOVER
from ..read.scenery import Reading
from ..status import floor_inputs_of
from ..units import metres_per_unit


class Sighting(NamedTuple):
    reading: Reading
    inputs: object  # as the status's `floor_inputs`
    movers: object  # equal for two readings with the same ones
    names: dict[int, str]  # of the scenery's objects, by session_uid
    uids: np.ndarray  # (N,) of all the scene's objects
    matrices: np.ndarray  # (N, 4, 4) theirs, to metres in the world


_sightings: dict[int, Sighting] = {}  # by the scene's session_uid


def note_reading(scene: bpy.types.Scene, reading: Reading) -> None:
    if (last := sighting_of(scene)) and last.reading is reading:
        return
    inputs, (uids, matrices), known = floor_inputs_of(scene), matrices_in(scene), set(reading.scenery.names)
    names = {uid: name for uid, name in zip(uids.tolist(), scene.objects.keys(), strict=True) if name in known}
    digests = {uid: digest for uid, digest in reading.digests.places.items() if MOVER in digest}
    movers = digests, [mover.name for mover in reading.movers]
    _sightings[scene.session_uid] = Sighting(reading, inputs, movers, names, uids, matrices)
    for gone in _sightings.keys() - {other.session_uid for other in bpy.data.scenes}:
        del _sightings[gone]


def sighting_of(scene: bpy.types.Scene) -> Sighting | None:
    return _sightings.get(scene.session_uid)


def forget_sightings() -> None:
    _sightings.clear()


def matrices_in(scene: bpy.types.Scene) -> tuple[np.ndarray, np.ndarray]:
    """Every object's session_uid, and its matrix to metres in the world."""
    count, scale = len(scene.objects), metres_per_unit(scene)
    uids, matrices = np.zeros(count, np.int32), np.zeros(16 * count, np.float32)
    scene.objects.foreach_get("session_uid", uids)
    scene.objects.foreach_get("matrix_world", matrices)
    return uids, matrices.reshape(-1, 4, 4).swapaxes(1, 2) * np.array([scale, scale, scale, 1.0])[:, None]


def cause_of(mover: Mover) -> str:
    """Why an object counts as moving."""
    if mover.is_physical:
        return "Physics"
    return "Animated" if mover.is_shown.all() else "Shown at times"
