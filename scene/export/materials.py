"""The materials and textures of one export, each read once, with its names and its warnings."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from pathlib import PurePath
from typing import TypeAlias

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.export.delivery import Material, Texture
from ...sim.pictures import png_of
from ..write.rig import CLOTH_ROUGHNESS, ROUGHNESS
from ..write.shades import Shade
from .images import as_bytes, check_image, file_of, pixels_of, stacked
from .shading import ALPHA, Shading, Source

Key: TypeAlias = tuple[str, str | None] | None  # a material's name and library, or an empty slot

GRAY = (0.8, 0.8, 0.8)  # of an empty slot
LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
GREEN, BLUE = 1, 2


def key_of(material: bpy.types.Material | None) -> Key:
    """It lasts while a job is paused."""
    own = material and material.original
    return own and (own.name, own.library and own.library.filepath)


class Library:
    def __init__(self) -> None:
        self.warnings: dict[str, None] = {}
        self._names: dict[str, dict[str, int]] = defaultdict(dict)
        self._materials: dict[Hashable, Material] = {}
        self._textures: dict[Hashable, Texture] = {}

    def __len__(self) -> int:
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

    def layers_of(self, keys: Iterable[Key]) -> tuple[str, str | None]:
        """The UV map and the color attribute that some materials take, as `read_surface` names them."""
        colors = [Shading(_found(key)).color for key in keys if key]
        paints = (color.paint for color in colors if color.paint is not None)
        return next((color.uv_map for color in colors if color.image), ""), next(paints, None)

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
        color, alpha, emission = shading.color, shading.alpha, shading.emission
        emission = emission if any(emission.value[:3]) else Source(emission.value)
        self._check(material.name, shading, emission)
        name = self.name("material", f"{material.name} Shade" if shade else material.name)
        maps, value = {}, shade.of(color.value) if shade else color.value
        if color.image or alpha.image:
            maps["color"] = self._color_map(name, color, alpha, shade if color.image else None)
            value = Source().value if shade and color.image else value
        if shading.roughness.image or shading.metallic.image:
            maps["finish"] = self._finish_map(name, shading.roughness, shading.metallic)
        for role, source in (("normal", shading.normal), ("emission", emission)):
            maps |= {role: self._whole(source.image, role == "emission")} if source.image else {}
        *tint, roughness, metallic = np.clip(
            (*value[:3], alpha.value[0], shading.roughness.value[0], shading.metallic.value[0]), 0, 1
        ).tolist()
        is_clear = tint[ALPHA] < 1 or bool(alpha.image and _channel(alpha).min() < 1)
        return Material(name, tuple(tint), roughness, metallic, emission.value[:3], is_clear, maps)

    def _check(self, name: str, shading: Shading, emission: Source) -> None:
        for source in (shading.color, shading.alpha, shading.roughness, shading.metallic, shading.normal, emission):
            if source.image:
                check_image(source.image, name)
                if source.image.source in ("TILED", "MOVIE", "SEQUENCE"):
                    self.warn(f'Only one tile or frame of the image "{source.image.name}" is exported')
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
