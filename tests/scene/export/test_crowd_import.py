"""Blender's importers find in our glTF and USD files what was put there."""

import dataclasses

import bpy
import numpy as np
import puppets
import pytest
from casts import add_street
from sets import simulated

from footfall.scene.export.usd.file import write_usd
from footfall.sim.export.delivery import Space
from footfall.sim.export.gltf.crowd import write_gltf
from footfall.sim.progress import finish


def loaded(path, delivery):
    """At a whole rate: the glTF importer takes 23.976 frames a second for 24.024."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.suffix.startswith(".usd"):
        finish(write_usd(path, delivery))
        bpy.ops.wm.usd_import(filepath=str(path))
    else:
        finish(write_gltf(path, delivery))
        bpy.ops.import_scene.gltf(filepath=str(path), loglevel=50, disable_bone_shape=True)
    return bpy.data.objects


def points(holder, frame):
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    posed = [thing.evaluated_get(graph) for thing in (holder, *holder.children_recursive) if thing.type == "MESH"]
    return np.array([thing.matrix_world @ vertex.co for thing in posed for vertex in thing.data.vertices])


@pytest.mark.parametrize(
    ("suffix", "space"), [(".glb", Space()), (".gltf", Space()), (".usdc", Space("Z", 0.01)), (".usdz", Space("Y"))]
)
def test_skins_are_in_place_and_have_their_images(tmp_path, suffix, space):
    delivery = puppets.delivery(space=space, rate=24, names=("Ann", "Bo", "Cy"))
    objects = loaded(tmp_path / f"crowd{suffix}", delivery)
    assert sum(thing.type == "ARMATURE" for thing in objects) == 3
    for person in delivery.people:
        assert objects[person.name]["footfall_agent"] == person.number
        for frame in (person.first, 1033, person.last):
            expected = np.vstack([puppets.vertices(person, mesh, frame) for mesh, _ in person.worn])
            gaps = np.linalg.norm(points(objects[person.name], frame) - expected[:, None], axis=2)
            assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 1e-3
    (image,) = bpy.data.images
    assert image.pixels[:3] == pytest.approx((1, 0, 0.2))


def test_gltf_keeps_lifetimes_and_the_rest_pose(tmp_path):
    objects = loaded(tmp_path / "crowd.glb", puppets.delivery(rate=24))
    for name, life in (("Walker 1", range(1020, 1061)), ("Cup 1", range(1010, 1030))):
        frames = range(puppets.FIRST, puppets.LAST + 1)
        assert [frame for frame in frames if np.ptp(points(objects[name], frame), axis=0).any()] == list(life)
    bones = objects["Walker 1"].data.bones
    np.testing.assert_allclose([bones[name].matrix_local for name in puppets.RIG.names], puppets.binds(), atol=1e-4)


def test_a_joint_that_is_all_but_on_the_root_is_imported_from_usd(tmp_path):
    delivery = puppets.delivery(1)
    rig = dataclasses.replace(puppets.RIG, offsets=puppets.RIG.offsets * [[1], [1e-17], [1], [1]])
    delivery = dataclasses.replace(delivery, people=(dataclasses.replace(delivery.people[0], rig=rig),))
    assert len(loaded(tmp_path / "crowd.usdc", delivery)["Skeleton"].data.bones) == 4


@pytest.mark.parametrize("is_on", [False, True])
def test_the_sidebars_settings_reach_the_files(scene, tmp_path, is_on):
    add_street(frames=3), simulated()
    scene.footfall.delivery.unique_bones = scene.footfall.delivery.instanceable = is_on
    for name, text in (("crowd.gltf", '"agent1:hips"'), ("crowd.usda", "instanceable = true")):
        bpy.ops.footfall.export(filepath=str(tmp_path / name))
        assert (text in (tmp_path / name).read_text()) == is_on
