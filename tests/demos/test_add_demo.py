import bpy
import pytest
from sets import add_quad


@pytest.mark.parametrize(("demo", "people"), [("museum", 49), ("cafe", 53), ("city", 2400)])
def test_a_demo_is_a_new_scene_and_the_users_own_is_left_alone(scene, demo, people):
    add_quad("Ground", -5, -5, 5, 5)
    before = scene.objects[:]
    bpy.ops.footfall.add_demo(demo=demo)
    added = bpy.context.scene
    assert (added.name, added.camera.name in added.objects) == (demo.title(), True)
    assert sum(crowd.count for crowd in added.footfall.crowds) == people
    assert all(crowd.source.name in added.objects for crowd in added.footfall.crowds)
    assert (scene.objects[:], len(scene.footfall.crowds), len(scene.footfall.areas)) == (before, 0, 0)


def test_each_worksite_that_is_added_has_baked_physics_of_its_own(scene):
    for _ in range(2):
        bpy.ops.footfall.add_demo(demo="worksite")
        added = bpy.context.scene
        world = added.rigidbody_world
        assert world.point_cache.is_baked and set(world.collection.objects) <= set(added.objects)
        added.frame_set(added.frame_end)
        crates = [thing for thing in world.collection.objects if thing.rigid_body.type == "ACTIVE"]
        assert sum(0.3 < crate.matrix_world.translation.z < 1 for crate in crates) >= 5
    assert scene.rigidbody_world is None
