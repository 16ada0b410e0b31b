"""A reader of the playback files, written from docs/playback.md alone."""

import json
import struct

import bpy
import numpy as np
from scipy.spatial.transform import Rotation

KINDS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
Z_UP = np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])  # from Y up


def pixels_of(path):
    """(H, W, 3) bytes, from the top."""
    image = bpy.data.images.load(str(path))
    pixels, (width, height) = np.empty(len(image.pixels), np.float32), image.size
    image.pixels.foreach_get(pixels)
    bpy.data.images.remove(image)
    return np.rint(255 * pixels).astype(np.uint8).reshape(height, width, 4)[::-1, :, :3]


class Model:
    """A character's .glb, in its own axes."""

    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.tree, self.buffer = json.loads(data[20 : 20 + length]), data[28 + length :]

    def array(self, index):
        accessor = self.tree["accessors"][index]
        start = self.tree["bufferViews"][accessor["bufferView"]]["byteOffset"] + accessor.get("byteOffset", 0)
        count, width = accessor["count"], WIDTHS[accessor["type"]]
        return np.frombuffer(self.buffer, KINDS[accessor["componentType"]], count * width, start).reshape(count, width)

    def attributes(self, name):
        node = next(node for node in self.tree["nodes"] if node["name"] == name)
        indices = self.tree["meshes"][node["mesh"]]["primitives"][0]["attributes"]
        return {kind: self.array(index) for kind, index in indices.items()}

    def skinned(self, name, clip, time):
        """Positions and normals at a time of an animation."""
        nodes = [dict(node) for node in self.tree["nodes"]]
        animation = next(one for one in self.tree["animations"] if one["name"] == clip)
        for channel in animation["channels"]:
            times, values = (self.array(animation["samplers"][channel["sampler"]][end]) for end in ("input", "output"))
            value = [np.interp(time, times[:, 0], column) for column in values.T]
            nodes[channel["target"]["node"]][channel["target"]["path"]] = value
        wholes = [np.eye(4) for _ in nodes]
        for index, node in enumerate(nodes):
            own = np.eye(4)
            own[:3, :3] = Rotation.from_quat(node.get("rotation", (0, 0, 0, 1))).as_matrix() * node.get("scale", 1)
            own[:3, 3] = node.get("translation", 0)
            wholes[index] = wholes[index] @ own
            for child in node.get("children", ()):
                wholes[child] = wholes[index]
        skin, mesh = self.tree["skins"][0], self.attributes(name)
        binds = self.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
        moves, sets = np.array(wholes)[skin["joints"]] @ binds, [kind[-1] for kind in mesh if "JOINTS" in kind]
        mixed = sum(np.einsum("vk,vkij->vij", mesh[f"WEIGHTS_{at}"], moves[mesh[f"JOINTS_{at}"]]) for at in sets)
        points, normals = (np.einsum("vij,vj->vi", mixed[:, :3, :3], mesh[kind]) for kind in ("POSITION", "NORMAL"))
        return points + mixed[:, :3, 3], normals / np.linalg.norm(normals, axis=1, keepdims=True)


class Playback:
    def __init__(self, path):
        self.data = data = json.loads(path.read_text(encoding="utf-8"))
        self.people = {person["number"]: person for person in data["people"]}
        self.models = [Model(path.parent / character["model"]) for character in data["characters"]]
        self.pictures = [
            [pixels_of(path.parent / sheet[kind]) for kind in ("coarse", "fine", "turns")] for sheet in data["sheets"]
        ]
        self.axes = Z_UP if data["up"] == "Z" else np.eye(3)  # from glTF's

    def frame(self, index, frame):
        """A mesh's positions and normals on a frame of its sheet, in the file's space."""
        mesh = self.data["meshes"][index]
        sheet, own = self.data["sheets"][mesh["sheet"]], self.models[mesh["character"]].attributes(mesh["node"])
        (coarse, fine, turns), (u, v) = self.pictures[mesh["sheet"]], (512 * own["TEXCOORD_1"]).astype(int).T
        band, x = np.divmod(u + 512 * v, coarse.shape[1])
        rest, posed = (
            sheet["lowest"] + sheet["step"] * (256.0 * coarse[y, x] + fine[y, x])
            for y in (band * sheet["frames"], band * sheet["frames"] + frame)
        )
        code = (turns[band * sheet["frames"] + frame, x] - 127.0) / 127
        turn = Rotation.from_quat(np.c_[2 * code, 1 - (code**2).sum(axis=1)])
        build = own["POSITION"] @ self.axes.T / self.data["unit"] - rest
        return posed + turn.apply(build), turn.apply(own["NORMAL"] @ self.axes.T)

    def key(self, number, time):
        """The place, turn and distance of a person."""
        path = np.array(self.people[number]["path"])
        key = np.array([np.interp(time, path[:, 0], column) for column in path.T])
        return key[1:4] + self.data["origin"], Rotation.from_quat(key[4:8]), key[8]

    def skin(self, number, time):
        """(V, 3) m in Blender's world."""
        person, (place, turn, gone) = self.people[number], self.key(number, time)
        plays, clips = person["schedule"], self.data["characters"][person["character"]]["clips"]
        index = max(sum(play[0] <= time for play in plays) - 1, 0)

        def played(start, clip, fade, phase, per_second, per_unit):
            phase, clip = phase + per_second * (time - start) + per_unit * gone, clips[clip]
            frame = (phase % 1 if clip["loop"] else np.clip(phase, 0, 1)) * (clip["frames"] - 1)
            whole = min(int(frame), clip["frames"] - 2)
            early, late = (
                np.vstack([self.frame(mesh, clip["first_frame"] + at)[0] for mesh, _ in person["wears"]])
                for at in (whole, whole + 1)
            )
            return early + (frame - whole) * (late - early)

        points, (start, _, fade, *_) = played(*plays[index]), plays[index]
        if index and time < start + fade:
            points += (1 - (time - start) / fade) * (played(*plays[index - 1]) - points)
        return self.in_blender(place + person["scale"] * turn.apply(points))

    def in_blender(self, points):
        return self.data["unit"] * np.asarray(points) @ self.axes @ Z_UP.T
