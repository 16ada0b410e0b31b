"""Props in a bake: keyed copies of the user's objects, which share their data, and the built-in ones."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.errors import FootfallError
from ...sim.people.props import prop_mesh
from ...sim.poses import Carried
from ...sim.recording import Recording, rows_of
from ...sim.rigs.quaternions import multiply, rotate
from ..promoting.changes import HANDLERS, PROP
from ..read.geometry import read_parts
from ..read.roster import Use, ancestors
from ..read.stage import as_rendered
from ..read.things import read_things, sight
from ..units import metres_per_unit
from .baked import LEDGER, hide_for_bake, own_visibility
from .copies import bare_copy
from .keyframes import VISIBILITY
from .passages import Passages
from .rig import fill_material
from .staging import Staging

MOVING = [
    (path, index, "Prop") for path, size in (("location", 3), ("rotation_quaternion", 4)) for index in range(size)
]
SHOWING = [(path, 0, "Prop") for path in VISIBILITY]


class Original(NamedTuple):
    """A prop as it rests."""

    name: str
    templates: list[int]  # keys in the Staging: its own, and then those of what is parented to it
    offset: np.ndarray  # (3,) m from the origin of the prop's own space to the object's
    turn: np.ndarray  # (4,)
    scale: np.ndarray  # (3,) metres in a unit of the object
    objects: tuple[int, ...] = ()  # the session_uids of the user's

    def moves(self, carried: Carried) -> tuple[np.ndarray, np.ndarray]:
        """The object's places (T, 3) in metres, and its turns (T, 4)."""
        return carried.places + carried.size * rotate(carried.turns, self.offset), multiply(carried.turns, self.turn)


class Props:
    def __init__(self, scene: bpy.types.Scene, staging: Staging, recording: Recording) -> None:
        self.staging, self.recording, self.unit = staging, recording, metres_per_unit(scene)
        self.originals = read_originals(scene, staging, {prop.name for prop in recording.props})
        self.built_in: dict[str, Original] = {}
        self.passages: Passages[tuple[int, str]] = Passages(recording)  # with a place in the Staging, and a name
        self.taken: set[str] = set()

    def add(self, name: str, carried: Carried, frames: np.ndarray, comes: bool, goes: bool) -> None:
        """Give the latest person a built-in prop, or note what they do with one of the scene's, for `join`.

        `comes` and `goes` say whether their life begins and ends within the shot.
        """
        person = len(self.staging.people) - 1, name
        if own := self.passages.add(person, carried, frames, comes, goes):
            self._add_copy(person, self.built_in_prop(str(own.prop)), own, frames)

    def add_leftovers(self, name: str, frame: int) -> None:
        """Give the latest person the scene's props that were last put down, or carried off, in the pre-roll."""
        self.passages.add_leftovers((len(self.staging.people) - 1, name), frame)

    def join(self, prop: int) -> None:
        """One copy of a scene's prop for all who handle it. It has no keys while it rests."""
        (person, frames, whole), listed = self.passages.joined(prop), self.recording.props[prop]
        made = self.staging.people[person[0]]
        count, handlers = len(made), np.unique(rows_of(self.recording.handlings, prop, "prop")["agent"]).tolist()
        self._add_copy(person, self.originals[listed.name], whole, frames)
        for copy in (self.staging.live[key] for key in made[count:]):
            copy[PROP], copy[HANDLERS] = "" if listed.is_copy else listed.name, handlers
        self.taken |= set() if listed.is_copy else {listed.name}

    def hide_originals(self, scene: bpy.types.Scene, ledger: str = LEDGER) -> None:
        """Once the bake is the scene's."""
        taken = {key for name in self.taken for key in self.originals[name].objects}
        things = [thing for thing in scene.objects if thing.session_uid in taken] if taken else []
        hide_for_bake(scene, things, ledger)

    def _add_copy(self, person: tuple[int, str], original: Original, carried: Carried, frames: np.ndarray) -> None:
        staging, name = self.staging, original.name[:24]
        places, turns = original.moves(carried)
        moves = np.c_[places / self.unit, turns].T
        showing = [] if carried.is_shown.all() else SHOWING
        hidden = np.tile(~carried.is_shown, (len(showing), 1))
        root = self._copy(original.templates[0], person, name)
        root.location, root.rotation_quaternion = moves[:3, 0], moves[3:, 0]
        root.scale = original.scale * carried.size / self.unit
        staging.animate(root, MOVING + showing, np.r_[moves, hidden], frames)
        for number, template in enumerate(original.templates[1:], 1):
            child = self._copy(template, person, f"{name} {number}")
            child.parent, child.matrix_parent_inverse = root, staging.live[template].matrix_parent_inverse
            if showing and not child.hide_render:
                staging.animate(child, showing, hidden, frames)

    def _copy(self, template: int, person: tuple[int, str], part: str) -> bpy.types.Object:
        copy = self.staging.keep(self.staging.live[template].copy(), f"{person[1]} {part}")
        self.staging.attach(copy, part, person[0])
        return copy

    def built_in_prop(self, name: str) -> Original:
        if name not in self.built_in:
            thing = self.staging.new("objects", "Footfall Prop", _built_in_mesh(self.staging, name))
            thing.rotation_mode = "QUATERNION"
            self.built_in[name] = built_in_original(name, [self.staging.template(thing)])
        return self.built_in[name]


