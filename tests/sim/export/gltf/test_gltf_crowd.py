"""The files are read here by glTF's own rules, with nothing of the writer's."""

import dataclasses
import json
import struct
import tracemalloc
from urllib.parse import unquote

import numpy as np
import puppets
import pytest
from disks import assert_failures_harm_nothing, listing
from puppets import BODY, CLOTH, FIRST, GLASS, LAST, RIG

from footfall.sim.errors import FootfallError
from footfall.sim.export.delivery import Material, Track, Worn
from footfall.sim.export.gltf import crowd
from footfall.sim.export.gltf.crowd import write_gltf
from footfall.sim.progress import finish

Z_UP = np.array([(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)])
KINDS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
USUAL = {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]}


class File(dict):
    def __init__(self, path):
        data = path.read_bytes()
        if path.suffix == ".glb":
            _, _, size, length = struct.unpack_from("<4sIII", data)
            assert size == len(data) and length % 4 == 0
            self.update(json.loads(data[20 : 20 + length]))
            self.buffer = data[28 + length :]
        else:
            self.update(json.loads(data))
            self.buffer = (path.parent / unquote(self["buffers"][0]["uri"])).read_bytes()
        assert len(self.buffer) == self["buffers"][0]["byteLength"]
        self.parents = {child: at for at, node in enumerate(self["nodes"]) for child in node.get("children", ())}

    def view(self, index):
        view = self["bufferViews"][index]
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def array(self, index):
        entry = self["accessors"][index]
        shape, kind = (entry["count"], WIDTHS[entry["type"]]), KINDS[entry["componentType"]]
        return np.ndarray(shape, kind, self.view(entry["bufferView"]), entry.get("byteOffset", 0))

    def node(self, name):
        return [node["name"] for node in self["nodes"]].index(name)

    def world(self, node, time):
        values, (animation,) = USUAL | self["nodes"][node], self["animations"]
        for channel in animation["channels"]:
            if channel["target"]["node"] == node:
                sampler = animation["samplers"][channel["sampler"]]
                times, rows = self.array(sampler["input"])[:, 0], self.array(sampler["output"])
                assert times[0] >= 0 and (np.diff(times) > 0).all()
                value = [np.interp(time, times, column) for column in rows.T]
                if sampler.get("interpolation") == "STEP":
                    value = rows[max(np.searchsorted(times, time, "right") - 1, 0)]
                values[channel["target"]["path"]] = value
        parts = values["translation"], np.roll(values["rotation"], 1), values["scale"]
        above = self.world(self.parents[node], time) if node in self.parents else Z_UP
        return above @ puppets.matrix(Track(*(np.array([part]) for part in parts)), 0)

    def skinned(self, name, time):
        node = self["nodes"][self.node(name)]
        skin, attributes = self["skins"][node["skin"]], self["meshes"][node["mesh"]]["primitives"][0]["attributes"]
        inverses = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        moves = np.array([self.world(joint, time) for joint in skin["joints"]]) @ inverses
        bones, weights = (
            np.hstack([self.array(attributes[key]) for key in sorted(attributes) if key.startswith(kind)])
            for kind in ("JOINTS", "WEIGHTS")
        )
        points = np.insert(self.array(attributes["POSITION"]), 3, 1, axis=1)
        return np.einsum("vk,vkij,vj->vi", weights, moves[bones], points)[:, :3]


def written(path, delivery, **options):
    finish(write_gltf(path, delivery, **options))
    return File(path)


def wearing(*worn):
    delivery = puppets.delivery(1)
    return dataclasses.replace(delivery, people=(dataclasses.replace(delivery.people[0], worn=worn),))


@pytest.mark.parametrize("name", ["crowd.glb", "a crowd #1 é.gltf"])
def test_vertices_are_in_place_at_the_frames_number_over_the_rate(tmp_path, name):
    delivery = puppets.delivery()
    file = written(tmp_path / name, delivery)
    for person in delivery.people:
        for frame in (person.first, 1033, 1040.25, person.last):
            for mesh, _ in person.worn:
                found = file.skinned(f"{person.name} {mesh.name}", frame / delivery.rate)
                np.testing.assert_allclose(found, puppets.vertices(person, mesh, frame), atol=2e-4)


def test_people_and_props_have_no_size_outside_their_lives(tmp_path):
    delivery = puppets.delivery()
    file = written(tmp_path / "crowd.glb", delivery)
    for name, life in (
        ("Walker 0", range(FIRST, LAST + 1)),
        ("Walker 1", range(1020, 1061)),
        ("Cup 1", range(1010, 1030)),
    ):
        sizes = {frame: file.world(file.node(name), frame / delivery.rate)[:3, :3] for frame in range(FIRST, LAST + 1)}
        assert [frame for frame, size in sizes.items() if size.any()] == list(life)
    cup = file.world(file.node("Cup 1"), 1015 / delivery.rate) @ Z_UP.T
    np.testing.assert_allclose(cup, puppets.matrix(delivery.items()[0].track, 14), atol=1e-4)


@pytest.mark.parametrize(("first", "zero"), [(0, 0), (-30, -30)])
def test_a_shot_that_starts_before_time_does_is_put_off_and_says_so(tmp_path, first, zero):
    whole = puppets.delivery(1)
    person = dataclasses.replace(whole.people[0], first=first, last=first + LAST - FIRST)
    delivery = dataclasses.replace(whole, first=first, last=person.last, people=(person,), items=tuple)
    file = written(tmp_path / "crowd.glb", delivery)
    assert file["scenes"][0]["extras"]["footfall_frame_at_time_0"] == zero
    found = file.skinned("Walker 0 Body", (20 - zero) / delivery.rate)
    np.testing.assert_allclose(found, puppets.vertices(person, BODY, 20), atol=1e-4)


