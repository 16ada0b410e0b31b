"""What a crowd's cast comes to: each character's share, height, speed and radius. This does not import numba."""

import dataclasses
import math
from collections.abc import Sequence

from ..cast_settings import BUILT_IN
from ..crowd_settings import CrowdSettings
from ..errors import FootfallError
from ..people.looks import FIGURES
from ..settings import BodySettings
from ..shot import Actor

CHILD_HEIGHT, CHILD_RADIUS = 1.5, 0.22  # m: a profile under both is a child's
HEADROOM_SHARE = 0.955  # of a profile's headroom: the most that the built-in cast's mean height is
LEAST_HEIGHT = 0.05  # m
HEADROOM_SLACK = 1.05  # a profile suits a body up to this much taller than its headroom
SQUEEZE = 1.2  # a body up to this much wider than its profile takes the profile's radius, and so its links


def actors_of(name: str, cast: Sequence[Actor], settings: CrowdSettings, body: BodySettings) -> tuple[Actor, ...]:
    """Single characters, with weights that sum to 1 and the means that they have in the crowd of that name."""
    lines = [line for line in cast or (Actor(BUILT_IN),) if line.weight > 0]
    if not lines:
        raise FootfallError(f'Every weight in the cast of "{name}" is 0: raise one in the Cast panel')
    if len({line.flies for line in lines}) > 1:
        raise FootfallError(f'Some of the cast of "{name}" fly and some walk: give those who fly a crowd of their own')
    actors = _shared([actor for line in lines for actor in _as_wished(line, body)], 1)
    if 0 < settings.height < LEAST_HEIGHT or any(0 < line.wished_height < LEAST_HEIGHT for line in lines):
        raise FootfallError(f'A Height in "{name}" is under {LEAST_HEIGHT} m: raise it, or set 0 for their own')
    if settings.height:
        actors = _resized(actors, settings.height)
    pace = settings.speed / mean_of(actors, "speed") if settings.speed else 1
    return tuple(dataclasses.replace(actor, speed=actor.speed * pace, radius=_radius(actor, body)) for actor in actors)


def mean_of(actors: Sequence[Actor], measure: str) -> float:
    return sum(actor.weight * getattr(actor, measure) for actor in actors) / sum(actor.weight for actor in actors)


def _as_wished(line: Actor, body: BodySettings) -> list[Actor]:
    if line.key == BUILT_IN:
        actors = _built_in_cast(line.weight, body)
    else:
        actors = [line if line.height else _figure(line.key, line.weight)]
    return _resized(actors, line.wished_height) if line.wished_height else actors


def _built_in_cast(weight: float, body: BodySettings) -> list[Actor]:
    actors = [_figure(key, figure.weight) for key, figure in enumerate(FIGURES)]
    if body.height < CHILD_HEIGHT and body.radius < CHILD_RADIUS:
        actors = [actor for actor in actors if actor.height < CHILD_HEIGHT]
    return _resized(_shared(actors, weight), min(mean_of(actors, "height"), HEADROOM_SHARE * body.height))


def _figure(key: int, weight: float) -> Actor:
    figure = FIGURES[key]
    return Actor(key, weight, name=figure.name, height=figure.height, speed=figure.speed)


def _shared(actors: list[Actor], weight: float) -> list[Actor]:
    total = sum(actor.weight for actor in actors)
    return [dataclasses.replace(actor, weight=actor.weight * weight / total) for actor in actors]


def _resized(actors: list[Actor], height: float) -> list[Actor]:
    """With another mean height. Bodies of one shape walk alike at speeds in proportion to the root of their size."""
    size = height / mean_of(actors, "height")
    return [
        dataclasses.replace(
            actor,
            height=actor.height * size,
            speed=actor.speed * math.sqrt(size),
            radius=actor.radius * size,
            length=actor.length * size,
        )
        for actor in actors
    ]


def _radius(actor: Actor, body: BodySettings) -> float:
    is_squeezed = body.radius < actor.radius <= SQUEEZE * body.radius and not actor.flies
    return body.radius if actor.radius == 0 or is_squeezed else actor.radius
