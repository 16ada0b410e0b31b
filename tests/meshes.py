"""What must hold of an exported floor, worked out from its vertices and triangles alone."""

import numpy as np

from footfall.sim.areas import plan_areas


def points_on(mesh, count, seed=0, evenly=True):
    """Random points, and their triangles. If not `evenly`, a small triangle gets as many as a large one."""
    random, corners = np.random.default_rng(seed), mesh.vertices[mesh.triangles]
    weights = plan_areas(corners) if evenly else np.ones(len(corners))
    chosen = random.choice(len(corners), count, p=weights / weights.sum())
    return np.einsum("nk,nkd->nd", random.dirichlet(np.ones(3), count), corners[chosen]), chosen


def sides_of(triangles):
    return np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=2).reshape(-1, 2)


def rim_of(mesh):
    """(N, 2, 3) the sides that have no neighbor."""
    sides = set(map(tuple, sides_of(mesh.triangles).tolist()))
    return mesh.vertices[[side for side in sides if side[::-1] not in sides]]


def islands_of(triangles):
    parents, owners = list(range(len(triangles))), {}

    def root(node):
        while parents[node] != node:
            parents[node] = node = parents[parents[node]]
        return node

    for index, (a, b) in enumerate(sides_of(triangles).tolist()):
        owners[a, b] = index // 3
        if (b, a) in owners:
            parents[root(owners[b, a])] = root(index // 3)
    return np.array([root(node) for node in range(len(triangles))])


def assert_sound(mesh):
    """Faces are upright, no side is used twice one way, and no two vertices share one of Godot's cubes."""
    local = (mesh.vertices - mesh.vertices.mean(axis=0)).astype(np.float32).astype(float)
    assert plan_areas(local[mesh.triangles]).min() > 1e-7
    assert len(np.unique(sides_of(mesh.triangles), axis=0)) == mesh.triangles.size
    assert len(np.unique(np.floor(mesh.vertices / 0.025), axis=0)) == len(mesh.vertices)
    assert len(np.unique(mesh.triangles)) == len(mesh.vertices)


def rim_clearances(mesh):
    """The distance to the nearest wall at points along the rim. A crack or a T-junction would be far from any."""
    points = (np.array([[0.999, 0.001], [0.5, 0.5], [0.23, 0.77]]) @ rim_of(mesh)).reshape(-1, 3)
    return mesh.floor.wall_distance(points, 3 * mesh.radius + 1)


def disagreements(mesh, count=300, seed=0):
    """How many random pairs the mesh and `find_paths` differ on, and how many the mesh joins."""
    points, triangles = points_on(mesh, 2 * count, seed, evenly=False)
    islands = islands_of(mesh.triangles)[triangles]
    found = [path is not None for path in mesh.floor.find_paths(points[:count], points[count:], mesh.radius)]
    joined = islands[:count] == islands[count:]
    return int((joined != found).sum()), int(joined.sum())
