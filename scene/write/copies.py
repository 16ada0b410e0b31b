"""The model of a user's character: copies of its objects, which share its meshes and materials."""

from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.cast_settings import ColorSettings
from ...sim.casting.outfits import deal_choices
from ...sim.characters import Character
from ...sim.editing.changes import Dye, Wish
from ...sim.errors import FootfallError
from ...sim.rigs.skeleton import PELVIS
from ..properties.generated import read_settings
from ..properties.lists import Entry
from ..read.parts import node_inputs_of, shown_parts, surface_of, targets_of, with_helpers
from ..read.placing import carrier_of, held_scales, in_armature
from ..read.rig import rig_of
from ..read.roster import ancestors
from .models import RIG, Model, Part
from .rig import TO_ARMATURE
from .shades import Shade, shaded, shifts_of
from .staging import Staging

ON_VERTICES = ("VERTEX", "VERTEX_3")  # kinds of parenting
ENVELOPE = ("head_radius", "tail_radius", "envelope_distance")


class Group(NamedTuple):
    """Alternative parts. Each choice is a part with those that are parented to it; the last choice is none."""

    weights: list[float]
    parts: list[set[int]]


class Coloring(NamedTuple):
    """Alternatives to one material: a shade of it, another material's key in the Staging, or None for itself."""

    weights: list[float]
    choices: Sequence[Shade | int | None]
    material: int  # its key in the Staging
    slots: list[tuple[int, int]]  # the part and the slot, wherever it is worn


