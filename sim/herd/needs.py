"""What an animal needs, and how much it leans to each activity. The report names the needs; the formulas are ours."""

import math

from ..grazing import DAY, HOUR
from ..jit import Row, helper, inlined
from ..scalars import clamp
from .state import LONG_REST, RUMINATE

SLEEP = 4 * HOUR  # of long rest in a day
MOST_HUNGER, MOST_THIRST, MOST_OWED = 0.7, 3.0, 6 * HOUR
HUNGRY, OWING = 0.25, 3 * HOUR  # days of food, and s of chewing or of rest, at which each has odds of 1
PAUSING = 0.3  # the odds of a short rest
NIGHT, NOON, TWILIGHT = 0.01, 0.5, 6.0  # by which the time of day multiplies the odds of grazing
MEAL = 1.5 * HOUR  # from sunrise or sunset to the height of a meal, and from that to its end
SLEEPY = 12.0  # by which night multiplies the odds of a long rest
SIPPING, THIRSTY = 0.3, 1.0  # thirsts from which it drinks at water that is near, and goes far for it
TEMPTED = 0.6  # the thirst from which it leaves what it does to drink with a leader
MILD, HEAT = 15.0, 0.04  # °C, and the share by which thirst grows faster with each degree over that


def heat_at(temperature: float) -> float:
    return max(1 + HEAT * (temperature - MILD), 0.5)


@helper
def feel(animal: Row, age: Row) -> None:
    """Bring its needs up to now."""
    seconds, doing = age.now - animal.felt, -1 if animal.is_moving else animal.activity
    animal.felt, animal.hunger = age.now, min(animal.hunger + seconds / DAY, MOST_HUNGER)
    animal.thirst = min(animal.thirst + seconds * animal.dryness * age.heat, MOST_THIRST)
    animal.cud = clamp(animal.cud - seconds * (doing == RUMINATE), 0.0, MOST_OWED)
    animal.fatigue = clamp(animal.fatigue + seconds * (SLEEP / DAY - (doing == LONG_REST)), 0.0, MOST_OWED)


@inlined
def is_night(age: Row) -> bool:
    return not age.sunrise <= age.now % DAY < age.sunset


@helper
def odds_of_grazing(animal: Row, age: Row) -> float:
    """There is a meal after sunrise and another before sunset."""
    time = age.now % DAY
    off_meal = min(abs(time - age.sunrise - MEAL), abs(time - age.sunset + MEAL)) / MEAL
    factor = NIGHT if is_night(age) else NOON + TWILIGHT * math.exp(-off_meal * off_meal)
    return factor * (max(animal.hunger, 0.0) / HUNGRY) ** 2


@inlined
def odds_of_ruminating(animal: Row) -> float:
    return (animal.cud / OWING) ** 2


@inlined
def odds_of_sleeping(animal: Row, age: Row) -> float:
    return (SLEEPY if is_night(age) else 1.0) * (animal.fatigue / OWING) ** 2


@helper
def odds_of_drinking(animal: Row, age: Row) -> float:
    return (NIGHT if is_night(age) else 1.0) * (animal.thirst / SIPPING) ** 2


@inlined
def motivation(distance: float, easy: float, urgent: float) -> float:
    """The chance of moving: 0 up to the easy distance, and 1 from the urgent one, which may be the lesser."""
    return clamp((distance - easy) / (urgent - easy), 0.0, 1.0)
