"""A scene's crowds, settings and frame range, joined with its set into a Shot."""

import contextlib
import dataclasses
import hashlib

import bpy
import numpy as np

from ...sim.behavior.library import Library
from ...sim.behavior.syntax import BehaviorError
from ...sim.crowd_settings import CrowdSettings
from ...sim.directions import Behavior
from ...sim.errors import FootfallError
from ...sim.frames import Frames
from ...sim.layout import Place
from ...sim.minds import Lore
from ...sim.party_settings import PartySettings
from ...sim.placement import Marks, Placement
from ...sim.placement_settings import PlacementSettings
from ...sim.settings import SteeringSettings
from ...sim.shot import Crowd, Shot
from ..properties.crowd import reaction_table
from ..properties.generated import read_settings
from ..units import frame_rate, metres_per_unit
from .behaviors import behaviors_digest, read_behavior, read_events
from .cast import cast_digest, past_of, profile_of, read_cast
from .classes import class_machines, has_goals, is_reasoned
from .digests import HERO, MOVER, Digests
from .entrances import camera_digest, entrance_digest, read_camera, read_entrance
from .informed import offers_of
from .layout import floor_digest, read_layout, read_profile
from .locks import read_locks, unmet_locks
from .marked import marked_by
from .minds import lore_digest, read_lore, read_mind
from .named import enabled, named_objects
from .pasture import herd_digest, read_herd, read_pasture
from .placement import wanted_of
from .scenery import Reading
from .sources import needs_of


def read_shot(scene: bpy.types.Scene, reading: Reading) -> Shot:
    free, locks = [crowd for crowd in enabled_crowds(scene) if not crowd.locked_in], read_locks(scene)
    lines = [entry for crowd in free for entry in enabled(crowd.behaviors)]
    offered = offers_of(named_objects(scene))[0]
    is_minded = any(map(has_goals, free))
    lore = read_lore(scene, reading.things) if is_minded else Lore()
    needs = needs_of({entry.machine for entry in (*lines, *offered)} | (class_machines() if is_minded else set()))
    offers = tuple(_read_offer(entry, reading) for entry in offered)
    crowds = tuple(_read_crowd(crowd, reading, needs.library, offers) for crowd in free)
    if scene.frame_end <= scene.frame_start:
        raise FootfallError(f'The scene "{scene.name}" lasts one frame: set a later End in the timeline')
    layout, steering = read_layout(scene, reading), _steering_settings(scene)
    steering = dataclasses.replace(steering, rate=locks[0].recording.rate) if locks else steering
    timing = {"frames": frames_of(scene), "preroll": scene.footfall.preroll, "camera": read_camera(scene, reading)}
    seconds, events = shot_seconds(scene), read_events(scene)
    shot = Shot(layout, crowds, seconds, steering, needs.sources, offers, events, reading.heroes, locks=locks, **timing)
    pasture = read_pasture(scene, reading.terrain) if any(crowd.herd for crowd in crowds) else None
    return dataclasses.replace(shot, lore=lore, movers=reading.movers, pasture=pasture)


def _read_offer(entry: bpy.types.PropertyGroup, reading: Reading) -> Behavior:
    """In messages it goes by its object's name."""
    try:
        return dataclasses.replace(read_behavior(entry, reading), name=entry.id_data.name)
    except BehaviorError:
        raise
    except FootfallError as mistake:
        raise FootfallError(f'In the offer of "{entry.id_data.name}", {mistake}') from None


def _read_crowd(
    crowd: bpy.types.PropertyGroup, reading: Reading, library: Library, offers: tuple[Behavior, ...]
) -> Crowd:
    """A crowd that needs no goal, and has none, stays in its source."""
    from .cues import read_cues  # imports numba

    settings, is_aimless = read_settings(CrowdSettings, crowd), "goal" not in ends_needed(crowd)
    behaviors = tuple(read_behavior(entry, reading) for entry in enabled(crowd.behaviors))
    return Crowd(
        crowd.name,
        crowd.key,
        place_of(crowd, "source", reading),
        place_of(crowd, "source" if is_aimless else "goal", reading),
        dataclasses.replace(settings, arrival="STAY") if is_aimless else settings,
        reaction_table(crowd),
        read_profile(profile_of(crowd)),
        behaviors,
        read_cast(crowd),
        read_cues(crowd, library, behaviors, offers),
        parties=read_settings(PartySettings, crowd.parties),
        placement=Placement(read_settings(PlacementSettings, crowd.placement), reading.marks.get(crowd.key, Marks())),
        entrance=read_entrance(crowd),
        mind=read_mind(crowd),
        herd=read_herd(crowd),
    )


