"""The world that a crowd reasons about, made from the scene and grounded for its goals. It takes no simulation."""

import itertools
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...bcool.classes import Classes, read_classes
from ...bcool.goals import with_me
from ...bcool.grounding import Grounded, ground, literals_in
from ...bcool.worlds import World
from ...directions import Thing
from ...errors import FootfallError
from ...floor.cells import NONE
from ...minds import AT, CONNECTED, GO_THROUGH, JOINS, ME, PERSON, PLACE, Lore, Mind
from ...navigation import Floor
from ...planning.task import Fact, Form
from ...shot import Crowd, Shot
from .changes import Changes, is_location
from .geography import Geography

SPOT = 0.75  # m, the size of the empty that stands for a place with no object


class Start(NamedTuple):
    literals: tuple[tuple[Fact, Form], ...]
    share: float
    key: int  # for its draws: of its text, so that the other lines do not matter


@dataclass(frozen=True)
class Premises:
    """All that a crowd's beliefs begin from."""

    grounded: Grounded
    world: World  # with ME in it
    geography: Geography
    changes: Changes
    starts: tuple[Start, ...]
    rumors: frozenset[Fact]  # the shared facts that some crowd starts with beliefs about
    things: dict[str, Thing]  # by instance. A member with no object of its own has its owner's
    terms: dict[str, list[tuple[Fact, Form]]]  # by door: the properties, its own and ME's, that going through needs


def grounds_of(shot: Shot, crowd: Crowd, floor: Floor, radius: float | None = None) -> Grounded:
    """Its Task begins as for one who appears at the middle of the source, with the starts that everyone has."""
    return premises_of(shot, [(crowd, floor, radius)])[crowd.key].grounded


def premises_of(shot: Shot, crowds: Sequence[tuple[Crowd, Floor, float | None]]) -> dict[int, Premises]:
    """By key, for crowds with their floors and their bodies' radii."""
    classes, worlds = read_classes(shot.lore.sources), dict[tuple[Floor, float | None], tuple[Geography, World]]()
    starts = {}
    for crowd, floor, radius in crowds:
        mind = _mind_of(crowd, classes)
        if (floor, radius) not in worlds:
            land = Geography(shot.lore, classes, floor, radius)
            worlds[floor, radius] = land, world_of(shot.lore, classes, land)
        starts[crowd.key] = tuple(_start(worlds[floor, radius][1], crowd, *line) for line in mind.starts)
    named = {fact for some in starts.values() for start in some for fact, _ in start.literals}
    rumors = frozenset(fact for fact in named if not any(map(_is_mine, fact.arguments)))
    return {
        crowd.key: _premises(shot, crowd, *worlds[floor, radius], starts[crowd.key], rumors)
        for crowd, floor, radius in crowds
    }


def world_of(lore: Lore, classes: Classes, land: Geography) -> World:
    """Where a text says that a thing is, it is."""
    world = World(classes)
    for one in lore.objects:
        for key in sorted(one.values.keys() - classes.kinds[one.kind].properties.keys()):
            raise FootfallError(f'"{one.thing.name}" sets "{key}", which is no property of a {one.kind}: clear it')
        world.add(one.thing.name, one.kind, one.values, one.parent)
    for name in land.places[len(land.locator.zones) :]:
        world.add(name, PLACE)
    for source in lore.facts:
        world.read(source)
    placed = {arguments[0] for arguments in world.truths.get((AT, False), ())}
    for name in land.whereabouts.keys() - placed:
        world.state(Fact(AT, (name, land.whereabouts[name])))
    for start, end, _, door in land.connections:
        world.state(Fact(JOINS, (door, start, end)) if door else Fact(CONNECTED, (start, end)))
    objects = _objects_of(world, _things_of(lore, land))
    world.travel = lambda start, end: land.travel(
        *(objects[one].name if one in objects else "" for one in (start, end))
    )
    return world


