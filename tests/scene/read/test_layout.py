"""Areas, volumes, links and pins, from the scene to the Layout."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_collection, add_mesh, add_nodes, add_object, add_quad, roles, warnings_of

from footfall.scene import areas, pins
from footfall.scene.links import selected_ends
from footfall.scene.read import geometry
from footfall.scene.read.layout import read_layout
from footfall.scene.read.scenery import read_scenery

operators = bpy.ops.footfall


@pytest.fixture
def settings(scene):
    for name in ("Road", "Grass", "Staff"):
        operators.add_area(name=name)
    return scene.footfall


def layout():
    return read_layout(bpy.context.scene, read_scenery(bpy.context.scene))


def areas_by_x():
    """The names of the areas of the triangles, by the least x of each."""
    read = layout()
    names, scenery = [*(area.name for area in read.areas), ""], read.scenery
    lefts = scenery.vertices[scenery.triangles][..., 0].min(axis=1)
    return {(round(left), names[area]) for left, area in zip(lefts, scenery.areas, strict=True)}


def material(name, area=""):
    made = bpy.data.materials.new(name)
    made.footfall_area = area
    return made


def add_strip(name, *materials, **properties):
    """A square for each material, from x = 0 on."""
    count = len(materials)
    vertices = [(x, y, 0) for x in range(count + 1) for y in (0, 2)]
    strip = add_mesh(name, vertices, [(2 * x, 2 * x + 2, 2 * x + 3, 2 * x + 1) for x in range(count)], **properties)
    for index, made in enumerate(materials):
        strip.data.materials.append(made)
        strip.data.polygons[index].material_index = index
    return strip


def test_without_areas_in_use_none_is_read_and_no_material_is_looked_at(settings, monkeypatch):
    add_strip("Strip", material("Tar"), None)
    material("Unused", "Road")
    monkeypatch.setattr(geometry, "material_areas", None)
    assert (layout().scenery.areas, layout().scenery.volumes) == (None, ())


def test_a_material_goes_before_its_object_and_that_before_its_nearest_collection(settings):
    outer = add_collection("Outer")
    inner = add_collection("Inner", outer)
    operators.assign_area(area="Grass", collection="Outer")
    add_strip("Strip", material("Tar", "Road"), material("Plain"), None, into=inner, footfall_area="Staff")
    add_quad("Lawn", 5, 0, 6, 2, into=inner)
    add_quad("Yard", 7, 0, 8, 2)
    assert areas_by_x() == {(0, "Road"), (1, "Staff"), (2, "Staff"), (5, "Grass"), (7, "")}


def test_objects_that_share_a_mesh_keep_their_own_materials(settings):
    strip = add_strip("Strip", material("Tar", "Road"), None)
    slot = add_object("Copy", strip.data, location=(10, 0, 0)).material_slots[1]
    slot.link = "OBJECT"
    slot.material = material("Turf", "Grass")
    assert areas_by_x() == {(0, "Road"), (1, ""), (10, "Road"), (11, "Grass")}


def test_a_material_that_nodes_set_on_instances_counts(settings):
    tree, result = add_nodes(add_quad("Scatter", 0, 0, 1, 1))
    grid, paint, instance = (
        tree.nodes.new(f"GeometryNode{kind}") for kind in ("MeshGrid", "SetMaterial", "GeometryToInstance")
    )
    grid.inputs["Size X"].default_value, grid.inputs["Vertices X"].default_value = 4, 2
    paint.inputs["Material"].default_value = material("Tar", "Road")
    for start, end in ((grid, paint.inputs[0]), (paint, instance.inputs[0]), (instance, result)):
        tree.links.new(start.outputs[0], end)
    assert areas_by_x() == {(-2, "Road")}


def test_instances_take_their_makers_area_or_else_their_originals_and_bring_their_volumes(settings):
    kit = bpy.data.collections.new("Kit")
    add_quad("Tile", 0, 0, 2, 2, into=kit, footfall_area="Road")
    add_box("Zone", 0, 0, 1, 1, into=kit, footfall_mark="VOLUME", footfall_area="Staff", hide_render=True)
    for x, area in ((0, ""), (10, "Grass")):
        add_object("Copy", instance_type="COLLECTION", instance_collection=kit, location=(x, 0, 0), footfall_area=area)
    assert areas_by_x() == {(0, "Road"), (10, "Grass")}
    assert len(layout().scenery.triangles) == 4
    assert sorted((volume.corners.max(), volume.area) for volume in layout().scenery.volumes) == [(2.5, 2), (11, 2)]


def test_linked_data_takes_areas_and_keeps_them_through_a_renaming(settings, tmp_path):
    strip = add_strip("Strip", material("Tar", "Road"), material("Turf"), None)
    bpy.data.libraries.write(str(tmp_path / "kit.blend"), {strip})
    bpy.data.batch_remove([strip, *bpy.data.meshes, *bpy.data.materials])
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (_, loaded):
        loaded.objects = ["Strip"]
    bpy.context.scene.collection.objects.link(loaded.objects[0])
    operators.assign_area(area="Grass", material="Turf")
    operators.assign_area(area="Staff", object="Strip")
    settings.areas["Road"].name = "Grass"
    assert areas_by_x() == {(0, "Grass 2"), (1, "Grass"), (2, "Staff")}
    assert [made.footfall_area for made in bpy.data.materials] == ["Road", ""]


def test_an_area_is_renamed_in_each_scene_that_shares_its_objects(scene, settings):
    road = add_quad("Road", 0, 0, 2, 2, footfall_area="Road")
    other = scene.copy()
    settings.areas[0].name = "Street"
    assert (road.footfall_area, other.footfall.areas[0].name) == ("Street", "Street")


def test_a_volume_is_never_scenery_and_the_smallest_comes_last(scene, settings):
    scene.unit_settings.scale_length, scene.cursor.location = 0.01, (100, 0, 0)
    add_quad("Ground", -900, -900, 900, 900)
    operators.add_volume(area="Road")
    add_box("Park", -800, -800, 800, 800, footfall_mark="VOLUME", footfall_area="Staff")
    park, road = layout().scenery.volumes
    assert (roles(), park.area, road.area) == ({"Ground": "AUTO"}, 2, 0)
    assert road.corners.min(axis=(0, 1)) == pytest.approx((-1, -2, -1))


def test_a_removed_or_unknown_area_is_not_lost_in_silence(scene, settings):
    ground = add_quad("Ground", -9, -9, 9, 9, footfall_area="Staff")
    operators.add_volume()
    outcome = areas.remove_area(scene)
    assert ("cleared it from 2" in outcome.summary, ground.footfall_area, roles()) == (True, "", {"Ground": "AUTO"})
    ground.footfall_area = "Mud"
    assert 'The volume "Staff Volume" has no area' in warnings_of("build_floor")
    assert '"Ground" has the area "Mud", which is not in the list' in warnings_of("build_floor")


@pytest.mark.parametrize(
    ("access", "barred"), [("EVERYONE", ""), ("ONLY", "Adult Wheelchair"), ("EXCEPT", "Child Horse")]
)
def test_access_says_who_is_barred(settings, access, barred):
    settings.areas["Staff"].access, settings.areas["Staff"].profiles = access, {"Child"}
    settings.profiles["Horse"].is_listed = True
    assert layout().areas[2].barred == set(barred.split())


def test_links_and_pins_are_read_in_metres_as_on_the_first_frame(scene):
    scene.unit_settings.scale_length, scene.cursor.location = 0.01, (100, 200, 0)
    operators.add_link(kind="DROP")
    operators.add_link(kind="LADDER", start="Drop End")
    operators.add_link()
    drop, ladder, jump = scene.footfall.links
    ladder.cost, jump.enabled, drop.start.hide_viewport = 5, False, True
    for frame in (1, 9):
        drop.start.keyframe_insert("location", frame=frame)
        drop.start.location.x += 500
    scene.frame_set(9)
    pins.add_pin(scene, np.array([1, 2, 3]), keeps=False)
    read = layout()
    assert [(link.settings.two_way, link.settings.cost) for link in read.links] == [(False, 0), (True, 5)]
    assert [*read.links[0].start, *read.links[0].end] == pytest.approx([1, 2, 0, 2, 2, -1])
    assert (read.pins[0].point, read.pins[0].keeps) == (pytest.approx((1, 2, 3)), False)
    assert read.scenery.names == ()
    operators.clear_pins()
    assert layout().pins == ()


def test_a_link_joins_two_selected_objects_once_and_removes_only_the_ends_that_it_made(scene):
    for name in ("Top", "Foot"):
        bpy.context.view_layer.objects.active = add_object(name)
        bpy.context.object.select_set(True)
    assert selected_ends(bpy.context) == ("Top", "Foot")
    operators.add_link(start="Top", end="Foot")
    assert selected_ends(bpy.context) == ("", "")
    operators.add_link(start="Top")
    operators.add_link(start="Jump 2 End")
    operators.remove_link()
    assert sorted(bpy.data.objects.keys()) == ["Foot", "Jump 2 End", "Top"]


def test_mistakes_in_links_and_areas_name_them(scene, settings):
    add_quad("Ground", -5, -5, 5, 5)
    operators.add_link(name="Leap")
    link = settings.links[0]
    for entry, message in ((link, 'link "Leap" .* Extra Cost is -2'), (settings.areas[0], 'area "Road" .* Cost is -2')):
        entry.cost = -2
        with pytest.raises(RuntimeError, match=message):
            operators.build_floor()
        entry.cost = 1
    link.end.location.x = 50
    assert '"Leap"' in warnings_of("build_floor")
    scene.collection.objects.unlink(link.end)
    with pytest.raises(RuntimeError, match='the end of the link "Leap", is not in the scene'):
        operators.build_floor()
    bpy.data.objects.remove(link.start)
    with pytest.raises(RuntimeError, match='The link "Leap" has no start'):
        operators.build_floor()
