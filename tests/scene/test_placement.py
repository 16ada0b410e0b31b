"""Placements as an artist makes them: through the operators, the properties and the sidebar."""

import math
from types import SimpleNamespace

import bpy
import numpy as np
import pytest
from directed import chair
from layouts import Layout
from sets import add_behavior, add_mesh, add_nodes, add_object, add_quad, add_room, simulated, stale

from footfall.operators import placement as operators
from footfall.panels import placement as panel
from footfall.panels import widgets
from footfall.panels.viewport.starts import outlines
from footfall.scene import starts, status
from footfall.sim.acts import Deed
from footfall.sim.people.looks import FIGURES

ops = bpy.ops.footfall


def add_crowd(scene, source="", **more):
    scene.frame_end = 12
    ops.add_crowd(source=source, **more)
    return scene.footfall.crowds[-1]


def add_grid(name, side, **properties):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side, y_subdivisions=side, size=side, **properties)
    bpy.context.object.name = name
    return bpy.context.object


def add_stand():
    """Three rows of four faces, high over nothing. It faces -Y."""
    square = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 0.2
    middles = np.array([(0.6 * seat, 0.9 * row, 5 + 0.4 * row) for row in range(3) for seat in range(4)])
    add_mesh("Stand", (middles[:, None] + square).reshape(-1, 3).tolist(), np.arange(48).reshape(-1, 4).tolist())
    return middles


def hips_of(recording):
    sits = recording.acts[recording.acts["deed"] == Deed.SIT]
    return (
        sits["point"] + recording.origin - 0.2 * np.c_[np.cos(sits["facing"]), np.sin(sits["facing"]), 0 * sits["end"]]
    )


def misses(points, wanted):
    assert len(points) == len(wanted)
    return np.linalg.norm(points[:, None] - wanted, axis=2).min(axis=0).max()


def shown(crowd, monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)
    status.refresh(crowd.id_data)
    panel.draw_placement(layout := Layout(), crowd)
    panel.draw_starts(layout, crowd)
    return {name for _, name in layout.fields} - {"mode", "facing"}, " ".join(layout.words)


def test_each_mode_shows_only_its_own_controls(scene, monkeypatch):
    crowd = add_room()
    for mode, names in {
        "AREA": "source count",
        "DENSITY": "source density",
        "PAINT": "source weights by_number density",
        "CURVE": "source by_number spacing width side",
        "SEATS": "source by_number fill seating posture lift",
        "RANKS": "source ranks files rank_gap file_gap irregularity blocks",
        "SINGLES": "people",
    }.items():
        crowd.placement.mode = mode
        assert shown(crowd, monkeypatch)[0] == set(names.split())
    crowd.placement.mode, crowd.placement.by_number, crowd.placement.facing = "CURVE", True, "TOWARD"
    assert shown(crowd, monkeypatch)[0] == {"source", "by_number", "count", "width", "toward"}


def test_the_starts_are_shown_and_counted_before_simulating(scene, monkeypatch):
    crowd = add_room(frames=3)
    crowd.placement.mode, crowd.placement.density = "DENSITY", 1
    ops.show_starts()
    found = starts.STARTS.of(scene)
    assert "Comes to 18 people" in shown(crowd, monkeypatch)[1]
    middles = outlines(found.marks[crowd.key]).reshape(18, -1, 3).mean(axis=1) + found.origin
    assert middles == pytest.approx(simulated().positions[0], abs=1e-4)
    crowd.placement.density = 0.5
    assert "Comes to" not in shown(crowd, monkeypatch)[1]
    assert starts.STARTS.is_stale(scene)
    ops.hide_starts()
    simulated()
    assert "Comes to 9 people" in shown(crowd, monkeypatch)[1]


def test_people_start_on_painted_weights_with_modifiers_applied(scene):
    add_quad("Ground", -30, -30, 30, 30)
    add_object("Exit", location=(0, 25, 0))
    field = add_grid("Field", 20)
    crowd = add_crowd(scene, "Field", goal="Exit")
    ops.paint_weights()
    assert (field.mode, crowd.placement.mode) == ("WEIGHT_PAINT", "PAINT")
    bpy.ops.object.mode_set(mode="OBJECT")
    with pytest.raises(RuntimeError, match="weight of 0 all over"):
        ops.simulate()
    group = field.vertex_groups[crowd.placement.weights]
    group.add([vertex.index for vertex in field.data.vertices if vertex.co.x > 5.5], 1, "REPLACE")
    x = simulated().positions[0, :, 0]
    assert (len(x), x.min() > 5, stale()) == (45, True, set())
    group.add([0], 1, "REPLACE")
    field.data.update()
    assert "simulation" in stale()
    group.remove([0])
    array = field.modifiers.new("Array", "ARRAY")
    array.relative_offset_displace = (-1, 0, 0)
    assert (simulated().positions[0, :, 0] < 0).sum() == pytest.approx(45, abs=10)


