"""A bake in the making: its people stand in a collection that no scene shows until all of them are there."""

from collections.abc import Callable, Hashable
from typing import Any

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.people.body import human_skin
from ...sim.people.looks import PARTS, Figure, Look, linear_color
from ...sim.rigs.skeleton import PELVIS, Skeleton
from .baked import DATA_KINDS, OUTPUT, adopt
from .channels import Channels, channel_paths, takes_eulers, varying
from .keyframes import add_curves, add_visibility, assign, replace_keys
from .rig import fill_armature, fill_body, fill_material

KINDS = ("objects", "collections", *DATA_KINDS)


class Staging:
    """Makes datablocks and remembers them by session id. Between `resume` and `pause` it also holds references."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.skeleton, self.paths = skeleton, channel_paths(skeleton)
        self.names: dict[int, str] = {}  # of all that was made: the name that it takes once the last bake is gone
        self.shared: dict[Hashable, int] = {}
        self.people: list[tuple[int, int]] = []  # rig and body
        self.templates: list[int] = []
        self.live: dict[int, Any] = {}

    def resume(self) -> None:
        self._find()
        if len(self.live) < len(self.names):
            raise FootfallError("The file changed during the bake: bake again")

    def pause(self) -> None:
        self.live = {}

    def discard(self) -> None:
        self._find()
        bpy.data.batch_remove(self.live.values())

    def commit(self, scene: bpy.types.Scene) -> None:
        """Replace the scene's bake with this one."""
        bpy.data.batch_remove([self.live.pop(template) for template in self.templates])
        rigs, bodies = ([self.live[made] for made in column] for column in zip(*self.people, strict=True))
        adopt(scene, self._collection(), rigs, bodies)
        self._find()
        for made, block in self.live.items():
            if block.name != self.names[made]:
                block.name = self.names[made]
        self.names = {}

    def add_person(self, name: str, look: Look, channels: Channels, frames: np.ndarray) -> bpy.types.Object:
        """An armature with an Action, and its mesh. Returns the armature."""
        rig = self._keep(self._once("rig", self._rig_template).copy(), name)
        body = self._keep(self._once(look.figure, lambda: self._body_template(look.figure)).copy(), f"{name} Body")
        body.parent = body.modifiers[0].object = rig
        for slot, part, color in zip(body.material_slots, PARTS, look.colors, strict=True):
            slot.material = self._material(part, color)
        _set_first_pose(rig, self.skeleton, channels)
        action = self._action(name, channels.rows(takes_eulers(self.skeleton)), frames)
        assign(rig, action, action.slots[0])
        for thing in (rig, body):
            self._collection().objects.link(thing)
        self.people.append((rig.session_uid, body.session_uid))
        return rig

    def limit_life(self, first: int | None, last: int | None) -> None:
        """Hide the latest person before a frame, after one, or both."""
        rig, body = (self.live[made] for made in self.people[-1])
        action = rig.animation_data.action
        self.shared = {key: made for key, made in self.shared.items() if made != action.session_uid}
        assign(body, action, add_visibility(action, first, last))

    def _find(self) -> None:
        blocks = (block for kind in KINDS for block in getattr(bpy.data, kind))
        self.live = {made: block for block in blocks if (made := block.session_uid) in self.names}

    def _keep(self, block: Any, name: str) -> Any:
        self.names[block.session_uid], self.live[block.session_uid] = name, block
        block[OUTPUT] = True
        return block

    def _once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        if key not in self.shared:
            self.shared[key] = make().session_uid
        return self.live[self.shared[key]]

    def _new(self, kind: str, name: str, *more: Any) -> Any:
        return self._keep(getattr(bpy.data, kind).new(name, *more), name)

    def _collection(self) -> bpy.types.Collection:
        return self._once("collection", lambda: self._new("collections", "Footfall Bake"))

    def _rig_template(self) -> bpy.types.Object:
        rig = self._new("objects", "Footfall Rig", self._new("armatures", "Footfall Human"))
        fill_armature(rig, self.skeleton)
        for bone, euler in zip(self.skeleton.names, takes_eulers(self.skeleton), strict=True):
            rig.pose.bones[bone].rotation_mode = "XYZ" if euler else "QUATERNION"
        self.templates.append(rig.session_uid)
        return rig

    def _body_template(self, figure: Figure) -> bpy.types.Object:
        body = self._new("objects", "Footfall Body", self._new("meshes", f"Footfall {figure.name}"))
        self.templates.append(body.session_uid)
        fill_body(body, human_skin(figure), self.skeleton)
        body.modifiers.new("Armature", "ARMATURE")
        for slot in body.material_slots:
            slot.link = "OBJECT"
        return body

    def _material(self, part: str, color: str) -> bpy.types.Material:
        """An earlier bake's, with whatever the user has done to it, or else a new one."""
        name = f"Footfall {part.title()} {color}"
        earlier = bpy.data.materials.get((name, None))
        if earlier and OUTPUT in earlier:
            return earlier

        def make() -> bpy.types.Material:
            material = self._new("materials", name)
            fill_material(material, part, linear_color(part, color))
            return material

        return self._once((part, color), make)

    def _action(self, name: str, rows: np.ndarray, frames: np.ndarray) -> bpy.types.Action:
        """A copy of an earlier person's Action, where one has the same channels and length."""
        keyed = varying(rows)
        keys = np.empty((len(keyed), len(frames), 2), np.float32)
        keys[..., 0], keys[..., 1] = frames, rows[keyed]
        shape = (keyed.tobytes(), len(frames))
        if shape in self.shared:
            action = self._keep(self.live[self.shared[shape]].copy(), name)
            replace_keys(action, keys)
        else:
            action = self._new("actions", name)
            add_curves(action, [self.paths[row] for row in keyed], keys)
            self.shared[shape] = action.session_uid
        return action


def _set_first_pose(rig: bpy.types.Object, skeleton: Skeleton, channels: Channels) -> None:
    """This is all that a constant channel needs."""
    rig.location, rig.rotation_euler.z, rig.scale = channels.location[:, 0], channels.yaw[0], (channels.scale,) * 3
    order = [skeleton.names.index(bone.name) for bone in rig.pose.bones]
    rig.pose.bones[skeleton.names[PELVIS]].location = channels.shift[:, 0]
    rig.pose.bones.foreach_set("rotation_quaternion", channels.quaternions[order, :, 0].ravel())
    rig.pose.bones.foreach_set("rotation_euler", channels.eulers[order, :, 0].ravel())
