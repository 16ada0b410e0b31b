"""Edits through the operators: what is baked and exported, what is stale, and what lasts."""

from types import SimpleNamespace

import bpy
import numpy as np
import pytest
import rigging
from casts import add_material, add_street, baked, operators, outfit_of, parts_of, rigs_of, shader_of
from instanced import seen
from layouts import Layout
from mathutils import Matrix
from sets import add_object, add_room, census, simulated, stale, warnings_of

from footfall.panels import widgets
from footfall.scene import status
from footfall.scene.editing.results import shown_of
from footfall.scene.picking import picked
from footfall.scene.read.roster import curves_of
from footfall.scene.store import simulation_of
from footfall.scene.write.baked import remove_bake
from footfall.sim.inspection.picking import boxed
from footfall.sim.people.looks import FIGURES, PARTS


def add(kind, agents, **values):
    operators.pick_people(agents=agents)
    assert operators.add_edit(kind=kind) == {"FINISHED"}
    edit = bpy.context.scene.footfall.edits[-1]
    for name, value in values.items():
        setattr(edit, name, value)
    return edit


def bake():
    """All that each person is, by number, in a whole new bake."""
    remove_bake(bpy.context.scene)
    assert operators.bake() == {"FINISHED"}
    return {rig["footfall_agent"]: (rig.name, outfit_of(rig), keys_of(rig)) for rig in rigs_of(bpy.context.scene)}


def keys_of(rig):
    found = []
    for curve in curves_of(rig):
        curve.keyframe_points.foreach_get("co", keys := np.empty(2 * len(curve.keyframe_points), np.float32))
        found.append((curve.data_path, curve.array_index, keys.tobytes()))
    return found


def place(scene, agent, frame):
    scene.frame_set(frame)
    return np.array(next(rig for rig in rigs_of(scene) if rig["footfall_agent"] == agent).matrix_world.translation)


@pytest.fixture
def panel(scene, monkeypatch):
    monkeypatch.setattr(widgets, "_letters_a_line", lambda text: 1000)

    def words():
        status.refresh(bpy.context.scene)
        bpy.types.FOOTFALL_PT_edit.draw(own := SimpleNamespace(layout=Layout()), bpy.context)
        for edit in bpy.context.scene.footfall.edits:
            bpy.types.FOOTFALL_UL_edits.draw_entry(None, own.layout, edit)
        return " ".join(own.layout.words)

    return words


def test_each_kind_changes_its_person_and_nobody_else_and_only_the_bake_is_stale(scene, panel, tmp_path):
    add_room(count=11, frames=40)
    simulated()
    before, clean = bake(), census()
    kinds = {
        "HIDE": {}, "MOVE": {"offset": (0.5, 0, 0)}, "TURN": {"angle": 0.1}, "BEND": {"offset": (0, 0.3, 0)},
        "RETIME": {"delay": 10}, "GAZE": {"offset": (0, 3, 0)}, "DRESS": {}, "DUPLICATE": {},
    }  # fmt: skip
    for agent, (kind, values) in enumerate(kinds.items()):
        add(kind, str(agent), **values)
        assert (stale(), "picked" in panel() or kind == "HIDE") == ({"bake"}, True)
    after = bake()
    assert (stale(), sorted(after)) == (set(), list(range(1, 12)))
    assert [agent for agent in range(1, 11) if after[agent] != before[agent]] == [1, 2, 3, 4, 5, 6]
    assert after[6][2] == before[6][2]
    operators.export(filepath=str(tmp_path / "tracks.csv"))
    rows = np.loadtxt(tmp_path / "tracks.csv", delimiter=",", skiprows=1, usecols=range(5))
    assert np.unique(rows[:, 0]).tolist() == sorted(after)
    for agent in (1, 3, 4, 11):
        assert rows[(rows[:, 0] == agent) & (rows[:, 1] == 20), 2:][0] == pytest.approx(
            place(scene, agent, 20), abs=0.1
        )
    for edit in scene.footfall.edits:
        edit.enabled = False
    assert bake() == before
    for _ in kinds:
        operators.remove_edit()
    assert len(census()["objects"]) == len(clean["objects"])


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED"])
def test_a_bake_after_a_note_makes_only_its_people_and_is_the_same_as_a_whole_one(scene, mode):
    def objects():
        return {rig["footfall_agent"]: rig.session_uid for rig in rigs_of(scene)}

    def made_anew():
        before = objects()
        operators.bake()
        return [agent for agent, made in objects().items() if before.get(agent) != made]

    add_room(count=6, frames=6)
    simulated()
    operators.bake(mode=mode)
    add("DUPLICATE", "1")
    add("HIDE", "2")
    assert made_anew() == [5, 6]  # the last one always is
    add("MOVE", "1", offset=(0.3, 0, 0))
    operators.move_edit(is_up=True)
    operators.move_edit(is_up=True)
    assert made_anew() == [1, 6]
    patched, names = seen(3), sorted(scene.objects.keys())
    assert made_anew() == [0, 1, 3, 4, 5, 6]
    assert all(np.array_equal(one[""][1], patched[agent][""][1]) for agent, one in seen(3).items())
    assert (sorted(scene.objects.keys()), stale(), len(scene.footfall.hero_rigs)) == (names, set(), 0)
    scene.footfall.edits[0].enabled, scene.footfall.crowds[0].seed = False, 5
    simulated()
    assert len(made_anew()) == 6