def test_a_shot_of_one_frame_is_posed(tmp_path):
    person = puppets.person(1, "Alone", 7, 7)
    delivery = dataclasses.replace(puppets.delivery(0), first=7, last=7, people=(person,), items=tuple)
    found = written(tmp_path / "crowd.glb", delivery).skinned("Alone Body", 7 / delivery.rate)
    np.testing.assert_allclose(found, puppets.vertices(person, BODY, 7), atol=1e-4)


def test_geometry_is_written_once_whatever_it_is_worn_with(tmp_path):
    file = written(tmp_path / "crowd.glb", puppets.delivery(20))
    bodies = [mesh["primitives"] for mesh in file["meshes"] if mesh["name"] == "Body"]
    assert len(bodies) == 2
    assert [(part["attributes"], part["indices"]) for part in bodies[0]] == [
        (part["attributes"], part["indices"]) for part in bodies[1]
    ]
    assert len({skin["inverseBindMatrices"] for skin in file["skins"]}) == 1
    assert (len(file["skins"]), len(file["materials"]), len(file["images"]), len(file["animations"])) == (20, 2, 1, 1)


@pytest.mark.parametrize("is_unique", [False, True])
def test_names_numbers_and_the_rest_pose_are_kept(tmp_path, is_unique):
    names = ['Say "hi"\\/.', "群衆 é"]
    delivery = puppets.delivery(names=names)
    people = tuple(dataclasses.replace(person, crowd=names[0]) for person in delivery.people)
    file = written(tmp_path / "crowd.glb", dataclasses.replace(delivery, people=people), unique_bones=is_unique)
    holder, joints = file["nodes"][file.node(names[1])], file["skins"][1]["joints"]
    assert (holder["extras"]["footfall_agent"], holder["extras"]["footfall_crowd"]) == (1, names[0])
    assert holder["children"] == joints[:1]
    bones = [file["nodes"][joint] for joint in joints]
    assert [bone["name"] for bone in bones] == ["agent1:" * is_unique + name for name in RIG.names]
    np.testing.assert_allclose([np.roll(bone["rotation"], 1) for bone in bones[1:]], RIG.turns[1:], atol=1e-6)


def test_a_fifth_weight_counts(tmp_path):
    bones, weights = np.tile(np.int32([0, 1, 1, 2, 3]), (8, 1)), np.tile(np.float32([0.4, 0, 0.2, 0.2, 0.2]), (8, 1))
    mesh = dataclasses.replace(BODY, bones=bones, weights=weights)
    delivery = wearing(Worn(mesh, (CLOTH, GLASS)))
    found = written(tmp_path / "crowd.glb", delivery).skinned("Walker 0 Body", 1030 / delivery.rate)
    np.testing.assert_allclose(found, puppets.vertices(delivery.people[0], mesh, 1030), atol=2e-4)


def test_materials_keep_their_values_and_images(tmp_path):
    lamp = Material("Lamp", (1, 1, 1, 1), emission=(4, 2, 0))
    delivery = wearing(Worn(BODY, (CLOTH, GLASS)), Worn(puppets.HAT, (lamp,)))
    file, text = written(tmp_path / "crowd.glb", delivery), written(tmp_path / "my crowd.gltf", delivery)
    cloth, glass, lamp = file["materials"]
    image = file["images"][file["textures"][cloth["pbrMetallicRoughness"]["baseColorTexture"]["index"]]["source"]]
    beside = tmp_path / unquote(text["images"][0]["uri"])
    assert file.view(image["bufferView"]) == beside.read_bytes() == CLOTH.maps["color"].data
    values = {"baseColorFactor": [0.1, 0.2, 0.8, 0.4], "roughnessFactor": 0.25, "metallicFactor": 0.5}
    assert (glass["pbrMetallicRoughness"], glass["alphaMode"], glass["emissiveFactor"]) == (
        values,
        "BLEND",
        [0.5, 0, 0],
    )
    assert lamp["emissiveFactor"] == [1, 0.5, 0]
    assert lamp["extensions"] == {file["extensionsUsed"][0]: {"emissiveStrength": 4}}
    uvs = file.array(file["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"])
    np.testing.assert_allclose(uvs, np.c_[BODY.uvs[:, 0], 1 - BODY.uvs[:, 1]])


def test_a_crowd_too_big_for_a_glb_is_refused_after_a_few_people(tmp_path, monkeypatch):
    monkeypatch.setattr(crowd, "MOST_BYTES", 5_000_000)
    shares = []
    with pytest.raises(FootfallError, match=r"A \.glb holds.*\.gltf"):
        shares.extend(progress.share for progress in write_gltf(tmp_path / "crowd.glb", puppets.delivery(2000)))
    assert shares[-1] < 0.03 and not listing(tmp_path)


def test_keys_are_not_held_in_memory(tmp_path):
    people = tuple(puppets.person(number, str(number), 1, 5000) for number in range(60))
    delivery = dataclasses.replace(puppets.delivery(0), first=1, last=5000, people=people)
    finish(write_gltf(tmp_path / "warm.glb", puppets.delivery(1)))
    tracemalloc.start()
    finish(write_gltf(tmp_path / "crowd.glb", delivery))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "crowd.glb").stat().st_size / 5


@pytest.mark.parametrize("name", ["crowd.glb", "crowd.gltf"])
def test_a_cancel_or_a_full_disk_leaves_earlier_files_as_they_were(tmp_path, name):
    assert_failures_harm_nothing(write_gltf, tmp_path / name)
