"""The links of a scene's escalators and moving walkways."""

import bpy
import numpy as np

from ...sim.belts import APPROACH, TREAD, Belt
from ...sim.device_settings import DEVICES
from ...sim.errors import FootfallError
from ...sim.layout import Link
from ...sim.settings import LinkSettings
from ..properties.generated import values_of
from ..read.digests import hash_arrays
from ..read.roster import ancestors, curves_of, showing_in
from ..units import frame_rate
from .belts import PLATE, TREAD_TOP, course_of
from .parts import PLATE_TOP
from .roots import devices_in, placing_of, root_of, settings_of

BELTS = ("ESCALATOR", "WALKWAY")
_TRUE = 1e-3  # within which a root is upright and of its own size
_MOVING = ("location", "rotation", "scale", "delta_")


def read_belts(scene: bpy.types.Scene) -> list[Link]:
    """Of those that render, in an order that does not depend on their names."""
    roots = devices_in(scene, *BELTS)
    shown = set(map(root_of, showing_in(scene))) if roots else set()
    return sorted((_link(scene, root) for root in roots if root in shown), key=lambda link: link.start.tolist())


def belts_digest(scene: bpy.types.Scene) -> list[str]:
    """Where the treads are on the first frame depends on which that is."""
    return sorted(
        repr((values_of(DEVICES[device.kind], device.settings), scene.frame_start, frame_rate(scene)))
        + hash_arrays(placing_of(scene, root))
        for root in devices_in(scene, *BELTS)
        for device in [root.footfall_device]
    )


def mistake_in(scene: bpy.types.Scene, root: bpy.types.Object) -> str:
    """Why people cannot ride a device, if it is a belt."""
    if root.footfall_device.kind not in BELTS:
        return ""
    matrix, line = placing_of(scene, root), (root, *ancestors(root))
    is_keyed = any(curve.data_path.startswith(_MOVING) for one in line for curve in curves_of(one))
    if is_keyed or any(one.constraints for one in line):
        return f'"{root.name}" must stand still: remove the keys and constraints that move it or its parents'
    if not (np.isfinite(matrix).all() and np.allclose(matrix[:3, :3].T @ matrix[:3, :3], np.eye(3), atol=_TRUE)):
        return f'"{root.name}" is scaled: clear its scale, and size it under Floor > Moving Objects > Ready-Made'
    if not np.allclose(matrix[:3, 2], (0, 0, 1), atol=_TRUE):
        return f'"{root.name}" is tilted: turn it only round Z'
    return ""


def _link(scene: bpy.types.Scene, root: bpy.types.Object) -> Link:
    if mistake := mistake_in(scene, root):
        raise FootfallError(mistake)
    settings, matrix = settings_of(root), placing_of(scene, root)
    course = course_of(settings)
    ways = np.array([-APPROACH, 0, course.run, course.run + APPROACH])
    heights = np.array([PLATE_TOP, TREAD_TOP, course.rise + TREAD_TOP, course.rise + PLATE_TOP])
    points = np.c_[np.zeros(4), PLATE + ways, heights, np.ones(4)] @ matrix[:3].T
    start, entry, exit_, end = points if course.velocity > 0 else points[::-1]
    traveled = settings.speed * scene.frame_start / frame_rate(scene)
    phase = (traveled + course.run * (course.velocity < 0)) % TREAD
    belt = Belt(entry, exit_, course.width, settings.speed, phase, settings.pace == "WALK")
    return Link(root.name, start, end, LinkSettings(two_way=False), belt)
