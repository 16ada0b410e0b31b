"""Imports an .obj. Blender reads past mistakes in one, and the wall that it loses would let a check pass."""

import re
import tempfile
from pathlib import Path

import bpy

from ..sim.errors import FootfallError


def import_obj(path: Path, up: str) -> None:
    """Its parts are its objects or its groups, whichever have more names. Materials are left out."""
    text = path.read_text(encoding="utf-8-sig", errors="replace").replace("\\\n", " ")
    _check(path, text)
    objects, groups = (len(set(re.findall(rf"(?m)^[ \t]*{key}[ \t]+(.*)", text))) for key in "og")
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / path.name
        copy.write_text(re.sub(r"(?m)^mtllib\b.*", "", text) + "\n", encoding="utf-8")
        forward = "NEGATIVE_Z" if up == "Y" else "Y"
        bpy.ops.wm.obj_import(filepath=str(copy), up_axis=up, forward_axis=forward, use_split_groups=groups > objects)


def _check(path: Path, text: str) -> None:
    if "\0" in text:
        raise FootfallError(f'"{path}" is not UTF-8 text: save it as UTF-8, or export it again')
    if comma := re.search(r"(?m)^[ \t]*v[ \t][^#\n]*,.*", text):
        raise FootfallError(f'"{path}" has a comma in "{comma[0][:80]}": export it again with decimal points')
    count = len(re.findall(r"(?m)^[ \t]*v[ \t]", text))
    for face in re.finditer(r"(?m)^[ \t]*f([ \t][^#\n]*)", text):
        corners = re.findall(r"[ \t]-?(\d{1,18})", face[1])
        if not all(0 < int(corner) <= count for corner in corners):
            raise FootfallError(f'"{path}" has {count:,} vertices, and "{face[0][:80]}" names another: export it again')
