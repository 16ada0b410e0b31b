"""Which objects are as good as each other. A plan names one seat or counter, and the body may use any of its like."""

from collections import defaultdict

import numpy as np

from ...directions import Group, Thing
from ...minds import LOCKED
from ...planning.task import Fact
from ..driver import Driver, World
from ..targets import Sort, handles
from .knowing import Knowledge


class Likenesses(Driver):
    """As things stand when it is first asked for."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._groups: dict[float, float] = {}  # by the target of each member
        if world.shot and any(crowd.mind for crowd in world.shot.crowds):
            for name, things in self._sets(world.part(Knowledge)):
                group = world.targets.handle(Group(name, tuple(things)))
                self._groups |= {handles(Sort.THING, world.targets.number_of(thing)): group for thing in things}

    def of(self, target: float) -> float:
        return self._groups.get(target, target)

    def _sets(self, knowledge: Knowledge) -> list[tuple[str, list[Thing]]]:
        assert self.world.shot
        objects = [one for one in self.world.shot.lore.objects if knowledge.thing(one.thing.name)]
        if not (objects and knowledge.crowds):
            return []
        targets, premises = self.world.targets, next(iter(knowledge.premises.values()))
        numbers = np.array([targets.number_of(one.thing) for one in objects])
        places = premises.geography.locator.places_of(targets.marks(handles(Sort.THING, numbers), 0 * numbers))
        sets = defaultdict[tuple, list[Thing]](list)
        for one, place in zip(objects, places.tolist(), strict=True):
            ways = frozenset(way[:2] for way in premises.geography.connections if way.door == one.thing.name)
            is_apart = ways and premises.world.holds(Fact(LOCKED, (one.thing.name,), True))  # it has its own key
            where = one.thing.name if is_apart else ways or place
            sets[one.kind, where, frozenset(one.values.items())].append(one.thing)
        return [(things[0].name, things) for things in sets.values() if len(things) > 1]
