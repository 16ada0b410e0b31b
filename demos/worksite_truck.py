"""A truck that tips its crates into the lane behind it. Its bed is keyed, and the crates are rigid bodies."""

import math
from itertools import product

import bpy

from ..scene.solids import mesh_of, mesh_of_parts
from .modeling import add_keys, add_object, add_painted, add_solids, around, box, circle, paint, prism
from .worksite_set import BRICKS, LANE, LANE_X, TRENCH, YARD

MIDDLE, TAIL = sum(LANE_X) / 2, LANE[1] + 0.5  # in X, and in Y
BED, BED_TOP = (2.4, 4.0), 1.25  # m: its size, and its height
TILT, TIPPING = math.radians(42), 3.0  # of the bed, and the s that it takes to rise
CRATE, BATTEN = 0.85, 0.1  # m
BOARDS, BATTENS = (0.6, 0.4, 0.17), (0.22, 0.11, 0.04)


def add_truck(scene: bpy.types.Scene, tips: float) -> None:
    """Its bed begins to rise at so many seconds. The physics is baked, so that any frame can be shown at once."""
    green, dark = paint("Truck", (0.03, 0.22, 0.1), 0.35), paint("Chassis", (0.02, 0.02, 0.022))
    _add_body(green, dark)
    width, length = BED
    bed = add_solids("Truck Bed", [box(around(0, width), (0, length), (-0.15, 0))], green)
    bed.location = MIDDLE, TAIL, BED_TOP
    add_keys(bed, "rotation_euler", 0, ((tips, 0), (tips + TIPPING, TILT), (tips + 8, TILT), (tips + 12, 0)))
    walls = [box(around(x, 0.08), (0, length), (0, 0.45)) for x in around(0, width - 0.08)]
    add_solids("Bed Walls", [*walls, box(around(0, width), (length, length + 0.08), (-0.15, 1.1))], green).parent = bed
    _add_physics(scene, bed, "PASSIVE", "CONVEX_HULL", 0.5).kinematic = True
    _add_colliders(scene)
    _add_crates(scene)
    cache = scene.rigidbody_world.point_cache
    cache.frame_end = scene.frame_end
    with bpy.context.temp_override(scene=scene, point_cache=cache):
        bpy.ops.ptcache.bake(bake=True)


def _add_body(green: bpy.types.Material, dark: bpy.types.Material) -> None:
    across, back = around(MIDDLE, BED[0] - 0.1), TAIL + BED[1] + 0.25
    outline = ((0, 0.7), (1.9, 0.7), (1.9, 1.7), (1.6, 2.7), (0, 2.7))
    cab = prism([(across[0], back + y, z) for y, z in outline], (BED[0] - 0.1, 0, 0))
    panes = [box(around(MIDDLE, BED[0] - 0.08), (back + 0.5, back + 1.5), (1.8, 2.5))]
    panes += [box(around(MIDDLE, 1.7), (back - 0.01, back), (1.9, 2.5))]
    wheels = [
        prism([(x - 0.2, y + dy, 0.5 + dz) for dy, dz in circle(0.5)], (0.4, 0, 0))
        for x, y in product(around(MIDDLE, BED[0] - 0.4), (TAIL + 0.8, TAIL + 1.9, back + 0.9))
    ]
    chassis = box(around(MIDDLE, 1.4), (TAIL + 0.1, back + 1.8), (0.5, BED_TOP - 0.2))
    truck = add_painted("Truck", [([cab], green), ([chassis, *wheels, *panes], dark)])
    bpy.ops.footfall.mark(mark="OBSTACLE", object=truck.name)


def _add_colliders(scene: bpy.types.Scene) -> None:
    """Simple shapes for the crates to strike, which do not render."""
    for name, solid in (
        ("Ground Collider", box((YARD[0], TRENCH[0]), (-10, 10), (-1, 0))),
        ("Brick Collider", box(LANE_X, BRICKS, (0, 1.05))),
    ):
        collider = add_object(name, mesh_of(name, [solid]))
        collider.display_type, collider.hide_render = "WIRE", True
        _add_physics(scene, collider, "PASSIVE", "CONVEX_HULL", 1.0)


def _add_crates(scene: bpy.types.Scene) -> None:
    mesh = mesh_of_parts("Crate", [([box(*[around(0, CRATE)] * 3)], _crating())])
    places = [(x, y, 0) for x, y in product((-0.5, 0.5), (0.6, 1.6, 2.6))] + [(-0.42, 1.5, 1), (0.47, 2.4, 1)]
    for number, (x, y, layer) in enumerate(places):
        crate = add_object(f"Crate {number + 1}", mesh)
        crate.location = MIDDLE + x, TAIL + y + 0.3 * (x > 0), BED_TOP + (layer + 0.5) * CRATE
        crate.rotation_euler.z = 0.08 * math.sin(5 * number)
        body = _add_physics(scene, crate, "ACTIVE", "BOX", 0.7)
        body.mass, body.angular_damping = 40, 0.3


def _crating() -> bpy.types.Material:
    """Pale boards in a dark frame, which lies where two of a point's coordinates are near the crate's sides."""
    material = paint("Crate", BOARDS, 0.8)
    tree = material.node_tree
    value = tree.nodes.new("ShaderNodeTexCoord").outputs["Object"]
    for operation, operand in (("ABSOLUTE", 0), ("DIVIDE", CRATE / 2 - BATTEN), ("FLOOR", 0), ("DOT_PRODUCT", 0.5)):
        node = tree.nodes.new("ShaderNodeVectorMath")
        node.operation, node.inputs[1].default_value = operation, (operand,) * 3
        tree.links.new(value, node.inputs[0])
        value = next(socket for socket in node.outputs if socket.enabled)
    ramp = tree.nodes.new("ShaderNodeValToRGB")
    for stop, place, color in zip(ramp.color_ramp.elements, (0.5, 1), (BOARDS, BATTENS), strict=True):
        stop.position, stop.color = place, (*color, 1)
    tree.links.new(value, ramp.inputs[0])
    tree.links.new(ramp.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def _add_physics(
    scene: bpy.types.Scene, thing: bpy.types.Object, kind: str, shape: str, friction: float
) -> bpy.types.RigidBodyObject:
    with bpy.context.temp_override(scene=scene, object=thing, active_object=thing):
        bpy.ops.rigidbody.object_add(type=kind)
    thing.rigid_body.collision_shape, thing.rigid_body.friction = shape, friction
    return thing.rigid_body
