"""A small baked scene and its Delivery, and where a Delivery puts things, by plain arithmetic."""

import bpy
import numpy as np
from casts import add_street, baked, parts_of, points_of
from mathutils import Matrix, Quaternion
from mathutils.kdtree import KDTree

from footfall.scene import jobs
from footfall.scene.export.reading import delivery_of
from footfall.sim.delivery_settings import DeliverySettings
from footfall.sim.progress import finish
from footfall.sim.slices import WHOLE


def read(part=WHOLE, **settings):
    """The Delivery of the open scene's simulation, and its warnings."""
    company = finish(jobs.gather(bpy.context.scene, part)).company
    return finish(delivery_of(company, DeliverySettings().changed(**settings)))[:2]


def delivered(character="", count=2, frames=12, **settings):
    """The baked armatures of a crowd in a street, and its Delivery."""
    add_street(character, count, frames)
    return baked(), read(**settings)[0]


def matrix_of(track, index):
    offset, turn, scale = (part[min(max(index, 0), len(part) - 1)].tolist() for part in track)
    matrix = np.array(Matrix.LocRotScale(None, Quaternion(turn), scale), float)
    matrix[:3, 3] = offset
    return matrix


def in_rig(rig, matrices):
    """(B, 4, 4) from each bone's matrix in its parent."""
    wholes = []
    for parent, matrix in zip(rig.parents, matrices, strict=True):
        wholes.append(matrix if parent < 0 else wholes[parent] @ matrix)
    return np.array(wholes)


def rests_of(rig):
    return in_rig(rig, [matrix_of((rig.offsets, rig.turns, np.ones((1, 3))), bone) for bone in range(len(rig.names))])


def bones_of(person, motion, frame):
    """(B, 4, 4) in the world."""
    index = frame - person.first
    return matrix_of(motion.node, index) @ in_rig(person.rig, [matrix_of(track, index) for track in motion.bones])


def skin_of(person, motion, frame):
    """(V, 3) m in the world."""
    moves, parts = bones_of(person, motion, frame) @ np.linalg.inv(rests_of(person.rig)), []
    for mesh, _ in person.worn:
        points = np.c_[mesh.positions, np.ones(len(mesh.positions))]
        parts.append(np.einsum("vk,vkij,vj->vi", mesh.weights, moves[mesh.bones], points)[:, :3])
    return np.vstack(parts)


def baked_skin(rigs, frame):
    """(V, 3) m in the world."""
    bpy.context.scene.frame_set(frame)
    things = [thing for rig in rigs for thing in parts_of(rig).values()]
    return points_of(things) * bpy.context.scene.unit_settings.scale_length


def gap(first, second):
    """The farthest that a point of either is from all of the other."""
    worst, middle = 0, first.mean(axis=0)
    for points, others in ((first, second), (second, first)):
        tree = KDTree(len(points))
        for index, point in enumerate((points - middle).tolist()):
            tree.insert(point, index)
        tree.balance()
        worst = max(worst, *(tree.find(point)[2] for point in (others - middle).tolist()))
    return worst
