"""The floor's mesh written to a file, in the format that the name's ending gives. This needs no Blender."""

import importlib
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...sim.errors import FootfallError
from ...sim.files import whole_file

if TYPE_CHECKING:
    from ...sim.export.floor_mesh import FloorMesh


class Format(NamedTuple):
    label: str
    description: str
    module: str  # in sim/export, loaded on first use as it imports numba
    function: str


FORMATS = {
    ".glb": Format("glTF Binary", "A mesh that Godot 4 imports as a navigation region", "gltf.floor", "glb_bytes"),
    ".gltf": Format("glTF Text", "The same mesh in one text file", "gltf.floor", "gltf_bytes"),
    ".obj": Format("OBJ", "A mesh with a group for each area", "obj", "obj_bytes"),
    ".json": Format("JSON", "Cells, links and areas as well as the mesh", "description", "json_bytes"),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise FootfallError(f'Cannot export "{path.name}": give a file name that ends in {", ".join(FORMATS)}')
    return FORMATS[path.suffix.lower()]


def write_floor(mesh: "FloorMesh", path: str | PathLike[str]) -> None:
    form = format_of(Path(path))
    data = getattr(importlib.import_module(f"...sim.export.{form.module}", __package__), form.function)(mesh)
    with whole_file(Path(path)) as file:
        file.write(data)
