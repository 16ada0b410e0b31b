"""The skinned form: each person's own meshes, which Geometry Nodes deform from a table of their bones' matrices."""

from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.instancing.skinning import skin_matrices
from ...sim.poses import Poses
from ..read.parts import targets_of
from ..write.channels import FAR, OBJECT_GROUP, anchored
from ..write.models import RIG, Model, Outfit
from ..write.rig import FRONT
from .parts import read_rest, stand_in
from .trees import bind, wire_skin
from .wiring import play_with, set_inputs, table_of

TRAVEL = [*(("location", axis, OBJECT_GROUP) for axis in range(3)), ("rotation_euler", 2, OBJECT_GROUP)]
MODIFIER = "Footfall"


def can_be_skinned(model: Model) -> bool:
    """Whether plain skinning gives just what its armature would."""
    live = model.staging.live
    if any(tuple(bone.scale) != (1, 1, 1) for bone in live[model.rig].pose.bones):
        return False
    for part in model.parts:
        thing = live[part.template]
        armatures = [modifier for modifier in thing.modifiers if modifier.type == "ARMATURE"]
        keys = getattr(thing.data, "shape_keys", None)
        if (
            thing.type not in ("MESH", "EMPTY")
            or part.parent != RIG
            or thing.particle_systems
            or thing.instance_collection
        ):
            return False
        if len(part.targets) > len(armatures) or len(list(targets_of(thing))) > len(armatures) or len(armatures) > 1:
            return False
        if any(one.use_deform_preserve_volume for one in armatures) or (keys and keys.animation_data):
            return False
    return True


class Skinner:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._builds: dict[int, dict[int, tuple[int, np.ndarray]]] = {}

    def add_person(
        self, name: str, outfit: Outfit, poses: Poses, frames: np.ndarray, unit: float, home: np.ndarray
    ) -> bpy.types.Object:
        """As a Model's, with an empty in place of the armature."""
        model, staging, skeleton = self.model, self.model.staging, self.model.character.skeleton
        if outfit.build not in self._builds:
            self._builds[outfit.build] = self._templates(outfit.build)
        worn = {index: one for index in model.worn(outfit.choices) if (one := self._builds[outfit.build].get(index))}
        poses = anchored(poses, skeleton, unit, home) if np.abs(home).max() > FAR else poses
        root = staging.new("objects", name, None)
        staging.add_person(root)
        root.scale, root.empty_display_size = (poses.size / unit,) * 3, 0.2
        staging.animate(root, TRAVEL, np.vstack([poses.places.T / unit, poses.facings - FRONT]), frames)
        matrices = skin_matrices(skeleton, poses.rotations, poses.shifts)
        rows = np.concatenate([np.reshape([back for _, back in worn.values()], (-1, 4, 4)), *matrices])
        table, bones, first = (
            staging.store(table_of(staging, f"{name} Bones", matrix=rows)),
            matrices.shape[1],
            int(frames[0]),
        )
        timing = {"start": len(worn) - first * bones, "bones": bones, "first": first, "last": int(frames[-1])}
        things = {}
        for number, (index, (template, _)) in enumerate(worn.items()):
            things[index] = thing = staging.keep(staging.live[template].copy(), f"{name} {model.parts[index].name}")
            staging.attach(thing, model.parts[index].name)
            thing.parent = root
            thing.matrix_parent_inverse = Matrix(model.parts[index].place)
            set_inputs(thing.modifiers[MODIFIER], table=table, home=number, **timing)
        model.dress(things, outfit.choices)
        return root

    def _templates(self, build: int) -> dict[int, tuple[int, np.ndarray]]:
        """For each part that shows: its key in the Staging, and the matrix from character space to its own."""
        model, staging, templates = self.model, self.model.staging, {}
        with stand_in(model, build) as (rig, things):
            later = {index: _hold_back(thing) for index, thing in things.items()}
            for index, part in read_rest(model, rig, things).items():
                thing, count = things[index], part.bound.bones.shape[1]
                bind(mesh := staging.live[part.mesh], part.bound)
                for modifier in list(thing.modifiers):
                    if modifier.name in later[index]:
                        modifier.show_viewport = later[index][modifier.name]
                    else:
                        thing.modifiers.remove(modifier)
                thing.data, thing.parent, thing.parent_type, thing.matrix_basis = mesh, None, "OBJECT", Matrix()
                play_with(staging, thing, f"Footfall Skin {count}", partial(wire_skin, influences=count))
                thing.modifiers.move(len(thing.modifiers) - 1, 0)
                templates[index] = thing.session_uid, np.linalg.pinv(part.place)
        return templates


def _hold_back(thing: bpy.types.Object) -> dict[str, bool]:
    """Leave on, as they render, only the modifiers before the armature's. Returns whether each after it was on."""
    kinds = [modifier.type for modifier in thing.modifiers]
    turn = kinds.index("ARMATURE") if "ARMATURE" in kinds else len(kinds)
    later = {modifier.name: modifier.show_viewport for modifier in thing.modifiers[turn + 1 :]}
    for number, modifier in enumerate(thing.modifiers):
        modifier.show_viewport = modifier.show_render and number < turn
        if modifier.type == "SUBSURF" and number < turn:
            modifier.levels = modifier.render_levels
    return later
