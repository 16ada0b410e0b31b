"""The apartment's rooms: floors, walls and windows. X is east and Y is north, and the camera is in the southwest."""

import itertools
from collections.abc import Sequence

import bpy

from .modeling import Solid, Span, add_area, add_painted, add_solids, around, box, paint, tiles

WEST, EAST, SOUTH, MIDDLE, NORTH = -5.5, 5.5, 0.0, 4.2, 8.0
KITCHEN_WALL, BEDROOM_WALL, STUDY_WALL = 1.0, -1.3, 1.6  # in X
WALL, CEILING, LINTEL = 0.12, 2.6, 2.1  # m
CUT, FRONT_CUT = 0.8, 0.25  # m over the floor at which the inner walls end in the picture, and the near outer ones
ROOMS = {
    "Living Room": ((WEST, KITCHEN_WALL), (SOUTH, MIDDLE)),
    "Kitchen": ((KITCHEN_WALL, EAST), (SOUTH, MIDDLE)),
    "Bedroom": ((WEST, BEDROOM_WALL), (MIDDLE, NORTH)),
    "Hall": ((BEDROOM_WALL, STUDY_WALL), (MIDDLE, NORTH)),
    "Study": ((STUDY_WALL, EAST), (MIDDLE, NORTH)),
}
# Whether it runs along X, where it stands, its ends with those of its doorways between them, and where it is cut
WALLS = (
    (True, SOUTH, (WEST - WALL / 2, EAST - WALL / 2), FRONT_CUT),
    (False, WEST, (SOUTH + WALL / 2, NORTH - WALL / 2), FRONT_CUT),
    (True, MIDDLE, (WEST + WALL / 2, -1.0, 0.6, EAST - WALL / 2), CUT),
    (False, KITCHEN_WALL, (SOUTH + WALL / 2, 1.7, 3.3, MIDDLE - WALL / 2), CUT),
    (False, BEDROOM_WALL, (MIDDLE + WALL / 2, 4.8, 6.1, NORTH - WALL / 2), CUT),
    (False, STUDY_WALL, (MIDDLE + WALL / 2, 4.8, 6.1, NORTH - WALL / 2), CUT),
)


def build_rooms() -> list[str]:
    """Returns the names of the areas that are the rooms."""
    _floors()
    _cut_walls()
    _far_walls()
    return [add_area(name, x, y) for name, (x, y) in ROOMS.items()]


def _floors() -> None:
    boards = tiles("Boards", (0.36, 0.2, 0.09), 0.16, 0.45)
    boards.node_tree.nodes["Brick Texture"].offset = 0.4
    for name, value in (("Brick Width", 1.4), ("Mortar Size", 0.004)):
        boards.node_tree.nodes["Brick Texture"].inputs[name].default_value = value
    others = {"Kitchen": tiles("Tiles", (0.5, 0.5, 0.46), 0.42, 0.3), "Bedroom": paint("Carpet", (0.3, 0.27, 0.25), 1)}
    add_painted("Floors", [([box(x, y, (-0.25, 0))], others.get(name, boards)) for name, (x, y) in ROOMS.items()])
    ground = add_solids("Ground", [box((-60, 60), (-40, 80), (-0.4, -0.25))], paint("Ground", (0.03, 0.04, 0.055), 1))
    bpy.ops.footfall.mark(mark="IGNORE", object=ground.name)


def _cut_walls() -> None:
    """What is over the cut does not render, but it is scenery all the same, and people do not see through it."""
    lower, caps, upper = list[Solid](), list[Solid](), list[Solid]()
    for is_along_x, at, ends, cut in WALLS:
        for index, span in enumerate(itertools.pairwise(ends)):
            x, y = (span, around(at, WALL)) if is_along_x else (around(at, WALL), span)
            is_doorway = index % 2 == 1
            upper.append(box(x, y, (LINTEL if is_doorway else cut, CEILING)))
            if not is_doorway:
                lower.append(box(x, y, (-0.25, cut - 0.01)))
                caps.append(box(x, y, (cut - 0.01, cut)))
    walls = add_painted(
        "Walls", [(lower, paint("Plaster", (0.72, 0.69, 0.62), 0.9)), (caps, paint("Cut", (0.03, 0.03, 0.035), 0.9))]
    )
    unseen = add_solids("Walls Over the Cut", upper, walls.data.materials[0])
    unseen.display_type, unseen.hide_render = "WIRE", True
    for one in (walls, unseen):
        bpy.ops.footfall.mark(mark="OBSTACLE", object=one.name)


def _far_walls() -> None:
    north, east, height = around(NORTH, WALL), around(EAST, WALL), (-0.25, CEILING)
    blue, cream, green, clay = (0.2, 0.3, 0.4), (0.72, 0.66, 0.52), (0.2, 0.3, 0.21), (0.66, 0.42, 0.25)
    stretches = (
        (box((WEST - WALL / 2, BEDROOM_WALL), north, height), blue),
        (box((BEDROOM_WALL, STUDY_WALL), north, height), cream),
        (box((STUDY_WALL, east[1]), north, height), green),
        (box(east, (MIDDLE, north[0]), height), green),
        (box(east, (SOUTH - WALL / 2, MIDDLE), height), clay),
    )
    add_painted("Far Walls", [([solid], paint("Paint", color, 0.9)) for solid, color in stretches])
    white, sky = paint("Woodwork", (0.85, 0.84, 0.8), 0.4), paint("Daylight", (0.55, 0.75, 1.0), 0.1, glow=0.9)
    windows = [_window(span, (1.15, 2.25), is_north) for span, is_north in (((3.3, 4.9), True), ((1.5, 2.9), False))]
    add_painted("Windows", [part for pane, bars in windows for part in (([pane], sky), (bars, white))])
    door, frame = (
        _on_wall((-0.3, 0.6), (0, LINTEL), 0.04, True),
        _on_wall((-0.38, 0.68), (0, LINTEL + 0.08), 0.02, True),
    )
    knob = _on_wall((-0.24, -0.12), (1.02, 1.05), 0.09, True)
    add_painted("Front Door", [([door], paint("Door", (0.3, 0.04, 0.03), 0.35)), ([frame, knob], white)])
    _pictures(((-4.3, -3.6), (-3.45, -2.75)), white)


def _window(span: Span, z: Span, is_north: bool) -> tuple[Solid, list[Solid]]:
    bars = [_on_wall(around(at, 0.06), z, 0.04, is_north) for at in (*span, sum(span) / 2)]
    bars += [_on_wall((span[0] - 0.05, span[1] + 0.05), around(at, 0.06), 0.05, is_north) for at in z]
    return _on_wall(span, z, 0.01, is_north), bars


def _pictures(spans: Sequence[Span], white: bpy.types.Material) -> None:
    for span, color in zip(spans, ((0.7, 0.35, 0.08), (0.5, 0.1, 0.08)), strict=True):
        canvas = _on_wall((span[0] + 0.08, span[1] - 0.08), (1.48, 2.12), 0.035, True)
        add_painted("Picture", [([_on_wall(span, (1.4, 2.2), 0.03, True)], white), ([canvas], paint("Canvas", color))])


def _on_wall(span: Span, z: Span, depth: float, is_north: bool) -> Solid:
    """On the inside of the north wall, or of the east one."""
    face = (NORTH if is_north else EAST) - WALL / 2
    return box(span, (face - depth, face), z) if is_north else box((face - depth, face), span, z)
