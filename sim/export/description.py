"""The floor's cells, links, areas and mesh as JSON. docs/export.md gives the format."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from ..floor import Piece
from ..floor.cells import NONE
from ..navigation import Floor
from ..paths.links import Kind
from .floor_mesh import FloorMesh

VERSION = 1
DIGITS = 5


def json_bytes(mesh: FloorMesh) -> bytes:
    floor = mesh.floor
    body = {name: _short(value) for name, value in asdict(floor.profile.body).items()}
    document = {
        "format": "footfall-floor",
        "version": VERSION,
        "units": {"length": "m", "time": "s", "angle": "rad"},
        "axes": {"up": "Z", "handedness": "right"},
        "profile": {"name": floor.profile.name, **body},
        "areas": [
            {"name": area.name, "cost": _short(area.settings.cost), "barred": sorted(area.barred)}
            for area in floor.areas
        ],
        "cells": _cells(floor.world),
        "links": _links(floor),
        "mesh": {
            "radius": _short(mesh.radius),
            "vertices": _rounded(mesh.vertices),
            "triangles": mesh.triangles.tolist(),
            "areas": _indices(mesh.areas),
        },
    }
    return json.dumps(document, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def _cells(piece: Piece) -> list[dict[str, Any]]:
    cells, edges = piece.subdivision
    corners, neighbors = (
        _rounded(np.c_[edges["ax"], edges["ay"], edges["az"]] + piece.origin),
        _indices(edges["beyond"]),
    )
    clearances = _rounded(np.where(edges["twin"] == NONE, 0, edges["clearance"]))
    widths = [width if math.isfinite(width) else None for width in clearances]
    return [
        {"polygon": corners[at], "neighbors": neighbors[at], "widths": widths[at], "area": area, "island": island}
        for at, area, island in zip(
            map(slice, cells["first"], cells["end"]), _indices(cells["area"]), cells["island"].tolist(), strict=True
        )
    ]


def _links(floor: Floor) -> list[dict[str, Any]]:
    names, origin = floor.links.names, floor.world.origin
    return [
        {
            "name": names[index] if index < len(names) else None,
            "kind": Kind(link["kind"]).name.lower(),
            **{end: _rounded(link[end] + origin) for end in ("start", "end")},
            **{field: _short(link[field].item()) for field in ("start_cell", "end_cell", "seconds", "cost")},
            **{field: bool(link[field]) for field in ("two_way", "single")},
        }
        for index, link in enumerate(floor.links.rows)
    ]


def _short(value: Any) -> Any:
    return round(value, DIGITS) if isinstance(value, float) else value


def _rounded(values: np.ndarray) -> list[Any]:
    return values.astype(float).round(DIGITS).tolist()


def _indices(values: np.ndarray) -> list[int | None]:
    return [None if value == NONE else value for value in values.tolist()]
