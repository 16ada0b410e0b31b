"""The scenery round one point. Nothing is indexed: a question about a box costs one pass over the triangles."""

import numpy as np
import shapely

from ..floor.arrays import owners_of
from ..floor.cells import NONE
from ..floor.clipping import PROBE, shadows
from ..floor.rays import UP, cast
from ..floor.soup import lengths_of, normals_of
from ..floor.tolerances import BLOCKER_GROWTH
from ..floor.tree import boxes_of, tree_of
from ..jit import kernel
from ..layout import Role, Scenery

ON_FACE = 0.05  # m from a click to the face that it means
TIE = 0.001  # m; of faces that are as near as this to the nearest, the click's normal chooses
ASIDE = np.array([3.137e-7, 1.913e-7, 2.371e-7])  # so that no symmetry puts a ray on an edge


class Vicinity:
    """The triangles that touch a box. The box and all else are measured from the point."""

    def __init__(self, scenery: Scenery, point: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
        vertices = np.require(scenery.vertices, np.float64, ["C", "W"])
        triangles = np.require(scenery.triangles, np.int32, ["C", "W"])
        faces = np.flatnonzero(_touching(vertices, triangles, point + low, point + high))
        corners = vertices[triangles[faces]] - point
        normals = normals_of(corners)
        real = lengths_of(normals) > 0
        self.scenery, self.faces, self.corners = scenery, faces[real], corners[real]
        self.normals = normals[real] / lengths_of(normals[real])[:, None]
        self.roles, self.owners = scenery.roles[self.faces], scenery.owners[self.faces]
        self.tree = tree_of(boxes_of(self.corners))

    def name(self, face: int) -> str:
        return self.scenery.names[self.owners[face]]

    def clicked(self, normal: np.ndarray | None) -> int:
        """The face at the point, or NONE. Of several, the one that faces most like the normal, or most upward."""
        sides = np.roll(self.corners, -1, axis=1) - self.corners
        shares = (-(self.corners * sides).sum(axis=2) / (sides * sides).sum(axis=2)).clip(0, 1)
        to_rims = np.linalg.norm(self.corners + shares[..., None] * sides, axis=2).min(axis=1)
        over = ((np.cross(self.corners, sides) * self.normals[:, None]).sum(axis=2) >= 0).all(axis=1)
        distances = np.where(over, np.abs((self.corners[:, 0] * self.normals).sum(axis=1)), to_rims)
        near = np.flatnonzero(distances <= min(distances.min(initial=np.inf) + TIE, ON_FACE))
        likeness = self.normals[near] @ ((0, 0, 1) if normal is None else normal)
        return int(near[(likeness - 0.01 * (self.roles[near] == Role.MARKER)).argmax()]) if len(near) else NONE

    def along(self, axis: int, start: float, stop: float) -> tuple[np.ndarray, np.ndarray]:
        """The solid faces that cross an axis between two places on it, and where; the nearest to the start first."""
        origin = ASIDE + start * np.eye(3)[axis]
        _, faces, places = cast(self.corners, self.tree, origin[None], axis, np.array([stop]))
        order = np.argsort(np.abs(places - start))
        order = order[self.roles[faces[order]] != Role.MARKER]
        return faces[order], places[order]

    def shadows(
        self, reach: float, bottom: float, top: float, normal: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The solid faces within reach in plan and between two heights over a plane, and their shapes in plan."""
        probe, faces = np.zeros(1, PROBE), np.flatnonzero(self.roles != Role.MARKER)
        probe["low"], probe["high"], probe["margin"] = -reach, reach, np.inf
        if normal is not None:
            probe["dx"], probe["dy"] = -normal[:UP] / normal[UP]
        rings, which = shadows(probe, self.corners, (np.zeros_like(faces), faces), bottom, top)
        if not len(which):
            return which, np.zeros(0, object)
        hulls = shapely.convex_hull(shapely.multipoints(rings.points, indices=owners_of(rings.counts)))
        return faces[which], shapely.buffer(hulls, BLOCKER_GROWTH, quad_segs=1)

    def nearest(self, reach: float, bottom: float, top: float) -> int:
        """The nearest in plan of the faces that `shadows` gives, or NONE."""
        faces, shapes = self.shadows(reach, bottom, top)
        return int(faces[shapely.distance(shapes, shapely.Point(0, 0)).argmin()]) if len(faces) else NONE


def around(scenery: Scenery, point: np.ndarray, reach: float, height: float) -> Vicinity:
    """Within reach in plan, and within a height above and below."""
    half = np.array([reach, reach, height])
    return Vicinity(scenery, point, -half, half)


def solid_around(scenery: Scenery, point: np.ndarray) -> tuple[str, np.ndarray] | None:
    """The object that rays upward and to four sides all leave through the back of a face, and those rays."""
    exits: list[dict[int, np.ndarray]] = []
    for axis, sign in ((UP, 1), (0, 1), (0, -1), (1, 1), (1, -1)):
        far = np.where(np.arange(3) == axis, sign * np.inf, 0)
        line = Vicinity(scenery, point, np.minimum(far, -TIE), np.maximum(far, TIE))
        faces, places = line.along(axis, 0.0, sign * np.inf)
        leaving = sign * line.normals[faces, axis] > 0
        ends = zip(line.owners[faces[leaving]].tolist(), places[leaving], strict=True)
        exits.append({owner: point + place * np.eye(3)[axis] for owner, place in list(ends)[::-1]})
        entries = line.owners[faces[~leaving]]
        for owner in list(exits[-1]):
            own = line.owners[faces] == owner
            if leaving[own].sum() <= (entries == owner).sum() and not leaving[own][0]:
                del exits[-1][owner]
    owners = set(exits[0]).intersection(*exits[1:])
    if not owners:
        return None
    owner = min(owners, key=lambda owner: exits[0][owner][UP])
    return scenery.names[owner], np.array([(point, ends[owner]) for ends in exits])


@kernel
def _touching(vertices: np.ndarray, triangles: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Whether each triangle's box touches a box."""
    outside, touches = np.zeros(len(vertices), np.uint8), np.empty(len(triangles), np.bool_)
    for vertex in range(len(vertices)):
        for axis in range(3):  # a bit for each side of the box that the vertex is beyond
            value = vertices[vertex, axis]
            outside[vertex] |= ((value < low[axis]) + 2 * (value > high[axis])) << (2 * axis)
    for face in range(len(triangles)):
        touches[face] = outside[triangles[face, 0]] & outside[triangles[face, 1]] & outside[triangles[face, 2]] == 0
    return touches
