"""A scene's pasture and herds, read into a Shot."""

import bpy
import numpy as np
import pytest
from sets import add_box, add_collection, add_object, add_quad, add_text, roles

from footfall.scene.read.scenery import read_scenery
from footfall.scene.read.shot import read_shot
from footfall.sim.areas import plan_areas
from footfall.sim.errors import FootfallError


@pytest.fixture
def pasture(scene):
    add_quad("Field", 0, 0, 20, 10)
    crowd = scene.footfall.crowds.add()
    crowd.name, crowd.source, crowd.herd.is_on = "Ewes", add_quad("Start", 2, 2, 6, 6, hide_render=True), True
    bpy.ops.footfall.make_pasture()
    return scene.footfall.pasture


def shot():
    return read_shot(bpy.context.scene, read_scenery(bpy.context.scene))


def test_a_mirrored_ground_in_centimetres_faces_up_with_its_modifiers_and_its_paint(scene, pasture):
    scene.unit_settings.scale_length, pasture.ground.scale = 0.01, (-100, 100, 100)
    pasture.ground.vertex_groups.new(name="Clover").add([1, 2], 1, "REPLACE")
    pasture.ground.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
    bpy.ops.footfall.add_grass(name="Clover")
    pasture.grasses[1].weights, pasture.grasses[1].liking = "Clover", 3
    read = shot().pasture
    assert len(read.ground.corners) == 32 and plan_areas(read.ground.corners).sum() == pytest.approx(200)
    assert (read.grasses[0].patch, read.grasses[1].settings.liking) == (None, 3)
    assert read.grasses[1].patch.weights == pytest.approx(read.ground.corners[..., 0] / -20, abs=1e-4)


def test_a_collection_is_ground_but_for_its_water_and_a_part_with_no_paint_has_none(pasture):
    pasture.grounds = add_collection("Land")
    add_quad("Lower Field", 20, 0, 30, 10, into=pasture.grounds).vertex_groups.new(name="Rye").add(range(4), 1, "ADD")
    bpy.ops.footfall.add_patch(object=add_quad("Pond", 22, 2, 24, 4, z=0.1, into=pasture.grounds).name)
    pasture.grasses[0].weights = "Rye"
    patch = shot().pasture.grasses[0].patch
    assert plan_areas(patch.corners).sum() == pytest.approx(300)
    assert plan_areas(patch.corners) @ patch.weights.mean(axis=1) == pytest.approx(100)


def test_water_is_an_obstacle_places_are_not_scenery_and_an_empty_is_a_disc(pasture):
    add_quad("Pond", 10, 2, 12, 4, z=0.01, hide_render=True)
    add_quad("Ford", 10, 6, 12, 8, z=0.01, footfall_mark="IGNORE")
    add_box("Site", 14, 2, 16, 4)
    add_object("Shade", location=(17, 7, 0), empty_display_size=0.5, scale=(4, 4, 4), rotation_euler=(1.57, 0, 0))
    for kind, name in (("WATER", "Pond"), ("WATER", "Ford"), ("SITE", "Site"), ("REST", "Shade")):
        bpy.ops.footfall.add_patch(kind=kind, object=name)
    read = shot().pasture
    assert roles() == {"Field": "AUTO", "Pond": "OBSTACLE"}
    assert [patch.name for patch in (*read.waters, *read.sites)] == ["Pond", "Ford", "Site"]
    assert plan_areas(read.rests[0].corners).sum() == pytest.approx(4 * np.pi, rel=0.01)


def test_the_daily_table_is_a_text_or_a_file(pasture, tmp_path):
    pasture.table_file = str(tmp_path / "days.csv")
    with pytest.raises(FootfallError, match="Cannot read the daily table"):
        shot()
    (tmp_path / "days.csv").write_text("Jour;°C;PAR\n150;12,5;7", "cp1252")
    assert shot().pasture.weather.temperatures.tolist() == [12.5]
    pasture.table = add_text("150,3,7", "days")
    assert shot().pasture.weather.temperatures.tolist() == [3]


def test_mothers_count_only_for_one_animal_and_outlast_a_new_name(scene, pasture):
    bpy.ops.footfall.duplicate_crowd()
    ewes, lambs = scene.footfall.crowds
    ewes.key, lambs.herd.mothers, ewes.name = 7, "Ewes", "Mothers"
    assert shot().crowds[1].herd.mothers is None
    lambs.herd.measure = "ONE"
    assert (shot().crowds[1].herd.mothers, lambs.herd.mothers) == (7, "Mothers")
    ewes.enabled = False
    with pytest.raises(FootfallError, match="must be another herd that is switched on"):
        shot()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda pasture: setattr(pasture, "ground", None), "has no ground"),
        (lambda pasture: bpy.context.scene.collection.objects.unlink(pasture.ground), '"Field", the ground'),
        (lambda pasture: setattr(pasture.grasses[0], "weights", "Gone"), '"Gone", which the ground does not have'),
        (lambda pasture: setattr(pasture.patches.add(), "name", "Well"), '"Well" of the pasture is nowhere'),
        (lambda pasture: setattr(pasture, "sunrise", 23), "put Sunrise first"),
        (lambda _: setattr(bpy.context.scene.footfall.crowds[0].herd, "herd_near", 9), '"Ewes".*out of order'),
    ],
)
def test_a_mistake_is_named_but_only_while_there_is_a_herd(scene, pasture, spoil, message):
    spoil(pasture)
    with pytest.raises(FootfallError, match=message):
        shot()
    scene.footfall.crowds[0].herd.is_on = False
    assert shot().pasture is None
