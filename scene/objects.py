"""The helper objects that Footfall makes for the user to move: starts, goals, volumes and the ends of links."""

import bmesh
import bpy
import numpy as np

from .units import metres_per_unit

_LIFT = 0.02  # m, so that an area shows above the ground


def cursor_of(scene: bpy.types.Scene) -> np.ndarray:
    """The 3D cursor, in metres."""
    return np.array(scene.cursor.location) * metres_per_unit(scene)


def add_object(scene: bpy.types.Scene, name: str, data: bpy.types.ID | None, spot: np.ndarray) -> bpy.types.Object:
    """`spot` is in metres."""
    thing = bpy.data.objects.new(name, data)
    thing.location = spot / metres_per_unit(scene)
    scene.collection.objects.link(thing)
    return thing


def add_spot(scene: bpy.types.Scene, name: str, spot: np.ndarray, radius: float) -> bpy.types.Object:
    thing = add_object(scene, name, None, spot)
    thing.empty_display_type, thing.empty_display_size = "SPHERE", radius / metres_per_unit(scene)
    thing.show_name = True
    return thing


def add_rectangle(
    scene: bpy.types.Scene, name: str, middle: np.ndarray, size: np.ndarray, cuts: int = 1
) -> bpy.types.Object:
    """With `cuts` faces along each side."""
    xs, ys = np.outer(size / metres_per_unit(scene), np.linspace(-0.5, 0.5, cuts + 1))
    firsts = [row * (cuts + 1) + column for row in range(cuts) for column in range(cuts)]
    faces = [(first, first + 1, first + cuts + 2, first + cuts + 1) for first in firsts]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata([(x, y, 0) for y in ys for x in xs], [], faces)
    return add_object(scene, name, mesh, middle)


def add_outline(scene: bpy.types.Scene, name: str, middle: np.ndarray, side: float, cuts: int = 1) -> bpy.types.Object:
    """A square area that does not render."""
    area = add_rectangle(scene, name, middle + np.array([0, 0, _LIFT]), np.full(2, side), cuts)
    return _as_outline(area)


def add_draped_outline(
    scene: bpy.types.Scene, name: str, middle: np.ndarray, vertices: np.ndarray, faces: np.ndarray
) -> bpy.types.Object:
    """An area of any shape that does not render. The vertices are in metres from its middle."""
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata((vertices / metres_per_unit(scene)).tolist(), [], faces.tolist())
    return _as_outline(add_object(scene, name, mesh, middle + np.array([0, 0, _LIFT])))


def _as_outline(area: bpy.types.Object) -> bpy.types.Object:
    area.display_type, area.hide_render, area.show_name = "WIRE", True, True
    return area


def add_wire_box(scene: bpy.types.Scene, name: str, middle: np.ndarray, size: tuple[float, ...]) -> bpy.types.Object:
    """It does not render."""
    mesh, box = bpy.data.meshes.new(name), bmesh.new()
    bmesh.ops.create_cube(box, size=1)
    bmesh.ops.scale(box, vec=[side / metres_per_unit(scene) for side in size], verts=box.verts)
    box.to_mesh(mesh)
    box.free()
    thing = add_object(scene, name, mesh, middle)
    thing.display_type, thing.hide_render, thing.show_name = "WIRE", True, True
    return thing


def add_curve(scene: bpy.types.Scene, name: str, points: np.ndarray) -> bpy.types.Object:
    """Through points in metres, with its origin at their mean."""
    curve, middle = bpy.data.curves.new(name, "CURVE"), points.mean(axis=0)
    curve.dimensions, knots = "3D", curve.splines.new("BEZIER").bezier_points
    knots.add(len(points) - 1)
    for knot, point in zip(knots, (points - middle) / metres_per_unit(scene), strict=True):
        knot.co, knot.handle_left_type, knot.handle_right_type = point, "AUTO", "AUTO"
    thing = add_object(scene, name, curve, middle)
    thing.show_name = thing.show_in_front = True
    return thing


def select_only(context: bpy.types.Context, thing: bpy.types.Object) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    thing.select_set(True)
    context.view_layer.objects.active = thing
