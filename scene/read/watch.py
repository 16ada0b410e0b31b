"""Tells whether a set is still as it was read, without reading it again.

Reading has side effects and takes time, so it is for operators. A Watch only looks at what Blender has evaluated for
the viewport anyway, and only at the objects that an edit has touched. A change of frame touches nothing.
"""

import zlib
from collections import defaultdict
from collections.abc import Set
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...sim.directions import OWN_NUMBERS
from ..properties.pasture import grounds_of
from ..units import frame_rate, metres_per_unit
from .areas import NO_AREA, AreaIndex, material_areas
from .carriers import carriers_in, groups_in
from .classes import classed_in
from .curves import read_curves
from .digests import MOVER, Digests
from .geometry import mesh_instances, read_shape
from .informed import informed_in
from .marked import marked_by, marked_in
from .motion import is_timed, motion_states, unkeyed_transforms
from .named import all_strings, named_objects
from .placement import is_marked, marks_state, wanted_of
from .roster import (
    Roster,
    Use,
    ancestors,
    curves_of,
    ends_of,
    inside_instances,
    is_never_scenery,
    marks_inside_instances,
    places_of,
    roster_of,
    view_layer_of,
)
from .stand_ins import purposes_in
from .terrain import painted_names, pasture_objects, patch_objects
from .tracks import track_digest

_DISPLAY_ONLY = {"execution_time", "is_active", "name", "persistent_uid", "rna_type", "use_pin_to_last"}
_OPTICS = ("type", "lens", "ortho_scale", "sensor_fit", "sensor_width", "sensor_height", "shift_x", "shift_y")


class Look(NamedTuple):
    """The state of a set."""

    things: frozenset[tuple[int, int]]  # of the shapes and the motion of objects, by their session_uid
    rest: int

    def without(self, uids: Set[int]) -> int:
        return hash((frozenset(entry for entry in self.things if entry[0] not in uids), self.rest))


