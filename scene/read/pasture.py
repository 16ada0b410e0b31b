"""A scene's pasture and herds, as a Shot has them."""

from pathlib import Path

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.herd.weather import read_weather
from ...sim.herd_settings import GrassSettings, HerdSettings, PastureSettings
from ...sim.pastures import Grass, Herd, Pasture, Patch, Weather
from ..properties.generated import read_settings, values_of
from ..properties.lists import Entry
from ..properties.pasture import REST, SITE, WATER, grounds_of, has_lost_mothers, mothers_of
from .digests import Digests
from .roster import has_shape
from .terrain import Terrain

MOST_TABLE_BYTES = 1_000_000
NO_GROUND = "The pasture has no ground: pick one in the Pasture panel"


def read_pasture(scene: bpy.types.Scene, terrain: Terrain) -> Pasture:
    pasture = scene.footfall.pasture
    if (ground := pasture.ground or pasture.grounds) is None:
        raise FootfallError(NO_GROUND)
    if not len(terrain.ground):
        raise FootfallError(f'"{ground.name}", the ground of the pasture, has no faces in the scene: pick another')
    grasses = tuple(_grass(entry, terrain) for entry in pasture.grasses) or Pasture.grasses
    sites, waters, rests = (
        tuple(_patch(entry, terrain) for entry in pasture.patches if entry.kind == kind) for kind in (SITE, WATER, REST)
    )
    settings = read_settings(PastureSettings, pasture, "The pasture")
    return Pasture(Patch(ground.name, terrain.ground), settings, grasses, sites, waters, rests, weather_of(scene))


def _grass(entry: Entry, terrain: Terrain) -> Grass:
    return Grass(entry.name, read_settings(GrassSettings, entry), _painted(entry, terrain) if entry.weights else None)


def _painted(entry: Entry, terrain: Terrain) -> Patch:
    if entry.weights not in terrain.weights:
        raise FootfallError(
            f'"{entry.name}" is painted in "{entry.weights}", which the ground does not have: pick another vertex '
            "group, or press Paint, in the Pasture panel"
        )
    return Patch(entry.name, terrain.ground, terrain.weights[entry.weights])


def _patch(entry: Entry, terrain: Terrain) -> Patch:
    """An empty's disc is as if it were painted, so that it counts on a slope too."""
    if (thing := entry.object) is None:
        if not entry.weights:
            raise FootfallError(f'"{entry.name}" of the pasture is nowhere: pick its Object, paint it, or remove it')
        return _painted(entry, terrain)
    if not len(corners := terrain.shapes.get(thing.session_uid, np.zeros(0))):
        raise FootfallError(f'"{thing.name}" has no faces in the scene: pick another for "{entry.name}" of the pasture')
    return Patch(entry.name, corners, None if has_shape(thing) else np.ones((len(corners), 3)))


def weather_of(scene: bpy.types.Scene) -> Weather | None:
    pasture = scene.footfall.pasture
    if pasture.table:
        return read_weather(pasture.table.as_string(), pasture.table.name)
    if not pasture.table_file:
        return None
    path = Path(bpy.path.abspath(pasture.table_file, library=scene.library))
    try:
        if path.stat().st_size > MOST_TABLE_BYTES:
            raise FootfallError(f'"{path.name}" is too large to be a daily table: pick a CSV file with a row a day')
        return read_weather(path.read_text("utf-8-sig", "replace"), path.name)
    except OSError as error:
        raise FootfallError(f'Cannot read the daily table "{path}" ({error.strerror}): pick another file') from error


def weather_digest(scene: bpy.types.Scene) -> object:
    """The same for the same numbers, however they are written. It holds a mistake too."""
    try:
        weather = weather_of(scene)
    except FootfallError as error:
        return str(error)
    return weather and np.c_[weather.days, weather.temperatures, weather.lights].tolist()


def read_herd(crowd: Entry) -> Herd | None:
    if not crowd.herd.is_on:
        return None
    settings = read_settings(HerdSettings, crowd.herd, f'The herd "{crowd.name}"')
    if mistake := mothers_mistake(crowd):
        raise FootfallError(mistake)
    return Herd(settings, mothers.key if (mothers := _mothers_in_use(crowd)) else None)


def _mothers_in_use(crowd: Entry) -> Entry | None:
    return mothers_of(crowd.herd) if crowd.herd.measure == "ONE" else None


def mothers_mistake(crowd: Entry) -> str:
    if crowd.herd.measure == "ONE" and has_lost_mothers(crowd.herd) and not crowd.locked_in:
        return f'The Mothers of "{crowd.name}" have been removed: pick another herd, or none, under Keeping Together'
    if (mothers := _mothers_in_use(crowd)) is None:
        return ""
    if mothers == crowd or not (mothers.enabled and mothers.herd.is_on):
        return f'The Mothers of "{crowd.name}" must be another herd that is switched on: pick one, or none'
    if mothers.locked_in and not crowd.locked_in:
        return f'"{mothers.name}", the Mothers of "{crowd.name}", are locked: lock both herds, or neither'
    return ""


def herd_digest(crowd: Entry, digests: Digests) -> object:
    """With the pasture's; None for a crowd that is no herd. It holds mistakes too, and refuses none."""
    if not crowd.herd.is_on:
        return None
    scene, pasture, mothers = crowd.id_data, crowd.id_data.footfall.pasture, _mothers_in_use(crowd)
    return (
        values_of(HerdSettings, crowd.herd),
        mothers and mothers.key,
        values_of(PastureSettings, pasture),
        sorted(digests.places.get(ground.session_uid, "") for ground in grounds_of(scene)),
        [(values_of(GrassSettings, entry), entry.weights) for entry in pasture.grasses],
        [
            (entry.kind, digests.places.get(entry.object.session_uid) if entry.object else entry.weights)
            for entry in pasture.patches
        ],
        weather_digest(scene),
    )