def test_edits_outlast_a_new_simulation_and_a_reopening_and_wait_for_those_who_are_gone(scene, panel, tmp_path):
    crowd = add_room(count=6, frames=12)
    simulated()
    add("MOVE", "1,5", offset=(1, 0, 0))
    crowd.count = 4
    recording = simulated()
    assert "kept for 1 person no longer in the simulation" in panel()
    assert "kept for 1 person" in warnings_of("bake")
    assert place(scene, 1, 1) == pytest.approx(recording.positions[0, 1] + (1, 0, 0), abs=0.05)
    before = bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert (stale(), "floor is not built" in panel()) == (set(), True)
    operators.check_edits()
    assert ("floor is not built" in panel(), bake()) == (False, before)
    bpy.context.scene.footfall.crowds[0].count = 6
    simulated()
    assert "kept for" not in panel()


def test_a_handle_is_dragged_in_the_scenes_units_and_frames(scene):
    scene.unit_settings.scale_length, scene.frame_start, scene.render.fps = 0.01, 1001, 30
    add_room(count=2, frames=40, scale=(100,) * 3)
    baked()
    before = [place(scene, agent, 1020) for agent in (0, 1)]
    handle = add("MOVE", "0").handle
    assert np.array(handle.location) == pytest.approx(before[0], abs=5)
    handle.location.x += 100
    add("RETIME", "1", delay=10)
    bake()
    assert place(scene, 0, 1020) == pytest.approx(before[0] + (100, 0, 0), abs=0.1)
    assert place(scene, 1, 1030) == pytest.approx(before[1], abs=3)


def test_a_place_with_no_floor_stops_the_bake_and_leaves_the_last_one(scene, panel):
    add_room(count=3, frames=12)
    simulated()
    before = bake()
    add("MOVE", "0-1", offset=(0, 30, 0))
    assert "There is no floor under 2 people, first on frame 1" in panel()
    with pytest.raises(RuntimeError, match=r'The edit "Move" cannot be applied\. There is no floor'):
        operators.bake()
    assert [keys_of(rig) for rig in rigs_of(scene)] == [one[2] for one in before.values()]
    operators.pick_edited(only_lost=True)
    operators.add_edit(kind="HIDE")
    assert bake() == {2: before[2]}


def test_a_lost_handle_or_target_and_wrong_frames_are_named(scene, panel):
    add_room(count=2, frames=12)
    simulated()
    with pytest.raises(RuntimeError, match="Nobody is picked"):
        operators.add_edit(kind="HIDE")
    bpy.data.objects.remove(add("BEND", "0").handle)
    assert "handle has been deleted" in panel()
    operators.select_handle()
    assert "deleted" not in panel()
    scene.footfall.edits[0].frame_end = 0
    assert "set an End Frame after 1" in panel()
    operators.remove_edit()
    add("GAZE", "0", target=bpy.data.objects.new("Elsewhere", None))
    with pytest.raises(RuntimeError, match="not in the scene: pick a Target"):
        operators.bake()


def test_people_look_at_a_keyed_object_and_its_keys_make_only_the_bake_stale(scene):
    add_room(count=1, frames=48)
    kite = add_object("Kite")
    for frame, y in ((1, 30), (15, 30), (20, -30)):
        kite.location = (20, y, 1.6)
        kite.keyframe_insert("location", frame=frame)
    simulated()
    add("GAZE", "0", target=kite)
    bake()
    (rig,), sides = rigs_of(scene), []
    for frame in (5, 40):
        scene.frame_set(frame)
        left, right = (rig.matrix_world @ bone.head for bone in rig.pose.bones if bone.name.lower().startswith("eye."))
        sides.append((right - left).normalized().x)
        assert stale() == set()
    assert (sides[0] > 0.5, sides[1] < -0.5) == (True, True), sides
    kite.keyframe_insert("location", frame=30)
    assert stale() == {"bake"}


def facing(scene, rig, frame):
    """The way that the eyes look, in plan."""
    scene.frame_set(frame)
    eyes = {
        bone.name[-1]: rig.matrix_world @ bone.head for bone in rig.pose.bones if bone.name.lower().startswith("eye.")
    }
    return np.array((eyes["L"] - eyes["R"]).cross((0, 0, 1)).normalized()[:2])


