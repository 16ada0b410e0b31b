"""The grass as attributes, on its own object, on the ground and under blades."""

import bpy
import numpy as np
import pytest
from handfed import hand_recording
from sets import add_quad, census

import footfall
from footfall.scene.store import Simulation
from footfall.scene.write.grass import write_grass
from footfall.scene.write.grassed import ATTRIBUTES, grass_object
from footfall.sim.progress import finish

FIRST = 101


def written(scene):
    simulation = Simulation(hand_recording(), "", "", FIRST, 20, (), {})
    finish(write_grass(scene, simulation))
    return simulation.recording.grazing


def seen(thing, seconds=0):
    """The places of its points, and (3, points) the attributes."""
    thing.hide_viewport = False
    bpy.context.scene.frame_set(FIRST + round(24 * seconds))
    mesh = thing.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    values = [[one.value for one in mesh.attributes[name].data] for name in ATTRIBUTES]
    return np.array([thing.matrix_world @ vertex.co for vertex in mesh.vertices]), np.array(values)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_each_cell_is_a_vertex_on_the_ground_whose_grass_goes_as_it_is_eaten(scene, unit):
    scene.unit_settings.scale_length = unit
    grazing = written(scene)
    points, (_, grazed, kinds) = seen(grass_object(scene))
    assert points[1:] * unit == pytest.approx(
        np.c_[grazing.lattice.middles(np.arange(30)), grazing.heights][1:], abs=1e-3
    )
    assert (kinds == grazing.kinds).all() and grazed == pytest.approx(0.3 * (np.arange(30) == 9))
    faces = grass_object(scene).data.polygons
    assert len(faces) == 39 and all(face.normal.z > 0.9 and face.area * unit**2 < 1.8 for face in faces)
    for seconds in (20, 2, 7):
        growth, grazed, _ = seen(grass_object(scene), seconds)[1]
        assert growth == pytest.approx(grazing.grass_at(seconds) / grazing.fulls[grazing.kinds], abs=1e-5)
        assert grazed[14] == pytest.approx(0.8 - growth[14], abs=1e-5)


def test_a_scaled_ground_has_the_nearest_cells_attributes_with_no_add_on(scene, tmp_path):
    ground = add_quad("Ground", 1.04, -0.165, 1.07, -0.13, z=10.5, scale=(100, 100, 1))
    bpy.ops.footfall.make_pasture(ground="Ground")
    for _ in range(2):
        bpy.ops.footfall.grass_to_ground()
        written(scene)
    assert len(ground.modifiers) == 1 and not set(ATTRIBUTES) & set(ground.data.attributes.keys())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    footfall.unregister()
    try:
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
        growth, _, kinds = seen(bpy.data.objects["Ground"], 20)[1]
    finally:
        footfall.register()
    assert (growth[0], kinds[0], kinds[2]) == pytest.approx((0.5, 0, 1))


def test_blades_get_shorter_where_the_grass_is_eaten(scene):
    bpy.ops.footfall.add_blades()
    middle = written(scene).lattice.middles(np.array([14]))[0]

    def heights(seconds):
        scene.frame_set(FIRST + 24 * seconds)
        tufts = [
            one.matrix_world.copy() for one in bpy.context.evaluated_depsgraph_get().object_instances if one.is_instance
        ]
        is_near = np.array([np.hypot(*(tuft.translation[:2] - middle)) < 0.5 for tuft in tufts])
        return np.array([tuft.to_scale().z for tuft in tufts])[is_near]

    before, after = heights(0), heights(20)
    assert len(before) > 15 and (after < 0.82 * before).all()


def test_writing_again_and_clearing_leave_nothing_behind(scene):
    empty = census()
    written(scene)
    once = census()
    written(scene)
    assert census() == once
    bpy.ops.footfall.clear_grass()
    assert census() == empty
