"""Rush hour at a station: a train unloads and carries others away, and flows cross the concourse and its gates."""

import math

import bpy

from ..scene.properties.lists import Entry
from .crowds import add_behavior, add_crowd
from .modeling import add_area, add_camera, add_daylight
from .station_set import CLERKS, DECK, DESKS, Furniture, build_set
from .station_train import Train, add_train

SECONDS, PREROLL = 40, 40  # s: the second is the time that it takes to cross the hall
DOORS_OPEN, DOORS_SHUT, PICTURE = 0.5, 27, 17  # s from the first frame
UNLOADING, BOARDING = 4, 8  # s after the doors open: over which some set off, and at which the others begin to
STAFF = ("Businessman", "Young Woman")


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end, scene.frame_current = SECONDS * scene.render.fps, PICTURE * scene.render.fps
    scene.footfall.preroll = PREROLL
    add_daylight(scene, 50, 66)
    add_camera(scene, (-15.5, -23, 10.5), (-3, 3, 2.1), 33)
    doors = scene.timeline_markers.new("Doors Open", frame=scene.frame_start + round(DOORS_OPEN * scene.render.fps))
    furniture, train = build_set(), add_train(DOORS_OPEN, DOORS_SHUT)
    west, east = add_area("West Way Out", (-22, -20), (-7, -3.5)), add_area("East Way Out", (19, 21), (-9.5, -5))
    south = add_area("South Door", (-13, -5), (-15, -13.5))
    _add_streams(scene, furniture, west, east, seed)
    _add_passengers(scene, train, doors.name, (west, east, south), seed)
    _add_ticket_office(scene, furniture, south, east, seed)
    _add_idlers(scene, furniture, seed)


def _add_stream(
    scene: bpy.types.Scene, name: str, source: str, goal: str, rate: float, seed: int, together: bool = True
) -> Entry:
    """People who come and go unseen, some of them together."""
    crowd = add_crowd(scene, name, source=source, goal=goal, seed=seed)
    crowd.entrance.mode, crowd.entrance.rate, crowd.entrance.out_of_view = "EMITTER", rate, True
    if together:
        crowd.parties.couples, crowd.parties.families = 0.3, 0.12
    return crowd


def _add_streams(scene: bpy.types.Scene, furniture: Furniture, west: str, east: str, seed: int) -> None:
    """The ways in and out keep to the right, so that each stream has its own gates unless those are full."""
    crowd = _add_stream(scene, "Eastbound", add_area("West Way In", (-22, -20), (-10, -6)), east, 1.05, seed)
    add_behavior(crowd, "phone", share=0.1, from_the_start=True)
    crowd = _add_stream(scene, "Westbound", add_area("East Way In", (24, 26), (-3, 3)), west, 1.1, seed)
    add_behavior(crowd, "follow_route", add_area("Westbound Gates", (5, 6), (-4.5, 1.5)), within=1, spread=0)
    add_behavior(crowd, "drink", share=0.06, from_the_start=True)
    way_in, east_end = add_area("South Way In", (-7, -3), (-17, -15.5)), add_area("East End", (40, 42), (9, 11), DECK)
    crowd = _add_stream(scene, "Up the Escalator", way_in, east_end, 0.4, seed)
    add_behavior(crowd, "glance", furniture.name_board, share=0.4, within=14)
    west_end = add_area("West End", (-24, -22), (10, 13), DECK)
    _add_stream(scene, "Up the Ramp", add_area("Ramp Foot", (30, 32), (3, 7)), west_end, 0.35, seed)


def _add_passengers(scene: bpy.types.Scene, train: Train, marker: str, doors: tuple[str, ...], seed: int) -> None:
    crowd = add_crowd(scene, "Off the Train", source=train.unloading, goal=doors[0], count=80, seed=seed)
    crowd.entrance.out_of_view = True
    ways_out = bpy.data.collections.new("Ways Out")
    for door in doors:
        ways_out.objects.link(bpy.data.objects[door])
    crowd.behaviors["Walk"].set(cue="marker", cue_marker=marker, spread=UNLOADING)
    add_behavior(crowd, "choose_goal", ways_out.name, cue="marker", cue_marker=marker, spread=UNLOADING)

    platform = add_area("East Platform", (8, 28), (11.8, 13.2), DECK)
    crowd = add_crowd(scene, "Boarding", source=platform, goal=train.boarding, count=22, seed=seed)
    crowd.arrival, crowd.parties.couples = "STAY", 0.3
    crowd.behaviors["Walk"].set(cue="marker", cue_marker=marker, delay=BOARDING, spread=5)
    add_behavior(crowd, "phone", share=0.2, from_the_start=True, duration=PREROLL + BOARDING)


def _add_ticket_office(scene: bpy.types.Scene, furniture: Furniture, source: str, goal: str, seed: int) -> None:
    clerks = add_crowd(scene, "Clerks", STAFF, placement="SINGLES", seed=seed)
    for x in DESKS:
        bpy.ops.footfall.add_person(location=(x, CLERKS, 0), facing=-math.pi / 2)
    add_behavior(clerks, "glance")

    # The ticket matters more than the walk to their way out, which lies beyond the gates.
    bpy.ops.footfall.set_class(kind="TicketCounter", object=furniture.desks)
    _add_stream(scene, "Travelers", source, goal, 0.8, seed, together=False)
    bpy.ops.footfall.add_goal(facts="honest_traveler")
    bpy.ops.footfall.add_start(facts="me.has_ticket", share=0.35)


def _add_idlers(scene: bpy.types.Scene, furniture: Furniture, seed: int) -> None:
    hall = add_area("By the Benches", (-16, -11), (-7, -5))
    crowd = add_crowd(scene, "Resting", source=hall, goal=hall, count=16, seed=seed)
    crowd.arrival = "STAY"
    add_behavior(crowd, "sit", furniture.benches, from_the_start=True, to_the_end=True)
    add_behavior(crowd, "read", share=0.4, from_the_start=True)
    add_behavior(crowd, "glance")

    corner = add_area("By the Fence", (-3, 1), (1.2, 3.4))
    crowd = add_crowd(scene, "Meeting", source=corner, goal=corner, count=4, seed=seed)
    crowd.arrival = "STAY"
    add_behavior(crowd, "chat", duration=2 * (PREROLL + SECONDS))
