"""A terrace of people who read, drink and smoke, each from its own behavior, with passers-by and a line at a hatch."""

import bpy

from .cafe_set import KERB, STREET, TERRACE_EDGE, build_set
from .cafe_tables import Table, add_tables
from .crowds import add_behavior, add_crowd
from .modeling import add_area, add_camera, add_daylight

SECONDS = 60
PICTURE_FRAME = 456
ADULTS = (
    "Casual Man", "Businessman", "Worker", "Athlete", "Old Man", "Commuter", "Young Woman", "Shopper", "Old Woman",
)  # fmt: skip
TABLES = (
    *(Table(complex(x, 0), facing, True) for x, facing in ((-4.5, 12), (-1.5, -10), (1.5, 8), (4.5, -14))),
    *(Table(complex(x, 2.2), facing, True) for x, facing in ((-3.4, -15), (-0.1, 10), (3.3, -6))),
    *(Table(complex(x, 4.4), -90, False) for x in (-4.8, -2.4, 0, 2.4, 4.8)),
)


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end, scene.frame_current = SECONDS * scene.render.fps, PICTURE_FRAME
    counter = build_set()
    add_guests(scene, TABLES, add_area("Before the Terrace", (-9, 9), (KERB + 1, TERRACE_EDGE)), seed)
    _add_street(scene, counter, seed)
    add_daylight(scene, 52, -38)
    add_camera(scene, (-3.3, -3.9, 2.1), (0.3, 2.2, 1.3), 28)


def add_guests(scene: bpy.types.Scene, tables: tuple[Table, ...], terrace: str, seed: int) -> None:
    """One for each chair. Their behaviors know nothing of each other, and a wide Spread keeps them out of step."""
    laid = add_tables(tables, seed)
    guests = add_crowd(scene, "Guests", ADULTS, source=terrace, goal=terrace, count=2 * len(tables), seed=seed)
    guests.arrival = "STAY"
    add_behavior(guests, "sit", laid.chairs, from_the_start=True, to_the_end=True)
    add_behavior(guests, "read", laid.papers, from_the_start=True)
    add_behavior(guests, "drink", laid.cups, spread=20)
    add_behavior(guests, "smoke", laid.cigarettes, spread=35)
    add_behavior(guests, "glance", spread=15)


def _add_street(scene: bpy.types.Scene, counter: str, seed: int) -> None:
    walk = (KERB + 0.7, TERRACE_EDGE - 0.4)
    west = add_area("West End", (STREET[0] + 0.5, STREET[0] + 2), walk)
    east = add_area("East End", (STREET[1] - 2, STREET[1] - 0.5), walk)
    pavement = add_area("Along the Pavement", (STREET[0] + 2, STREET[1] - 2), walk)
    for name, source, goal in (("Eastbound", west, east), ("Westbound", east, west)):
        add_crowd(scene, f"{name} at First", source=pavement, goal=goal, count=4, seed=seed)
        add_crowd(scene, name, source=source, goal=goal, count=8, seed=seed).entry = SECONDS - 10
    corner = add_area("By the Hatch", (8, 13), (0, 3))
    customers = add_crowd(scene, "Customers", source=corner, goal=west, count=5, seed=seed)
    add_behavior(customers, "queue", counter, duration=7)
