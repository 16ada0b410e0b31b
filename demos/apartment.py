"""Two people want the one glass of an apartment, and do not know where it is. All that they do follows from goals."""

import math

import bpy

from .apartment_furniture import furnish
from .apartment_set import build_rooms
from .crowds import add_crowd
from .modeling import add_camera, add_daylight

SECONDS, PICTURE = 125, 51  # s
# A name, a figure, where they stand, and the degrees from +X that they face
PEOPLE = (("Ada", "Young Woman", (-3.4, 5.0, 0), 170), ("Ben", "Casual Man", (3.4, 2.4, 0), 10))
PERSONALITIES = ("thirsty", "tidy", "lazy")


def build(scene: bpy.types.Scene, seed: int) -> None:
    scene.frame_end, scene.frame_current = SECONDS * scene.render.fps, PICTURE * scene.render.fps
    add_daylight(scene, 42, -50)
    add_camera(scene, (-3.0, -9.6, 9.0), (0.1, 3.6, 0.45), 40)
    rooms, (glass, sink, worktop, sofa) = build_rooms(), furnish(seed)
    kinds = dict.fromkeys(rooms, "Place") | {glass: "Glass", sink: "Tap", worktop: "Surface", sofa: "Seat"}
    for name, kind in kinds.items():
        bpy.ops.footfall.set_class(kind=kind, object=name)
    for name, figure, place, facing in PEOPLE:
        crowd = add_crowd(scene, name, (figure,), placement="SINGLES", seed=seed)
        bpy.ops.footfall.add_person(location=place, facing=math.radians(facing))
        crowd.mind.knowledge = "FIXTURES"
        for personality in PERSONALITIES:
            bpy.ops.footfall.add_goal(facts=personality)
