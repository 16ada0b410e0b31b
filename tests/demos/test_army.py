"""The army demo, with one block."""

import bpy
import numpy as np
from instanced import errors, number_vertices, seen
from parading import disorder
from sets import simulated

from footfall.demos import army
from footfall.demos.army_set import HALF_DECK
from footfall.scene import store
from footfall.scene.write.baked import forms_text


def test_a_block_crosses_the_moor_and_the_bridge_and_forms_again(scene):
    army.build(scene, seed=0, blocks=1, preroll=0)
    scene.frame_end = 24 * 130
    tracks = simulated().positions
    assert (store.simulation_of(scene).people * army.BLOCKS, store.simulation_of(scene).warnings) == (5000, ())
    points = tracks[..., 0] + 1j * tracks[..., 1]
    assert np.ptp(tracks[..., 2]) > 2 and points[-1].real.min() > 20
    assert abs(points.imag[abs(points.real) < 8]).max() < HALF_DECK - 0.2
    assert disorder(points[-1], points[0]) < 1.5


def test_the_demo_menu_adds_it_as_a_new_scene(scene):
    bpy.ops.footfall.add_demo(demo="army")
    added, placement = bpy.context.scene, bpy.context.scene.footfall.crowds[0].placement
    assert placement.blocks * placement.ranks * placement.files == 5000
    assert (added.name, len(added.footfall.characters), len(scene.objects)) == ("Army", 1, 0)


def test_from_its_camera_the_block_on_the_bridge_is_instances_and_near_to_its_keyframes(scene):
    army.build(scene, seed=0, blocks=1, preroll=70)
    scene.frame_end = army.PICTURE_FRAME
    number_vertices(scene.footfall.characters[0].armature.children)
    assert np.abs(simulated().positions[0, :, 0]).min() < 8
    bpy.ops.footfall.bake()
    assert forms_text(scene) == "all instanced"
    shown = {army.PICTURE_FRAME: seen(army.PICTURE_FRAME)}
    bpy.ops.footfall.bake(mode="KEYFRAMES")
    assert np.mean(errors(shown, {army.PICTURE_FRAME: seen(army.PICTURE_FRAME)}) < 0.05) >= 0.99
