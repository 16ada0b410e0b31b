"""The built-in sheep and cow, from the sidebar to the bake and the export."""

import bpy
import numpy as np
import pytest
from sets import add_object, add_quad, simulated

from footfall.panels import preview
from footfall.panels.figures import beast, figure
from footfall.scene.animals import cast_animals
from footfall.scene.characters import add_character
from footfall.scene.editing.results import shown_of
from footfall.scene.read.cast import actors_in, profile_of
from footfall.scene.store import simulation_of
from footfall.sim.creatures import CREATURES
from footfall.sim.errors import FootfallError
from footfall.sim.livestock import COW, SHEEP

operators = bpy.ops.footfall
KEYS = {"Sheep": SHEEP, "Cow": COW}


def add_animals(scene, name, count):
    scene.frame_end = 24
    add_quad("Field", -20, -20, 40, 20)
    add_quad("Start", -15, -15, 0, 15)
    add_object("Gate", location=(35, 0, 0))
    operators.add_crowd(character=name, source="Start", goal="Gate", count=count)
    return scene.footfall.crowds[-1]


def baked_rigs(scene):
    return [thing for thing in scene.objects if "footfall_agent" in thing]


@pytest.mark.parametrize("name", KEYS)
def test_a_crowd_of_them_has_long_bodies_that_vary_and_a_profile_that_suits(scene, name):
    crowd = add_animals(scene, name, 8)
    (actor,), profile, agents = actors_in(crowd), profile_of(crowd), simulated().agents
    assert 1.3 * actor.height < actor.length < 1.9 * actor.height
    assert (profile.name, profile.ladder) == (name, False)
    assert set(agents["character"]) == {KEYS[name]}
    assert np.ptp(agents["height"]) > 0.03 * actor.height


def test_casting_an_animal_replaces_the_cast_and_the_profile_that_was_made_for_it(scene):
    crowd = add_animals(scene, "Cow", 1)
    cast_animals(scene, crowd, "SHEEP")
    assert [line.character for line in crowd.cast] == ["Sheep"]
    assert profile_of(crowd).name == "Sheep"
    assert "Cow" not in scene.footfall.profiles
    with pytest.raises(FootfallError, match=r'"Goat".*Sheep, Cow'):
        cast_animals(scene, crowd, "Goat")


def test_baked_cows_wear_the_coats_that_their_looks_deal_and_some_have_horns(scene):
    add_animals(scene, "Cow", 12)
    coats = [CREATURES[COW].coat_of(look) for look in simulated().agents["look"].tolist()]
    operators.bake(mode="KEYFRAMES")
    for rig in baked_rigs(scene):
        parts, coat = {thing["footfall_part"]: thing for thing in rig.children}, coats[rig["footfall_agent"]]
        assert parts["Body"].material_slots[0].material.name == f"Footfall Cow Coat {coat}"
        assert ("Horns" in parts) == (coat in ("Ayrshire", "Jersey"))
    assert {len(rig.children) for rig in baked_rigs(scene)} == {1, 2}


@pytest.mark.parametrize("mode", ["SKINNED", "INSTANCES"])
def test_every_form_of_bake_shows_the_same_cows(scene, mode):
    def extent():
        scene.frame_set(12)
        shown = (one for one in bpy.context.evaluated_depsgraph_get().object_instances if one.object.type == "MESH")
        points = np.array([
            one.matrix_world @ vertex.co for one in shown if one.object.name not in ("Field", "Start")
            for vertex in one.object.data.vertices if one.object.data.polygons
        ])  # fmt: skip
        return np.array([points.min(axis=0), points.max(axis=0)])

    add_animals(scene, "Cow", 6)
    simulated()
    operators.bake(mode="KEYFRAMES")
    keyed = extent()
    operators.bake(mode=mode)
    assert extent() == pytest.approx(keyed, abs=0.06)


@pytest.mark.parametrize("suffix", ["glb", "fbx", "usdc"])
def test_an_export_has_every_cow_and_the_horns(scene, tmp_path, suffix):
    add_animals(scene, "Cow", 6)
    coats = [CREATURES[COW].coat_of(look) for look in simulated().agents["look"].tolist()]
    horned, path = sum(map(CREATURES[COW].pieces[1].goes_with, coats)), str(tmp_path / f"cows.{suffix}")
    operators.export(filepath=path)
    before = set(bpy.data.objects)
    if suffix == "usdc":
        bpy.ops.wm.usd_import(filepath=path, support_scene_instancing=False)
    else:
        (bpy.ops.import_scene.gltf if suffix == "glb" else bpy.ops.wm.fbx_import)(filepath=path)
    new = set(bpy.data.objects) - before
    assert sum(thing.type == "ARMATURE" for thing in new) == 6
    assert sum(thing.type == "MESH" and "Horns" in thing.data.name for thing in new) == horned > 0


@pytest.mark.parametrize("name", KEYS)
def test_an_exported_one_comes_back_as_a_quadruped_and_not_as_one_of_the_baked(scene, tmp_path, name):
    add_animals(scene, name, 1)
    simulated()
    operators.export(filepath=str(tmp_path / "one.glb"))
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "one.glb"), disable_bone_shape=True)
    (rig,) = baked_rigs(scene)
    assert add_character(scene, rig.name).body == "QUADRUPED"
    assert baked_rigs(scene) == []


def test_the_preview_draws_them_on_four_legs_beside_people(scene, monkeypatch):
    add_animals(scene, "Sheep", 3)
    operators.add_crowd(source="Start", goal="Gate", count=2)
    simulated()
    drawn = {}
    monkeypatch.setattr(preview, "texture_of", lambda rows, width: rows)
    monkeypatch.setattr(preview, "_draw", lambda shape, rows, count: drawn.update({shape: count}))
    preview.draw_preview(shown_of(scene, simulation_of(scene)).edited.troupes, 0.5)
    assert drawn == {beast: 3, figure: 2}
    assert np.linalg.det(beast()[0]).sum() > 0  # its faces look outward
