"""Which shared facts may come to differ from the first frame, or be believed otherwise. The classes tell."""

from collections.abc import Iterable, Iterator

from ...bcool.records import Pattern, Schema, Topic
from ...bcool.worlds import World
from ...directions import Group, Purpose
from ...minds import AT, PLACE, THING
from ...planning.task import Fact, Form
from ...shot import Shot

PROPS = "props"  # the parameter by which behaviors name what they pick up


class Changes:
    """A fact changes if any action in the world has such an effect, whoever has a goal that it serves."""

    def __init__(self, world: World, shot: Shot) -> None:
        self.world, self.moved = world, set(_moved_in(shot))
        # The classes of the arguments, in the effects that change a topic, and in those that also only look at it
        self._changed: dict[Topic, set[tuple[str, ...]]] = {}
        self._sensed: dict[Topic, set[tuple[str, ...]]] = {}
        kinds = {*world.kinds.values(), *(crowd.mind.kind for crowd in shot.crowds if crowd.mind)}
        for kind in kinds & world.classes.kinds.keys():
            for schema in world.classes.kinds[kind].actions.values():
                for effect in (one for one in schema.effects if not self._is_about_doer(schema, one)):
                    table = self._changed if effect.form <= Form.FALSE else self._sensed
                    own = (
                        kind if not (one.variable or one.members or one.owners) else one.kind
                        for one in effect.arguments
                    )
                    table.setdefault(effect.topic, set()).add(tuple(own))

    @property
    def has_relations(self) -> bool:
        """Whether any that change are other than places and properties, and so too many to list."""
        return any(not is_property and name != AT for name, is_property in self._changed)

    def changes(self, fact: Fact) -> bool:
        return (is_location(fact) and fact.arguments[0] in self.moved) or self._fits(fact, self._changed)

    def varies(self, fact: Fact) -> bool:
        """It changes, or there is an action by which to find it out."""
        return self.changes(fact) or self._fits(fact, self._sensed)

    def listed(self) -> Iterator[Fact]:
        """The places and the properties that vary."""
        world = self.world
        places = [name for name in world.kinds if world.is_a(name, PLACE)]
        for name, kind in world.kinds.items():
            yield from filter(self.varies, (Fact(key, (name,), True) for key in world.classes.kinds[kind].properties))
            if world.is_a(name, THING):
                yield from filter(self.varies, (Fact(AT, (name, place)) for place in places))

    def _fits(self, fact: Fact, table: dict[Topic, set[tuple[str, ...]]]) -> bool:
        def is_of(instance: str, kind: str) -> bool:
            return instance in self.world.kinds and (not kind or self.world.is_a(instance, kind))

        every: Iterable[tuple[str, ...]] = table.get((fact.name, fact.is_property), ())
        return any(len(kinds) == len(fact.arguments) and all(map(is_of, fact.arguments, kinds)) for kinds in every)

    def _is_about_doer(self, schema: Schema, effect: Pattern) -> bool:
        """Or about a part such as a hand. That is private to whoever does it."""
        if not (doer := schema.target) or not doer.kind:
            return False
        parts = self.world.classes.kinds[doer.kind].members.values()
        return any((one.variable == doer.variable and not doer.owners) or one.kind in parts for one in effect.arguments)


def is_location(fact: Fact) -> bool:
    return fact.name == AT and len(fact.arguments) == 2 and not fact.is_property


def _moved_in(shot: Shot) -> Iterator[str]:
    """The objects that move with no action, whatever their classes: those that are keyed, and props."""
    for thing in (one.thing for one in shot.lore.objects):
        if len(thing.track) > 1 or (thing.info and thing.info.purpose == Purpose.PROP):
            yield thing.name
    for behavior in (behavior for crowd in shot.crowds for behavior in crowd.behaviors):
        if isinstance(props := behavior.values.get(PROPS), Group):
            yield from (thing.name for thing in props.things)
