"""The kinds of file that a crowd is exported to. Their writers, which import numba, are listed in writers.py."""

from pathlib import Path
from typing import NamedTuple


class Format(NamedTuple):
    label: str
    suffixes: tuple[str, ...]  # the usual one first
    options: tuple[str, ...] = ()  # the settings that bear on it


TRAJECTORIES = Format("Trajectories", (".csv",))
FORMATS = {
    "GLTF": Format("glTF", (".glb", ".gltf"), ("preset", "root_motion", "unique_bones")),
    "FBX": Format("FBX", (".fbx",), ("preset", "up", "unit", "root_motion", "fbx_layout")),
    "USD": Format("USD", (".usdc", ".usda", ".usd", ".usdz"), ("preset", "up", "unit", "root_motion", "instanceable")),
    "CLIPS": Format("Shared Clips", (".json",), ("preset", "up", "unit", "walk_styles", "clip_error")),
    "CSV": TRAJECTORIES,
}


def format_of(path: Path) -> str:
    """A key of FORMATS, or "" if the name's ending is of none."""
    return next((key for key, form in FORMATS.items() if path.suffix.lower() in form.suffixes), "")