def _premises(
    shot: Shot, crowd: Crowd, land: Geography, world: World, starts: tuple[Start, ...], rumors: frozenset[Fact]
) -> Premises:
    changes, mind = Changes(world, shot), _mind_of(crowd, world.classes)
    own = [claim for start in starts for claim in start.literals if claim[0] not in rumors]
    doubted = {*changes.listed(), *rumors, *(Fact(AT, (ME, one)) for one in land.places)}
    things, world = _objects_of(world, _things_of(shot.lore, land)), with_me(world, mind.kind)
    source = land.floor.local(crowd.source.point[None])
    under = land.floor.drop(source, np.inf, np.inf)
    if (place := land.locator.places_near(source if under.cells[0] == NONE else under.points)[0]) != NONE:
        world.state(Fact(AT, (ME, land.places[place])))
    for fact, form in (claim for start in starts if start.share >= 1 for claim in start.literals):
        if fact not in rumors and form <= Form.FALSE:
            world.state(fact, form == Form.TRUE)
    has_rivals = changes.has_relations and sum(one.mind is not None for one in shot.crowds) > 1
    terms = {way.door: list(_terms_of(world, way.door)) for way in land.connections if way.door}
    watched = [fact for fact, _ in itertools.chain(own, *terms.values())]
    doubted.update(watched)  # so that a door that never opens is there to be blamed
    possible = changes.changes if has_rivals else None
    grounded = ground(world, mind.wishes, mind.kind, changes.varies, possible, doubted, watched)
    return Premises(grounded, world, land, changes, starts, rumors, things, terms)


def _terms_of(world: World, door: str) -> Iterator[tuple[Fact, Form]]:
    schema = world.classes.kinds[world.kinds[door]].actions[GO_THROUGH]
    names = {0: door} | ({schema.target.variable: ME} if schema.target and schema.target.variable else {})
    for pattern in (one for one in schema.preconditions if one.is_property and one.form <= Form.FALSE):
        (owner,) = pattern.arguments
        fact = Fact(pattern.name, (names.get(owner.variable, ""),), True)
        if owner.variable in names and not owner.members and world.allows(fact):
            yield fact, pattern.form


def _mind_of(crowd: Crowd, classes: Classes) -> Mind:
    if not crowd.mind:
        raise FootfallError(f'"{crowd.name}" has no goals: add one')
    if crowd.mind.kind not in classes.kinds or not classes.is_a(crowd.mind.kind, PERSON):
        raise FootfallError(
            f'The people of "{crowd.name}" have the class "{crowd.mind.kind}": pick {PERSON}, or one that inherits it'
        )
    return crowd.mind


def _start(world: World, crowd: Crowd, text: str, share: float) -> Start:
    literals = literals_in(world, text, _mind_of(crowd, world.classes).kind, f"{crowd.name}: {text}", every=True)
    if any(is_location(fact) and fact.arguments[0] == ME for fact, _ in literals):
        raise FootfallError(f'"{crowd.name}" starts with {text}, but people are where they appear: move its source')
    return Start(tuple(literals), share, zlib.crc32(text.encode()))


def _is_mine(instance: str) -> bool:
    return instance.partition(".")[0] == ME


def _things_of(lore: Lore, land: Geography) -> dict[str, Thing]:
    unmarked = (name for name in land.places[len(land.locator.zones) :] if name in land.tiles)
    empties = {name: Thing(name, np.array([land.spot_of(name)]), size=(SPOT,) * 3) for name in unmarked}
    return {one.thing.name: one.thing for one in lore.objects} | empties


def _objects_of(world: World, things: Mapping[str, Thing]) -> dict[str, Thing]:
    """With the members that have none of their own."""
    found = {}
    for instance in world.kinds:
        owner = instance
        while owner not in things and owner in world.owners:
            owner = world.owners[owner]
        if owner in things:
            found[instance] = things[owner]
    return found
