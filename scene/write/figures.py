"""The model of a built-in figure: one mesh, with a plain material for each color."""

from collections.abc import Sequence

import bpy
import numpy as np

from ...sim.cast_settings import Team
from ...sim.casting.outfits import deal_colors, in_team_colors
from ...sim.characters import Character
from ...sim.editing.changes import Dye, Wish
from ...sim.people.body import human_skin
from ...sim.people.loft import Skin
from ...sim.people.looks import PARTS, Figure, hexadecimal, linear_color
from .baked import OUTPUT
from .models import RIG, Model, Part
from .rig import fill_body, fill_material
from .staging import Staging


class BuiltInModel(Model):
    def __init__(self, staging: Staging, character: Character, skin: Skin) -> None:
        super().__init__(staging, character)
        body = staging.new("objects", "Footfall Body", staging.new("meshes", f"Footfall {character.name}"))
        self.parts.append(Part("Body", staging.template(body), np.eye(4), targets=((0, "object", RIG),)))
        fill_body(body, skin, character.skeleton)
        body.modifiers.new("Armature", "ARMATURE")
        for slot in body.material_slots:
            slot.link = "OBJECT"

    def material(self, label: str, part: str, color: tuple[float, ...]) -> bpy.types.Material:
        """An earlier bake's, with whatever the user has done to it, or else a new one."""

        def make() -> bpy.types.Material:
            name = f"Footfall {label}"
            material = bpy.data.materials.get((name, None))
            if material and OUTPUT in material:
                self.staging.borrow(material)
            else:
                material = self.staging.new("materials", name)
                fill_material(material, part, color)
            return material

        return self.staging.once(label, make)


class FigureModel(BuiltInModel):
    def __init__(self, staging: Staging, character: Character, figure: Figure) -> None:
        super().__init__(staging, character, human_skin(figure))
        self.figure = figure

    def deal(self, looks: np.ndarray, rivals: np.ndarray) -> Sequence[Sequence[str]]:
        return deal_colors(self.figure, looks, rivals)

    def in_team(self, dealt: Sequence[Sequence[str]], looks: np.ndarray, team: Team) -> Sequence[Sequence[str]]:
        return in_team_colors(dealt, looks, team)

    def granted(self, choices: Sequence[str], wish: Wish) -> Sequence[str]:
        if not isinstance(wish, Dye):
            return choices
        color = hexadecimal(wish.color)
        return tuple(color if part == wish.cloth else own for part, own in zip(PARTS, choices, strict=True))

    def dress(self, things: dict[int, bpy.types.Object], choices: Sequence[str]) -> None:
        for slot, part, color in zip(things[0].material_slots, PARTS, choices, strict=True):
            slot.material = self.material(f"{part.title()} {color}", part, linear_color(part, color))
