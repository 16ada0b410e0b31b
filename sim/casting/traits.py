"""What each person of a crowd is like: its character, height and speed."""

import math
from collections.abc import Sequence

import numpy as np

from ..crowd_settings import CrowdSettings
from ..draws import bell, bits, uniform
from ..jit import Rows
from ..settings import WALKING_SPEED
from ..shot import Actor, Crowd
from .actors import mean_of
from .apart import CLOSENESS, NOBODY, deal_after, find_neighbors
from .parties import cast_roles

PERSON, HEIGHT, SPEED, CHARACTER = 2, 3, 4, 6  # what a draw is for
LEAST_PACE = 0.3  # of the mean speed
TOGETHER = 2.0  # s for which people who start together are followed, to tell who walks near whom


def deal_traits(crowd: Crowd, actors: Sequence[Actor], members: Rows, earlier: Rows) -> None:
    """To members who have their starts and dues. Their neighbors are rows of `earlier`, and then of themselves."""
    settings = crowd.settings
    members["crowd"] = crowd.key
    members["seed"] = bits(settings.seed, crowd.key, PERSON, members["ordinal"]).view(np.int64)
    members["stays"] = settings.arrival == "STAY"
    choices = _deal_actors(members, actors, earlier)
    cast_roles(members, actors, choices)
    _embody(members, actors, choices, settings)


def space_for(actor: Actor, settings: CrowdSettings) -> float:
    """A long body reaches beyond its radius, and is placed with that much more room."""
    return settings.personal_space + max(actor.length - 2 * actor.radius, 0)


def _deal_actors(members: Rows, actors: Sequence[Actor], earlier: Rows) -> np.ndarray:
    shares, draws = np.array([actor.weight for actor in actors]), uniform(members["seed"], CHARACTER)
    if members["is_single"].any():
        return np.searchsorted(np.cumsum(shares)[:-1], draws, "right")
    everyone = np.concatenate([earlier, members]) if len(earlier) else members
    lags = WALKING_SPEED * np.maximum(everyone["due"], 0)
    leads = TOGETHER * WALKING_SPEED * CrowdSettings.speed_spread * bell(everyone["seed"], SPEED)
    members["neighbors"] = neighbors = find_neighbors(everyone["start"], lags, leads)[len(earlier) :]
    choices = np.full(len(everyone), NOBODY, np.int64)
    for index, actor in enumerate(actors):
        choices[: len(earlier)][earlier["character"] == actor.key] = index
    deal_after(choices, len(earlier), shares, draws, neighbors, np.tile(CLOSENESS, (len(members), 1)))
    return choices[len(earlier) :]


def _embody(members: Rows, actors: Sequence[Actor], choices: np.ndarray, settings: CrowdSettings) -> None:
    own = [(actor.key, actor.height, actor.speed, actor.radius) for actor in actors]
    members["character"], heights, speeds, members["radius"] = np.array(own)[choices].T
    members["space"] = settings.personal_space
    sizes = 1 + settings.height_spread * bell(members["seed"], HEIGHT)
    speeds = speeds * np.sqrt(sizes) * (1 + settings.speed_spread * bell(members["seed"], SPEED))
    mean = mean_of(actors, "speed")
    if settings.speed and (spread := _speed_spread(actors, settings)):  # Speed Variation is then the whole of it
        speeds = mean + (speeds - mean) * settings.speed_spread / spread
    members["height"], members["speed"] = heights * sizes, np.maximum(speeds, LEAST_PACE * np.array(own)[choices, 2])
    members["length"] = np.array([actor.length for actor in actors])[choices] * sizes
    members["has_four_legs"] = members["length"] > 0


def _speed_spread(actors: Sequence[Actor], settings: CrowdSettings) -> float:
    """From characters, heights and Speed Variation together, as a share of the mean."""
    mean = mean_of(actors, "speed")
    between = math.sqrt(sum(actor.weight * (actor.speed / mean - 1) ** 2 for actor in actors))
    return math.hypot(between, settings.height_spread / 2, settings.speed_spread)
