"""From a Blender scene to a floor and a crowd on it."""

from operator import attrgetter

import bpy
import numpy as np
import pytest
from sets import (
    add_box,
    add_collection,
    add_nodes,
    add_object,
    add_quad,
    add_room,
    built_floor,
    simulated,
    warnings_of,
)


def way(floor, start, goal):
    return floor.find_paths(np.array([start], float), np.array([goal], float))[0]


def test_a_quad_mirrored_four_ways_is_one_floor(scene):
    quad = add_quad("Quad", 0, 0, 4, 4)
    for scale in ((-1, 1, 1), (1, -1, 1), (-1, -1, 1)):
        add_object("Copy", quad.data, scale=scale)
    floor = built_floor()
    for goal in ((-3, 3, 0), (3, -3, 0), (-3, -3, 0)):
        assert way(floor, (3, 3, 0), goal).length == pytest.approx(np.linalg.norm(np.subtract(goal, (3, 3, 0))), 1e-3)


def test_array_stairs_are_climbed(scene):
    add_quad("Ground", -4, -2, 0, 2)
    array = add_box("Step", 0, -2, 0.3, 2, 0, 0.17).modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 10, (1, 0, 1)
    add_quad("Landing", 3, -2, 7, 2, 1.7)
    assert way(built_floor(), (-2, 0, 0), (5, 0, 1.7)).points[-1, 2] == pytest.approx(1.7, abs=1e-3)


def test_pillars_instanced_by_nodes_block(scene):
    add_quad("Ground", -6, -6, 6, 6)
    tree, result = add_nodes(add_quad("Pillars", 0, 0, 1, 1))
    grid, cube, scatter = (
        tree.nodes.new(f"GeometryNode{kind}") for kind in ("MeshGrid", "MeshCube", "InstanceOnPoints")
    )
    grid.inputs["Size X"].default_value = grid.inputs["Size Y"].default_value = 8
    cube.inputs["Size"].default_value = (1, 1, 5)
    tree.links.new(grid.outputs["Mesh"], scatter.inputs["Points"])
    tree.links.new(cube.outputs["Mesh"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], result)
    floor = built_floor()
    pillars = np.array([(x, y, 0) for x in (-4, 0, 4) for y in (-4, 0, 4)])
    assert np.isnan(floor.height_at(pillars)).all()
    assert floor.wall_distance(pillars + np.array([0.8, 0, 0])) == pytest.approx(0.3, abs=0.01)


def test_a_hidden_wall_blocks_only_when_marked(scene):
    add_quad("Ground", -4, -2, 4, 2)
    add_box("Wall", -0.1, -3, 0.1, 3, into=add_collection("Proxies"))
    bpy.context.view_layer.layer_collection.children["Proxies"].exclude = True
    assert way(built_floor(), (-3, 0, 0), (3, 0, 0)).length == pytest.approx(6)
    bpy.ops.footfall.mark(mark="OBSTACLE", collection="Proxies")
    assert way(built_floor(), (-3, 0, 0), (3, 0, 0)) is None


@pytest.mark.parametrize("crate", [(-2, -2, 2, 2), (0.5, -3, 3, -0.5)])
def test_nobody_starts_inside_a_box_that_stands_in_the_source(scene, crate):
    add_quad("Ground", -10, -10, 10, 10)
    add_box("Crate", *crate)
    add_quad("Start", -5, -5, 5, 5)
    add_object("Exit", location=(9, 9, 0))
    scene.frame_end = 5
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=80)
    recording = simulated()
    starts = recording.positions[0]
    assert np.isfinite(starts).all()
    assert not ((starts[:, :2] > crate[:2]) & (starts[:, :2] < crate[2:])).all(axis=1).any()
    assert not recording.problems


def test_a_source_keeps_the_inside_of_a_closed_room(scene):
    add_room()
    add_box("Shell", -8, -4, 8, 4, -0.1, 4)
    recording = simulated()
    assert np.abs(recording.positions[0, :, 2]).max() < 0.01
    assert not recording.problems


@pytest.mark.parametrize("kilometres", [10, 100])
def test_a_room_far_away_has_the_same_arrivals(scene, kilometres):
    add_room(frames=400)
    near = simulated()
    shift = np.array([1000, -1000, 0]) * kilometres
    bpy.data.objects["Room"].location = shift
    far = simulated()
    assert (near.agents["last"] < len(near.offsets) - 1).all()
    assert far.agents["last"].tolist() == near.agents["last"].tolist()
    assert np.nanmax(np.abs(far.positions - shift - near.positions)) < 0.01


def test_a_room_in_centimetres_has_the_same_crowd(scene):
    add_room()
    in_metres = simulated()
    bpy.data.objects["Room"].scale, scene.unit_settings.scale_length = (100,) * 3, 0.01
    assert np.abs(simulated().positions - in_metres.positions).max() < 0.01
    assert not warnings_of("simulate")


