"""A character as the objects that each of its people is a copy of. Built-in figures and users' rigs share this."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.cast_settings import Team
from ...sim.characters import Character
from ...sim.editing.changes import Wish
from ...sim.poses import Poses
from ...sim.rigs.skeleton import PELVIS
from .builds import mesh_of_build, swell_of
from .channels import Channels, Encoder
from .rig import fill_armature
from .staging import Staging
from .tolerances import flesh_reaches, tolerances_of

RIG = -1  # in place of a part's index


class Part(NamedTuple):
    """One object under the armature. Other parts are known by index."""

    name: str
    template: int  # its key in the Staging
    place: np.ndarray  # (4, 4): from its own space to the armature's, at rest
    bone: int | None = None  # that carries it rigidly
    parent: int = RIG
    targets: tuple[tuple[int, str, int], ...] = ()  # which modifier, its property or input, and the part or RIG
    surface: int | None = None  # the part that it grows on, if it is hair


class Outfit(NamedTuple):
    build: int  # in steps of BUILD_STEP
    choices: Sequence[Any]  # what the model's `deal` gave


class Model:
    """A subclass gives `parts`, and says what its people wear."""

    parts: list[Part]

    keeps_shares = False  # whether `deal` evens out its choices over all who are dealt together

    def __init__(self, staging: Staging, character: Character) -> None:
        self.staging, self.character = staging, character
        self.reduction = 0.0  # m by which dropping keys may move a vertex; set before the first person is added
        self.keys_kept = self.keys_dropped = 0
        self.swells: dict[int, np.ndarray] = {}  # by part, once a build has needed them

    @cached_property
    def rig(self) -> int:
        """The key in the Staging of the armature that each person's is a copy of. It is made when first needed."""
        staging = self.staging
        rig = staging.new("objects", "Footfall Rig", staging.new("armatures", f"Footfall {self.character.name}"))
        fill_armature(rig, self.character.skeleton)
        return staging.template(rig)

    @cached_property
    def order(self) -> np.ndarray:
        return np.array(
            [self.character.skeleton.names.index(bone.name) for bone in self.staging.live[self.rig].pose.bones]
        )

    def deal(self, looks: np.ndarray, rivals: np.ndarray) -> Sequence[Sequence[Any]]:
        """The choices of each person, unlike those of its rivals."""
        raise NotImplementedError

    def in_team(self, dealt: Sequence[Sequence[Any]], looks: np.ndarray, team: Team) -> Sequence[Sequence[Any]]:
        """The same choices in a crowd's team colors, which only built-in figures wear."""
        return dealt

    def granted(self, choices: Sequence[Any], wish: Wish) -> Sequence[Any]:
        """The choices with one thing changed by an edit, if this character has that thing."""
        return choices

    def worn(self, choices: Sequence[Any]) -> Sequence[int]:
        return range(len(self.parts))

    def dress(self, things: dict[int, bpy.types.Object], choices: Sequence[Any]) -> None:
        """Set the materials of a person's parts."""
        raise NotImplementedError

    @cached_property
    def encoder(self) -> Encoder:
        skeleton, live = self.character.skeleton, self.staging.live
        if not self.reduction:
            return Encoder(skeleton)
        reaches = [flesh_reaches(skeleton, live[part.template], part.place, part.bone) for part in self.parts]
        flesh = np.max([np.zeros(len(skeleton.names)), *reaches], axis=0)
        return Encoder(skeleton, tolerances_of(skeleton, flesh, self.reduction))

    def add_person(
        self, name: str, outfit: Outfit, poses: Poses, frames: np.ndarray, unit: float, home: np.ndarray | None = None
    ) -> bpy.types.Object:
        """An armature with an Action, and its meshes. Returns the armature.

        `frames` are in a row, `unit` is the scene's, in metres, and `home` is the Encoder's, or else the first place.
        """
        staging = self.staging
        channels = self.encoder.channels(poses, int(frames[0]), unit, poses.places[0] if home is None else home)
        rig = self.add_rig(name)
        self._set_first_pose(rig, channels)
        staging.key(rig, channels.paths, channels.keys)
        self.keys_kept += sum(map(len, channels.keys))
        self.keys_dropped += channels.dropped
        self.dress(self.add_parts(rig, name, outfit.build, self.worn(outfit.choices)), outfit.choices)
        return rig

    def add_rig(self, name: str) -> bpy.types.Object:
        """The armature of a new person, at rest."""
        rig = self.staging.keep(self.staging.live[self.rig].copy(), name)
        self.staging.add_person(rig)
        return rig

    def add_parts(
        self, rig: bpy.types.Object, name: str, build: int, parts: Sequence[int]
    ) -> dict[int, bpy.types.Object]:
        """Give the latest person some parts, in their own materials."""
        things = {index: self._copy(index, name, build) for index in parts}
        for index, thing in things.items():
            self._connect(self.parts[index], thing, things | {RIG: rig})
        return things

    def _copy(self, index: int, name: str, build: int) -> bpy.types.Object:
        staging, part = self.staging, self.parts[index]
        template = staging.live[part.template]
        if build and template.type == "MESH":
            template = staging.once((part.template, build), lambda: self._template_of_build(index, build))
        thing = staging.keep(template.copy(), f"{name} {part.name}")
        staging.attach(thing, part.name)
        return thing

    def _template_of_build(self, index: int, build: int) -> bpy.types.Object:
        staging, part = self.staging, self.parts[index]
        original = staging.live[part.template]
        if index not in self.swells:
            self.swells[index] = swell_of(original, self.character.skeleton, part.place, part.bone)
        if not self.swells[index].any():
            return original
        template = staging.keep(original.copy(), "Footfall Part")
        staging.template(template)
        mesh = mesh_of_build(original.data, self.swells[index], build)
        template.data = staging.keep(mesh, f"Footfall {self.character.name[:20]} {part.name[:20]} {build:+}")
        return template

    def _connect(self, part: Part, thing: bpy.types.Object, things: dict[int, bpy.types.Object]) -> None:
        """Blender forgets the rest of a parenting when the parent is set."""
        kind, inverse = thing.parent_type, Matrix(thing.matrix_parent_inverse)
        thing.parent = things[part.parent]
        thing.parent_type, thing.matrix_parent_inverse = kind, inverse
        for modifier, name, target in part.targets:
            set_target(thing.modifiers[modifier], name, things.get(target))
        if part.surface is not None:  # it is the data that names the surface. Its copies share their points
            thing.data = self.staging.keep(thing.data.copy(), self.staging.names[thing.session_uid])
            thing.data.surface = things.get(part.surface)

    def _set_first_pose(self, rig: bpy.types.Object, channels: Channels) -> None:
        rig.location, rig.rotation_euler.z, rig.scale = channels.location, channels.yaw, (channels.scale,) * 3
        bones = rig.pose.bones
        bones[self.character.skeleton.names[PELVIS]].location = channels.shift
        bones.foreach_set("rotation_quaternion", channels.quaternions[self.order].ravel())


def set_target(modifier: bpy.types.Modifier, name: str, target: bpy.types.Object | None) -> None:
    """`name` is that of a property, or of an input of Geometry Nodes."""
    if modifier.type != "NODES":
        setattr(modifier, name, target)
    elif hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, name).value = target
    else:
        modifier[name] = target  # Blender 4
