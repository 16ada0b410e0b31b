"""How the facts may stand before anyone in the Task has acted, and which instances each class has."""

import functools
from collections.abc import Callable, Collection, Mapping

from ..minds import CONNECTED, JOINS
from ..planning.task import Fact, Form
from .records import Topic
from .worlds import World

Test = Callable[[Fact], bool]


class Situation:
    """See `grounding.ground` for the arguments."""

    def __init__(self, world: World, kept: Test | None, possible: Test | None, doubted: Collection[Fact]) -> None:
        self.world, self._possible, self._doubted = world, possible, frozenset(doubted)
        self.is_kept = functools.cache(lambda fact: fact in self._doubted or (kept is not None and kept(fact)))
        self.order = {name: index for index, name in enumerate(world.kinds)}
        self.instances = functools.cache(self._instances)
        self.listed = functools.cache(self._listed)

    def may_start(self, fact: Fact, form: Form) -> bool:
        if form == Form.TRUE:
            return self.world.holds(fact) or self.is_possible(fact)
        if form == Form.FALSE:
            return not self.world.holds(fact) or self.is_kept(fact)
        return form == Form.KNOWN or self.is_kept(fact)

    def is_possible(self, fact: Fact) -> bool:
        if self._possible is None or self.is_listed((fact.name, fact.is_property)):
            return fact in self._doubted
        return fact in self._doubted or (self.is_kept(fact) and self._possible(fact))

    def is_listed(self, topic: Topic) -> bool:
        """Whether `listed` has all of its facts that may be true. Nobody imagines a door that is not there."""
        return self._possible is None or topic in ((CONNECTED, False), (JOINS, False))

    def _listed(self, topic: Topic, count: int, places: tuple[int, ...]) -> Mapping[tuple, list[tuple[str, ...]]]:
        """The arguments of the facts that have so many, by those at some places."""
        doubted = {fact.arguments for fact in self._doubted if (fact.name, fact.is_property) == topic}
        index: dict[tuple, list[tuple[str, ...]]] = {}
        for arguments in sorted(self.world.truths.get(topic, set()) | doubted):
            if len(arguments) == count:
                index.setdefault(tuple(arguments[place] for place in places), []).append(arguments)
        return index

    def _instances(self, kind: str) -> Mapping[str, None]:
        heirs = {name for name, one in self.world.classes.kinds.items() if kind in one.ancestors}
        return {name: None for name, own in self.world.kinds.items() if own in heirs}
