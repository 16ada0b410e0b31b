"""Modifiers that read the grass: one hands its attributes to any mesh, and one scatters blades. They are the user's."""

from collections.abc import Callable

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ..instances.wiring import Socket, Wiring, set_inputs
from ..objects import add_object
from ..properties.pasture import grounds_of
from ..solids import Color, mesh_of, paint, shader_tree
from ..units import metres_per_unit
from .grass import READER, readers_on
from .grassed import ATTRIBUTES, GRAZED, GROWTH, KIND, grass_object

TUFTS, MOST_TUFTS = 40.0, 300_000  # on a m², and in all
HEIGHT = 0.22  # m, when fully grown
BLADES, SPREAD, LEAN, HALF_WIDTH = 7, 0.35, 0.45, 0.04  # of a tuft, in its height
STUBBLE = 0.02  # share of full growth under which there are no blades
KIND_COLORS = (0.13, 0.25, 0.035), (0.045, 0.17, 0.05)  # of the first kind of grass, and of the others
GRAZED_COLOR = 0.27, 0.24, 0.075


def give_to_ground(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Gives the ground's meshes, which now all have the modifier."""
    grounds = [ground for ground in grounds_of(scene) if ground.type == "MESH" and ground.is_editable]
    if not grounds:
        raise FootfallError("The pasture has no mesh of this file as its ground: pick one in the Pasture panel")
    for ground in grounds:
        if not readers_on(ground):
            _add_reader(scene, ground, "Grass Attributes", _wire_attributes)
    return grounds


def add_blades(scene: bpy.types.Scene) -> bpy.types.Object:
    """Its mesh is the tuft that it scatters, one unit high."""
    mesh, unit = _tuft(), metres_per_unit(scene)
    mesh.materials.append(grass_material("Grass Blades", "INSTANCER"))
    thing = add_object(scene, "Grass Blades", mesh, np.zeros(3))
    thing.footfall_mark = "IGNORE"
    modifier = _add_reader(scene, thing, "Grass Blades", _wire_blades)
    set_inputs(modifier, density=TUFTS * unit**2, most=float(MOST_TUFTS), height=HEIGHT / unit)
    return thing


def _add_reader(
    scene: bpy.types.Scene, thing: bpy.types.Object, name: str, wire: Callable[[Wiring], None]
) -> bpy.types.Modifier:
    tree = next((tree for tree in bpy.data.node_groups if tree.get(READER) == name), None)
    if tree is None:
        tree = bpy.data.node_groups.new(name, "GeometryNodeTree")
        tree[READER], tree.is_modifier = name, True
        wire(Wiring(tree))
    modifier = thing.modifiers.new(name, "NODES")
    modifier.node_group = tree
    set_inputs(modifier, grass=grass_object(scene))
    return modifier


def _wire_attributes(wiring: Wiring) -> None:
    """The nearest cell is found in the grass's own space, which no scale of the mesh distorts."""
    grass = wiring.node("GeometryNodeObjectInfo", wiring.input("Grass", "Object")).outputs
    own = wiring.node("GeometryNodeObjectInfo", wiring("GeometryNodeSelfObject")).outputs["Transform"]
    place = wiring("FunctionNodeTransformPoint", wiring("GeometryNodeInputPosition"), own)
    place = wiring("FunctionNodeTransformPoint", place, wiring("FunctionNodeInvertMatrix", grass["Transform"]))
    wiring.output(_with_attributes(wiring, wiring.geometry, grass["Geometry"], place))


def _with_attributes(wiring: Wiring, geometry: Socket, cells: Socket, place: Socket) -> Socket:
    nearest = wiring("GeometryNodeSampleNearest", cells, place)
    for name in ATTRIBUTES:
        value = wiring.look_up(cells, name, "FLOAT", nearest)
        geometry = wiring("GeometryNodeStoreNamedAttribute", geometry, named={"Name": name, "Value": value})
    return geometry


def _wire_blades(wiring: Wiring) -> None:
    grass = wiring.node("GeometryNodeObjectInfo", wiring.input("Grass", "Object"), transform_space="RELATIVE")
    density, most, height = (wiring.input(name, "Float") for name in ("Density", "Most", "Height"))
    cells, faces = grass.outputs["Geometry"], {"Attribute": wiring("GeometryNodeInputMeshFaceArea")}
    area = wiring.node("GeometryNodeAttributeStatistic", cells, named=faces, domain="FACE").outputs["Sum"]
    density = wiring.math("MINIMUM", density, wiring.math("DIVIDE", most, area))
    points = wiring("GeometryNodeDistributePointsOnFaces", cells, named={"Density": density})
    growth = wiring.attribute(GROWTH, "FLOAT")
    turn = wiring("ShaderNodeCombineXYZ", 0, 0, _random(wiring, 0, 2 * np.pi, seed=0))
    size = wiring.math("MULTIPLY", height, _random(wiring, 0.6, 1.2, seed=1))
    scale = wiring("ShaderNodeCombineXYZ", size, size, wiring.math("MULTIPLY", size, growth))
    chosen = wiring.math("GREATER_THAN", growth, STUBBLE)
    tufts = {"Selection": chosen, "Instance": wiring.geometry, "Rotation": turn, "Scale": scale}
    wiring.output(wiring("GeometryNodeInstanceOnPoints", points, named=tufts))


def _random(wiring: Wiring, low: float, high: float, seed: int) -> Socket:
    node = wiring.node("FunctionNodeRandomValue", named={"Seed": seed})
    return wiring.math("MULTIPLY_ADD", node.outputs["Value"], high - low, low)


def _tuft() -> bpy.types.Mesh:
    blades = []
    for index in range(BLADES):
        way, reach = np.exp(2j * np.pi * index * 3 / BLADES), (index + 1) / BLADES
        foot, side = SPREAD * reach * way, HALF_WIDTH * 1j * way
        knee, tip = foot + LEAN * reach * way / 3, foot + LEAN * reach * way
        plan = np.array([foot - side, foot + side, knee + side, knee - side, tip])
        heights = np.array([-0.1, -0.1, 0.55, 0.55, 1]) * (1.1 - 0.3 * reach)
        blades.append((np.c_[plan.real, plan.imag, heights], [[0, 1, 2, 3], [3, 2, 4]]))
    return mesh_of("Grass Tuft", blades)


def grass_material(name: str, source: str = "GEOMETRY") -> bpy.types.Material:
    """Colored by the attributes of its mesh, or with "INSTANCER" by those of the points that it is scattered on."""
    material = paint(name, KIND_COLORS[0], 0.85)
    tree = shader_tree(material)
    color: Color | Socket = KIND_COLORS[0]
    for column, (attribute, other) in enumerate(((KIND, KIND_COLORS[1]), (GRAZED, GRAZED_COLOR)), -2):
        read, mix = tree.nodes.new("ShaderNodeAttribute"), tree.nodes.new("ShaderNodeMixRGB")
        read.attribute_name, read.attribute_type = attribute, source
        read.location, mix.location = (250 * column - 450, 0), (250 * column - 200, 300)
        tree.links.new(read.outputs["Fac"], mix.inputs[0])
        mix.inputs[2].default_value = (*other, 1)
        if isinstance(color, tuple):
            mix.inputs[1].default_value = (*color, 1)
        else:
            tree.links.new(color, mix.inputs[1])
        color = mix.outputs[0]
    tree.links.new(color, tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material
