"""5,000 people in blocks cross a moor. One block after another wheels onto a bridge, narrows, and forms again."""

import math

import bpy
import numpy as np

from ..sim.bake_settings import AUTOMATIC
from .army_set import build_set, height_at
from .army_soldier import add_soldier
from .crowds import add_behavior, add_crowd
from .modeling import add_camera, add_daylight, add_object

BLOCKS, ABREAST, RANKS, FILES = 50, 5, 10, 10
LAST_FRAME, PICTURE_FRAME = 240, 12
PREROLL = 150.0  # s
MUSTER = -52 - 48j  # the middle of the army's front
ROAD = np.array([-40 - 28j, -34 - 14j, -34, 60, 150 + 45j])  # its corners
CAMERA = 15, 29, 21
LOW, HIGH = -170 - 260j, 170 + 90j  # the moor's


def build(scene: bpy.types.Scene, seed: int, blocks: int = BLOCKS, preroll: float = PREROLL) -> None:
    scene.frame_end, scene.frame_current, scene.footfall.preroll = LAST_FRAME, PICTURE_FRAME, preroll
    scene.footfall.bake.mode = AUTOMATIC
    field = (MUSTER + np.arange(-30, 31, 10)[:, None] + 1j * np.arange(-150, 21, 10)).ravel()
    build_set(LOW, HIGH, np.r_[field, np.linspace(ROAD[:-1], ROAD[1:], 12).ravel(), complex(*CAMERA[:2])])
    muster, camp = _add_spot("Muster", MUSTER), _add_spot("Camp", ROAD[-1])
    muster.rotation_euler.z = math.pi  # its -Y is the front
    soldier = add_soldier(tuple(camp.location))
    crowd = add_crowd(scene, "Army", [soldier], source=muster.name, goal=camp.name, seed=seed)
    crowd.arrival, placement = "STAY", crowd.placement
    placement.mode, placement.blocks, placement.abreast = "RANKS", blocks, min(ABREAST, blocks)
    placement.ranks, placement.files = RANKS, FILES
    add_behavior(crowd, "march", _add_road().name)
    bpy.ops.footfall.put_away_characters()
    add_daylight(scene, 55, 130)
    add_camera(scene, CAMERA, (-7, -11, -1.2), 25)


def _add_spot(name: str, place: complex) -> bpy.types.Object:
    spot = add_object(name, None)
    spot.location = place.real, place.imag, float(height_at(np.array(place)))
    return spot


def _add_road() -> bpy.types.Object:
    """Its corners are sharp: blocks round them as they wheel."""
    curve, points = (
        bpy.data.curves.new("Road", "CURVE"),
        np.r_[np.linspace(ROAD[:-1], ROAD[1:], 8, False).T.ravel(), ROAD[-1]],
    )
    curve.dimensions, spline = "3D", curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set(
        "co", np.c_[points.real, points.imag, height_at(points) + 1, np.ones(len(points))].ravel()
    )
    return add_object("Road", curve)
