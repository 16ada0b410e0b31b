"""Tells what lies on a mover, and who stands on ground that changes its shape."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from ...sim.areas import plan_areas
from ...sim.behavior.syntax import BehaviorError
from ...sim.errors import FootfallError
from ...sim.movers import Mover
from ...sim.recording import Recording
from ..animation import curves_under
from ..units import metres_per_unit
from .geometry import Part, placed
from .heroes import WIDEST
from .motion import is_timed
from .parts import node_inputs_of, targets_of
from .roster import SOLID_ROLES, is_skinned, showing_in

SUNK, HOVERING = 0.1, 2.0  # m by which a source or goal may be under a deck, and over it
UNDERFOOT = 0.1  # m within which one stands on a surface
MOST_TRIANGLES, MOST_STEPS = 64, 20_000  # that are tried
_UP = np.array([0.0, 0, 1])
_SIDE = 6  # a triangle is tried at the middles of those that cut each of its sides in so many
_SHARES = np.array(
    [(u + shift, v + shift) for shift in (1, 2) for u in range(0, 3 * _SIDE, 3) for v in range(0, 3 * _SIDE, 3)]
) / (3 * _SIDE)
_PROBES = np.c_[_SHARES, 1 - _SHARES.sum(axis=1)][_SHARES.sum(axis=1) < 1]  # barycentric
_TIMED_MODIFIERS = ("BUILD", "CLOTH", "DYNAMIC_PAINT", "EXPLODE", "MESH_CACHE", "MESH_SEQUENCE_CACHE", "SOFT_BODY")
_TIMED_NODES = ("GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput")
_REMEDY = "mark it as Ignore and add a rigid stand-in that is marked as Floor, which may be keyed"


class Deforming(NamedTuple):
    name: str
    cause: str
    corners: np.ndarray  # (T, 3, 3) on the first frame


def lies_on(corners: np.ndarray, movers: Sequence[Mover]) -> bool:
    """Whether at least half of the plan of (T, 3, 3) triangles is over movers on the first frame."""
    decks = [placed(one.vertices, one.at(0.0))[one.triangles] for one in movers if one.shows_at(0.0)]
    areas = np.abs(plan_areas(corners))
    if not (decks and areas.any()):
        return False
    rows = np.argsort(-areas, kind="stable")[:MOST_TRIANGLES]
    probes = np.einsum("pc,tcx->tpx", _PROBES, corners[rows]).reshape(-1, 3)
    is_over = _are_over(probes, np.concatenate(decks), SUNK, HOVERING + np.ptp(corners[..., 2]))
    return bool(np.average(is_over.reshape(len(rows), -1).mean(axis=1), weights=areas[rows]) >= 0.5)


def deforming_in(parts: list[Part]) -> tuple[Deforming, ...]:
    solids = (part for part in parts if part.use.role in SOLID_ROLES)
    causes = ((part, next(_deformers_of(part.owner), "")) for part in solids)
    return tuple(Deforming(part.owner.name, cause, part.shape.corners) for part, cause in causes if cause)


def deforming_notes(grounds: Sequence[Deforming], recording: Recording) -> tuple[str, ...]:
    """Warn of those that people have stood on."""
    if not grounds:
        return ()
    steps = _steps_in(recording)
    notes = (
        f'People stand on "{name}", which {cause}, and they keep to its shape on the first frame: '
        f"if their feet float or sink, {_REMEDY}"
        for name, cause, corners in grounds
        if _are_over(steps, corners, UNDERFOOT, UNDERFOOT).any()
    )
    return tuple(sorted(set(notes)))


def shut_way_notes(scene: bpy.types.Scene, grounds: Sequence[Deforming], recording: Recording) -> tuple[str, ...]:
    """Where people have no way, name what may have been meant to move."""
    if not any(problem.kind == "NO_WAY" for problem in recording.problems):
        return ()
    notes = [
        f'"{name}", which {cause}, keeps its shape on the first frame: if it is to open a way, {_REMEDY}'
        for name, cause, _ in grounds[:1]
    ]
    return (*notes, *_skin_notes(scene))


@contextmanager
def explaining_skins(scene: bpy.types.Scene) -> Iterator[None]:
    """Where floor is missing, name a skin."""
    try:
        yield
    except FootfallError as error:
        if isinstance(error, BehaviorError) or "floor" not in str(error) or not (notes := _skin_notes(scene)):
            raise
        raise FootfallError(f"{str(error).rstrip('.')}. {notes[0]}") from error


def _skin_notes(scene: bpy.types.Scene) -> list[str]:
    """Of a mesh that an armature deforms, and that is too broad for a character."""
    skins = (thing for thing in showing_in(scene) if is_skinned(thing) and "footfall_output" not in thing)
    names = [thing.name for thing in skins if sorted(thing.dimensions)[1] * metres_per_unit(scene) > WIDEST]
    remedy = "parent it to a bone instead and mark it as Floor, or add a rigid stand-in"
    return [f'"{name}" is no floor, as an armature deforms it: {remedy}' for name in sorted(names)[:1]]


def _steps_in(recording: Recording) -> np.ndarray:
    """(K, 3) in the world: some of the places where people have been."""
    points = recording.offsets[:: 1 + recording.offsets.size // (300 * MOST_STEPS)].reshape(-1, 3)
    points = points[np.isfinite(points[:, 0])]
    return points[np.linspace(0, len(points) - 1, min(len(points), MOST_STEPS)).astype(int)] + recording.origin


def _are_over(points: np.ndarray, corners: np.ndarray, under: float, over: float) -> np.ndarray:
    """(P,) whether each point is no further than so many metres under or over one of (T, 3, 3) triangles."""
    low, high = points.min(axis=0, initial=np.inf) - over * _UP, points.max(axis=0, initial=-np.inf) + under * _UP
    corners = corners[((corners.max(axis=1) >= low) & (corners.min(axis=1) <= high)).all(axis=1)]
    if not len(corners):
        return np.zeros(len(points), bool)
    faces = np.arange(3 * len(corners)).reshape(-1, 3)
    tree = BVHTree.FromPolygons((corners - low).reshape(-1, 3).tolist(), faces.tolist(), all_triangles=True)
    starts = (points - low + under * _UP).tolist()
    return np.array([tree.ray_cast(start, (0, 0, -1), under + over)[0] is not None for start in starts])


def _deformers_of(thing: bpy.types.Object) -> Iterator[str]:
    """Words for what may change its shape over time."""
    if (keys := getattr(thing.data, "shape_keys", None)) and curves_under(keys):
        yield "has animated shape keys"
    if thing.instance_collection and any(map(is_timed, thing.instance_collection.all_objects)):
        yield "is an instance of objects that move"
    if not thing.modifiers:
        return
    targets = (*targets_of(thing), *node_inputs_of(thing))
    led = {index for index, _, target in targets if target and _shapes_over_time(target, thing)}
    for index, modifier in enumerate(thing.modifiers):
        is_timed_itself = modifier.type in _TIMED_MODIFIERS or (modifier.type == "WAVE" and modifier.speed)
        is_timed_itself = is_timed_itself or (modifier.type == "NODES" and _reads_time(modifier.node_group))
        if modifier.show_render and (is_timed_itself or index in led or curves_under(thing, modifier.path_from_id())):
            yield f'its modifier "{modifier.name}" deforms over time'


def _shapes_over_time(target: bpy.types.Object, thing: bpy.types.Object) -> bool:
    """One that only rides with the thing leaves its shape alone."""
    rides = target == thing.parent or (target.parent in (thing, thing.parent) and not target.animation_data)
    keys = getattr(target.data, "shape_keys", None)
    return bool(keys and curves_under(keys)) or (is_timed(target) and not rides)


def _reads_time(tree: bpy.types.NodeTree | None) -> bool:
    if tree is None:
        return False
    inner = (node.node_tree for node in tree.nodes if node.type == "GROUP")
    is_timed_itself = curves_under(tree) or any(node.bl_idname in _TIMED_NODES for node in tree.nodes)
    return bool(is_timed_itself) or any(map(_reads_time, inner))
