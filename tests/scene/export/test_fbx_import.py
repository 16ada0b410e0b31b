"""Both of Blender's importers find in our FBX files what was put there."""

import json
from dataclasses import replace

import bpy
import numpy as np
import puppets
import pytest
from mathutils import Matrix, Quaternion

from footfall.sim.export.delivery import Material, Space, Texture, Worn
from footfall.sim.export.fbx.split import write_split_fbx
from footfall.sim.export.fbx.whole import write_fbx
from footfall.sim.progress import finish

SPACES = [Space(), Space("Z", 0.01)]


@pytest.fixture(params=["ufbx", "python"])
def load(request):
    def load(path):
        bpy.ops.wm.read_factory_settings(use_empty=True)
        importer = bpy.ops.wm.fbx_import if request.param == "ufbx" else bpy.ops.import_scene.fbx
        importer(filepath=str(path), anim_offset=0)
        return bpy.data.objects

    load.is_older = request.param == "python"
    load.rate = 25 if load.is_older else 24 / 1.001  # the older one rounds any file's rate as it places the keys
    return load


def written(folder, delivery):
    finish(write_fbx(folder / "crowd.fbx", delivery))
    return folder / "crowd.fbx"


def points(thing, frame):
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([posed.matrix_world @ vertex.co for vertex in posed.data.vertices])


def part_of(rig, name):
    (part,) = [child for child in rig.children if name in child.name]
    return part


@pytest.mark.parametrize("space", SPACES)
def test_skins_are_where_they_were_on_frames_and_between_them(tmp_path, load, space):
    delivery = puppets.delivery(space=space, rate=load.rate)
    objects = load(written(tmp_path, delivery))
    render = bpy.context.scene.render
    assert render.fps / render.fps_base == pytest.approx(load.rate)
    for person in delivery.people:
        assert objects[person.name]["footfall_agent"] == person.number
        for mesh, _ in person.worn:
            for frame in np.arange(person.first, person.last + 0.1, 0.5):
                found = points(part_of(objects[person.name], mesh.name), frame)
                assert found == pytest.approx(
                    puppets.vertices(person, mesh, frame), abs=0.01 if frame % 1 else 0.001
                ), frame


def test_people_and_props_are_seen_only_in_their_time(tmp_path, load):
    delivery = puppets.delivery(rate=load.rate)
    objects = load(written(tmp_path, delivery))
    for name, part, life in (("Walker 1", "Body", range(1020, 1061)), ("Cup 1", "Cup", range(1010, 1030))):
        sizes = {
            frame: np.ptp(points(part_of(objects[name], part), frame), axis=0).max() for frame in range(1001, 1073)
        }
        assert [frame for frame, size in sizes.items() if size > 0.001] == list(life)
    placed = np.insert(puppets.CORNERS, 3, 1, axis=1) @ puppets.matrix(delivery.items()[0].track, 17).T
    assert points(part_of(objects["Cup 1"], "Cup"), 1018) == pytest.approx(placed[:, :3], abs=0.001)


def test_materials_textures_uvs_and_normals_arrive(tmp_path, load):
    body = part_of(load(written(tmp_path, puppets.delivery(space=Space("Z"))))["Walker 1"], "Body").data
    assert [body.materials[face.material_index].name for face in body.polygons] == ["Cloth"] * 4 + ["Glass"] * 4
    cloth, glass = (material.node_tree.nodes["Principled BSDF"].inputs for material in body.materials)
    assert cloth["Base Color"].links[0].from_node.image.pixels[:3] == pytest.approx((1, 0, 0.2))
    assert glass["Base Color"].default_value[:3] == pytest.approx((0.1, 0.2, 0.8))
    assert glass["Roughness"].default_value == pytest.approx(0.25)
    if load.is_older:  # the newer one takes these only from files that name Blender as their maker
        assert [glass[name].default_value for name in ("Alpha", "Metallic")] == pytest.approx([0.4, 0.5])
    assert cloth["Alpha"].default_value == 1
    corners = puppets.BODY.triangles.ravel()
    colors = np.array([each.color for each in body.color_attributes[0].data])
    assert colors == pytest.approx(puppets.BODY.colors[corners], abs=0.01)
    assert np.array([each.vector for each in body.uv_layers[0].uv]) == pytest.approx(puppets.BODY.uvs[corners])
    assert np.array([each.vector for each in body.corner_normals]) == pytest.approx(
        puppets.BODY.normals[corners], abs=0.01
    )


