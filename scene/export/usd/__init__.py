"""A crowd as USD, written with the `pxr` module that Blender's own builds hold."""

import bpy

from ....sim.errors import FootfallError

bpy.utils.expose_bundled_modules()
try:
    import pxr  # noqa: F401
except ImportError as error:
    raise FootfallError(
        "This Blender has no Python module for USD (pxr): use a build from blender.org, or export glTF or FBX"
    ) from error