class CopyModel(Model):
    keeps_shares = True

    def __init__(self, staging: Staging, character: Character, entry: Entry) -> None:
        super().__init__(staging, character)
        armature, wardrobe = entry.armature, entry.wardrobe
        listed = {item.part for group in wardrobe.groups for item in group.parts}
        if not (shown := shown_parts(armature, listed)):
            raise FootfallError(f'"{armature.name}" has no mesh to bake: parent one to it, or skin one with it')
        if rig_of(armature).is_bare:
            raise FootfallError(
                f'No bone of "{armature.name}" moves "{shown[0].name}": give the mesh weights, or parent it to a bone'
            )
        things = with_helpers(shown, armature)
        self._copy_bones(armature)
        self.parts = [self._part(thing, things, armature, thing in shown) for thing in things]
        groups = (_group(group, shown) for group in wardrobe.groups)
        self.groups = [group for group in groups if sum(group.weights) > 0]
        colorings = (self._coloring(rule, shown) for rule in wardrobe.colors if rule.material)
        self.colorings = [coloring for coloring in colorings if coloring.slots and sum(coloring.weights) > 0]
        self.dyes: list[Coloring] = []  # that edits ask for. A person's choices end with their numbers
        self.dye_numbers: dict[Dye, int] = {}
        self.materials = _materials_in(shown)

    def deal(self, looks: np.ndarray, rivals: np.ndarray) -> Sequence[Sequence[int]]:
        """A choice for each coloring, which shows the most, and then one for each group."""
        weights = [coloring.weights for coloring in self.colorings] + [group.weights for group in self.groups]
        return deal_choices(weights, looks, rivals).tolist()

    def granted(self, choices: Sequence[int], wish: Wish) -> Sequence[int]:
        if isinstance(wish, Dye):
            return [*choices, self._dye_number(wish)] if wish.material in self.materials else choices
        choices, index = [*choices], next((at for at, part in enumerate(self.parts) if part.name == wish.part), RIG)
        for place, group in enumerate(self.groups, len(self.colorings)):
            holders = [choice for choice, parts in enumerate(group.parts) if index in parts]
            if holders and (choices[place] in holders) != wish.is_worn:
                choices[place] = holders[0] if wish.is_worn else len(group.parts) - 1
        return choices

    def _dye_number(self, dye: Dye) -> int:
        if dye not in self.dye_numbers:
            slots, self.dye_numbers[dye] = self.materials[dye.material], len(self.dyes)
            part, slot = slots[0]
            material = self.staging.live[self.parts[part].template].material_slots[slot].material
            self.dyes.append(
                Coloring([1], [Shade(dye=dye.color, keep_skin=True)], self.staging.borrow(material), slots)
            )
        return self.dye_numbers[dye]

    def worn(self, choices: Sequence[int]) -> Sequence[int]:
        """A part that is in several groups is worn if any of them deals it."""
        picks = zip(self.groups, choices[len(self.colorings) :], strict=False)
        dealt = {index for group, choice in picks for index in group.parts[choice]}
        optional = {index for group in self.groups for parts in group.parts for index in parts}
        return [index for index in range(len(self.parts)) if index in dealt or index not in optional]

    def picks(self, choices: Sequence[int]) -> list[tuple[Coloring, int]]:
        """The colorings of a person, each with their choice of it. A later one goes over an earlier."""
        dyes = [(self.dyes[number], 0) for number in choices[len(self.colorings) + len(self.groups) :]]
        return [*zip(self.colorings, choices, strict=False), *dyes]

    def dress(self, things: dict[int, bpy.types.Object], choices: Sequence[int]) -> None:
        for coloring, choice in self.picks(choices):
            if (material := self._material(coloring, choice)) is not None:
                for slot in (things[part].material_slots[slot] for part, slot in coloring.slots if part in things):
                    slot.link = "OBJECT"
                    slot.material = material

    def _material(self, coloring: Coloring, choice: int) -> bpy.types.Material | None:
        staging, shade = self.staging, coloring.choices[choice]
        if not isinstance(shade, Shade):
            return None if shade is None else staging.live[shade]
        own = staging.live[coloring.material]
        name = f"{own.name[:50]} Shade {choice}"
        return staging.once((coloring.material, shade), lambda: staging.keep(shaded(own, shade), name))

    def _copy_bones(self, armature: bpy.types.Object) -> None:
        """How each bone holds a skin, and its scale, unless that would move a foot from where it was planted."""
        skeleton, rig = self.character.skeleton, self.staging.live[self.rig]
        scale = abs(np.linalg.det(skeleton.to_character)) ** (1 / 3)
        toes = [rig.pose.bones[skeleton.names[leg.toe]] for leg in skeleton.legs]
        bearing = {bone.name for toe in toes for bone in (toe, *toe.parent_recursive)}
        for name, held in held_scales(armature).items():
            if name in rig.pose.bones and name not in bearing:
                rig.pose.bones[name].scale = held
        for bone in rig.data.bones:
            own = armature.data.bones.get(bone.name)
            bone.use_deform = own is not None and own.use_deform
            bone.inherit_scale = (own or bone).inherit_scale
            for name in ENVELOPE if own else ():
                setattr(bone, name, getattr(own, name) * scale)

    def _part(
        self, thing: bpy.types.Object, things: list[bpy.types.Object], armature: bpy.types.Object, is_shown: bool
    ) -> Part:
        skeleton, copy = self.character.skeleton, bare_copy(self.staging, thing, is_shown)
        to_armature = np.array(Matrix(TO_ARMATURE).to_4x4()) @ skeleton.to_character
        place, indices = to_armature @ in_armature(thing, armature), {armature: RIG}
        indices |= {other: index for index, other in enumerate(things)}
        aims = (*targets_of(thing), *node_inputs_of(thing))
        targets = tuple((modifier, name, indices[target]) for modifier, name, target in aims if target in indices)
        part = Part(thing.name, self.staging.template(copy), place, None, RIG, targets, indices.get(surface_of(thing)))
        if thing.parent_type in ON_VERTICES and thing.parent in things:
            return part._replace(parent=indices[thing.parent])
        copy.parent = rig = self.staging.live[self.rig]
        copy.parent_type = "ARMATURE" if thing.parent_type == "ARMATURE" else "OBJECT"
        if carrier := carrier_of(thing, armature):
            line = (carrier, *(bone.name for bone in armature.data.bones[carrier].parent_recursive))
            held = (name for name in line if name in skeleton.names)
            copy.parent_type, copy.parent_bone = "BONE", next(held, skeleton.names[PELVIS])
            part = part._replace(bone=skeleton.names.index(copy.parent_bone))
            bone = rig.data.bones[copy.parent_bone]
            place = np.linalg.inv(bone.matrix_local @ Matrix.Translation((0, bone.length, 0))) @ place
        copy.delta_location, copy.delta_rotation_euler, copy.delta_scale = (0, 0, 0), (0, 0, 0), (1, 1, 1)
        copy.delta_rotation_quaternion, copy.matrix_basis = (1, 0, 0, 0), Matrix()
        copy.matrix_parent_inverse = Matrix(place)  # unlike a basis, this can hold a shear
        return part

    def _coloring(self, rule: Entry, things: list[bpy.types.Object]) -> Coloring:
        slots = [
            (part, index)
            for part, thing in enumerate(things)
            for index, slot in enumerate(thing.material_slots)
            if slot.material == rule.material and rule.part in (None, thing)
        ]
        choices: Sequence[Shade | int | None] = shifts_of(read_settings(ColorSettings, rule))
        weights = [1.0] * len(choices) if rule.mode == "SHIFT" else [swatch.weight for swatch in rule.swatches]
        if rule.mode == "PALETTE":
            choices = [Shade(dye=tuple(swatch.color), keep_skin=rule.keep_skin) for swatch in rule.swatches]
        elif rule.mode == "MATERIALS":
            choices = [swatch.material and self.staging.borrow(swatch.material) for swatch in rule.swatches]
        return Coloring(weights, choices, self.staging.borrow(rule.material), slots)


def bare_copy(staging: Staging, thing: bpy.types.Object, is_shown: bool) -> bpy.types.Object:
    """With nothing that moves or hides it."""
    copy = thing.copy()
    copy = staging.keep(copy.make_local() if copy.override_library else copy, "Footfall Part")
    copy.animation_data_clear()
    copy.constraints.clear()
    copy.hide_render = copy.hide_viewport = not is_shown
    copy.hide_select = copy.use_fake_user = False
    return copy


def _materials_in(things: list[bpy.types.Object]) -> dict[str, list[tuple[int, int]]]:
    """The parts and slots that have each material, by its name."""
    found: dict[str, list[tuple[int, int]]] = {}
    for part, thing in enumerate(things):
        for index, slot in enumerate(thing.material_slots):
            if slot.material:
                found.setdefault(slot.material.name, []).append((part, index))
    return found


def _group(group: Entry, things: list[bpy.types.Object]) -> Group:
    items = [item for item in group.parts if item.part in things]
    total = sum(item.weight for item in items)
    weights = [item.weight / total * (1 - group.bare) if total else 0 for item in items]
    holders = [{thing, *ancestors(thing), surface_of(thing)} for thing in things]
    parts = [{index for index, held in enumerate(holders) if item.part in held} for item in items]
    return Group([*weights, group.bare if total else float(bool(items))], [*parts, set()])
