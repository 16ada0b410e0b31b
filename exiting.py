"""The end of a process that may have imported Blender."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


def leave(status: int) -> NoReturn:
    """With none of Python's shutdown, in which bpy 4.5 hangs after a Python driver or a glTF import."""
    sys.stdout.flush()
    sys.stderr.flush()
    if bpy := sys.modules.get("bpy"):
        with suppress(OSError):
            Path(bpy.app.tempdir).rmdir()
    os._exit(status)