@pytest.mark.parametrize(("kind", "domain"), [("FLOAT", "FACE"), ("BYTE_COLOR", "CORNER"), ("FLOAT_COLOR", "POINT")])
def test_an_attribute_serves_as_weights(scene, kind, domain):
    mesh = add_grid("Field", 10).data
    add_object("Exit", location=(-4, 0, 0))
    places = {"FACE": [face.center for face in mesh.polygons], "POINT": [vertex.co for vertex in mesh.vertices]}
    places["CORNER"] = [places["POINT"][loop.vertex_index] for loop in mesh.loops]
    values = np.array([place.y > 2 for place in places[domain]], float)
    name, width = ("value", 1) if kind == "FLOAT" else ("color", 4)
    mesh.attributes.new("Busy", kind, domain).data.foreach_set(name, values.repeat(width))
    crowd = add_crowd(scene, "Field", goal="Exit", count=15, placement="PAINT")
    crowd.placement.weights, crowd.placement.by_number = "Busy", True
    assert (simulated().positions[0, :, 1] > 1.95).sum() == 15


def test_people_line_a_circle_and_face_an_object_until_either_changes(scene):
    add_quad("Ground", -9, -9, 9, 9)
    bpy.ops.curve.primitive_bezier_circle_add(radius=5, location=(1, 0, 0))
    circle, juggler = bpy.context.object, add_object("Juggler", location=(1, 0, 1))
    crowd = add_crowd(scene, circle.name, goal=circle.name, placement="CURVE")
    crowd.arrival, crowd.placement.facing, crowd.placement.toward = "STAY", "TOWARD", juggler
    recording = simulated()
    ways = (1, 0, 0) - recording.positions[-1]
    assert np.linalg.norm(ways, axis=1) == pytest.approx(np.full(31, 5), abs=0.02)
    assert recording.headings[-1] == pytest.approx(np.arctan2(ways[:, 1], ways[:, 0]), abs=1e-3)
    assert stale() == set()
    juggler.location.x = 2
    assert "simulation" in stale()
    simulated()
    circle.data.splines[0].bezier_points[0].co.x -= 1
    assert "simulation" in stale()


def test_ranks_face_as_their_source_does_in_a_scene_in_centimetres(scene):
    scene.unit_settings.scale_length = 0.01
    add_quad("Ground", -2000, -2000, 2000, 2000)
    add_object("Banner", location=(300, 0, 0), rotation_euler=(0, 0, math.pi / 2))
    crowd = add_crowd(scene, "Banner", goal="Banner", placement="RANKS")
    crowd.arrival, crowd.placement.ranks, crowd.placement.files, crowd.placement.irregularity = "STAY", 2, 3, 0
    recording = simulated()
    assert misses(recording.positions[-1], np.array([(x, y, 0) for x in (3, 1.8) for y in (-0.9, 0, 0.9)])) < 1e-3
    assert recording.headings[-1] == pytest.approx(np.zeros(6), abs=1e-5)


def test_a_stand_in_a_scene_with_no_floor_simulates_and_bakes(scene):
    middles = add_stand()
    crowd = add_crowd(scene, "Stand", placement="SEATS")
    add_behavior("glance")
    recording = simulated()
    assert (recording.problems, [entry.machine for entry in crowd.behaviors]) == ((), ["stay_seated", "glance"])
    assert misses(hips_of(recording), middles) < 1e-4
    crowd.placement.fill = 0.25
    seats = hips_of(simulated())
    assert np.array_equal(seats, hips_of(recording)[:3])
    assert ops.bake() == {"FINISHED"}
    scene.frame_set(6)
    rigs = sorted((one for one in scene.objects if "footfall_agent" in one), key=lambda one: one["footfall_agent"])
    for rig, seat in zip(rigs, seats, strict=True):
        joints = np.array([rig.matrix_world @ bone.head for bone in rig.pose.bones])
        thighs = joints[["thigh" in bone.name.lower() for bone in rig.pose.bones]].mean(axis=0)
        assert thighs - seat == pytest.approx((0, 0, 0.08), abs=0.07)
    assert stale() == set()


