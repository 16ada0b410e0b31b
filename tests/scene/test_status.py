"""The stale marks."""

import bpy
import pytest
from sets import add_box, add_collection, add_object, add_room, simulated, stale

import footfall
from footfall.scene import status
from footfall.scene.read import watch

BOTH = {"floor", "simulation"}


@pytest.fixture
def crowd(scene):
    """A simulated room with a camera, a keyed door, an instanced crate and a render-only fence."""
    crowd = add_room(count=3, frames=12)
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"))
    door = add_box("Door", 2, 2, 3, 3)
    for frame in (1, 12):
        door.location.x = frame / 6
        door.keyframe_insert("location", frame=frame)
    kit = bpy.data.collections.new("Kit")
    add_box("Crate", 0, 0, 1, 1, into=kit)
    add_object("Copy", instance_type="COLLECTION", instance_collection=kit, location=(2, -3, 0))
    add_box("Fence", -2, -4, -1, -3.8).modifiers.new("Array", "ARRAY").show_viewport = False
    add_box("Unseen", -2, 3, -1, 4, hide_viewport=True)
    add_box("Ignored", -2, 0, -1, 1, footfall_mark="IGNORE")
    simulated()
    assert stale() == set()
    return crowd


def thing(name):
    return bpy.data.objects[name]


