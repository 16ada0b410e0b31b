"""A shot with edits, a keyed hero, props and lifetimes, at 23.976 frames a second from frame 1001, is read back."""

import json

import bpy
import numpy as np
import pytest
from casts import operators, points_of, rigs_of
from delivered import gap
from sets import add_behavior, add_box, add_quad, simulated

FRAMES = range(1001, 1201)
LOOKS = FRAMES[::22]


def add_shot(scene):
    scene.render.fps, scene.render.fps_base, scene.frame_end, scene.frame_start = 24, 1.001, FRAMES[-1], FRAMES[0]
    scene.footfall.bake.reduction = 0
    add_quad("Hall", -5, -5, 5, 5)
    add_quad("Near", -0.5, -0.5, 0.3, 0.5)
    add_box("Table", 1, -0.25, 1.5, 0.25, z1=0.8)
    add_box("Shelf", 1, 1.5, 1.5, 2, z1=1)
    add_box("Cup", 1.12, -0.03, 1.18, 0.03, 0.8, 0.9)
    add_quad("Start", -4, -4, -2, -2)
    add_quad("Exit", 0, -4, 1, -2)
    operators.add_crowd(source="Near", goal="Exit", count=1)
    add_behavior("carry", "Cup", spread=0, put_on=bpy.data.objects["Shelf"])
    operators.add_crowd(source="Start", goal="Exit", count=4)
    crowd = scene.footfall.crowds[1]
    crowd.entrance.mode, crowd.delay, crowd.entry = "OVER_TIME", 1, 3
    add_behavior("phone", crowd=1, from_the_start=True)
    simulated()
    for agent, kind in ((0, "MOVE"), (1, "HIDE"), (2, "RETIME"), (3, "DUPLICATE")):
        operators.pick_people(agents=str(agent))
        operators.add_edit(kind=kind)
        scene.footfall.edits[-1].offset, scene.footfall.edits[-1].speed = (0, 0.1 + agent, 0), 1.3
    operators.bake()
    operators.pick_people(agents="4")
    operators.promote()
    operators.add_hero_layer()
    spine = next(bone for bone in scene.footfall.hero_rigs[0].rig.pose.bones if "spine" in bone.name)
    for frame, amount in ((FRAMES[0], 0.1), (FRAMES[-1], 0.5)):
        spine.rotation_quaternion = 1, amount, 0, 0
        spine.keyframe_insert("rotation_quaternion", frame=frame)


def shown(frame, things):
    """(V, 3) of those that render at a size."""
    bpy.context.scene.frame_set(frame)
    parts = [points_of([thing]) for thing in things if thing.type == "MESH" and not thing.hide_render]
    return np.vstack([np.zeros((0, 3)), *(points for points in parts if np.ptp(points, axis=0).max() > 1e-3)])


def lives_of(scene):
    """The first and the last frame on which each person renders."""
    bodies = {rig.name: next(one for one in rig.children if len(one.vertex_groups)) for rig in rigs_of(scene)}
    seen = {name: [] for name in bodies}
    for frame in FRAMES:
        scene.frame_set(frame)
        for name, body in bodies.items():
            seen[name] += [frame] * (not body.hide_render)
    return {name: (frames[0], frames[-1]) for name, frames in seen.items()}


def usd_points(path):
    """On each of LOOKS, as USD itself skins and hides them."""
    bpy.utils.expose_bundled_modules()
    from pxr import Usd, UsdGeom, UsdSkel

    stage, found = Usd.Stage.Open(str(path)), {}
    assert stage.GetTimeCodesPerSecond() == pytest.approx(24 / 1.001)
    UsdSkel.BakeSkinning(stage.Traverse())
    prims = stage.Traverse(Usd.TraverseInstanceProxies())
    meshes = [UsdGeom.Mesh(prim) for prim in prims if prim.IsA(UsdGeom.Mesh)]
    for frame in LOOKS:
        there = [mesh for mesh in meshes if mesh.ComputeVisibility(frame) != "invisible"]
        pairs = [
            (mesh.GetPointsAttr().Get(frame), np.array(mesh.ComputeLocalToWorldTransform(frame))) for mesh in there
        ]
        found[frame] = np.vstack([np.array(points) @ matrix[:3, :3] + matrix[3, :3] for points, matrix in pairs])
    return found


def imported_points(path):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    render = bpy.context.scene.render
    if path.suffix == ".fbx":
        bpy.ops.wm.fbx_import(filepath=str(path), anim_offset=0)
    else:
        render.fps, render.fps_base = 24, 1 / 1.001  # this importer multiplies by the base
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=50, disable_bone_shape=True)
    return {frame: shown(frame, bpy.data.objects) for frame in LOOKS}


@pytest.mark.parametrize("root_motion", [False, True])
def test_every_format_shows_what_the_bake_shows(scene, tmp_path, root_motion):
    add_shot(scene)
    things = [thing for thing in scene.objects if "footfall_part" in thing]
    baked, lives = {frame: shown(frame, things) for frame in LOOKS}, lives_of(scene)
    assert {"Cup", "Phone"} <= {thing["footfall_part"] for thing in things} and len(set(lives.values())) >= 4
    for suffix in ("glb", "fbx", "usdc", "json"):
        operators.export(filepath=str(tmp_path / f"crowd.{suffix}"), root_motion=root_motion)
    operators.export(filepath=str(tmp_path / "each.fbx"), fbx_layout="PER_AGENT")
    placed = json.loads((tmp_path / "each" / "placements.json").read_text())["people"]
    assert {person["name"]: (person["first"], person["last"]) for person in placed} == lives
    clips, hero = json.loads((tmp_path / "crowd.json").read_text()), scene.footfall.hero_rigs[0].rig.name
    spans = {one["name"]: np.array(one["life"]) * clips["rate"] + (0.5, -0.5) for one in clips["people"]}
    assert {name: tuple(span.round()) for name, span in spans.items()} | {hero: lives[hero]} == lives
    assert clips["heroes"] == [{"number": 4, "name": hero}]
    for name, read in (("crowd.usdc", usd_points), ("crowd.glb", imported_points), ("crowd.fbx", imported_points)):
        for frame, points in read(tmp_path / name).items():
            assert gap(points, baked[frame]) < 2e-3, (name, frame)
