"""Opens a .blend without running its scripts, or imports an exchange file into an empty one, and saves a copy."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path

import bpy

from ..sim.errors import FootfallError
from .wavefront import import_obj

LEVEL_SUFFIXES = (".blend", ".glb", ".gltf", ".fbx", ".obj")
_NEEDED = ("collections", "objects", "meshes", "curves", "armatures", "actions", "node_groups", "materials", "texts")
_LAST_BYTES = bytes.fromhex("b1ea928f")  # of any seekable Zstandard file, as a compressed .blend is


def open_blend(path: Path, scene_name: str | None) -> bpy.types.Scene:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise FootfallError(f'Cannot open "{path}" in Blender {bpy.app.version_string}: {reason_of(error)}') from error
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    return _scene_named(path, scene_name)


def open_shot(path: Path, scene_name: str | None) -> bpy.types.Scene:
    """Blender opens a file whose libraries are gone, and people would then walk through the walls that those had."""
    if not path.is_file():
        raise FootfallError(f'There is no file "{path}": check the path')
    scene = open_blend(path, scene_name)
    if lost := next((block for kind in _NEEDED for block in getattr(bpy.data, kind) if block.is_missing), None):
        raise FootfallError(
            f'"{path}" links "{lost.name}" from "{_absolute(lost.library)}", where it is not found: '
            "put the library there, or relocate it in Blender's Outliner"
        )
    return scene


def missing_images() -> tuple[str, ...]:
    """A warning for each that is in use."""
    images = (image for image in bpy.data.images if image.users > image.use_fake_user and image.source == "FILE")
    return tuple(
        f'The image "{image.name}" is missing, at "{_absolute(image)}": a render needs it there'
        for image in images
        if not image.packed_file and not _absolute(image).is_file()
    )


def _absolute(block: bpy.types.Image | bpy.types.Library) -> Path:
    return Path(os.path.normpath(bpy.path.abspath(block.filepath, library=block.library)))


def save_blend(path: Path) -> None:
    """A copy of the open file, whole or not at all. Its relative paths lead where they did."""
    draft = path.absolute().with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with redirect_stdout(io.StringIO()):  # Blender would name the draft
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), compress=True, copy=True, relative_remap=True)
        _check_end(draft)
        draft.replace(path)
    except (RuntimeError, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else reason_of(error).rpartition(": ")[2]
        raise FootfallError(f'Cannot write "{path}" ({reason}): choose another folder or name') from error
    finally:
        for left in (draft, Path(f"{draft}@")):  # Blender's own draft has the second name
            with suppress(OSError):
                left.unlink()


def _check_end(path: Path) -> None:
    """Blender reports no error if the disk fills while it writes the last megabytes of a compressed file."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - len(_LAST_BYTES), 0))
        if file.read() != _LAST_BYTES:
            raise OSError(errno.ENOSPC, "the disk took only a part of it")


def open_level(path: Path, scene_name: str | None, up: str | None) -> bpy.types.Scene:
    """`up` is the axis that points up in an .obj, which alone does not say."""
    suffix = path.suffix.lower()
    if suffix not in LEVEL_SUFFIXES:
        raise FootfallError(f'Cannot read "{path}": give a file whose name ends in {", ".join(LEVEL_SUFFIXES)}')
    if not path.is_file():
        raise FootfallError(f'There is no file "{path}": check the path')
    if up and suffix != ".obj":
        raise FootfallError(f'"{path}" says itself which way is up: give --up only for an .obj')
    if suffix == ".blend":
        return open_blend(path, scene_name)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    try:
        _import(path.absolute(), up or "Y")
    except (RuntimeError, OSError) as error:
        raise FootfallError(f'Cannot import "{path}" ({reason_of(error)}): export it again') from error
    if not any(mesh.polygons for mesh in bpy.data.meshes):
        raise FootfallError(f'No faces were found in "{path}": export it again, with its meshes')
    return _scene_named(path, scene_name)


def reason_of(error: Exception) -> str:
    """Of an importer's traceback, only the last line."""
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location: ")]
    return lines[-1].strip().removeprefix("Error: ") if lines else "no reason is given"


def _import(path: Path, up: str) -> None:
    if path.suffix.lower() == ".obj":
        import_obj(path, up)
    elif path.suffix.lower() == ".fbx":
        bpy.ops.wm.fbx_import(filepath=str(path))
    else:
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)


def _scene_named(path: Path, name: str | None) -> bpy.types.Scene:
    if name is not None and name not in bpy.data.scenes:
        raise FootfallError(f'"{path}" has no scene "{name}": use one of {", ".join(bpy.data.scenes.keys())}')
    return bpy.context.scene if name is None else bpy.data.scenes[name]


@contextmanager
def logging_aside() -> Iterator[None]:
    """Send Blender's log to standard error, as standard output is for the results."""
    sys.stdout.flush()
    usual = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(usual, 1)
        os.close(usual)
