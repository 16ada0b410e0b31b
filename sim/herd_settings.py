"""The settings of a pasture, of its kinds of grass and of a herd, with the presets of herds."""

from dataclasses import dataclass

from .errors import FootfallError
from .settings import Settings, setting

MOST_CELLS = 4_000_000  # of a pasture
MOST_GRASSES = 8
MOST_MEMORIES = 8
MOST_FEW = 16
MOST_ANIMAL_DAYS = 20_000  # before a shot
MACHINES = ("graze", "drink_water", "ruminate", "rest", "herd")  # the behaviors of a new herd

MEASURES = (
    ("NEAREST", "Nearest", "The distance to the nearest animal"),
    ("FEW", "Nearest Few", "The mean of the distances to the nearest few"),
    ("ONE", "One Animal", "The distance to one particular animal, such as a lamb's mother"),
)
STARTS = (
    ("SOURCE", "In the Source", "The shot finds them in their source, with the needs that the day has given them"),
    ("DAY", "Where the Day Led", "They set out from their source, and the shot finds them wherever they have got to"),
)


@dataclass(frozen=True)
class PastureSettings(Settings):
    cell: float = setting(1.0, "Cell Size", "Distance between the middles of two cells of grass", 0.25, 10, "m")
    hour: float = setting(9.0, "Time of Day", "Hour of the first frame, from 0 to 24", 0, 24)
    days: int = setting(1, "Days Before", "Whole days for which the herds have grazed before that of the shot", 0, 120)
    day: int = setting(150, "Day of the Year", "Day of the shot, as the daily table counts them", 1, 366)
    sunrise: float = setting(6.0, "Sunrise", "Hour at which it gets light", 0, 24)
    sunset: float = setting(20.0, "Sunset", "Hour at which it gets dark", 0, 24)
    temperature: float = setting(16.0, "Temperature", "Mean of each day in °C, unless there is a daily table", -40, 50)
    light: float = setting(8.0, "Light", "MJ/m² a day that plants can use, unless there is a daily table", 0, 30)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sunrise >= self.sunset:
            raise FootfallError(f"Sunrise is at {self.sunrise:g} and Sunset at {self.sunset:g}: put Sunrise first")


@dataclass(frozen=True)
class GrassSettings(Settings):
    full: float = setting(150.0, "Full Growth", "Grams of dry grass on a square metre that is fully grown", 1, 5000)
    start: float = setting(0.8, "Start", "Share of its full growth that it has before any grazing", 0.05, 1)
    regrowth: float = setting(0.12, "Regrowth", "Share by which short grass grows in a day of the best weather", 0, 10)
    liking: float = setting(1.0, "Liking", "How much animals like it, beside other kinds. At 0 it is not eaten", 0, 10)