class Watch:
    """Objects are known by their session_uid, which outlasts undo and renaming."""

    def __init__(self) -> None:
        self.touched: set[int] = set()  # objects and collections, since the last look
        self._known: dict[int, Digests] = {}  # what was read, by the state that the scene was in
        self._last: tuple[Look, Digests, set[int]] | None = None  # with the objects that movers carry
        self._settings: dict[int, int] = {}
        self._first_shapes: dict[int, int] = {}
        self._shape_changes: dict[int, int] = {}  # 0 while a shape is as first seen, or has never been seen
        self._uses: dict[int, set[int]] = {}  # the objects and collections that each one instances
        self._marks: dict[tuple[int, tuple[str, ...]], int] = {}  # `marks_state`, by source and what is wanted of it
        self._materials: dict[int, int] = {}  # the area of each that has one

    def learn(self, scene: bpy.types.Scene, digests: Digests) -> None:
        carried = {uid for uid, digest in digests.places.items() if MOVER in digest}
        self._last = (look := self._look(scene)), digests, carried - {end.session_uid for end in ends_of(scene)}
        self._known[hash(look)] = digests

    def digests(self, scene: bpy.types.Scene) -> Digests | None:
        """None when the set has never been read in its present state. An edit of a mover leaves the scenery's."""
        look = self._look(scene)
        if hash(look) in self._known or self._last is None:
            return self._known.get(hash(look))
        last, digests, carried = self._last
        if look.without(carried) != last.without(carried):
            return None
        return Digests(digests.scenery, digests.places | dict.fromkeys(carried, f"{MOVER}{hash(look)}"))

    def state(self, scene: bpy.types.Scene) -> int:
        """The same number whenever the set is the same."""
        return hash(self._look(scene))

    def _look(self, scene: bpy.types.Scene) -> Look:
        view_layer = view_layer_of(scene)
        view_layer.update()
        places, areas = places_of(scene), AreaIndex(scene)
        ends = ends_of(scene) | marked_in(scene) | pasture_objects(scene)
        read = roster_of(scene, places)
        roster = dict.fromkeys(ends) | read
        touched, self.touched = self.touched, set()
        if areas.materials != self._materials:
            touched, self._materials = touched | self._settings.keys(), areas.materials
        to_measure = set()
        for thing in roster:
            uid = thing.session_uid
            is_touched = uid in touched or uid not in self._settings or not touched.isdisjoint(self._uses.get(uid, ()))
            is_visible = thing.visible_get(view_layer=view_layer)
            if is_touched or not is_visible:  # Blender reports no edits to what it does not evaluate
                self._settings[uid] = hash((_settings_of(thing), areas.of_slots(thing)))
            is_posed = roster[thing] == Use(None) and is_never_scenery(thing, "AUTO")  # a character that is a target
            if is_visible and not is_posed and (is_touched or uid not in self._first_shapes):
                to_measure.add(thing)
        if to_measure:
            self._measure(view_layer.depsgraph, to_measure, areas)

        uses = {thing.session_uid: str(use) for thing, use in roster.items()}
        things = frozenset((uid, hash((self._settings[uid], self._shape_changes.get(uid, 0)))) for uid in uses)
        instanced = {used for uid in uses for used in self._uses.get(uid, ())}
        spots = tuple(frozenset(thing.session_uid for thing in group) for group in (places, ends))
        inner = _inner_state(scene, areas, instanced) if instanced else None
        marks = self._marks_state(scene, view_layer.depsgraph, to_measure)
        motions, carriers = _carried_state(scene, read)
        said = frozenset(uses.items()), _sensed_state(scene), carriers
        return Look(things | motions, hash((inner, marks, spots, said, scene.frame_start, metres_per_unit(scene))))

    def _marks_state(
        self, scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph, edited: set[bpy.types.Object]
    ) -> object:
        """Of what placements and the pasture read of their objects besides shapes, and of which objects they read."""
        state, uids = set[object](), {thing.session_uid for thing in edited}
        self._marks = {key: seen for key, seen in self._marks.items() if key[0] not in uids}
        read = [(crowd.source, wanted) for crowd in scene.footfall.crowds if (wanted := wanted_of(crowd))]
        read += [(ground, ("PAINT", name)) for ground in grounds_of(scene) for name in painted_names(scene)]
        for thing, wanted in (pair for pair in read if pair[0]):
            if (key := (thing.session_uid, wanted)) not in self._marks:
                self._marks[key] = marks_state(thing, wanted, depsgraph)
            state.add((key, self._marks[key]))
        for crowd in filter(is_marked, scene.footfall.crowds):
            named = tuple((thing.session_uid, number) for thing, number in marked_by(crowd).items())
            state.add((crowd.key, crowd.placement.mode, crowd.source and crowd.source.session_uid, named))
        state.update((thing.session_uid, thing.empty_display_size) for thing in patch_objects(scene))
        return frozenset(state)

    def _measure(self, depsgraph: bpy.types.Depsgraph, things: set[bpy.types.Object], areas: AreaIndex) -> None:
        meshes: dict[tuple[int, tuple[int, ...]], int] = {}
        shapes: dict[bpy.types.Object, int] = defaultdict(int)
        prototypes, keyed = defaultdict(set), set(filter(is_timed, things))
        for owner, instance in mesh_instances(depsgraph, things):
            key = instance.object.data.as_pointer(), areas.of_slots(instance.object)
            if key not in meshes:
                meshes[key] = _hash_mesh(instance.object, key[1])
            shapes[owner] += meshes[key]
            if instance.is_instance:
                prototypes[owner].add(instance.object.original)
                if owner not in keyed:
                    shapes[owner] += _hash_matrix(instance.matrix_world)
        for thing in things:
            uid = thing.session_uid
            shape = shapes[thing] + (0 if thing in keyed else _hash_matrix(thing.matrix_world))
            self._shape_changes[uid] = shape - self._first_shapes.setdefault(uid, shape)
            used = prototypes[thing] - {thing}
            collections = {collection for prototype in used for collection in prototype.users_collection}
            self._uses[uid] = {
                target.session_uid for target in (*used, *collections, thing.instance_collection) if target
            }


def _carried_state(scene: bpy.types.Scene, roster: Roster) -> tuple[frozenset[tuple[int, int]], object]:
    """Of what moves each part of what may be a hero or a mover; and of which objects those are."""
    heroes, groups = carriers_in(scene, roster), groups_in(scene, roster)
    states = motion_states(scene, {one.thing for one in heroes} | {group.carrier for group in groups})
    played = scene.frame_end, scene.footfall.preroll, frame_rate(scene)
    carried = [(one.thing, owners, (one.is_character, one.is_forced), one.berth) for one, owners in heroes.items()]
    motions, members = set(), set()
    for carrier, owners, kind, said in (*carried, *((one.carrier, own, (), played) for one, own in groups.items())):
        members |= {(owner.session_uid, carrier.session_uid, kind) for owner in owners}
        motions |= {(owner.session_uid, hash((states[carrier], said))) for owner in owners}
    return frozenset(motions), frozenset(members)


