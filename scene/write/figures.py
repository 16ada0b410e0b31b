"""The model of a built-in figure: one mesh, with a plain material for each color."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.cast_settings import Team
from ...sim.casting.outfits import deal_colors, in_team_colors
from ...sim.characters import Character
from ...sim.editing.changes import Dye, Wish
from ...sim.people.body import human_skin
from ...sim.people.loft import BODY, Skin
from ...sim.people.looks import PARTS, Figure, hexadecimal, linear_color
from .baked import OUTPUT
from .models import RIG, Model, Part
from .rig import fill_body, fill_material
from .staging import Staging


class Color(NamedTuple):
    name: str  # of its material
    part: str
    color: tuple[float, ...]  # linear


def earlier_material(name: str) -> bpy.types.Material | None:
    """An earlier bake's, with whatever the user has done to it."""
    material = bpy.data.materials.get((name, None))
    return material if material and OUTPUT in material else None


def mesh_name(character: str, part: str) -> str:
    return character if part == BODY else f"{character} {part}"


class BuiltInModel(Model):
    """Its objects are made when they are first needed: an export takes its skins and its colors as they are."""

    def __init__(self, staging: Staging, character: Character, skins: dict[str, Skin], height: float) -> None:
        super().__init__(staging, character)
        self.skins, self.height = skins, height  # by the name of each part; m

    @cached_property
    def parts(self) -> list[Part]:  # type: ignore[override]
        return [self._part(name, skin) for name, skin in self.skins.items()]

    def _part(self, name: str, skin: Skin) -> Part:
        staging, character = self.staging, self.character
        mesh = staging.new("meshes", f"Footfall {mesh_name(character.name, name)}")
        body = staging.new("objects", f"Footfall {name}", mesh)
        fill_body(body, skin, character.skeleton)
        body.modifiers.new("Armature", "ARMATURE")
        for slot in body.material_slots:
            slot.link = "OBJECT"
        return Part(name, staging.template(body), np.eye(4), targets=((0, "object", RIG),))

    def worn(self, choices: Sequence[str]) -> Sequence[int]:
        return range(len(self.skins))

    def colors(self, choices: Sequence[str], part: int) -> Sequence[Color]:
        """For each material slot of one of its parts."""
        raise NotImplementedError

    def dress(self, things: dict[int, bpy.types.Object], choices: Sequence[str]) -> None:
        for part, thing in things.items():
            for slot, color in zip(thing.material_slots, self.colors(choices, part), strict=True):
                slot.material = self.staging.once(color.name, partial(self._material, *color))

    def _material(self, name: str, part: str, color: tuple[float, ...]) -> bpy.types.Material:
        if material := earlier_material(name):
            self.staging.borrow(material)
        else:
            material = self.staging.new("materials", name)
            fill_material(material, part, color)
        return material


class FigureModel(BuiltInModel):
    def __init__(self, staging: Staging, character: Character, figure: Figure) -> None:
        super().__init__(staging, character, {BODY: human_skin(figure)}, figure.height)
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

    def colors(self, choices: Sequence[str], part: int) -> Sequence[Color]:
        return list(map(_color, PARTS, choices))


@cache
def _color(part: str, name: str) -> Color:
    return Color(f"Footfall {part.title()} {name}", part, linear_color(part, name))