def ends_needed(crowd: bpy.types.PropertyGroup) -> tuple[str, ...]:
    """Its source unless it is placed one by one, and its goal if it has one or a behavior goes there."""
    ends = () if crowd.placement.mode == "SINGLES" else ("source",)
    with contextlib.suppress(FootfallError):
        if crowd.goal or "goal" in needs_of(entry.machine for entry in enabled(crowd.behaviors)).words:
            return *ends, "goal"
    return ends


def enabled_crowds(scene: bpy.types.Scene) -> list[bpy.types.PropertyGroup]:
    return [crowd for crowd in scene.footfall.crowds if crowd.enabled]


def shot_seconds(scene: bpy.types.Scene) -> float:
    return (scene.frame_end - scene.frame_start) / frame_rate(scene)


def frames_of(scene: bpy.types.Scene) -> Frames:
    return Frames(scene.frame_start, frame_rate(scene))


def shot_digest(scene: bpy.types.Scene, digests: Digests) -> str:
    """That of a simulation which is up to date."""
    return inputs_digest(scene, digests) + unmet_locks(scene)


def inputs_digest(scene: bpy.types.Scene, digests: Digests) -> str:
    """Of all that a simulation depends on. Locking a crowd leaves it as it was."""
    crowds = list(crowd_digests(scene, digests).items())
    measures = scene.frame_start, scene.frame_end, frame_rate(scene), metres_per_unit(scene), scene.footfall.preroll
    moving = sorted(digest for digest in digests.places.values() if HERO in digest or MOVER in digest)
    inputs = digests.scenery, moving, crowds, _offers_digest(scene, digests), _steering_settings(scene), measures
    lore = [lore_digest(scene, digests)] if is_reasoned(scene) else []
    return hashlib.sha256(repr((inputs, camera_digest(scene, digests), *lore)).encode()).hexdigest()


def crowd_digests(scene: bpy.types.Scene, digests: Digests) -> dict[int, str]:
    """By key. A locked crowd has the one that it was simulated with."""
    keys = {crowd.profile_key for crowd in enabled_crowds(scene)}
    floors = {entry.key: floor_digest(scene, digests, entry) for entry in scene.footfall.profiles if entry.key in keys}
    return {
        crowd.key: past.digest if (past := past_of(crowd)) else _crowd_digest(crowd, digests, floors)
        for crowd in enabled_crowds(scene)
    }


def _crowd_digest(crowd: bpy.types.PropertyGroup, digests: Digests, floors: dict[int, str]) -> str:
    inputs = (
        [thing and digests.places.get(thing.session_uid) for thing in (crowd.source, crowd.goal)],
        read_settings(CrowdSettings, crowd),
        read_settings(PlacementSettings, crowd.placement),
        read_settings(PartySettings, crowd.parties),
        wanted_of(crowd),
        [(number, digests.places.get(thing.session_uid)) for thing, number in marked_by(crowd).items()],
        reaction_table(crowd),
        floors.get(crowd.profile_key),
        behaviors_digest(crowd.id_data, enabled(crowd.behaviors), digests),
        cast_digest(crowd),
        entrance_digest(crowd),
        *filter(None, [read_mind(crowd), herd_digest(crowd, digests)]),
    )
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _offers_digest(scene: bpy.types.Scene, digests: Digests) -> list[tuple[str, str, str]]:
    """A Recording knows props by their names."""
    offers, indices = offers_of(named_objects(scene))
    own = [repr(behaviors_digest(scene, [entry], digests)) for entry in offers]
    return sorted(
        (digests.places.get(thing.session_uid, ""), own[index], thing.name * (thing.footfall_kind == "PROP"))
        for thing, index in indices.items()
    )


def _steering_settings(scene: bpy.types.Scene) -> SteeringSettings:
    return read_settings(SteeringSettings, scene.footfall.steering)


def place_of(crowd: bpy.types.PropertyGroup, end: str, reading: Reading) -> Place:
    if end == "source" and crowd.placement.mode == "SINGLES":
        spots = reading.marks[crowd.key].spots["point"]
        return Place(f"{crowd.name}, one by one", spots[0] if len(spots) else np.zeros(3))
    thing = getattr(crowd, end)
    if thing is None:
        raise FootfallError(f'"{crowd.name}" has no {end}: pick one in the Crowds panel, or switch the crowd off')
    if thing.session_uid not in reading.places:
        raise FootfallError(f'"{thing.name}", the {end} of "{crowd.name}", is not in the scene: pick another {end}')
    return reading.places[thing.session_uid]
