"""What stands still on the worksite: a yard, a trench, and the frame of a building. X is east and Y is north."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import bpy
import numpy as np

from .modeling import (
    Color,
    Solid,
    add_lettering,
    add_painted,
    add_solids,
    around,
    beam,
    box,
    circle,
    paint,
    prism,
    railing,
    tiles,
    turned,
)

YARD, SOUTH, NORTH = (-30.0, 32.0), -16.0, 13.0  # in X; and in Y
TRENCH, DEPTH = (-2.0, 0.6), 1.7  # in X; and m
LANE_X, LANE = (-11.0, -5.6), (-1.3, 1.3)  # between the bricks and the truck: in X, and in Y
BRICKS = (LANE[0] - 1.0, LANE[0])  # in Y
HOUSE_X, HOUSE_Y = (9.0, 18.0), (2.0, 9.0)
FIRST_FLOOR, ROOF, SLAB = 2.72, 5.6, 0.25  # m: the heights of two slabs' tops, and their thickness
STAIR_GAP, HOIST_GAP = around(4.2, 1.4), around(13.5, 2.4)  # in the guardrails: in Y, and in X
BEYOND = 600.0  # m to which the land runs
EARTH = ((0.15, 0.11, 0.07), (0.29, 0.23, 0.16))  # damp and dry
GRASS = ((0.03, 0.07, 0.015), (0.09, 0.14, 0.035))


def build_set() -> None:
    timber, brick = paint("Timber", (0.5, 0.33, 0.15), 0.8), _brickwork()
    plastic = paint("Pipe", (0.02, 0.16, 0.45), 0.4)
    _ground(timber, plastic)
    _hoarding()
    _trees()
    _building(brick)
    _stores(timber, brick, plastic)


def _ground(timber: bpy.types.Material, plastic: bpy.types.Material) -> None:
    earth, span = _mottled("Earth", EARTH), (SOUTH, NORTH)
    banks = [box(x, span, (-DEPTH, 0)) for x in ((YARD[0], TRENCH[0]), (TRENCH[1], YARD[1]))]
    add_solids("Ground", banks, earth)
    land = [box((-BEYOND, BEYOND), (-BEYOND, SOUTH), (-DEPTH, 0))]
    land += [box(x, span, (-DEPTH, 0)) for x in ((-BEYOND, YARD[0]), (YARD[1], BEYOND))]
    field = [box((-BEYOND, BEYOND), (NORTH, BEYOND), (-DEPTH, 0))]
    around_it = add_painted("Land", [(land, earth), (field, _mottled("Grass", GRASS))])
    bpy.ops.footfall.mark(mark="IGNORE", object=around_it.name)
    sides = ((TRENCH[0], TRENCH[0] + 0.04), (TRENCH[1] - 0.04, TRENCH[1]))
    boards = [box(x, around(y, 0.3), (-DEPTH, -0.05)) for x in sides for y in np.arange(SOUTH + 0.5, NORTH, 0.8)]
    pipe = prism([(sum(TRENCH) / 2 + x, SOUTH, 0.35 - DEPTH + z) for x, z in circle(0.35)], (0, NORTH - SOUTH, 0))
    parts = [
        ([box(TRENCH, span, (-DEPTH - 0.1, -DEPTH))], paint("Mud", (0.07, 0.05, 0.03), 0.3)),
        (boards, timber),
        ([pipe], plastic),
    ]
    bpy.ops.footfall.mark(mark="OBSTACLE", object=add_painted("Trench", parts).name)
    runs = [((x, a, 0), (x, b, 0)) for x in (TRENCH[0] - 0.2, TRENCH[1] + 0.2) for a, b in ((SOUTH, -1), (1, NORTH))]
    add_solids("Barriers", _rails(runs), paint("Barrier", (0.8, 0.16, 0.02)))


def _hoarding() -> None:
    panels = [box((x, x + 1.96), (NORTH, NORTH + 0.06), (0, 2.4)) for x in np.arange(YARD[0] - 20, YARD[1] + 30, 2)]
    add_solids("Hoarding", panels, paint("Hoarding", (0.02, 0.12, 0.14)))
    add_lettering("FOOTFALL WORKS", (-2.8, NORTH - 0.02, 1.5), 0.95, paint("Lettering", (1.0, 0.95, 0.85)))


def _trees() -> None:
    random, crown = np.random.default_rng(0), np.array([(0.8, 1.6), (2, 2.6), (2.3, 4), (1.6, 5.5), (0.4, 6.3)])
    places = [
        complex(x, NORTH + y) + complex(*random.uniform(-2, 2, 2)) for x in range(-42, 50, 5) for y in (7, 15, 25)
    ]
    crowns = [turned(place, (crown * random.uniform(0.7, 1.1)).tolist(), 7, place.real) for place in places]
    trunks = [turned(place, ((0.25, 0), (0.18, 2)), 5) for place in places]
    trees = add_painted("Trees", [(crowns, _mottled("Leaves", GRASS)), (trunks, paint("Bark", EARTH[0]))])
    bpy.ops.footfall.mark(mark="IGNORE", object=trees.name)


def _building(brick: bpy.types.Material) -> None:
    (west, east), (south, north) = HOUSE_X, HOUSE_Y
    slabs = [box(HOUSE_X, HOUSE_Y, (z - SLAB, z)) for z in (FIRST_FLOOR, ROOF)]
    places = [(x, y) for x in (west + 0.3, west + 2.9, east - 2.9, east - 0.3) for y in (south + 0.3, north - 0.3)]
    piers = [box(around(x, 0.35), around(y, 0.35), (0, ROOF - SLAB)) for x, y in places]
    add_solids("Frame", slabs + piers, paint("Concrete", (0.42, 0.42, 0.4), 0.9))
    walls = [box((west + 0.2, east - 0.2), (south + 0.2, north - 0.2), (0, FIRST_FLOOR - SLAB))]
    for course in range(5):  # the wall that is being laid steps down toward its end
        height = (FIRST_FLOOR + 0.45 * course, FIRST_FLOOR + 0.45 * (course + 1))
        walls += [box((west + 1 + 0.9 * course, east - 0.2), (north - 0.45, north - 0.2), height)]
    add_solids("Walls", walls, brick)
    west, east, south, north = west + 0.05, east - 0.05, south + 0.05, north - 0.05
    round_the_back = [(east, south), (east, north), (west, north)]
    lines = {
        FIRST_FLOOR: [(west, STAIR_GAP[0]), (west, south), *round_the_back, (west, STAIR_GAP[1])],
        ROOF: [(HOIST_GAP[1], south), *round_the_back, (west, south), (HOIST_GAP[0], south)],
    }
    runs = [((*a, z), (*b, z)) for z, line in lines.items() for a, b in pairwise(line)]
    add_solids("Guardrails", _rails(runs), paint("Guardrail", (0.75, 0.5, 0.02)))


def _stores(timber: bpy.types.Material, brick: bpy.types.Material, plastic: bpy.types.Material) -> None:
    spans = [around(x, 1.25) for x in np.linspace(LANE_X[0] + 0.625, LANE_X[1] - 0.625, 4)]
    pallets = [box(x, BRICKS, (0, 0.14)) for x in spans]
    stacks = [box(x, BRICKS, (0.14, top)) for x, top in zip(spans, (0.9, 1.05, 1.05, 0.75), strict=True)]
    bricks = add_painted("Bricks", [(pallets, timber), (stacks, brick)])
    rings = [(y + 0.31 * row, 0.3 + 0.53 * row) for row in range(2) for y in -8 + 0.62 * np.arange(3 - row)]
    pipes = [prism([(3, y + dy, z + dz) for dy, dz in circle(0.3)], (4.5, 0, 0)) for y, z in rings]
    boards = [box((-17, -13), around(y, 0.3), (z, z + 0.1)) for y in (5, 5.35, 5.7) for z in np.arange(0.12, 0.8, 0.13)]
    boards += [beam((x, 4.8, 0.06), (x, 5.9, 0.06), 0.12) for x in (-16.4, -13.6)]
    for store in (bricks, add_solids("Pipes", pipes, plastic), add_solids("Boards", boards, timber)):
        bpy.ops.footfall.mark(mark="OBSTACLE", object=store.name)


def _rails(runs: Iterable[tuple[Sequence[float], Sequence[float]]]) -> list[Solid]:
    """Two that meet share a post."""
    solids = (solid for start, end in runs for solid in railing(start, end))
    return list({solid[0].round(4).tobytes(): solid for solid in solids}.values())


def _brickwork() -> bpy.types.Material:
    """Tiles that stand upright and diagonally, so that they show on walls of both directions."""
    material = tiles("Brick", (0.36, 0.11, 0.055), 0.25, 0.9)
    tree = material.node_tree
    bricks = next(node for node in tree.nodes if node.type == "TEX_BRICK")
    bricks.offset, bricks.inputs["Row Height"].default_value = 0.5, 0.15
    upright = tree.nodes.new("ShaderNodeMapping")
    upright.vector_type, upright.inputs["Rotation"].default_value = "TEXTURE", np.radians((90, 0, 45))
    tree.links.new(bricks.inputs["Vector"].links[0].from_socket, upright.inputs["Vector"])
    tree.links.new(upright.outputs["Vector"], bricks.inputs["Vector"])
    return material


def _mottled(name: str, colors: tuple[Color, Color]) -> bpy.types.Material:
    material = paint(name, colors[1], 1.0)
    tree = material.node_tree
    noise, ramp = tree.nodes.new("ShaderNodeTexNoise"), tree.nodes.new("ShaderNodeValToRGB")
    for socket, value in (("Scale", 0.35), ("Detail", 6), ("Roughness", 0.7)):
        noise.inputs[socket].default_value = value
    for stop, place, color in zip(ramp.color_ramp.elements, (0.3, 0.7), colors, strict=True):
        stop.position, stop.color = place, (*color, 1)
    tree.links.new(tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"], noise.inputs["Vector"])
    tree.links.new(noise.outputs[0], ramp.inputs[0])
    tree.links.new(ramp.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material
