"""The settings of the ready-made devices: escalators, moving walkways, lifts and automatic doors."""

from dataclasses import dataclass

from .settings import Settings, setting

PACES = (("STAND", "Stand", "People stand on one tread"), ("WALK", "Walk", "People walk on as they are carried"))
DIRECTIONS = (("UP", "Up", "It carries people from its foot to its top"), ("DOWN", "Down", "From its top to its foot"))


@dataclass(frozen=True)
class EscalatorSettings(Settings):
    rise: float = setting(4.0, "Rise", "Height from the lower floor to the upper one", 1, 30, "m")
    width: float = setting(1.0, "Width", "Clear width between the balustrades", 0.6, 2, "m")
    speed: float = setting(0.5, "Speed", "Speed of the treads, in plan", 0.2, 1.5, "m/s")
    direction: str = setting("UP", "Direction", "Way that it runs", choices=DIRECTIONS)
    pace: str = setting("STAND", "Pace", "What people do on it", choices=PACES)


@dataclass(frozen=True)
class WalkwaySettings(Settings):
    length: float = setting(12.0, "Length", "Length of the belt, between its landing plates", 4, 100, "m")
    width: float = setting(1.2, "Width", "Clear width between the balustrades", 0.6, 2, "m")
    speed: float = setting(0.65, "Speed", "Speed of the treads", 0.2, 1.5, "m/s")
    pace: str = setting("WALK", "Pace", "What people do on it", choices=PACES)


@dataclass(frozen=True)
class LiftSettings(Settings):
    stops: int = setting(2, "Stops", "Number of floors that it serves", 2, 30)
    storey: float = setting(4.0, "Storey Height", "Height from one stop to the next", 2.8, 30, "m")
    width: float = setting(2.2, "Width", "Clear width of the car", 1.4, 6, "m")
    depth: float = setting(2.2, "Depth", "Clear depth of the car", 1.4, 6, "m")
    speed: float = setting(1.5, "Speed", "Top speed of the car", 0.2, 6, "m/s")
    wait: float = setting(8.0, "Wait", "Time for which the doors stand open at each stop", 2, 120, "s")


@dataclass(frozen=True)
class DoorSettings(Settings):
    width: float = setting(1.8, "Width", "Clear width of the doorway", 0.8, 6, "m")
    range: float = setting(2.0, "Range", "Distance from the doorway within which someone opens it", 0.5, 10, "m")
    opening: float = setting(0.8, "Opening Time", "Time that it takes to open, and to shut", 0.2, 5, "s")
    stay: float = setting(1.0, "Stay Open", "Time for which it stays open once nobody is in range", 0, 60, "s")


DEVICES: dict[str, type[Settings]] = {
    "ESCALATOR": EscalatorSettings,
    "WALKWAY": WalkwaySettings,
    "LIFT": LiftSettings,
    "DOOR": DoorSettings,
}
DEVICE_KINDS = (
    ("ESCALATOR", "Escalator", "Moving stairs that carry people up or down"),
    ("WALKWAY", "Walkway", "A level belt that carries people one way"),
    ("LIFT", "Lift", "A car with sliding doors that calls at each floor in turn"),
    ("DOOR", "Door", "A sliding door that opens for those who come near"),
)
