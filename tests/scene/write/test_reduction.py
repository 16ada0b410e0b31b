"""Key reduction, judged on skinned vertices."""

import bpy
import numpy as np
import pytest
import rigging
from instanced import column, go_to
from sets import add_box, add_object, add_quad, recording, simulated

from footfall.scene import jobs
from footfall.scene.write.baked import PART, bake_bytes, lives_in
from footfall.sim.progress import finish

MOMENTS = np.arange(1, 60, 0.5)


def baked(scene, reduction):
    """The summary, the number of keys, and vertices (T, V, 3) in metres."""
    scene.footfall.bake.reduction = reduction
    summary, tracks = finish(jobs.bake(scene)).summary, []
    things = sorted((thing for thing in scene.objects if PART in thing), key=lambda thing: thing.name)
    for moment in MOMENTS:
        go_to(moment)
        shown = [thing.evaluated_get(bpy.context.evaluated_depsgraph_get()) for thing in things]
        places = [(column(thing.data, "position", 3), np.array(thing.matrix_world)) for thing in shown]
        tracks.append(np.vstack([points @ matrix[:3, :3].T + matrix[:3, 3] for points, matrix in places]))
    bags = [thing.animation_data.action.layers[0].strips[0].channelbags[0] for thing in {one.parent for one in things}]
    return summary, sum(len(curve.keyframe_points) for bag in bags for curve in bag.fcurves), np.array(tracks)


def add_spearman():
    rig = rigging.mixamo()
    hand = next(bone.name for bone in rig.data.bones if bone.name.endswith("RightHand"))
    spear = add_box("Spear", -0.01, -0.01, 0.01, 0.01, 0, 3, parent=rig, parent_type="BONE", parent_bone=hand)
    spear.scale = [1 / rig.scale.x] * 3
    return rig.name


@pytest.mark.parametrize("is_imported", [False, True])
def test_no_vertex_is_off_by_more_than_the_error_and_feet_stay_planted(scene, is_imported):
    character, scene.frame_end = add_spearman() if is_imported else "", 60
    add_quad("Hall", -9, -4, 9, 4)
    add_quad("Start", -7, -3, -4, 3)
    add_object("Exit", location=(8, 0, 0))
    bpy.ops.footfall.add_crowd(source="Start", goal="Exit", count=2, character=character)
    simulated()
    summary, all_keys, true = baked(scene, 0)
    assert "saved" not in summary
    counts, estimates = [all_keys], [bake_bytes(scene, recording(), lives_in(scene, recording(), 1))]
    for reduction in (0.001, 0.03):
        summary, keys, shown = baked(scene, reduction)
        errors = np.linalg.norm(shown - true, axis=2)
        assert 0 < errors.max() <= reduction
        assert errors[np.abs(true[..., 2]) < 0.02].max() < 5e-4
        assert f"saved {all_keys - keys:,} of {all_keys:,} keys" in summary
        counts.append(keys)
        estimates.append(bake_bytes(scene, recording(), lives_in(scene, recording(), 1)))
    assert (np.diff([counts, estimates]) < 0).all()
