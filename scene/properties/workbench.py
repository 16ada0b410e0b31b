"""What the workbench shows. Points and lengths are in scene units."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ..units import metres_per_unit

VIEWS = (
    ("ISLAND", "Island", "One color for all that this body can get to and back from"),
    ("TYPE", "Cell Type", "Closed cells, dead ends, passages and crossroads, by the ways out that this body passes"),
    ("LEVEL", "Hierarchy", "The meta-cells that paths are planned on, at one level of the hierarchy"),
    ("AREA", "Area", "The areas, in their own colors"),
    ("CLEARANCE", "Clearance", "The distance to the nearest wall or ledge, and where this body does not fit"),
)
_ISOLATIONS = (
    ("ALL", "All", "Show the floor at every height, where nothing hides it"),
    ("X_RAY", "X-Ray", "Show the floor at every height, through walls and ceilings"),
    ("STOREY", "Storey", "Show one storey, through whatever is above it"),
    ("RANGE", "Range", "Show the floor between two heights, through whatever is above it"),
)
_METHODS = (
    ("A_STAR", "A*", "Finds the cheapest way, looking toward the goal first"),
    ("DIJKSTRA", "Dijkstra", "Finds the cheapest way, looking in all directions alike"),
    ("BEST_FIRST", "Best-First", "Heads for the goal: it explores little, and may find a longer way"),
)
_GRAPHS = (
    ("HIERARCHY", "Hierarchy", "Cross whole meta-cells at a time, as crowds do"),
    ("FLAT", "Flat", "Search cell by cell"),
)


def _about(name: str, description: str, **more: Any) -> dict[str, Any]:
    return {"name": name, "description": description, "options": set(), **more}


def _length(name: str, description: str, **more: Any) -> object:
    return FloatProperty(**_about(name, description, unit="LENGTH", **more))


def _point(name: str, description: str) -> object:
    return FloatVectorProperty(**_about(name, description, subtype="TRANSLATION"))


def _width_in_units(settings: bpy.types.PropertyGroup) -> float:
    return settings.gap_metres / metres_per_unit(settings.id_data)


def _set_width(settings: bpy.types.PropertyGroup, width: float) -> None:
    settings.gap_metres = width * metres_per_unit(settings.id_data)


class FootfallWorkbench(bpy.types.PropertyGroup):
    __annotations__ = {
        "is_open": BoolProperty(**_about("Workbench", "Show the workbench's views and tools in the viewport")),
        "auto_update": BoolProperty(
            **_about("Auto Update", "Build the floor again after each change, while you go on working", default=True)
        ),
        "view": EnumProperty(**_about("Color By", "What the floor's colors show", items=VIEWS)),
        "level": FloatProperty(
            **_about("Level", "From single cells to whole islands", subtype="FACTOR", min=0, max=1, default=0.4)
        ),
        "show_links": BoolProperty(**_about("Links", "Draw the links along their courses", default=True)),
        "show_pins": BoolProperty(**_about("Pins", "Draw the pins, and the dropped islands faintly", default=True)),
        "isolate": EnumProperty(**_about("Isolate", "The heights at which the floor is shown", items=_ISOLATIONS)),
        "storey": IntProperty(**_about("Storey", "The storey that is shown, from 1 at the bottom", min=1, default=1)),
        "low": _length("From", "Lowest height that is shown", default=-0.5),
        "high": _length("To", "Greatest height that is shown", default=2),
        "show_gaps": BoolProperty(**_about("Bottlenecks", "Show where the floor narrows, and to what width")),
        "gap_metres": FloatProperty(default=1.2, min=0, max=10, options={"HIDDEN"}),
        "gap_width": _length(
            "Bottleneck Width", "Show bottlenecks narrower than this", min=0, get=_width_in_units, set=_set_width
        ),
        "show_probe": BoolProperty(**_about("Path Probe", "Show the probe's path, and its ends for dragging")),
        "start": _point("Start", "Where the probe's path starts"),
        "goal": _point("Goal", "Where the probe's path ends"),
        "method": EnumProperty(**_about("Method", "How the probe searches", items=_METHODS)),
        "graph": EnumProperty(**_about("Graph", "What the probe searches", items=_GRAPHS)),
        "show_explored": BoolProperty(**_about("Show Explored", "Color the floor by what the search entered")),
        "show_accessibility": BoolProperty(
            **_about("Accessibility Volumes", "Draw the space within a step of each moving object's own floor")
        ),
        "show_forbidden": BoolProperty(
            **_about("Forbidden Volumes", "Draw the space in and under each moving object where nobody can stand")
        ),
        "show_interactions": BoolProperty(
            **_about("Interaction Graph", "Draw an arrow from each moving object to what it leads to or blocks")
        ),
        "show_answer": BoolProperty(**_about("Show Answer", "Show why the spot is floor or is not")),
        "spot": _point("Spot", "The point that Why Not Here asks about"),
        "spot_normal": FloatVectorProperty(default=(0, 0, 1), options={"HIDDEN"}),
    }