def test_maps_of_roughness_and_metallic_arrive(tmp_path, load):
    grays = {"roughness": 51, "metallic": 204}
    maps = {kind: Texture(f"{kind}.png", puppets.png(gray, gray, gray)) for kind, gray in grays.items()}
    delivery, metal = puppets.delivery(1), Material("Metal", (1, 1, 1, 1), 1, 1, maps=maps)
    person = replace(delivery.people[0], worn=(Worn(puppets.BODY, (metal, metal)),))
    load(written(tmp_path, replace(delivery, people=(person,))))
    inputs = bpy.data.materials["Metal"].node_tree.nodes["Principled BSDF"].inputs
    for kind in grays if load.is_older else ["roughness"]:  # as with the metallic value
        assert inputs[kind.title()].links[0].from_node.image.pixels[0] == pytest.approx(grays[kind] / 255)


def test_an_odd_rate_and_odd_names_are_kept(tmp_path, load):
    names = ['A "b" / c.d', "Zoë 群"]
    delivery = puppets.delivery(rate=13 if load.is_older else 12.5, names=names)
    objects = load(written(tmp_path, delivery))
    render = bpy.context.scene.render
    assert render.fps / render.fps_base == pytest.approx(delivery.rate)
    for person in delivery.people:
        found = points(part_of(objects[person.name], "Body"), 1033)
        assert found == pytest.approx(puppets.vertices(person, puppets.BODY, 1033), abs=0.001)


@pytest.mark.parametrize("space", SPACES)
def test_a_character_file_has_the_skeleton_at_rest_and_every_part(tmp_path, load, space):
    folder = finish(write_split_fbx(tmp_path / "crowd.fbx", puppets.delivery(space=space)))
    (rig,) = [thing for thing in load(folder / "Puppet.fbx") if thing.type == "ARMATURE"]
    assert tuple(bone.name for bone in rig.data.bones) == puppets.RIG.names
    assert not bpy.data.actions
    for bone, bind in zip(rig.data.bones, puppets.binds(), strict=True):
        assert np.array((rig.matrix_world @ bone.matrix_local).normalized()) == pytest.approx(bind, abs=1e-4)
    for mesh, slots in ((puppets.BODY, 2), (puppets.HAT, 1)):
        assert points(part_of(rig, mesh.name), 1) == pytest.approx(mesh.positions, abs=1e-4)
        assert len(part_of(rig, mesh.name).material_slots) == slots


@pytest.mark.parametrize("space", SPACES)
def test_an_animation_placed_as_listed_is_the_person(tmp_path, load, space):
    delivery = puppets.delivery(space=space, rate=load.rate)
    folder = finish(write_split_fbx(tmp_path / "crowd.fbx", delivery))
    axes = Matrix.Rotation(np.pi / 2 if space.up == "Y" else 0, 4, "X") @ Matrix.Scale(space.unit, 4)
    for person, entry in zip(
        delivery.people, json.loads((folder / "placements.json").read_bytes())["people"], strict=True
    ):
        (rig,) = load(folder / entry["animation"])
        turn = Quaternion(np.roll(entry["rotation"], 1))
        place = axes @ Matrix.LocRotScale(entry["position"], turn, [entry["size"]] * 3) @ axes.inverted()
        for frame in (person.first, 1037, person.last):
            bpy.context.scene.frame_set(frame - entry["first"])
            found = np.array([place @ rig.matrix_world @ rig.pose.bones[name].head for name in puppets.RIG.names])
            assert found == pytest.approx(puppets.joints(person, frame)[:, :3, 3], abs=0.001)
