"""What crowds' placements need of their objects."""

import zlib
from collections.abc import Set
from dataclasses import dataclass, field

import bpy
import numpy as np

from ...sim.layout import Place
from ...sim.placement import Marks, new_marks
from ...sim.seating import USUAL_HEIGHT
from ..properties.lists import Entry
from ..properties.placement import WEIGHT_TYPES
from ..units import metres_per_unit
from .curves import read_curves
from .geometry import placed, read_shape
from .marked import marked_by, singles_of
from .seats import facings_of, point_sets, read_seats, values_in
from .things import matrix_of
from .weights import read_weights

MOST_FURNITURE = 2000  # seats; more of them are no obstacles unless they are marked, as the floor would take too long
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722, 0])


@dataclass
class Placings:
    """Objects are known by their session_uid."""

    marks: dict[int, Marks] = field(default_factory=dict)  # by the crowd's key
    seats: dict[int, Place] = field(default_factory=dict)  # for each source that is seats, the floor under one
    anchors: list[Place] = field(default_factory=list)  # where floor is kept even inside a closed shell
    unseen: set[bpy.types.Object] = field(default_factory=set)  # the sources that are seats, and no furniture
    contents: dict[int, list[np.ndarray]] = field(default_factory=dict)  # all that has been read of each object


def read_placings(
    scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, places: Set[bpy.types.Object], marked: set[bpy.types.Object]
) -> Placings:
    """`places` are the sources and goals that are evaluated, and `marked` the other objects of placements."""
    scale, staged = metres_per_unit(scene), marked.union(places)
    read = Placings(contents={thing.session_uid: [matrix_of(thing, depsgraph, scale)] for thing in marked})
    for crowd in filter(is_marked, scene.footfall.crowds):
        (marks, kind), source, mode = _read_marks(crowd, depsgraph, staged), crowd.source, crowd.placement.mode
        read.marks[crowd.key] = marks
        if mode == "SINGLES":
            read.anchors += [Place("", point) for point in marks.spots["point"] if np.isfinite(point).all()]
        if mode == "SEATS" and source in staged:
            under = [Place(source.name, point - (0, 0, USUAL_HEIGHT)) for point in marks.spots["point"][:2]]
            read.seats[source.session_uid] = under[0] if under else Place(source.name, np.zeros(3))
            read.anchors += under
            read.unseen |= {source} if kind != "INSTANCES" or len(marks.spots) > MOST_FURNITURE else set()
        if source in staged:
            arrays = [np.array(marks.facing), marks.weights, marks.spots, *marks.curves]
            read.contents.setdefault(source.session_uid, []).extend(arrays)
        if marks.toward is not None:
            read.contents[crowd.placement.toward.session_uid].append(marks.toward)
    return read


def is_marked(crowd: Entry) -> bool:
    """Whether its placement needs more than the shape of its source."""
    return crowd.placement.mode not in ("AREA", "DENSITY") or crowd.placement.facing in ("SOURCE", "TOWARD")


def _read_marks(crowd: Entry, depsgraph: bpy.types.Depsgraph, staged: set[bpy.types.Object]) -> tuple[Marks, str]:
    """With what its seats are. What is missing is left empty, since the floor does not need it."""
    placement, source, scale = crowd.placement, crowd.source, metres_per_unit(crowd.id_data)
    found: dict = {}
    if placement.toward in staged.intersection(marked_by(crowd)):
        evaluated = placement.toward.evaluated_get(depsgraph)
        middle = np.mean(evaluated.bound_box, axis=0, keepdims=True)
        found["toward"] = placed(middle, matrix_of(placement.toward, depsgraph, scale))[0]
    if singles := {thing: number for thing, number in singles_of(crowd).items() if thing in staged}:
        matrices = np.array([matrix_of(thing, depsgraph, scale) for thing in singles])
        found["spots"] = new_marks(matrices[:, :3, 3], facings_of(matrices))
        found["spots"]["number"] = list(singles.values())
    if source not in staged:
        return Marks(**found), ""
    matrix, kind = matrix_of(source, depsgraph, scale), ""
    if placement.mode == "PAINT" and len(weights := corner_weights(source.evaluated_get(depsgraph), placement.weights)):
        found |= {"corners": placed(read_shape(source.evaluated_get(depsgraph)).corners, matrix), "weights": weights}
    elif placement.mode == "CURVE":
        found["curves"] = tuple(curve[:, :3] for curve in read_curves(source, matrix) if np.isfinite(curve).all())
    elif placement.mode == "SEATS":
        kind, found["spots"] = read_seats(source, depsgraph, placement.seating, scale)
    return Marks(float(facings_of(matrix)), **found), kind


def wanted_of(crowd: Entry) -> tuple[str, ...]:
    """What is read of its source besides its shape."""
    placement = crowd.placement
    wanted = {"PAINT": (placement.weights,), "CURVE": (), "SEATS": (placement.seating,)}
    return (placement.mode, *wanted[placement.mode]) if placement.mode in wanted else ()


def marks_state(source: bpy.types.Object, wanted: tuple[str, ...], depsgraph: bpy.types.Depsgraph) -> int:
    """It changes with what is `wanted_of` a source, as the viewport has that."""
    if wanted[0] == "PAINT":
        arrays = [corner_weights(source.evaluated_get(depsgraph), wanted[1])]
    elif wanted[0] == "CURVE":
        arrays = list(read_curves(source, np.eye(4)))
    else:
        arrays = [points for points, _ in point_sets(source, depsgraph)]
    return zlib.crc32(b"".join(array.tobytes() for array in arrays))


def corner_weights(evaluated: bpy.types.Object, name: str) -> np.ndarray:
    """(T, 3) at the corners of its triangles, or none if it has no such weights. A color counts by its brightness."""
    if evaluated.type != "MESH" or not len(evaluated.data.polygons):
        return np.zeros((0, 3))
    mesh = evaluated.data
    loops = values_in(mesh.loop_triangles, "loops", 3, np.int32)
    vertices = values_in(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)[loops, 0]
    faces = values_in(mesh.loop_triangles, "polygon_index", 1, np.int32).repeat(3, axis=1)
    domains, attribute = {"POINT": vertices, "CORNER": loops, "FACE": faces}, mesh.attributes.get(name)
    if attribute and attribute.data_type in WEIGHT_TYPES and attribute.domain in domains:
        values = values_in(attribute.data, *WEIGHT_TYPES[attribute.data_type])
        weights = (values @ _LUMINANCE if values.shape[1] > 1 else values[:, 0])[domains[attribute.domain]]
    elif name in evaluated.vertex_groups:
        painted, values = read_weights(evaluated, mesh, {name: 0}), np.zeros(len(mesh.vertices))
        values[painted[0]] = painted[2]
        weights = values[vertices]
    else:
        return np.zeros((0, 3))
    return np.nan_to_num(weights.astype(float)).clip(0, 1)
