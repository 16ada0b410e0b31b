"""A crowd's acts as the simulation takes them, and what is wrong with them."""

from ...sim.act_settings import ActSettings
from ...sim.directions import Thing
from ...sim.errors import FootfallError
from ..properties.act import OBJECTS, OWN_CROWD, crowd_of, destination_of, enabled_acts, objects_of
from ..properties.cast import character_with
from ..properties.generated import read_settings
from ..properties.lists import Entry
from .scenery import Digests


def acts_digest(crowd: Entry, digests: Digests) -> list:
    """All of a crowd's acts that a simulation depends on. A Recording knows props by their names."""
    found = []
    for act in enabled_acts(crowd):
        things = [thing for thing in (*objects_of(act), destination_of(act)) if thing]
        shapes = [(digests.places.get(thing.session_uid), act.kind == "CARRY" and thing.name) for thing in things]
        values = [getattr(act, name) for name in ("kind", *read_settings(ActSettings, act).fields)]
        found.append((act.key, values, _cue(act), _clip_ranges(act), shapes, _partners(act)))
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


def _check_props(who: str, props: tuple[Thing, ...]) -> None:
    for prop in props:
        if not prop.shapes:
            raise FootfallError(f'{who} has the prop "{prop.name}", which has no faces: pick something that shows')


def _cue(act: Entry) -> str:
    return {"PLAY": act.cue, "MEET": act.meeting}.get(act.kind, "")


def _longest_clip(act: Entry, who: str) -> float:
    """Seconds, among the clips that the crowd's characters play for an act."""
    if not (cue := act.kind if act.kind in ("SIT", "FALL") else _cue(act)):
        return 0
    from ...sim.characters import Character, reference_character  # these import numba
    from ..characters import read_character
    from .clips import clips_for

    scene, lines = act.id_data, [line for line in crowd_of(act).cast if line.weight > 0]
    characters = [
        read_character(scene, entry) if entry else Character("", reference_character().skeleton, clips_for(scene, None))
        for entry in {character_with(scene, line.key) for line in lines} or {None}
    ]
    if not (clips := [clip for character in characters for clip in character.offered(cue)]):
        remedy = "pick another, or add such a clip under Clips and turn on its Shared or Given"
        raise FootfallError(f'{who} plays "{cue}", and no character of the crowd has a clip for that: {remedy}')
    return max(clip.seconds for clip in clips)


def _clip_ranges(act: Entry) -> list[tuple]:
    """Of the library's clips whose length may be that of an act."""
    clips = () if read_settings(ActSettings, act).is_timed else act.id_data.footfall.clips
    return [(clip.start, clip.end, clip.frame_rate) for clip in clips if _cue(act) in (clip.name, clip.role)]


def _partners(act: Entry) -> int | None:
    return act.partner_key if act.kind == "MEET" and act.partner_key != OWN_CROWD else None