def test_feet_keep_off_the_chairs_of_a_steep_stand(scene):
    vertices, triangles = chair()
    points = [(-0.9 * row, 0.45 * seat, 5 + 0.4 * row) for row in range(2) for seat in range(2)]
    add_mesh("Chair", vertices.tolist(), triangles.tolist()).parent = add_mesh(
        "Seats", points, [], instance_type="VERTS"
    )
    add_crowd(scene, "Seats", character=FIGURES[0].name, placement="SEATS")
    seats = hips_of(simulated())
    ops.bake()
    scene.frame_set(6)
    for rig in (one for one in scene.objects if "footfall_agent" in one):
        ankles = [rig.matrix_world @ bone.head for bone in rig.pose.bones if "foot" in bone.name.lower()]
        assert np.mean(ankles, axis=0) - seats[rig["footfall_agent"]] == pytest.approx((0.45, 0, -0.37), abs=0.12)


@pytest.mark.parametrize("way", ["nodes", "vertices", "collection"])
def test_an_audience_sits_on_instanced_chairs_and_leaves_round_them(scene, way):
    add_quad("Ground", -9, -9, 9, 9)
    add_object("Exit", location=(-7, 0, 0))
    points, (vertices, triangles), kit = [(0, y, 0) for y in (-0.6, 0, 0.6)], chair(), bpy.data.collections.new("Kit")
    model = add_mesh("Chair", vertices.tolist(), triangles.tolist(), into=kit)
    if way == "nodes":
        tree, result = add_nodes(add_mesh("Seats", [], []))
        line, copies, info = (
            tree.nodes.new(f"GeometryNode{kind}") for kind in ("MeshLine", "InstanceOnPoints", "ObjectInfo")
        )
        line.inputs["Count"].default_value, line.inputs["Start Location"].default_value = 3, points[0]
        line.inputs["Offset"].default_value, info.inputs["Object"].default_value = (0, 0.6, 0), model
        tree.links.new(line.outputs[0], copies.inputs["Points"])
        tree.links.new(info.outputs["Geometry"], copies.inputs["Instance"])
        tree.links.new(copies.outputs[0], result)
    elif way == "vertices":
        scene.collection.objects.link(model)
        model.parent = add_mesh("Seats", points, [], instance_type="VERTS")
    else:
        for point in points[::2]:
            add_object("Chair", model.data, into=kit, location=point)
        add_object("Seats", instance_type="COLLECTION", instance_collection=kit)
    crowd = add_crowd(scene, "Seats", goal="Exit")
    crowd.placement.mode, scene.frame_end = "SEATS", 480
    crowd.behaviors[-1].set(end_cue="frame", end_cue_frame=48, spread=1)
    recording = simulated()
    assert misses(hips_of(recording), np.array(points) + np.array([-0.2, 0, 0.45])) < 0.01
    assert np.array_equal(recording.offsets[0], recording.offsets[18])
    assert (recording.problems, np.isnan(recording.offsets[-1]).all()) == ((), True)
    x, y, _ = recording.positions.T
    assert not ((x < 0) & (x > -0.45) & (np.abs(y) < 0.8)).any()


@pytest.mark.parametrize("way", ["vertices", "cloud", "particles"])
def test_people_stand_on_points_with_no_floor(scene, way):
    thing = add_grid("Points", 2, location=(0, 0, 7))
    if way == "cloud":
        tree, result = add_nodes(thing)
        tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
        given, cloud = tree.nodes.new("NodeGroupInput"), tree.nodes.new("GeometryNodeMeshToPoints")
        tree.links.new(given.outputs[0], cloud.inputs[0])
        tree.links.new(cloud.outputs[0], result)
    elif way == "particles":
        settings = thing.modifiers.new("Dust", "PARTICLE_SYSTEM").particle_system.settings
        settings.emit_from, settings.count, settings.use_emit_random, settings.frame_end = "VERT", 9, False, 1
    crowd = add_crowd(scene, "Points", placement="SEATS")
    crowd.placement.seating, crowd.placement.posture = "AUTO" if way == "cloud" else "POINTS", "STAND"
    recording = simulated()
    assert misses(recording.positions[-1], np.array([(x, y, 7) for x in (-1, 0, 1) for y in (-1, 0, 1)])) < 0.05
    assert (len(recording.acts), recording.problems) == (0, ())


