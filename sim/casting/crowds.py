"""Deals a shot's crowds. Each draw depends on the crowd's seed and key and the person's ordinal alone."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.recfunctions import repack_fields

from ..floor.cells import NONE
from ..heroes import POST, posts_of
from ..jit import Rows
from ..layout import Role
from ..locks import Lock
from ..navigation import Floor
from ..paths import Ends
from ..placement_settings import SCATTERED
from ..progress import Progress, Work, within
from ..reactions import DEFAULT_TABLE, Table, mirrored
from ..recording import Problem
from ..shot import Actor, Crowd, Shot
from ..words import people
from .actors import HEADROOM_SLACK, actors_of
from .apart import NOBODY
from .areas import in_area
from .cast import MEMBER, Cast, bar_the_unreachable
from .entries import deal_entries, emitted_by, never_due
from .facing import facings_of
from .fliers import deal_fliers
from .goals import Lane, give_own_spots, send_to_nearest
from .lines import in_ranks, on_curves, one_by_one
from .locked import locked_members, places_taken
from .lots import GOAL, Company, Lot
from .parties import form_parties, share_traits
from .scatter import bulk_of
from .stands import on_seats
from .traits import deal_traits, space_for

PLACERS = {"CURVE": on_curves, "SEATS": on_seats, "RANKS": in_ranks, "SINGLES": one_by_one}
PLACERS |= dict.fromkeys(SCATTERED, in_area)


def deal_crowds(floors: dict[str, Floor], shot: Shot) -> Work[Cast]:
    """Raises when a source or goal is off the floor. Whatever else goes wrong is listed, and the rest go on.

    Crowds whose places are meant for them come first, and those that are scattered keep clear of them.
    """
    ordered = sorted(list[Crowd | Lock]((*shot.crowds, *shot.locks)), key=_turn)
    walking = [crowd for crowd in ordered if isinstance(crowd, Crowd) and not crowd.flies]
    markers = np.unique(shot.layout.scenery.owners[shot.layout.scenery.roles == Role.MARKER])
    names = list(dict.fromkeys(map(_profile, ordered)))
    taken = places_taken(shot, floors[names[0]].world.origin)
    members: Rows = np.zeros(0, MEMBER)
    problems: list[Problem] = []
    doorways: dict[int, Ends] = {}
    for index, crowd in enumerate(ordered):
        if isinstance(crowd, Lock):
            dealt = locked_members(crowd, floors[crowd.profile].world.origin)
            dealt["table"], dealt["floor"] = index, names.index(crowd.profile)
            members = np.concatenate([members, dealt])
            continue
        floor, share, actors = floors[crowd.profile.name], index / len(ordered), _actors(crowd)
        yield from within(floor.planner.network_steps(_widest(actors)), share, share + 0.5 / len(ordered))
        yield Progress(share + 0.5 / len(ordered), f"Placing {crowd.name}")
        emitted = emitted_by(crowd, shot)
        known = np.concatenate([members, taken]) if len(taken) else members
        is_mate = np.isin(known["crowd"], [one.key for one in walking if one.source.name == crowd.source.name])
        posts = posts_of(shot.heroes) - floor.world.origin
        lot = Lot(floor, crowd, *_room(crowd), markers, _company(crowd, known, is_mate, posts), emitted)
        if crowd.flies:
            dealt, troubles = deal_fliers(lot, shot, actors)
        else:
            dealt, troubles = _deal(lot, shot, actors, members, np.flatnonzero(is_mate))
            troubles += _send(lot, dealt, known, walking)
            doorways |= {crowd.key: lot.doorways} if lot.doorways else {}
        dealt["table"], dealt["floor"] = index, names.index(crowd.profile.name)
        members = np.concatenate([members, dealt]) if len(members) else dealt
        problems += troubles + never_due(crowd, dealt, shot, emitted) + _misfits(floor, crowd, actors, dealt)
    tables = tuple(map(_table, ordered))
    crowds = {crowd.key: crowd.name for crowd in ordered}
    return Cast(members, tuple(floors[name] for name in names), tables, crowds, tuple(problems), doorways)


def _turn(crowd: Crowd | Lock) -> tuple[bool, int]:
    return (crowd.mode if isinstance(crowd, Lock) else crowd.placement.settings.mode) in SCATTERED, crowd.key


def _profile(crowd: Crowd | Lock) -> str:
    return crowd.profile if isinstance(crowd, Lock) else crowd.profile.name


def _table(crowd: Crowd | Lock) -> Table:
    if isinstance(crowd, Lock):
        return DEFAULT_TABLE
    return mirrored(crowd.reactions) if crowd.settings.side == "LEFT" else crowd.reactions


def _actors(crowd: Crowd) -> tuple[Actor, ...]:
    return actors_of(crowd.name, crowd.cast, crowd.settings, crowd.profile.body)


def _widest(actors: Sequence[Actor]) -> float:
    return float(max(actor.radius for actor in actors))


def _room(crowd: Crowd) -> tuple[float, float, float]:
    """The radius, the personal space and the bulk of its largest character."""
    actors = _actors(crowd)
    bulk = max(float(bulk_of(actor.radius, actor.length)) for actor in actors)
    return _widest(actors), max(space_for(actor, crowd.settings) for actor in actors), bulk


def _company(crowd: Crowd, earlier: Rows, is_mate: np.ndarray, posts: np.ndarray) -> Company:
    """`posts` cover the heroes, on whom nobody is scattered."""
    bodies = repack_fields(earlier[["start", "radius", "seat"]])
    bodies["radius"] = bulk_of(earlier["radius"], earlier["length"])
    is_there = (earlier["due"] < 0) & ~earlier["flies"] & (crowd.settings.delay == 0)
    heroes = np.zeros(
        len(posts) * (crowd.placement.settings.mode in SCATTERED and crowd.settings.delay == 0), bodies.dtype
    )
    heroes["start"], heroes["radius"] = posts[: len(heroes)], POST
    strangers = np.concatenate([bodies[is_there & ~is_mate], heroes])
    return Company(bodies[is_there & is_mate], strangers, bodies[np.isfinite(bodies["seat"][:, 0])])


def _deal(
    lot: Lot, shot: Shot, actors: Sequence[Actor], earlier: Rows, mates: np.ndarray
) -> tuple[Rows, list[Problem]]:
    """Looks are dealt apart from those of `mates`, the rows of the earlier people of the same source, and no others."""
    members, problems = PLACERS[lot.settings.mode](lot)
    deal_entries(members, lot.crowd, shot, lot.emitted)
    sizes, crowded = form_parties(lot, members)
    members["party"] += earlier["party"].max(initial=0) * (members["party"] > 0)
    members["facing"] = facings_of(lot, members["ordinal"], members["start"], members["facing"])
    deal_traits(lot.crowd, actors, members, earlier[mates])
    share_traits(members, sizes, lot.crowd.settings.speed > 0)
    is_placed = members["start_cell"] != NONE
    rows = np.r_[mates, np.where(is_placed, len(earlier) + np.cumsum(is_placed) - 1, NOBODY), NOBODY]
    members["neighbors"] = rows[members["neighbors"]]
    return members if is_placed.all() else members[is_placed], problems + crowded


def _send(lot: Lot, members: Rows, earlier: Rows, crowds: Sequence[Crowd]) -> list[Problem]:
    """Give each its goal."""
    crowd, goal, is_stranded = lot.crowd, lot.goal, members["is_stranded"]
    if lot.is_aimless and not lot.has_doorways:
        members["goal_cell"], members["goal"] = members["start_cell"], members["start"]
        return []
    send_to_nearest(lot.floor, members, lot.targets, lot.radius)
    members["goal_cell"][is_stranded], members["goal"][is_stranded] = NONE, crowd.goal.point - lot.origin
    if goal and crowd.settings.arrival == "STAY":
        staying = [one for one in crowds if one.settings.arrival == "STAY" and one.goal.name == goal.name]
        staying = [one for one in staying if one is crowd or one.source.name != goal.name]
        goal.keys = staying[0].settings.seed, staying[0].key, GOAL
        goal.radius, goal.space, goal.bulk = np.max([_room(one) for one in staying], axis=0).tolist()
        give_own_spots(
            members, lot.reach, goal, Lane([one.key for one in staying].index(crowd.key), len(staying)), earlier
        )
    return bar_the_unreachable(lot.floor, members, crowd.name, f'"{crowd.goal.name}"')


def _misfits(floor: Floor, crowd: Crowd, actors: Sequence[Actor], members: Rows) -> list[Problem]:
    """Characters that the profile does not suit. That stops nobody, but is unlikely to be meant."""
    if crowd.flies:
        return []
    body, profile = crowd.profile.body, crowd.profile.name

    def problem(kind: str, misfits: list[Actor], message: str) -> list[Problem]:
        count = int(np.isin(members["character"], [actor.key for actor in misfits]).sum())
        return [Problem(crowd.name, kind, count, f'{people(count)} of "{crowd.name}" {message}')] if count else []

    tall = [actor for actor in actors if actor.height > HEADROOM_SLACK * body.height]
    wide = [actor for actor in actors if actor.radius > body.radius and len(floor.links.rows)]
    height = max(actor.height for actor in actors)
    low = f"would pass under anything over {body.height:.2f} m, at up to {height:.2f} m tall"
    narrow = f"can take no link, with a radius of up to {_widest(actors):.2f} m"
    return [
        *problem("TOO_TALL", tall, f"{low}: raise the Headroom of {profile}, or pick another profile"),
        *problem("TOO_WIDE", wide, f"{narrow}: raise the Radius of {profile}, or pick another profile"),
    ]
