"""USD as text, by the `pxr` module that Blender's own builds hold."""

from pathlib import Path

import bpy

from ....sim.errors import FootfallError

bpy.utils.expose_bundled_modules()
try:
    from pxr import Sdf, Tf
except ImportError as error:
    raise FootfallError(
        "This Blender has no Python module for USD (pxr), which a .usda needs: export .usdc or .usdz"
    ) from error


def convert(binary: Path, text: Path) -> None:
    try:
        Sdf.Layer.OpenAsAnonymous(str(binary)).Export(str(text))
    except Tf.ErrorException as error:
        raise OSError(None, error.args[0].commentary) from error