EDITS = {
    "move": (lambda: thing("Pillar"), "location", (0, 1, 0), BOTH),
    "move parent": (lambda: thing("Room"), "location", (0, 1, 0), BOTH),
    "move goal": (lambda: thing("Exit"), "location", (6, 0, 0), BOTH),
    "move prototype": (lambda: thing("Crate"), "location", (1, 0, 0), BOTH),
    "hide prototype": (lambda: thing("Crate"), "hide_render", True, BOTH),
    "move unseen": (lambda: thing("Unseen"), "location", (1, 0, 0), BOTH),
    "scale keyed": (lambda: thing("Door"), "scale", (1, 1.2, 1), {"simulation"}),
    "offset keyed": (lambda: thing("Door"), "delta_location", (0, -1, 0), {"simulation"}),
    "vertex": (lambda: thing("Hall").data.vertices[0], "co", (-9, -4, 0), BOTH),
    "render-only modifier": (lambda: thing("Fence").modifiers[0], "count", 3, BOTH),
    "hide from render": (lambda: thing("Pillar"), "hide_render", True, BOTH),
    "mark": (lambda: thing("Pillar"), "footfall_mark", "OBSTACLE", BOTH),
    "step": (lambda: bpy.context.scene.footfall.profiles[0], "step_up", 0.2, BOTH),
    "unit scale": (lambda: bpy.context.scene.unit_settings, "scale_length", 2, BOTH),
    "first frame": (lambda: bpy.context.scene, "frame_start", 4, BOTH),
    "last frame": (lambda: bpy.context.scene, "frame_end", 20, {"simulation"}),
    "frame rate": (lambda: bpy.context.scene.render, "fps", 30, {"simulation"}),
    "people": (lambda: bpy.context.scene.footfall.crowds[0], "count", 4, {"simulation"}),
    "enabled": (lambda: bpy.context.scene.footfall.crowds[0], "enabled", False, {"simulation"}),
    "reactions": (lambda: bpy.context.scene.footfall.crowds[0], "preset", "ROAD", {"simulation"}),
    "steering": (lambda: bpy.context.scene.footfall.steering, "rate", 20, {"simulation"}),
    "playhead": (lambda: bpy.context.scene, "frame_current", 9, set()),
    "camera": (lambda: thing("Camera"), "location", (1, 2, 3), set()),
    "ignored": (lambda: thing("Ignored"), "location", (1, 0, 0), set()),
    "rename source": (lambda: thing("Start"), "name", "Gate", set()),
    "rename crowd": (lambda: bpy.context.scene.footfall.crowds[0], "name", "Fans", set()),
    "hide from viewport": (lambda: thing("Pillar"), "hide_viewport", True, set()),
    "show in viewport": (lambda: thing("Unseen"), "hide_viewport", False, set()),
    "overlay": (lambda: bpy.context.scene.footfall, "show_floor", False, set()),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_marks_what_depends_on_it_until_it_is_taken_back(crowd, edit):
    owner, name, value, expected = EDITS[edit]
    owner = owner()
    usual = getattr(owner, name)
    usual = usual.copy() if hasattr(usual, "copy") else usual
    setattr(owner, name, value)
    assert stale() == expected
    setattr(owner, name, usual)
    assert stale() == set()


@pytest.fixture
def settings(scene):
    """A simulated room with two areas, two materials on the hall, a volume, a link and a pin."""
    add_room(count=3, frames=12)
    for name in ("Road", "Grass"):
        bpy.ops.footfall.add_area(name=name)
    for name in ("Plain", "Tar", "Unused"):
        bpy.data.materials.new(name)
    for name in ("Plain", "Tar"):
        thing("Hall").data.materials.append(bpy.data.materials[name])
    bpy.data.materials["Tar"].footfall_area = "Road"
    scene.cursor.location = (2, 2, 0)
    bpy.ops.footfall.add_volume()
    bpy.ops.footfall.add_link()
    bpy.ops.footfall.add_pin()
    simulated()
    return scene.footfall


LAYOUT_EDITS = [
    ('profile_list["Adult"]', "radius", 0.3, BOTH),
    ('profile_list["Adult"]', "jump", False, BOTH),
    ('profile_list["Adult"]', "name", "Guest", set()),
    ('profile_list["Horse"]', "radius", 0.3, set()),
    ("crowds[0]", "profile", "Horse", {"simulation"}),
    ("areas[0]", "cost", -1, BOTH),
    ("areas[0]", "access", "ONLY", BOTH),
    ("areas[0]", "name", "Street", set()),
    ("areas[0]", "color", (0, 0, 0), set()),
    ("links[0]", "kind", "LIFT", BOTH),
    ("links[0]", "enabled", False, BOTH),
    ("links[0]", "end", None, BOTH),
    ("links[0]", "name", "Leap", set()),
    ("links[0].end", "location", (5, 0, 0), BOTH),
    ("pins[0]", "keeps", False, BOTH),
    ("pins[0]", "location", (3, 0, 0), BOTH),
    ("layout", "drops", True, BOTH),
    ('objects["Grass Volume"]', "location", (3, 0, 0), BOTH),
    ('objects["Grass Volume"]', "footfall_area", "Road", BOTH),
    ('objects["Hall"]', "footfall_area", "Grass", BOTH),
    ('objects["Hall"].data.polygons[0]', "material_index", 1, BOTH),
    ('objects["Hall"].material_slots[1]', "material", None, BOTH),
    ('materials["Plain"]', "footfall_area", "Grass", BOTH),
    ('materials["Unused"]', "footfall_area", "Grass", set()),
]


def test_the_marks_follow_profiles_areas_links_and_pins(settings):
    for path, name, value, expected in LAYOUT_EDITS:
        owner = (bpy.data if path.startswith(("objects", "materials")) else settings).path_resolve(path)
        usual = getattr(owner, name)
        usual = usual[:] if isinstance(value, tuple) else usual
        setattr(owner, name, value)
        assert stale() == expected, (path, name)
        setattr(owner, name, usual)
        assert stale() == set(), (path, name)


def test_a_shot_with_links_and_areas_is_fresh_when_it_is_opened_again(settings, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert stale() == set()
    thing("Jump End").location.y = 0
    assert stale() == {"simulation"}


def test_adding_and_removing_scenery_marks_it(crowd):
    bpy.data.objects.remove(thing("Pillar"))
    assert stale() == BOTH
    simulated()
    add_box("Bench", 4, 0, 5, 1, into=bpy.data.collections["Kit"])
    assert stale() == BOTH


def test_swapping_source_and_goal_keeps_the_floor(crowd):
    crowd.source, crowd.goal = crowd.goal, crowd.source
    assert stale() == {"simulation"}


def test_a_key_that_moves_the_first_frame_marks_it_from_any_frame(scene, crowd):
    scene.frame_set(12)
    thing("Door").update_tag()
    assert stale() == set()
    thing("Door").animation_data.action.layers[0].strips[0].channelbags[0].fcurves[0].keyframe_points[0].co.y = 1
    assert stale() == {"simulation"}


def test_selection_collections_and_the_bake_mark_nothing(scene, crowd):
    scene.frame_set(7)
    bpy.ops.object.select_all(action="SELECT")
    thing("Pillar").hide_set(True)
    add_collection("Tidy").objects.link(thing("Hall"))
    bpy.ops.footfall.bake()
    scene.frame_set(3)
    assert stale() == set()
    bpy.ops.footfall.clear_bake()
    assert stale() == set()


def test_a_bake_is_stale_until_the_new_simulation_is_baked_and_the_preview_stands_in(scene, crowd):
    bpy.ops.footfall.bake()
    assert status.status_of(scene).is_simulation_baked
    crowd.seed = 1
    assert stale() == {"simulation", "bake"}
    simulated()
    assert stale() == {"bake"}
    assert not status.status_of(scene).is_simulation_baked
    bpy.ops.footfall.bake()
    assert stale() == set()


@pytest.mark.parametrize("edited", [False, True])
def test_the_mark_is_saved_with_the_file(scene, crowd, tmp_path, edited):
    scene.frame_set(9)
    thing("Pillar").location.y = edited
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert stale() == ({"simulation"} if edited else set())
    thing("Pillar").location.y = 2
    assert stale() == {"simulation"}


def test_disabling_and_enabling_marks_nothing(crowd):
    footfall.unregister()
    footfall.register()
    assert stale() == set()


def test_only_touched_objects_are_measured_again(scene, crowd, monkeypatch):
    measured, read_shape = [], watch.read_shape
    monkeypatch.setattr(watch, "read_shape", lambda thing: measured.append(thing.name) or read_shape(thing))
    scene.frame_set(5)
    thing("Camera").location.x = thing("Pillar").location.x = 1
    assert stale() == BOTH
    assert measured == ["Pillar"]
