"""Feet on a keyed ferry that travels, turns and rocks: in each form of bake, and in each export."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from instanced import column, errors, seen
from mathutils import Matrix
from ridden import DECKS, FAR_OFF, TIMES, Shot, carried, faults_of, top_of
from sets import add_box, add_room
from walks import together

from footfall.scene import store

operators = bpy.ops.footfall
FRAMES = np.arange(25, 97)  # of a Recording that starts on frame 1
FERRY = replace(DECKS["ferry"], matrices=DECKS["ferry"].matrices + np.outer((0, 0, 9, 0), (0, 0, 0, 1)))
IMPORTS = {
    "glb": lambda path: bpy.ops.import_scene.gltf(filepath=path, loglevel=50, disable_bone_shape=True),
    "fbx": lambda path: bpy.ops.wm.fbx_import(filepath=path, anim_offset=0),
    "usdc": lambda path: bpy.ops.wm.usd_import(filepath=path, support_scene_instancing=False),
}


@pytest.fixture
def shot(scene):
    """One stands and one walks. The scene starts later than the Recording does."""
    key = add_room(count=2, frames=len(TIMES)).key
    starts = [(-4, y, top_of(FERRY, 0, np.array([-4.0, y]))) for y in (-6, 6)]
    ridden = together(
        [carried(FAR_OFF, [FERRY], start, speed).recording for start, speed in zip(starts, (0, 1.2), strict=True)]
    )
    ridden.agents["crowd"], ridden.agents["look"] = key, (1, 2)
    ridden = replace(ridden, crowds={key: "Crowd"}, neighbors=np.full((2, 1), -1, np.int32))
    store.keep(scene, store.Simulation(ridden, "", "", 1, ridden.seconds, (), {}), {}, "{}")
    ferry = add_box("Ferry", -15, -15, 15, 15, -0.3, 0)
    for frame, matrix in enumerate(FERRY.matrices, 1):
        ferry.matrix_basis = Matrix(matrix.tolist())
        for path in ("location", "rotation_euler"):
            ferry.keyframe_insert(path, frame=frame)
    scene.frame_start = 13
    return Shot(FAR_OFF, (FERRY,), ridden)


def assert_planted(skins, shot):
    for points in skins:
        faults = faults_of(points, shot, TIMES[FRAMES - 1])
        assert faults.slip < 3
        assert faults.floating == faults.sunk == 0


def skin_of(rig, frame):
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [thing.evaluated_get(graph) for thing in bpy.context.scene.objects if thing.find_armature() == rig]
    matrices = [np.array(mesh.matrix_world) for mesh in meshes]
    return np.vstack(
        [column(one.data, "position", 3) @ at[:3, :3].T + at[:3, 3] for one, at in zip(meshes, matrices, strict=True)]
    )


@pytest.mark.parametrize(("mode", "reduction"), [("KEYFRAMES", 0.001), ("KEYFRAMES", 0.05), ("SKINNED", 0.001)])
def test_baked_feet_stay_on_the_deck(scene, shot, mode, reduction):
    scene.footfall.bake.reduction = reduction
    assert operators.bake(mode=mode) == {"FINISHED"}
    frames = [seen(frame) for frame in FRAMES.tolist()]
    assert_planted([np.array([people[agent][""][1] for people in frames]) for agent in range(2)], shot)


def test_instances_ride_as_armatures_do(scene, shot):
    bakes = []
    for mode in ("INSTANCES", "KEYFRAMES"):
        assert operators.bake(mode=mode) == {"FINISHED"}
        bakes.append({frame: seen(frame) for frame in FRAMES.tolist()})
    assert errors(*bakes).max() < 0.06


@pytest.mark.parametrize("suffix", IMPORTS)
def test_exported_feet_stay_on_the_deck(scene, shot, suffix, tmp_path):
    path = tmp_path / f"crowd.{suffix}"
    assert operators.export(filepath=str(path)) == {"FINISHED"}
    bpy.ops.wm.read_homefile(use_empty=True)
    IMPORTS[suffix](str(path))
    rigs = [thing for thing in bpy.context.scene.objects if thing.type == "ARMATURE"]
    assert len(rigs) == 2
    assert_planted([np.array([skin_of(rig, frame) for frame in FRAMES.tolist()]) for rig in rigs], shot)
