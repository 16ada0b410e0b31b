"""Demo scenes. Each module's `build(scene, seed)` fills an empty scene as an artist would, ready to simulate."""

import importlib
from typing import Any

ABOUT = {
    "station": "About 400 people at rush hour: a train unloads and leaves, by an escalator, gates and ticket queues",
    "cafe": "24 people on a terrace who read, drink and smoke, with passers-by and a line at a hatch",
    "city": "2,400 people who keep to the pavements and crossings of a city of 2,600 buildings",
    "army": "5,000 people in blocks, who wheel onto a bridge over a ravine, narrow, and form again",
    "stadium": "30,000 people on seats, who follow a ball, do a wave, and cheer or despair at a goal",
    "museum": "35 people in a gallery: a tour, a stray child, a photographer, a thief, a guard and a restorer",
    "apartment": "Two people with goals, who search five rooms for the one glass, and take turns to fill it and drink",
    "evacuation": "190 people who leave a building of three storeys on an alarm, with lines and an area to measure at",
    "worksite": "40 workers whose ways open and shut: a plank, a wheeled stair, a hoist and tumbling crates",
    "pasture": "Ewes and lambs on a hillside, who graze, ruminate and rest, and follow a leader to a trough",
}


def build(name: str, scene: Any, seed: int, **options: Any) -> None:
    """The demo's module is loaded only now, as it needs Blender. `options` are those of its own `build`."""
    importlib.import_module(f".{name}", __package__).build(scene, seed, **options)
