"""30,000 people watch a ball. A wave runs along the stands, and at a goal one side leaps up and the other despairs."""

import math
from typing import NamedTuple

import bpy

from ..scene.properties.lists import Entry
from ..sim.bake_settings import INSTANCES
from .crowds import add_behavior, add_crowd
from .modeling import Color, add_area, add_camera, add_daylight, add_object
from .stadium_bowl import TIERS, Row, Section, Tier, add_aisles, add_seats, add_walkway, build_bowl, rows_of, sections
from .stadium_pitch import add_ball, build_pitch

SECONDS, GOAL_SECONDS, PICTURE_SECONDS = 10, 6, 8.5
GOAL = "Goal"  # the marker
PREROLL = 2.0  # s in which those on the stairs get going
WAVE_SECONDS, WAVES = 12, 3  # from one to the next; and how many are going round as the shot opens
FANS = (
    "Casual Man",
    "Teenager",
    "Worker",
    "Athlete",
    "Old Man",
    "Commuter",
    "Young Woman",
    "Student",
    "Shopper",
    "Old Woman",
)
AWAY_SECTIONS = range(-3, 6)  # the east end, with one corner and most of the other


class Side(NamedTuple):
    name: str
    seated: int
    walking: int
    colors: tuple[Color, Color]
    reaction: str  # the behavior at the goal


HOME = Side("Reds", 21_400, 230, ((0.62, 0.012, 0.012), (0.8, 0.8, 0.77)), "cheer")
AWAY = Side("Blues", 8_600, 70, ((0.015, 0.1, 0.6), (0.85, 0.6, 0.03)), "dismay")


def build(scene: bpy.types.Scene, seed: int, tiers: tuple[Tier, ...] = TIERS, share: float = 1) -> None:
    """With a share of the people."""
    rate, rows, every = scene.render.fps, rows_of(tiers), sections()
    scene.frame_end, scene.frame_current = SECONDS * rate, round(PICTURE_SECONDS * rate)
    scene.footfall.preroll, scene.footfall.bake.mode = PREROLL, INSTANCES
    goal = scene.timeline_markers.new(GOAL, frame=1 + GOAL_SECONDS * rate)
    build_bowl(rows)
    build_pitch()
    ball, middle = add_ball(goal.frame, rate), add_object("Middle of the Wave", None)
    wave = {"wave": "round", "wave_from": middle, "wave_every": WAVE_SECONDS}
    wave |= {"cue": "frame", "cue_frame": 1 - WAVES * WAVE_SECONDS * rate}
    away = [every[number] for number in AWAY_SECTIONS]
    for side, own in ((HOME, [one for one in every if one not in away]), (AWAY, away)):
        _add_seated(scene, side, add_seats(f"Seats of the {side.name}", own, rows, side.colors[0]), ball, share, seed)
        add_behavior(scene.footfall.crowds[-1], "stadium_wave", share=0.92, **wave)
        _add_walkers(scene, side, own, rows, share, seed)
        _add_players(scene, side, ball, seed)
    add_daylight(scene, 50, -50)
    add_camera(scene, (45, 28, 4.5), (57, 43, 6), 24)


def _add_seated(scene: bpy.types.Scene, side: Side, seats: str, ball: str, share: float, seed: int) -> None:
    crowd = add_crowd(
        scene, side.name, FANS, source=seats, placement="SEATS", count=round(share * side.seated), seed=seed
    )
    crowd.placement.by_number = True
    _dress(crowd, side, 0.8)
    add_behavior(crowd, "spectate", ball)
    add_behavior(crowd, side.reaction, cue="marker", cue_marker=GOAL)


def _add_walkers(
    scene: bpy.types.Scene, side: Side, own: list[Section], rows: list[Row], share: float, seed: int
) -> None:
    """They go up or down to the walkway between the tiers."""
    aisles = add_aisles(f"Aisles of the {side.name}", own, rows)
    walkway = add_walkway(f"Walkway of the {side.name}", own, [row for row in rows if not row.tier][1])
    count = math.ceil(share * side.walking)
    crowd = add_crowd(scene, f"{side.name} on the Stairs", FANS, source=aisles, goal=walkway, count=count, seed=seed)
    crowd.arrival = "STAY"
    _dress(crowd, side, 0.8)


def _add_players(scene: bpy.types.Scene, side: Side, ball: str, seed: int) -> None:
    half = add_area(f"Where the {side.name} Play", (12, 50), (-22, 24))
    crowd = add_crowd(scene, f"Players of the {side.name}", ["Athlete"], source=half, goal=half, count=10, seed=seed)
    crowd.arrival, crowd.speed, crowd.team.reversed = "STAY", 3.2, 0
    _dress(crowd, side, 1)
    add_behavior(crowd, "wander", half, pause=0.5, importance=2)
    add_behavior(crowd, "spectate", ball, lapse=0)
    add_behavior(crowd, side.reaction, cue="marker", cue_marker=GOAL)


def _dress(crowd: Entry, side: Side, share: float) -> None:
    crowd.team.share, (crowd.team.first, crowd.team.second) = share, side.colors