def test_a_room_of_the_wrong_size_gets_a_message(scene):
    add_room()
    bpy.data.objects["Room"].scale = (100,) * 3
    assert '"Hall" is 1,600 m across' in warnings_of("simulate")
    bpy.data.objects["Room"].scale = (0.01,) * 3
    with pytest.raises(RuntimeError, match=r'"Hall", is only 0\.16 m across: scale it, or set Unit Scale'):
        bpy.ops.footfall.simulate()


def test_the_only_ground_can_be_the_source(scene):
    add_quad("Ground", -8, -8, 8, 8)
    add_object("Exit", location=(7, 7, 0))
    bpy.ops.footfall.add_crowd(source="Ground", goal="Exit", count=10)
    assert not warnings_of("simulate")


def test_a_platform_used_as_a_source_is_not_lost_in_silence(scene):
    crowd = add_room()
    crowd.source = crowd.goal = add_box("Platform", -8, -4, -4, 4, 0, 1)
    assert '"Platform" is a source or goal, so people do not stand on it' in warnings_of("simulate")
    bpy.ops.footfall.mark(mark="FLOOR", object="Platform")
    assert "so people do not stand on it" not in warnings_of("simulate")
    assert simulated().positions[0, :, 2] == pytest.approx(1, abs=1e-3)


def test_an_upper_deck_used_as_a_source_says_how_to_keep_it(scene):
    crowd = add_room()
    crowd.source = crowd.goal = add_quad("Deck", -8, -4, -2, 4, 4)
    with pytest.raises(RuntimeError, match=r'"Deck" .* mark it as Floor'):
        bpy.ops.footfall.simulate()
    crowd.source.footfall_mark = "FLOOR"
    assert simulated().positions[0, :, 2] == pytest.approx(4, abs=1e-3)


def test_a_source_that_is_only_partly_over_other_floor_is_reported_unless_it_does_not_render(scene):
    crowd = add_room()
    crowd.source = crowd.goal = add_quad("Balcony", -14, -4, -6, 4, 2.5)
    assert '"Balcony" is a source or goal' in warnings_of("build_floor")
    crowd.source.hide_render = True
    assert not warnings_of("build_floor")


def test_simulate_never_uses_a_stale_floor(scene):
    add_room()
    built_floor()
    hall = bpy.data.objects["Hall"].data
    hall.vertices.foreach_set("co", [value for vertex in hall.vertices for value in (*vertex.co.xy, -1)])
    hall.update()
    assert simulated().positions[0, :, 2] == pytest.approx(-1, abs=1e-3)


def test_a_source_that_does_not_render_bridges_no_hole(scene):
    add_quad("West", -8, -4, -1, 4)
    add_quad("East", 1, -4, 8, 4)
    add_quad("Start", -4, -3, 4, 3, 0.02).hide_render = True
    add_object("Exit", location=(7, 0, 0))
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=30)
    assert np.nanmin(np.abs(simulated().positions[..., 0])) > 1.2


@pytest.mark.parametrize("add", ["mesh.primitive_circle_add", "curve.primitive_bezier_circle_add"])
def test_a_circle_without_faces_is_an_area(scene, add):
    add_quad("Ground", -10, -10, 10, 10)
    attrgetter(add)(bpy.ops)(radius=3, location=(2, 0, 0))
    circle = bpy.context.object
    circle.scale = (2, 2, 2)
    add_object("Exit", location=(9, 9, 0))
    bpy.ops.footfall.add_crowd(source=circle.name, goal="Exit", count=30)
    assert 5 < np.linalg.norm(simulated().positions[0] - [2, 0, 0], axis=1).max() < 6.05


def test_a_new_crowd_starts_on_the_ground_and_not_on_a_larger_roof_unless_the_cursor_is_there(scene):
    add_quad("Ground", -20, -20, 20, 20)
    add_box("Building", -16, -16, 16, 16, 0, 10)
    bpy.ops.footfall.add_crowd(count=5)
    scene.cursor.location = (0, 0, 10)
    bpy.ops.footfall.add_crowd(count=5)
    assert [round(crowd.source.location.z) for crowd in scene.footfall.crowds] == [0, 10]


def test_a_bake_of_nobody_is_refused_and_keeps_the_earlier_one(scene):
    add_room()
    simulated()
    bpy.ops.footfall.bake()
    before = set(bpy.data.objects)
    scene.frame_end, scene.frame_start = 1100, 1001
    with pytest.raises(RuntimeError, match="Nobody in the simulation is present in frames 1001 to 1100"):
        bpy.ops.footfall.bake()
    assert set(bpy.data.objects) == before
