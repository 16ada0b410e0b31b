"""The simulation, which needs no Blender. Metres, Z up.

The public names load on first use, so that enabling the add-on does not import numba.
"""

import importlib
from typing import Any

_HOMES = {
    "BodySettings": "settings",
    "Call": "behavior.runs",
    "Floor": "navigation",
    "FloorMesh": "export.floor_mesh",
    "FootfallError": "errors",
    "Mover": "movers",
    "Number": "behavior.vocabulary",
    "Path": "paths",
    "Profile": "profiles",
    "Recording": "recording",
    "Target": "behavior.vocabulary",
    "Text": "behavior.vocabulary",
    "Truth": "behavior.vocabulary",
    "action": "directing.plans",
    "build_floor": "navigation",
    "floor_mesh": "export.floor_mesh",
    "live_floor": "moving.live",
    "sense": "directing.plans",
    "set_threads": "threads",
    "walk": "walking",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "measure":
        return importlib.import_module(".measure", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f".{_HOMES[name]}", __name__), name)