def built_in_original(name: str, templates: list[int]) -> Original:
    return Original(name.title(), templates, np.zeros(3), np.eye(4)[0], np.ones(3))


def _built_in_mesh(staging: Staging, name: str) -> bpy.types.Mesh:
    vertices, faces, colors = prop_mesh(name)
    mesh, (shades, indices) = (
        staging.new("meshes", f"Footfall {name.title()}"),
        np.unique(colors, axis=0, return_inverse=True),
    )
    mesh.from_pydata(vertices.tolist(), [], faces)
    mesh.polygons.foreach_set("material_index", indices.ravel().astype(np.int32))
    for number, color in enumerate(shades.tolist(), 1):
        mesh.materials.append(material := staging.new("materials", f"Footfall {name.title()} {number}"))
        fill_material(material, "prop", tuple(color))
    return mesh


def read_originals(scene: bpy.types.Scene, staging: Staging, names: set[str]) -> dict[str, Original]:
    if not names:
        return {}
    if lost := sorted(names.difference(scene.objects.keys())):
        raise FootfallError(f'The prop "{lost[0]}" has been removed or renamed: simulate again')
    families = {(root := scene.objects[name]): [root] for name in names}
    for thing in scene.objects:
        for root in families.keys() & ancestors(thing):
            families[root].append(thing)
    roster = {thing: Use(None) for family in families.values() for thing in family}
    with as_rendered(scene, roster) as depsgraph:
        seen = sight(scene, depsgraph, set(roster), read_parts(scene, depsgraph, roster))
    things, visibility, originals = read_things(scene, seen, set(), set(), {}), own_visibility(scene), {}
    for root, family in families.items():
        place, turn, scale = Matrix(seen[root].matrix).decompose()
        to_root = Matrix.LocRotScale(place, turn, scale).inverted_safe()
        templates = [_template(staging, thing, to_root @ Matrix(seen[thing].matrix), visibility) for thing in family]
        offset, objects = np.array(place) - things[root.session_uid].base, tuple(thing.session_uid for thing in family)
        originals[root.name] = Original(root.name, templates, offset, np.array(turn), np.array(scale), objects)
    return originals


def _template(staging: Staging, thing: bpy.types.Object, place: Matrix, visibility: dict) -> int:
    copy = bare_copy(staging, thing, is_shown=True)
    copy.hide_viewport, copy.hide_render = visibility.get(thing, (thing.hide_viewport, thing.hide_render))
    copy.parent, copy.rotation_mode = None, "QUATERNION"
    copy.delta_location, copy.delta_rotation_quaternion, copy.delta_scale = (0, 0, 0), (1, 0, 0, 0), (1, 1, 1)
    copy.matrix_basis, copy.matrix_parent_inverse = Matrix(), place
    return staging.template(copy)
