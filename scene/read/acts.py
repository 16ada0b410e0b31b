"""A crowd's acts as the simulation takes them, and what is wrong with them."""

from ...sim.act_settings import ActSettings
from ...sim.directions import Direction, Thing
from ...sim.errors import FootfallError
from ..properties.act import OBJECTS, OWN_CROWD, crowd_of, destination_of, enabled_acts, objects_of
from ..properties.generated import read_settings
from ..properties.lists import Entry
from .scenery import Digests, Reading


def read_acts(crowd: Entry, reading: Reading) -> tuple[Direction, ...]:
    return tuple(_direction(act, reading) for act in enabled_acts(crowd))


def acts_digest(crowd: Entry, digests: Digests) -> list:
    """All of a crowd's acts that a simulation depends on. A Recording knows props by their names."""
    found = []
    for act in enabled_acts(crowd):
        things = [thing for thing in (*objects_of(act), destination_of(act)) if thing]
        shapes = [(digests.places.get(thing.session_uid), act.kind == "CARRY" and thing.name) for thing in things]
        values = [getattr(act, name) for name in ("kind", *read_settings(ActSettings, act).fields)]
        found.append((act.key, values, _cue(act), shapes, _partners(act)))
    return found


def gaps_in(act: Entry, lost: frozenset[int]) -> list[str]:
    """What an act lacks, and the remedy. `lost` has the session_uids of objects that are not in the scene."""
    things, scene = objects_of(act), act.id_data
    if act.kind in OBJECTS and not things:
        noun, takes_many = OBJECTS[act.kind]
        return [f"has no {noun}: pick an object{' or a collection' * takes_many}, or switch the act off"]
    if _partners(act) is not None and not any(c.key == act.partner_key and c.enabled for c in scene.footfall.crowds):
        return ["meets a crowd that is removed or switched off: pick another under With"]
    gone = [thing for thing in (*things, destination_of(act)) if thing and thing.session_uid in lost]
    return [f'names "{thing.name}", which is not in the scene: pick another object' for thing in gone[:1]]


def _direction(act: Entry, reading: Reading) -> Direction:
    who, destination = f'"{act.name}" of "{crowd_of(act).name}"', destination_of(act)
    named = {thing.session_uid for thing in (*objects_of(act), destination) if thing}
    if gaps := gaps_in(act, frozenset(named - reading.things.keys())):
        raise FootfallError(f"{who} {gaps[0]}")
    things = tuple(reading.things[thing.session_uid] for thing in objects_of(act))
    if act.kind == "CARRY":
        _check_props(who, things)
    return Direction(
        act.name,
        act.key,
        read_settings(ActSettings, act, who),
        _cue(act),
        things=things,
        destination=destination and reading.things[destination.session_uid],
        partners=_partners(act),
    )


def _check_props(who: str, props: tuple[Thing, ...]) -> None:
    for prop in props:
        if not prop.shapes:
            raise FootfallError(f'{who} has the prop "{prop.name}", which has no faces: pick something that shows')


def _cue(act: Entry) -> str:
    return {"PLAY": act.cue, "MEET": act.meeting}.get(act.kind, "")


def _partners(act: Entry) -> int | None:
    return act.partner_key if act.kind == "MEET" and act.partner_key != OWN_CROWD else None