@dataclass(frozen=True)
class HerdSettings(Settings):
    start: str = setting("SOURCE", "First Frame", "Where the animals are as the shot begins", choices=STARTS)

    weight: float = setting(60.0, "Body Weight", "Mean weight in kg. Larger animals of the herd weigh more", 1, 10_000)
    appetite: float = setting(70.0, "Appetite", "Grams of dry grass a day, for each kg to the power 3/4", 1, 1000)
    grazing: float = setting(9.0, "Hours of Grazing", "Hours a day that it takes to eat that on good grass", 1, 20)
    chewing: float = setting(7.0, "Hours of Chewing", "Hours a day of ruminating. At 0 it does not ruminate", 0, 12)
    drinks: float = setting(2.5, "Drinks a Day", "Times a day that it gets thirsty. At 0 it needs no water", 0, 24)
    lying: float = setting(0.8, "Lying Down", "Share of its long rests and ruminating for which it lies down")

    graze_time: float = setting(1200.0, "Graze", "Mean length of a spell of grazing", 10, 36_000, "s")
    cell_time: float = setting(10.0, "On a Cell", "Mean time for which it grazes one cell", 1, 600, "s")
    drink_time: float = setting(30.0, "Drink", "Mean length of a drink", 2, 3600, "s")
    chew_time: float = setting(1500.0, "Ruminate", "Mean length of a spell of ruminating", 10, 36_000, "s")
    pause_time: float = setting(60.0, "Short Rest", "Mean length of a rest on its feet", 2, 3600, "s")
    sleep_time: float = setting(2400.0, "Long Rest", "Mean length of a long rest", 10, 36_000, "s")

    ahead: float = setting(0.5, "Ahead", "Odds of grazing straight on", 0.001, 1)
    left: float = setting(0.25, "Left", "Odds of grazing on to the left", 0.001, 1)
    right: float = setting(0.25, "Right", "Odds of grazing on to the right", 0.001, 1)
    first_row: float = setting(0.75, "First Row", "Odds of choosing one of the 3 nearest cells in view", 0.001, 1)
    second_row: float = setting(0.2, "Second Row", "Odds of choosing one of the 5 cells beyond those", 0.001, 1)
    third_row: float = setting(0.05, "Third Row", "Odds of choosing one of the 7 furthest cells in view", 0.001, 1)
    choosiness: float = setting(2.0, "Choosiness", "How strongly better grass draws it. At 0 any grass will do", 0, 8)
    taste: float = setting(0.3, "Own Taste", "How much the animals differ in the kinds of grass that they like")
    memory: int = setting(6, "Sites Remembered", "Good feeding sites that it keeps in mind", 0, MOST_MEMORIES)

    slow_least: float = setting(0.15, "Head Down, Least", "Least speed from cell to cell", 0.05, 2, "m/s")
    slow_most: float = setting(0.3, "Head Down, Most", "Greatest speed from cell to cell", 0.05, 2, "m/s")
    fast_least: float = setting(0.7, "Head Up, Least", "Least speed of any other walk", 0.1, 10, "m/s")
    fast_most: float = setting(1.0, "Head Up, Most", "Greatest speed of any other walk", 0.1, 10, "m/s")

    herd_near: float = setting(1.3, "Too Near", "Nearer than this to another, it may step away", 0.1, 1000, "m")
    herd_easy: float = setting(7.0, "At Ease", "Further than this from the herd, it may come back", 0.1, 1000, "m")
    herd_far: float = setting(15.0, "Too Far", "Further than this from the herd, it does come back", 0.1, 1000, "m")
    herd_period: float = setting(30.0, "Look Every", "Time between two looks at the herd", 1, 3600, "s")
    measure: str = setting("FEW", "Distance To", "What counts as its distance from the herd", choices=MEASURES)
    few: int = setting(5, "Nearest Few", "Number of animals whose distances are averaged", 1, MOST_FEW)
    particular: int = setting(0, "Animal", "Number of the one that all keep near, unless they have mothers", 0, 200_000)

    leader_near: float = setting(1.5, "Too Near Leader", "Nearer than this to a leader, it steps away", 0.1, 1000, "m")
    leader_easy: float = setting(8.0, "At Ease with Leader", "Further than this, it may follow", 0.1, 1000, "m")
    leader_far: float = setting(20.0, "Too Far from Leader", "Further than this, it does follow", 0.1, 1000, "m")
    leader_period: float = setting(5.0, "Watch Every", "Time between two looks at a leader", 0.5, 600, "s")
    aim_period: float = setting(4.0, "Re-aim Every", "Time after which a follower aims at the leader anew", 1, 60, "s")
    boldness: float = setting(0.3, "Boldness", "How readily one leads the herd to better grass, or to a resting place")

    def __post_init__(self) -> None:
        super().__post_init__()
        labels = {name: about.label for name, _, about in self.described()}
        for names in _RISING:
            values = [getattr(self, name) for name in names]
            if values != sorted(values) or (len(names) > 2 and len(set(values)) < len(names)):
                told = ", ".join(f'"{labels[name]}" is {value:.4g}' for name, value in zip(names, values, strict=True))
                raise FootfallError(f"{told}, which is out of order: make each greater than the one before")


_RISING = (
    ("herd_near", "herd_easy", "herd_far"),
    ("leader_near", "leader_easy", "leader_far"),
    ("slow_least", "slow_most"),
    ("fast_least", "fast_most"),
)

PRESETS = {
    "SHEEP": HerdSettings(),
    "CATTLE": HerdSettings(
        weight=600, appetite=100, grazing=8.5, chewing=7.5, drinks=4, drink_time=60, chew_time=1800, cell_time=12,
        choosiness=1, fast_least=0.8, fast_most=1.1, herd_near=2.6, herd_easy=14, herd_far=30,
        leader_near=3, leader_easy=15, leader_far=35,
    ),
    "HORSES": HerdSettings(
        weight=500, appetite=100, grazing=14, chewing=0, drinks=3, lying=0.2, graze_time=2400, drink_time=40,
        pause_time=180, sleep_time=1800, choosiness=1.5, fast_least=1.1, fast_most=1.5, herd_near=2.8, herd_easy=12,
        herd_far=30, few=3, leader_near=3.5, leader_easy=14, leader_far=30,
    ),
}  # fmt: skip
