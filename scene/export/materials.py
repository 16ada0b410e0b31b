"""The materials and textures of one export, each read once, with its names and its warnings."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import TypeAlias

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.export.delivery import Material, Mesh, Texture, Worn
from ...sim.pictures import png_of
from ..write.rig import CLOTH_ROUGHNESS, ROUGHNESS
from ..write.shades import Shade
from .images import as_bytes, check_image, file_of, pixels_of, stacked
from .meshes import Surface, read_surface
from .shading import ALPHA, WHOLE, Shading, Source

Key: TypeAlias = tuple[str, str | None] | None  # a material's name and library, or an empty slot

GRAY = (0.8, 0.8, 0.8)  # of an empty slot
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
GREEN, BLUE = 1, 2


def key_of(material: bpy.types.Material | None) -> Key:
    """It lasts while a job is paused."""
    own = material and material.original
    return own and (own.name, own.library and own.library.filepath)


class Library:
    """With `parts_finish`, roughness and metallic each get a gray map, for a format that cannot pick a channel."""

    def __init__(self, parts_finish: bool = False) -> None:
        self.parts_finish = parts_finish
        self.warnings: dict[str, None] = {}
        self._names: dict[str, dict[str, int]] = defaultdict(dict)
        self._materials: dict[Hashable, Material] = {}
        self._textures: dict[Hashable, Texture] = {}
        self._tints: dict[Material, tuple[Shade, tuple[float, ...]]] = {}  # for the colors of vertices
        self._repainted: dict[Hashable, Mesh] = {}

    @property
    def texture_count(self) -> int:
        return len(self._textures)

    def warn(self, warning: str) -> None:
        self.warnings[warning] = None

    def name(self, kind: str, wanted: str) -> str:
        """One that nothing of its kind has yet, in any case of letters."""
        counts, name = self._names[kind], wanted
        while name.lower() in counts:
            counts[wanted.lower()] += 1
            name = f"{wanted}_{counts[wanted.lower()]}"
        counts[name.lower()] = 1
        return name

    def surface_of(self, mesh: bpy.types.Mesh, keys: Sequence[Key]) -> Surface:
        """With the UVs and the colors that the material in each slot takes from it."""
        shadings = [Shading(_found(key)) if key else None for key in keys]
        uv_map = next((one.mapping.uv_map for one in shadings if one and one.pictured), "")
        paint = next((one.color.paint for one in shadings if one and one.color.paint is not None), None)
        surface = read_surface(mesh, uv_map, paint)
        surface.slots.clip(0, len(keys) - 1, out=surface.slots)
        for slot, shading in enumerate(shadings):
            is_in = surface.slots == slot
            if surface.uvs is not None and shading:
                rows = np.array(shading.mapping.rows)
                surface.uvs[is_in] = surface.uvs[is_in] @ rows[:, :2].T + rows[:, 2]
            if surface.colors is not None and not (shading and shading.color.paint is not None):
                surface.colors[is_in] = 1
        return surface

    def worn(self, mesh: Mesh, materials: Sequence[tuple[Key, Shade | None]]) -> Worn:
        """A shade of a painted material is in the colors of the vertices, so it needs a mesh of its own."""
        own = tuple(self.material(*material) for material in materials)
        tints = tuple((slot, *self._tints[one]) for slot, one in enumerate(own) if one in self._tints)
        if not tints or mesh.colors is None:
            return Worn(mesh, own)
        if (mesh, tints) not in self._repainted:
            colors = mesh.colors.copy()
            for slot, shade, factor in tints:
                vertices = np.unique(mesh.triangles[mesh.slots == slot])
                colors[vertices, :3] = shade.of_pixels(mesh.colors[vertices, :3] * factor).clip(0, 1)
            self._repainted[mesh, tints] = replace(mesh, name=self.name("mesh", mesh.name), colors=colors)
        return Worn(self._repainted[mesh, tints], own)

    def plain(self, name: str, part: str, color: tuple[float, ...]) -> Material:
        """One of the built-in ones."""
        if name not in self._materials:
            roughness = ROUGHNESS.get(part, CLOTH_ROUGHNESS)
            self._materials[name] = Material(self.name("material", name), (*color, 1), roughness)
        return self._materials[name]

    def material(self, key: Key, shade: Shade | None = None) -> Material:
        if key is None:
            return self.plain("Plain", "", GRAY)
        if (key, shade) not in self._materials:
            self._materials[key, shade] = self._read(_found(key), shade)
        return self._materials[key, shade]

    def _read(self, material: bpy.types.Material, shade: Shade | None) -> Material:
        shading = Shading(material)
        self._check(material.name, shading)
        color, alpha = shading.color, shading.alpha
        code = zlib.crc32(repr(shade).encode()) >> 8  # a count would give one name to two shades in two slices
        name = self.name("material", f"{material.name} {code:06X}" if shade else material.name)
        is_plain = not color.image and color.paint is None
        value = color.value if shade is None else shade.of(color.value) if is_plain else WHOLE
        finish = shading.roughness, shading.metallic
        means = (_channel(one).mean() if self.parts_finish else 1 for one in finish)  # for a reader that drops maps
        numbers = *value[:3], alpha.value[0], *(one.value[0] * mean for one, mean in zip(finish, means, strict=True))
        *tint, roughness, metallic = np.clip(numbers, 0, 1).tolist()
        is_clear = tint[ALPHA] < 1 or bool(alpha.image and _channel(alpha).min() < 1)
        maps = self._maps(name, shading, shade if color.image else None)
        made = Material(name, tuple(tint), roughness, metallic, shading.emission.value[:3], is_clear, maps)
        if shade and not color.image and not is_plain:
            self._tints[made] = shade, color.value[:3]
        return made

    def _maps(self, name: str, shading: Shading, shade: Shade | None) -> dict[str, Texture]:
        maps = {}
        if shading.color.image or shading.alpha.image:
            maps["color"] = self._color_map(name, shading.color, shading.alpha, shade)
        if self.parts_finish:
            sources = {"roughness": shading.roughness, "metallic": shading.metallic}
            maps |= {use: self._gray_map(f"{name} {use}", source) for use, source in sources.items() if source.image}
        elif shading.roughness.image or shading.metallic.image:
            maps["finish"] = self._finish_map(name, shading.roughness, shading.metallic)
        if shading.normal.image:
            maps["normal"] = self._whole(shading.normal.image, False)
        if shading.emission in shading.pictured:
            maps["emission"] = self._whole(shading.emission.image, True)
        return maps

    def _check(self, name: str, shading: Shading) -> None:
        for source in shading.pictured:
            check_image(source.image, name)
            if source.image.source in ("TILED", "MOVIE", "SEQUENCE"):
                self.warn(f'Only one tile or frame of the image "{source.image.name}" is exported')
            if source.mapping != shading.mapping:
                self.warn(f'The images of the material "{name}" are all exported with the mapping of the first')
        if shading.lost:
            nodes = ", ".join(f'"{node}"' for node in dict.fromkeys(shading.lost))
            self.warn(f'The material "{name}" is exported without the work of {nodes}: bake it to an image texture')

    def _color_map(self, name: str, color: Source, alpha: Source, shade: Shade | None) -> Texture:
        is_own_alpha = not alpha.image or (alpha.image, alpha.channel) == (color.image, ALPHA)
        if is_own_alpha and shade is None and color.channel is None:
            return self._whole(color.image, True)

        def make() -> np.ndarray:
            is_whole = color.image and color.channel is None
            light = pixels_of(color.image)[..., :3] if is_whole else _channel(color).repeat(3, axis=2)
            light = shade.of_pixels(light * np.array(color.value[:3], np.float32)) if shade else light
            return as_bytes(stacked(light, _channel(alpha)) if alpha.image else light, True)

        return self._made((_identity(color), color.value, _identity(alpha), shade), f"{name} color", make)

    def _finish_map(self, name: str, roughness: Source, metallic: Source) -> Texture:
        if (roughness.image, roughness.channel, metallic.channel) == (metallic.image, GREEN, BLUE):
            return self._whole(roughness.image, False)
        sources = Source(), roughness, metallic
        return self._made(
            tuple(map(_identity, sources)), f"{name} finish", lambda: as_bytes(stacked(*map(_channel, sources)), False)
        )

    def _gray_map(self, name: str, source: Source) -> Texture:
        """It has the value in it, as it takes the value's place."""
        factor = source.value[0]
        return self._made(
            ("gray", _identity(source), factor), name, lambda: as_bytes(factor * _channel(source).repeat(3, 2), False)
        )

    def _whole(self, image: bpy.types.Image, is_color: bool) -> Texture:
        key, name = (image.session_uid, is_color), PurePath(image.name).stem
        if key not in self._textures and (file := file_of(image, is_color)):
            self._textures[key] = Texture(self._file_name(name) + file[0], file[1])
        return self._made(key, name, lambda: as_bytes(pixels_of(image), is_color))

    def _made(self, key: Hashable, name: str, make: Callable[[], np.ndarray]) -> Texture:
        if key not in self._textures:
            self._textures[key] = Texture(f"{self._file_name(name)}.png", png_of(make()))
        return self._textures[key]

    def _file_name(self, name: str) -> str:
        return self.name("texture", re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "texture")


def _found(key: tuple[str, str | None]) -> bpy.types.Material:
    if (material := bpy.data.materials.get(key)) is None:
        raise FootfallError(f'The material "{key[0]}" was removed during the export: export again')
    return material


def _identity(source: Source) -> Hashable:
    return source.image and (source.image.session_uid, source.channel)


def _channel(source: Source) -> np.ndarray:
    """(H, W, 1): the image as a number, or a single 1 if there is none."""
    if not source.image:
        return np.ones((1, 1, 1), np.float32)
    pixels = pixels_of(source.image)
    return (pixels[..., :3] @ LUMINANCE if source.channel is None else pixels[..., source.channel])[..., None]
