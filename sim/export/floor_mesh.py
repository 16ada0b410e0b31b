"""The floor as one sheet of triangles on which a body's middle can stand."""

from dataclasses import dataclass

import numpy as np

from ..areas import plan_areas
from ..errors import FootfallError
from ..floor.arrays import components
from ..floor.cells import NONE
from ..floor.tree import Boxes, pairs, tree_of
from ..navigation import Floor
from ..progress import Work, finish, within
from ..settings import ExportSettings
from .drape import drape_steps
from .editing import Draft
from .shrink import shrink_steps
from .simplify import SLIVER, drop_slivers, simplify_steps

PLAIN = "Floor"  # what files call floor that has no area
FAR = 1024.0  # m from the origin
LEAST_AREA = 1e-4  # m2, of an island
APART = 0.026  # m; Godot takes vertices in one cube of 2.5 cm for the same


@dataclass(frozen=True)
class FloorMesh:
    vertices: np.ndarray  # (V, 3) m, in world space
    triangles: np.ndarray  # (T, 3) int32, counter-clockwise from above, in order of area
    areas: np.ndarray  # (T,) int32, an index into the floor's areas, or -1
    islands: np.ndarray  # (T,) int32; triangles that are joined by edges share one
    radius: float  # m
    floor: Floor  # that it was made from

    @property
    def pivot(self) -> np.ndarray:
        """(3,) what to measure from in single precision: the origin, or a round place near a mesh far from it."""
        middle = (self.vertices.min(axis=0) + self.vertices.max(axis=0)) / 2
        return np.trunc(middle / FAR) * FAR + 0.0

    def by_area(self) -> list[tuple[str | None, np.ndarray]]:
        """The name and the triangles of each area that has any. Plain floor has no name."""
        return [
            (None if area == NONE else self.floor.areas[area].name, self.triangles[self.areas == area])
            for area in np.unique(self.areas)
        ]


def y_up(points: np.ndarray) -> np.ndarray:
    return points[..., [0, 2, 1]] * (1, 1, -1) + 0.0


def floor_mesh(floor: Floor, radius: float | None = None, error: float = ExportSettings.error) -> FloorMesh:
    """The floor shrunk by a radius, by default its profile's, and draped to within `error` of the ground."""
    return finish(floor_mesh_steps(floor, radius, error))


def floor_mesh_steps(floor: Floor, radius: float | None = None, error: float = ExportSettings.error) -> Work[FloorMesh]:
    settings = ExportSettings(radius=floor.profile.body.radius if radius is None else radius, error=error)
    piece, radius, error = floor.world, float(settings.radius), float(settings.error)
    nowhere = FootfallError(f'"{floor.profile.name}" fits nowhere with a radius of {radius:.3g} m: use a smaller one')
    draft = yield from within(shrink_steps(piece.subdivision, radius), 0, 0.3)
    if draft is None:
        raise nowhere
    draft.mesh.labels[:] = piece.subdivision.cells["area"][draft.mesh.labels]
    yield from within(simplify_steps(draft), 0.3, 0.5)
    draft, heights = yield from within(drape_steps(piece, draft, error), 0.5, 1)
    drop_slivers(draft)
    kept, islands = _without_specks(draft)
    if not len(kept):
        raise nowhere
    used, triangles = np.unique(draft.triangles[kept].ravel(), return_inverse=True)
    vertices = _held_apart(np.c_[draft.points[used], heights[used]]) + piece.origin
    triangles, areas, islands = (
        rows.astype(np.int32) for rows in (triangles.reshape(-1, 3), draft.mesh.labels[kept], islands)
    )
    return FloorMesh(vertices, triangles, areas, islands, radius, floor)


def _without_specks(draft: Draft) -> tuple[np.ndarray, np.ndarray]:
    """The triangles of the islands that are more than specks, in order of label, and their islands."""
    twins, alive = draft.mesh.edges["twin"], np.flatnonzero(draft.triangles[:, 0] != NONE)
    glued, corners = np.flatnonzero(twins != NONE), draft.points[draft.triangles[alive]]
    islands = components(len(draft.mesh.labels), glued // 3, twins[glued] // 3)[alive]
    kept = np.flatnonzero((np.bincount(islands, plan_areas(corners)) >= LEAST_AREA)[islands])
    kept = kept[np.argsort(draft.mesh.labels[alive[kept]], kind="stable")]
    return alive[kept], np.unique(islands[kept], return_inverse=True)[1]


def _held_apart(vertices: np.ndarray) -> np.ndarray:
    """Raise one of any two vertices that an engine would weld, as across a passage that the body barely fits."""
    while True:
        boxes = Boxes(vertices, vertices)
        low, high = pairs(tree_of(boxes), boxes.grown(APART - SLIVER / 2))
        above = (vertices[high, 2] > vertices[low, 2]) | ((vertices[high, 2] == vertices[low, 2]) & (high > low))
        if not above.any():
            return vertices
        np.maximum.at(vertices[:, 2], high[above], vertices[low[above], 2] + APART)