def baked(key=0):
    """What each person of a crowd is, wears and starts as."""
    recording = simulated()
    ops.bake()
    rigs = {one["footfall_agent"]: one for one in bpy.context.scene.objects if "footfall_agent" in one}
    return [
        (agent.tobytes(), recording.positions[0, row].round(4).tolist(), recording.headings[0, row], wear)
        for row, agent in enumerate(recording.agents)
        if agent["crowd"] == key
        for wear in [[slot.material.name for slot in rigs[row].children[0].material_slots]]
    ]


def test_a_baked_crowd_is_the_same_whatever_becomes_of_the_one_beside_it(scene):
    add_quad("Ground", -9, -9, 9, 9)
    for name, x in (("West", -3), ("East", 0.7)):
        add_quad(name, x, 0, x + 3, 3, hide_render=True)
        add_crowd(scene, name, goal=name, count=6, character=FIGURES[0].name).arrival = "STAY"
    before, scene.footfall.crowds[0].count = baked(1), 2
    assert baked(1) == before
    scene.footfall.active_crowd = 0
    ops.remove_crowd()
    assert baked(1) == before


def test_people_placed_one_by_one_change_alone(scene):
    add_quad("Ground", -9, -9, 9, 9)
    crowd = add_crowd(scene, placement="SINGLES")
    scene.cursor.location = (0, 1, 0.5)
    ops.add_person()
    for x in range(1, 6):
        ops.add_person(location=(x, 0, 0), facing=1)
    before, empties = baked(), list(crowd.placement.people.objects)
    assert [person[1] for person in before[:2]] == [[0, 1, 0], [1, 0, 0]]
    assert [person[2] for person in before[:2]] == pytest.approx([-math.pi / 2, 1])
    empties[1].rotation_euler.z = 0
    assert "simulation" in stale()
    empties[1].location.y, empties[3].name = -3, "A"
    bpy.data.objects.remove(empties[0])
    crowd.placement.people.objects.link(twin := empties[2].copy())
    twin.location.y = 1
    after = baked()
    assert after[1:5] == before[2:]
    assert (after[0][1], after[5][1]) == ([1, -3, 0], [2, 1, 0])
    assert after[5][0] != after[1][0]


def test_a_click_places_a_person_and_a_drag_turns_them(scene, monkeypatch):
    add_quad("Deck", -9, -9, 9, 9, z=2)
    crowd, kind = add_crowd(scene, placement="SINGLES"), operators.FOOTFALL_OT_click_people
    tool = SimpleNamespace(_held="", _facing=0.0, _turn=lambda *more: kind._turn(tool, *more))
    monkeypatch.setattr(operators, "ray_under", lambda _, event: (np.array([*event.at, 9]), np.array([0, 0, -1.0])))
    for name, at in (("LEFTMOUSE", (1, 2)), ("MOUSEMOVE", (1, 4))):
        kind.modal(tool, bpy.context, SimpleNamespace(type=name, value="PRESS", alt=False, at=at))
    recording = simulated()
    assert len(crowd.placement.people.objects) == 1
    assert (*recording.positions[0, 0], recording.headings[0, 0]) == pytest.approx((1, 2, 2, math.pi / 2))


def test_a_duplicate_keeps_the_placement_and_one_line_for_staying_seated(scene):
    add_stand()
    add_crowd(scene, "Stand", placement="SEATS").placement.fill = 0.5
    ops.duplicate_crowd()
    assert [entry.machine for entry in scene.footfall.crowds[1].behaviors] == ["stay_seated"]
    assert len(np.unique(hips_of(simulated()), axis=0)) == 12


@pytest.mark.parametrize(("mode", "count"), [("CURVE", 16), ("PAINT", 200), ("RANKS", 50), ("DENSITY", 32)])
def test_a_source_is_made_to_suit_the_placement(scene, monkeypatch, mode, count):
    add_quad("Ground", -30, -30, 30, 30)
    add_object("Exit", location=(0, 25, 0))
    crowd = add_crowd(scene, "Ground", goal="Exit")
    crowd.source, crowd.placement.mode = None, mode
    assert "New " in shown(crowd, monkeypatch)[1]
    ops.add_source()
    assert "New " not in shown(crowd, monkeypatch)[1]
    if mode == "PAINT":
        crowd.source.vertex_groups.new(name="All").add(range(len(crowd.source.data.vertices)), 1, "REPLACE")
        crowd.placement.weights = "All"
    ops.show_starts()
    assert len(starts.STARTS.of(scene).marks[crowd.key]) == pytest.approx(count, abs=1)


def test_one_selected_object_is_the_seats(scene):
    add_stand()
    bpy.data.objects["Stand"].select_set(True)
    assert add_crowd(scene, placement="SEATS", use_selection=True).source.name == "Stand"
