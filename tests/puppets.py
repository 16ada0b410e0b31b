"""A small Delivery made by hand, and where its joints and vertices are by plain arithmetic."""

import struct
import zlib

import numpy as np

from footfall.sim.export.delivery import (
    Delivery,
    Item,
    Material,
    Mesh,
    Motion,
    Person,
    Rig,
    Space,
    Texture,
    Track,
    Worn,
)

ONE = np.ones((1, 3), np.float32)
FIRST, LAST = 1001, 1072
CORNERS = np.array([(0.2, 0, 0), (0, 0.15, 0), (-0.1, -0.1, 0), (0, 0, 0.3)])
FACES = np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])


def turn(axis, degrees):
    halves = np.radians(np.atleast_1d(degrees))[:, None] / 2
    return np.hstack([np.cos(halves), np.sin(halves) * axis / np.linalg.norm(axis)]).astype(np.float32)


def png(red, green, blue):
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(bytes([0, red, green, blue])),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def mesh(name, heights, bones):
    """A tetrahedron at each height, which follows a pair of bones."""
    points = np.vstack([CORNERS + np.array([0, 0, height]) for height in heights]).astype(np.float32)
    faces = np.vstack([FACES + 4 * at for at in range(len(heights))]).astype(np.int32)
    held = np.repeat(np.array(bones, np.int32), 4, axis=0)
    weights = np.broadcast_to(np.float32([0.75, 0.25][: held.shape[1]]), held.shape)
    normals = np.tile(CORNERS / np.linalg.norm(CORNERS, axis=1, keepdims=True), (len(heights), 1)).astype(np.float32)
    return Mesh(
        name, points, normals, points[:, :2], faces, faces[:, 0] // 4, held, weights, np.abs(normals[:, [0, 1, 2, 0]])
    )


RIG = Rig(
    "Puppet",
    ("Root", "Hips", "Arm.L", "Hand.L"),
    (-1, 0, 1, 2),
    np.array([(0, 0, 0), (0, 0.1, 1), (0.2, 0.4, 0), (0, 0.3, 0)]),
    np.vstack([turn((1, 0, 0), 0), turn((1, 0, 0), 90), turn((0, 1, 0), 90), turn((1, 2, 3), 40)]),
)
BODY, HAT, CUP = mesh("Body", (0.9, 1.3), [(1, 0), (2, 3)]), mesh("Hat", (1.7,), [(3, 1)]), mesh("Cup", (0,), [()])
CLOTH = Material("Cloth", (1, 1, 1, 1), maps={"color": Texture("cloth.png", png(255, 0, 51))})
GLASS = Material("Glass", (0.1, 0.2, 0.8, 0.4), 0.25, 0.5, (0.5, 0, 0), is_clear=True)


def motion(number, count):
    """Two full circles along a line, with an arm that swings through gimbal lock. Even numbers travel by the root."""
    shares = np.linspace(0, 1, count)
    places = np.outer(shares, (3, 1, 0.5)) + np.array([number, 2 * number, 0])
    node = Track(places.astype(np.float32), turn((0, 0, 1), 30 + 720 * shares), ONE * (1.1 - 0.1 * (number % 3)))
    root, hips, arm, hand = (
        Track(np.float32([o]), np.float32([t]), ONE) for o, t in zip(RIG.offsets, RIG.turns, strict=True)
    )
    hips = hips._replace(offsets=hips.offsets + np.outer(np.sin(9 * shares), (0, 0, 0.1)).astype(np.float32))
    arm = arm._replace(turns=turn((0.02, 1, 0), 200 * shares))
    if number % 2 == 0:
        root = Track(node.offsets / node.scales, node.turns, ONE)
        node = Track(0 * ONE, turn((0, 0, 1), 0), node.scales)
    return Motion(node, (root, hips, arm, hand._replace(turns=turn((3, 1, 0), -50), scales=ONE * 1.25)))


def person(number, name, first, last):
    worn = (Worn(BODY, (CLOTH, GLASS)), Worn(HAT, (GLASS,))) if number % 2 else (Worn(BODY, (GLASS, GLASS)),)
    return Person(name, number, RIG, worn, first, last, lambda: motion(number, last - first + 1))


def delivery(count=3, space=Space(), rate=24 / 1.001, names=()):  # noqa: B008
    """The second person lives from 1020 to 1060, and a cup that tumbles is shown from 1010 to 1029."""
    names = names or [f"Walker {number}" for number in range(count)]
    people = [person(at, name, *((1020, 1060) if at == 1 else (FIRST, LAST))) for at, name in enumerate(names)]
    frames = np.arange(FIRST, 1041)
    track = Track(
        np.outer(frames - FIRST, (0, -0.1, 0.05)).astype(np.float32),
        turn((1, 1, 1), 9 * frames),
        ONE * np.float32([1, 2, 3]),
    )
    cup = Item("Cup 1", (Worn(CUP, (CLOTH,)),), FIRST, track, (frames >= 1010) & (frames < 1030))
    return Delivery(rate, FIRST, LAST, tuple(people), lambda: (cup,), space)


def matrix(track, step):
    """Between frames too."""
    offset, (w, x, y, z), scale = (
        np.array([np.interp(step, range(len(rows)), column) for column in rows.T]) for rows in track
    )
    cross, result = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)]), np.eye(4)
    result[:3, :3] = (np.eye(3) + 2 * (w * cross + cross @ cross) / (w * w + x * x + y * y + z * z)) * scale
    result[:3, 3] = offset
    return result


def chained(top, tracks, step):
    matrices = []
    for track, parent in zip(tracks, RIG.parents, strict=True):
        matrices.append((matrices[parent] if matrices else top) @ matrix(track, step))
    return np.array(matrices)


def joints(who, frame):
    """(B, 4, 4) in the world."""
    node, bones = who.motion()
    return chained(matrix(node, frame - who.first), bones, frame - who.first)


def binds():
    return chained(np.eye(4), [Track(o[None], t[None], ONE) for o, t in zip(RIG.offsets, RIG.turns, strict=True)], 0)


def vertices(who, part, frame):
    moves = (joints(who, frame) @ np.linalg.inv(binds()))[part.bones]
    return np.einsum("vk,vkij,vj->vi", part.weights, moves, np.insert(part.positions, 3, 1, axis=1))[:, :3]
