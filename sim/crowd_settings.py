"""The settings of a crowd."""

from dataclasses import dataclass

from .settings import Settings, setting

ARRIVALS = (
    ("LEAVE", "Leave", "Leave the shot on reaching the goal"),
    ("STAY", "Stay", "Stand at the goal, or as near to it as there is room"),
)
SIDES = (
    ("RIGHT", "Right", "Pass oncoming people on the right"),
    ("LEFT", "Left", "Pass oncoming people on the left: the reaction table is mirrored"),
)


@dataclass(frozen=True)
class CrowdSettings(Settings):
    count: int = setting(100, "People", "Number of people in the crowd", 1, 200_000)
    seed: int = setting(0, "Seed", "Deals other starts, goals, speeds and looks", 0, 2**31 - 1)
    speed: float = setting(
        0.0, "Speed", "Mean speed on level ground; people run above 2 m/s. At 0, each character's own", 0, 20, "m/s"
    )
    speed_spread: float = setting(0.15, "Speed Variation", "Standard deviation of speed, as a share of it", 0, 0.4)
    height: float = setting(0.0, "Height", "Mean height. At 0, each character's own", 0, 20, "m")
    height_spread: float = setting(0.045, "Height Variation", "Standard deviation of height, as a share of it", 0, 0.2)
    personal_space: float = setting(
        0.4, "Personal Space", "Gap that people keep when they stand, and try to when they walk", 0, 2, "m"
    )
    delay: float = setting(0.0, "Delay", "Time from the first frame until the crowd appears", 0, 3600, "s")
    entry: float = setting(
        0.0,
        "Enter Over",
        "Time over which people appear one by one; at 0 all stand in the source at once",
        0,
        3600,
        "s",
    )
    arrival: str = setting("LEAVE", "At the Goal", "What people do when they arrive", choices=ARRIVALS)
    side: str = setting("RIGHT", "Keep", "Side that people keep to", choices=SIDES)
