"""Takes, and locked crowds in a scene."""

import io
import json
import zipfile

import bpy
import numpy as np
import pytest
from casts import baked
from sets import add_behavior, add_object, add_quad, add_room, census, recording, simulated, stale, warnings_of

from footfall import commands
from footfall.scene import live, snapshots, status, store, takes
from footfall.scene.picking import pick
from footfall.scene.promoting.changes import curves_in
from footfall.sim.editing.identities import from_pairs
from footfall.sim.errors import FootfallError
from footfall.sim.people.looks import FIGURES

operators = bpy.ops.footfall


def texts():
    return len([text for text in bpy.data.texts if "recording" in text])


def reopened(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return bpy.context.scene


def two_takes(scene):
    crowd, tracks = add_room(), {}
    for seed, name in enumerate(("Calm", 'Wild "é"')):
        crowd.seed = seed
        tracks[name] = simulated().offsets.tobytes()
        operators.keep_take(name=name)
    return tracks


def spoil(text, is_newer):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive, archive.open("header.npy", "w") as entry:
        np.save(entry, np.array(json.dumps({"format": 99})))
    spoiled = data.getvalue() if is_newer else b"PK\0\0"
    del text["recording"]
    text.id_properties_ensure().update({"recording": spoiled, "content": f"spoiled {is_newer}"})


def test_takes_outlast_simulations_and_the_file_and_equal_ones_share_their_data(scene, tmp_path):
    tracks = two_takes(scene)
    operators.keep_take(name="Calm")
    scene.footfall.crowds[0].seed = 0
    simulated()
    assert (scene.footfall.takes.keys(), texts()) == ([*tracks, "Calm 2"], 2)
    scene.footfall.takes[2].name = "Calm"
    operators.clear_simulation()
    scene = reopened(tmp_path / "takes.blend")
    for name, offsets in tracks.items():
        operators.use_take(name=name)
        assert (recording().offsets.tobytes(), takes.shown_take(scene).name) == (offsets, name)
        assert stale() == (set() if name == "Calm" else {"simulation"})
    assert scene.footfall.takes.keys() == [*tracks, "Calm 2"]
    for _ in range(3):
        operators.remove_take()
    assert (recording().offsets.tobytes(), texts()) == (offsets, 1)


def test_switching_keeps_what_no_take_has_and_a_bake_uses_the_take_that_is_shown(scene):
    two_takes(scene)
    scene.footfall.crowds[0].count = 3
    unkept = simulated().offsets.tobytes()
    assert takes.use_take(scene, "Calm") == takes.AUTOMATIC
    operators.bake()
    assert status.refresh(scene).baked == 6
    assert takes.use_take(scene, takes.AUTOMATIC) == ""
    assert (recording().offsets.tobytes(), stale()) == (unkept, {"bake"})
    with pytest.raises(FootfallError, match='no take named "Nope": use one of Calm'):
        takes.use_take(scene, "Nope")


def test_a_take_has_its_edits_and_where_their_handles_were(scene):
    add_room()
    simulated()
    operators.keep_take(name="Plain")
    pick(scene, from_pairs([(0, 1)]))
    operators.add_edit(kind="MOVE")
    operators.add_edit(kind="BEND")
    scene.footfall.edits[0].offset = (0.5, 0, 0)
    operators.keep_take(name="Moved")
    scene.footfall.edits[0].offset = (0.25, 0, 0)
    assert takes.shown_take(scene) is None
    shown = len(scene.objects)
    operators.use_take(name="Plain")
    assert (len(scene.footfall.edits), len(scene.objects)) == (0, shown - 2)
    for name, offset in (("Moved", 0.5), (takes.AUTOMATIC, 0.25), ("Moved", 0.5)):
        operators.use_take(name=name)
        assert [edit.kind for edit in scene.footfall.edits] == ["MOVE", "BEND"]
        assert scene.footfall.edits[0].offset[:] == pytest.approx((offset, 0, 0), abs=1e-5)
    assert (len(scene.footfall.takes), len(scene.objects), texts()) == (3, shown, 1)
    for _ in range(3):
        operators.remove_take()
    assert len(bpy.data.objects) == shown


def test_the_settings_of_a_take_are_told_and_brought_back(scene):
    crowd = add_room()
    add_behavior("glance", target="Pillar", within=3)
    tracks = simulated().offsets.tobytes()
    operators.keep_take()
    text = scene.footfall.simulation
    assert snapshots.differences(scene, text) == []
    crowd.seed, scene.frame_end = 7, 30
    crowd.behaviors[1].set(within=5)
    told = [tuple(difference) for difference in snapshots.differences(scene, text)]
    assert told == [("End Frame", "60", "30"), ("Crowd 1: Glance Within", "3", "5"), ("Crowd 1: Seed", "0", "7")]
    operators.remove_crowd()
    operators.add_crowd(source="Start", goal="Exit")
    operators.restore_take_settings()
    assert (snapshots.differences(scene, text), stale()) == ([], set())
    assert simulated().offsets.tobytes() == tracks


@pytest.mark.parametrize(("is_newer", "cause"), [(False, "damaged"), (True, "newer Footfall")])
def test_a_spoiled_take_is_refused_and_harms_no_other(scene, tmp_path, is_newer, cause):
    wild = list(two_takes(scene).items())[1]
    spoil(scene.footfall.takes["Calm"].simulation, is_newer)
    before = census()
    with pytest.raises(RuntimeError, match=f'The take "Calm" cannot be used.*{cause}'):
        operators.use_take(name="Calm")
    assert census() == before
    scene.footfall.crowds[0].seed = 9
    simulated()
    spoil(scene.footfall.simulation, is_newer)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    operators.use_take(name=wild[0])
    assert (recording().offsets.tobytes(), texts()) == (wild[1], 3)
    with pytest.raises(FootfallError, match=cause):
        commands.measure(tmp_path / "shot.blend", tmp_path / "measures", None, False)


def two_crowds():
    add_room(count=4)
    add_quad("Far", 4, -3, 7, 3)
    add_object("Door", location=(-7, 0, 0))
    operators.add_crowd(source="Far", goal="Door", count=4)
    add_behavior("glance", crowd=1)
    bpy.context.scene.frame_end = 150
    return bpy.context.scene.footfall.crowds


def keys_of(key):
    """Of a crowd's baked people: their keys, meshes and materials."""
    rigs = [rig for rig in baked() if rig["footfall_crowd_key"] == key]
    curves = [curve for rig in rigs for curve in curves_in(rig.animation_data.action)]
    looks = [(body.data.name, [slot.name for slot in body.material_slots]) for rig in rigs for body in rig.children]
    return [[point.co[:] for point in curve.keyframe_points] for curve in curves], looks


def test_a_locked_crowd_bakes_the_same_whatever_changes(scene, tmp_path):
    crowds = two_crowds()
    keys, others = keys_of(1), keys_of(0)
    operators.lock_crowd(index=1)
    crowds[1].seed, crowds[1].count = 5, 2
    operators.add_to_cast(character=FIGURES[0].name)
    crowds[1].cast[-1].build, crowds[1].team.share = 0.2, 1
    assert stale() == set()
    crowds[1].goal = None
    operators.clear_simulation()
    scene = reopened(tmp_path / "locked.blend")
    settings = scene.footfall
    settings.crowds[0].seed, settings.crowds[0].count, settings.preroll, settings.steering.rate = 3, 7, 1, 15
    assert 'Steps per Second stays at 10 while "Crowd 2" is locked' in warnings_of("simulate")
    assert keys_of(1) == keys
    assert keys_of(0) != others
    assert stale() == set()
    operators.lock_crowd(index=1)
    assert (stale(), texts()) == ({"simulation", "bake"}, 1)


def test_all_crowds_may_be_locked_and_a_locked_one_keeps_its_frames(scene):
    crowds = two_crowds()
    with pytest.raises(RuntimeError, match='"Crowd 1" has not been simulated'):
        operators.lock_crowd(index=0)
    before = simulated()
    operators.lock_crowd(index=0)
    operators.lock_crowd(index=1)
    assert simulated().to_bytes() == before.to_bytes()
    operators.lock_crowd(index=0)
    scene.frame_start, scene.frame_end = 49, 200
    assert '"Crowd 2" is locked only up to frame 152, after which 4 people' in warnings_of("simulate")
    assert store.simulation_of(scene).first_frame == 1
    assert recording().agents["first"].tolist() == [20] * 4 + [0] * 4
    assert np.array_equal(recording().offsets[: len(before.offsets), 4:], before.offsets[:, 4:])
    scene.frame_start = 0
    with pytest.raises(RuntimeError, match='"Crowd 2" is locked from frame 1 on'):
        operators.simulate()
    operators.duplicate_crowd()
    assert crowds[2].locked_in is None


def test_a_take_that_has_a_locked_crowd_otherwise_is_stale(scene):
    crowds = two_crowds()
    simulated()
    operators.keep_take(name="First")
    crowds[0].seed = 1
    second = simulated()
    operators.lock_crowd(index=1)
    crowds[0].seed = 0
    operators.use_take(name="First")
    assert stale() == {"simulation"}
    assert np.array_equal(simulated().offsets[:, 4:], second.offsets[:, 4:], equal_nan=True)


def test_the_live_preview_has_the_locked_crowd_where_it_was(scene):
    crowds = two_crowds()
    before = simulated()
    operators.lock_crowd(index=1)
    crowds[0].seed = crowds[1].seed = 3
    scene.frame_set(100)
    while live.tick(scene, 0.1):
        pass
    shown = live.session_of(scene).preview.recording
    assert np.allclose(shown.offsets[:40, 4:], before.offsets[:40, 4:], atol=1e-5)
    assert not np.allclose(shown.offsets[:40, :4], before.offsets[:40, :4], atol=0.1)
    live._sessions.clear()
