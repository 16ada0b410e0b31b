"""Blender's images as the bytes of files, or as pixels."""

from pathlib import Path

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.pictures import GAMMA_BEND, PNG_START, srgb_of

STARTS = {".png": PNG_START, ".jpg": b"\xff\xd8\xff"}


def check_image(image: bpy.types.Image, material: str) -> None:
    if not image.size[0]:
        fault = "cannot be read" if image.packed_file or _path_of(image).is_file() else "is missing"
        raise FootfallError(
            f'The image "{image.name}" of the material "{material}" {fault}, at "{_path_of(image)}": '
            "use File > External Data > Find Missing Files, or replace it"
        )


def file_of(image: bpy.types.Image, is_color: bool) -> tuple[str, bytes] | None:
    """The ending and the bytes of its own file, if an engine can take that as it is."""
    is_encoded = image.colorspace_settings.name == "sRGB" if is_color else image.colorspace_settings.is_data
    if image.source != "FILE" or image.is_dirty or not is_encoded:
        return None
    try:
        data = image.packed_file.data if image.packed_file else _path_of(image).read_bytes()
    except OSError:
        return None  # its file has gone since Blender loaded it, and the pixels are still there
    return next(((suffix, data) for suffix, start in STARTS.items() if data.startswith(start)), None)


def pixels_of(image: bpy.types.Image) -> np.ndarray:
    """(H, W, 4) as a shader gets them, from the bottom up."""
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.channels < 4:
        pixels = np.dstack([pixels[..., np.arange(3) % image.channels], np.ones(pixels.shape[:2], np.float32)])
    if not image.is_float and image.colorspace_settings.name == "sRGB":
        levels = np.linspace(0, 1, 256, dtype=np.float32)
        lights = np.where(levels < GAMMA_BEND, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)
        pixels[..., :3] = lights[np.rint(255 * pixels[..., :3]).astype(np.uint8)]
    return pixels


def as_bytes(pixels: np.ndarray, is_color: bool) -> np.ndarray:
    """(H, W, C) uint8 from the top down, with colors in sRGB."""
    pixels = np.nan_to_num(pixels[::-1]).clip(0, 1)
    if is_color:
        light = pixels[..., :3]
        pixels[..., :3] = srgb_of(light)
    return np.rint(255 * pixels).astype(np.uint8)


def stacked(*layers: np.ndarray) -> np.ndarray:
    """The channels of several (H, W, C), at the size of the largest."""
    height, width = np.max([layer.shape[:2] for layer in layers], axis=0)
    picks = ((np.arange(height) * len(one) // height, np.arange(width) * one.shape[1] // width) for one in layers)
    return np.dstack([layer[rows][:, columns] for layer, (rows, columns) in zip(layers, picks, strict=True)])


def _path_of(image: bpy.types.Image) -> Path:
    return Path(bpy.path.abspath(image.filepath, library=image.library))