@pytest.mark.parametrize("how", ["target", "picked", "hero"])
def test_a_gaze_at_a_person_follows_them_through_new_simulations_bakes_and_edits(scene, how):
    add_room(count=1, frames=24)
    other = add_object("Aside", location=(-1, -3.2, 0))
    operators.add_crowd(source="Aside", goal="Exit", count=1)
    baked()
    edit = add("GAZE", "0")
    if how == "picked":
        operators.pick_people(agents="1")
        operators.watch_picked()
    else:
        edit.target = rigs_of(scene)[1].children[0]
    other.location.y = -1
    baked()
    add("MOVE", "1", offset=(-1, 0, 0))
    if how == "hero":
        operators.promote()
        bpy.context.object.delta_location.y = 2
    operators.bake()
    way = (place(scene, 1, 20) - place(scene, 0, 20))[:2]
    assert facing(scene, rigs_of(scene)[0], 20) @ way / np.linalg.norm(way) > 0.97
    assert abs(way[1]) > 0.3 * abs(way[0])
    add("HIDE", "1")
    assert ("whom they look at is not in the shot" in warnings_of("bake")) == (how != "hero")


@pytest.mark.parametrize("is_in_a_take", [False, True])
def test_a_hero_made_of_a_duplicate_does_not_stand_for_another_duplicate(scene, panel, is_in_a_take):
    add_room(count=2, frames=4)
    simulated()
    add("DUPLICATE", "0")
    operators.keep_take() if is_in_a_take else operators.promote()
    assert ("as a hero rig, will not follow it" in panel()) != is_in_a_take
    operators.remove_edit()
    assert add("DUPLICATE", "1").first_copy == 1


def test_a_figure_gets_a_color_or_becomes_another_and_a_twin_keeps_the_outfit(scene):
    add_room(count=3, frames=2)
    simulated()
    add("DRESS", "0", outfit="COLOR", color=(1, 0, 1))
    add("DRESS", "1", outfit="CHARACTER", character="Child")
    add("DUPLICATE", "0", is_varied=False)
    people, rigs = bake(), rigs_of(scene)
    top = parts_of(rigs[0])["Body"].material_slots[PARTS.index("top")].material
    assert shader_of(top).inputs["Base Color"].default_value[:3] == pytest.approx((1, 0, 1))
    scene.frame_set(1)
    assert parts_of(rigs[1])["Body"].dimensions.z == pytest.approx(FIGURES[-1].height, abs=0.1)
    assert people[3][1] == people[0][1]


def test_an_own_character_gets_a_part_and_a_color_and_its_source_is_left_alone(scene):
    armature = rigging.build(rigging.biped())
    for name, length in (("Knife", 0.3), ("Sword", 0.9)):
        rigging.add_box(armature, "hand.R", name, (-0.82, -length, 1.45), (-0.78, 0.1, 1.51))
    steel = add_material("Steel", (0.5, 0.5, 0.5), *(bpy.data.objects[name] for name in ("Knife", "Sword")))
    add_street("Rig", count=6, frames=2)
    simulated()
    before = bake()
    add("DRESS", "0-2", outfit="PART", part=bpy.data.objects["Sword"])
    add("DRESS", "0", outfit="COLOR", material=steel, color=(0, 1, 0))
    add("DRESS", "3")
    after, rigs = bake(), rigs_of(scene)
    assert all("Sword" in parts_of(rig) and "Knife" not in parts_of(rig) for rig in rigs[:3])
    assert parts_of(rigs[0])["Sword"].material_slots[0].material.diffuse_color[:3] == (0, 1, 0)
    assert steel.diffuse_color[:3] != (0, 1, 0)
    assert (after[3] != before[3], after[4], after[5]) == (True, before[4], before[5])
    add("DRESS", "4", outfit="PART", part=bpy.data.objects["Street"])
    assert '"Street" is no alternative part' in warnings_of("bake")


def test_people_are_picked_by_their_objects_their_crowd_or_a_box_and_assigned(scene):
    key = add_room(count=5, frames=2).key
    rigs = baked()
    operators.pick_crowd()
    assert picked(scene) == [(key, ordinal) for ordinal in range(5)]
    edit = add("HIDE", "0")
    rigs[3].children[0].select_set(True)
    assert picked(scene) == [(key, 3)]
    operators.assign_picked()
    operators.pick_edited()
    assert (picked(scene), bpy.context.selected_objects) == ([(key, 0), (key, 3)], [])
    operators.pick_people(agents="0")
    operators.assign_picked(remove=True)
    operators.clear_picked()
    assert (edit.people, picked(scene)) == (f"{key}:3", [])
    bodies = shown_of(scene, simulation_of(scene)).edited.bodies_at(0)
    north = boxed(bodies, np.array(Matrix.Scale(0.1, 4)), np.array([(1, 0), (-1, 1)]))
    assert north.tolist() == [row for row in (0, 1, 2, 4) if rigs[row].location.y > 0]


def test_edits_apply_from_the_top_and_can_be_undone(scene, panel):
    add_room(count=2, frames=2)
    simulated()
    add("DUPLICATE", "0")
    bpy.ops.ed.undo_push()
    add("HIDE", "0")
    assert sorted(bake()) == [1, 2]
    operators.move_edit(is_up=True)
    assert sorted(bake()) == [1]
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert sorted(bake()) == [0, 1, 2]