def _sensed_state(scene: bpy.types.Scene) -> frozenset[tuple[int, str]]:
    """Of behaviors' objects, besides shape and place: empties' sizes, kinds, purposes and custom properties."""
    classed = classed_in(scene)
    things, names = named_objects(scene).union(classed), all_strings(scene)
    said: list[tuple[bpy.types.Object, object]]
    said = [(thing, (thing.empty_display_type, thing.empty_display_size)) for thing in things if thing.type == "EMPTY"]
    said += [(thing, (thing.footfall_kind, thing.footfall_slots)) for thing in informed_in(scene)]
    said += [(thing, "classed") for thing in classed]
    said += [(thing, tuple(sorted(purposes))) for thing, purposes in purposes_in(scene).items()]
    for thing in things:
        numbers = {name: track_digest(thing, name) or getattr(thing, name) for name in OWN_NUMBERS}
        said += [(thing, numbers)] * (numbers != OWN_NUMBERS)
        said += [(thing, (index, zlib.crc32(one.tobytes()))) for index, one in enumerate(read_curves(thing, np.eye(4)))]
        said += [(thing, _lens_state(scene, thing.data))] if thing.type == "CAMERA" else []
        for name in names.intersection(thing.keys()):
            said.append((thing, (name, track_digest(thing, f'["{name}"]') or _plain(thing[name]))))
    return frozenset((thing.session_uid, str(value)) for thing, value in said)


def _lens_state(scene: bpy.types.Scene, camera: bpy.types.Camera) -> list:
    aspect = [getattr(scene.render, f"{name}_{axis}") for name in ("resolution", "pixel_aspect") for axis in "xy"]
    return aspect + [track_digest(camera, name) or getattr(camera, name) for name in _OPTICS]


def _inner_state(scene: bpy.types.Scene, areas: AreaIndex, instanced: set[int]) -> frozenset[tuple[int, str]]:
    """What is said of the objects and collections inside instances."""
    said: list[tuple[bpy.types.ID, object]] = [*marks_inside_instances(scene).items()]
    said += inside_instances(areas.of, NO_AREA).items()
    said += [(target, "hidden") for target in (*bpy.data.objects, *bpy.data.collections) if target.hide_render]
    return frozenset((target.session_uid, str(value)) for target, value in said if target.session_uid in instanced)


def _hash_mesh(evaluated: bpy.types.Object, slots: tuple[int, ...]) -> int:
    vertices, triangles = read_shape(evaluated)
    shape = zlib.crc32(triangles.tobytes(), zlib.crc32(vertices.tobytes()))
    return zlib.crc32(material_areas(evaluated, slots).tobytes(), shape) if slots else shape


def _settings_of(thing: bpy.types.Object) -> int:
    """What places and shapes an object, the same on every frame: keys stand in for the values that they drive."""
    values: list[Any] = []
    for member in (thing, *ancestors(thing)):
        values += unkeyed_transforms(member)
        values += [tuple(key.co) for curve in curves_of(member) for key in curve.keyframe_points]
    for modifier in thing.modifiers:
        values.append(modifier.show_render)
        if modifier.show_render and not modifier.show_viewport:  # the viewport does not show what it does
            names = [name for name in modifier.bl_rna.properties.keys() if name not in _DISPLAY_ONLY]  # noqa: SIM118
            values += [_plain(getattr(modifier, name)) for name in names if not name.startswith(("show_", "open_"))]
        values.append(getattr(modifier, "render_levels", 0))
    return hash(tuple(values))


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.session_uid
    if isinstance(value, bpy.types.bpy_struct | bpy.types.bpy_prop_collection):
        return None
    return repr(value[:] if isinstance(value, bpy.types.bpy_prop_array) else value)


def _hash_matrix(matrix: Any) -> int:
    return zlib.crc32(np.array(matrix).tobytes())
