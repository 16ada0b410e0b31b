"""Small meshes for tests, in metres with Z up. A soup is (V, 3) vertices and (T, 3) triangles."""

import numpy as np
import shapely

from footfall.sim.layout import Role, Scenery


def polygon(*corners):
    """One convex face, counter-clockwise seen from the front."""
    return np.array(corners, float), np.array([[0, k, k + 1] for k in range(1, len(corners) - 1)])


def plane(west, south, east, north, z=0.0):
    return ramp(west, south, east, north, z, z)


def ramp(west, south, east, north, west_z, east_z):
    return polygon((west, south, west_z), (east, south, east_z), (east, north, east_z), (west, north, west_z))


def sheet(a, b, bottom=0.0, top=3.0):
    """A wall with no thickness between two points in plan. Its front is on the right."""
    return polygon((*a, bottom), (*b, bottom), (*b, top), (*a, top))


def prism(ring, bottom, top):
    """A closed solid over a convex, counter-clockwise ring."""
    ring = [tuple(point) for point in ring]
    sides = [sheet(a, b, bottom, top) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)]
    return joined(polygon(*[(*p, top) for p in ring]), polygon(*[(*p, bottom) for p in ring[::-1]]), *sides)


def block(west, south, east, north, bottom=0.0, top=3.0):
    return prism([(west, south), (east, south), (east, north), (west, north)], bottom, top)


def staircase(west, south, north, steps, rise=0.17, going=0.3, bottom=0.0):
    """Solid steps that climb eastward."""
    wests = west + going * np.arange(steps)
    return joined(*[block(x, south, x + going, north, bottom, bottom + rise * (k + 1)) for k, x in enumerate(wests)])


def terrain(size, squares, height):
    """A square of ground from the origin, at the heights `height(x, y)`."""
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, size, squares + 1)] * 2))
    low = (np.arange(squares)[:, None] * (squares + 1) + np.arange(squares)).ravel()
    high = low + squares + 1
    return np.c_[x, y, height(x, y)], np.r_[np.c_[low, low + 1, high + 1], np.c_[low, high + 1, high]]


def paved(area, z=0.0):
    """Level ground in the shape of a shapely polygon."""
    pieces = shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(area)))
    return joined(*[polygon(*[(*point, z) for point in piece.exterior.coords[:3]]) for piece in pieces])


def joined(*soups):
    vertices, triangles, count = [], [], 0
    for points, faces in soups:
        vertices.append(points)
        triangles.append(faces + count)
        count += len(points)
    return np.concatenate(vertices), np.concatenate(triangles)


def flipped(soup):
    return soup[0], soup[1][:, ::-1]


def moved(points, angle=0.0, shift=(0, 0, 0)):
    """(N, 3) points turned about Z and then shifted."""
    x, y, z = np.asarray(points, float).T
    return np.c_[x * np.cos(angle) - y * np.sin(angle), x * np.sin(angle) + y * np.cos(angle), z] + shift


def scenery(*objects, anchors=(), volumes=()):
    """Each object is a soup, or a pair of a Role and a soup. They are named "Object 0", "Object 1" and so on."""
    roles, soups = zip(*[item if isinstance(item[0], Role) else (Role.AUTO, item) for item in objects], strict=True)
    vertices, triangles = joined(*soups)
    owners = np.repeat(np.arange(len(soups), dtype=np.int32), [len(faces) for _, faces in soups])
    names = tuple(f"Object {index}" for index in range(len(soups)))
    anchors = np.array(anchors, float).reshape(-1, 3)
    roles = np.array(roles, np.uint8)[owners]
    return Scenery(vertices, triangles.astype(np.int32), roles, owners, names, anchors, volumes=volumes)
