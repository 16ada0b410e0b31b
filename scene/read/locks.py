"""A scene's locked crowds as the simulation takes them, and whether the stored simulation has them so."""

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.locks import Lock
from ...sim.shot import Shot
from ...sim.words import people
from ..properties.lists import Entry
from ..store import Past, Simulation, pasts_in, simulation_in
from ..units import frame_rate
from .cache import Cache
from .cast import past_of, profile_of

_sources = Cache(8)  # so that a lock has the same Recording from one run to the next, which can then be resumed


def forget_locks() -> None:
    _sources.clear()


def locked_crowds(scene: bpy.types.Scene) -> list[Entry]:
    return [crowd for crowd in scene.footfall.crowds if crowd.enabled and crowd.locked_in]


def origins_in(text: bpy.types.Text | None) -> dict[int, str]:
    """By each crowd's key, the stamp of the simulation that made what it does in this one."""
    return {key: past.origin or text.get("stamp") for key, past in pasts_in(text).items()} if text else {}


def origins_of(scene: bpy.types.Scene) -> dict[int, str]:
    """The same, for what the locked crowds keep to."""
    return {crowd.key: origins_in(crowd.locked_in).get(crowd.key, "lost") for crowd in locked_crowds(scene)}


def unmet_locks(scene: bpy.types.Scene) -> str:
    """Empty unless the simulation has a crowd otherwise than it is locked, or has one locked that no longer is."""
    text, wanted = scene.footfall.simulation, origins_of(scene)
    held, was_locked = origins_in(text), {key for key, past in pasts_in(text).items() if past.origin}
    return "".join(f" {key}" for key in sorted(was_locked | wanted.keys()) if wanted.get(key) != held.get(key))


def pasts_of(scene: bpy.types.Scene, digests: dict[int, str]) -> dict[int, Past]:
    """For a new simulation, of the crowds that have these digests."""
    origins, crowds = origins_of(scene), (crowd for crowd in scene.footfall.crowds if crowd.key in digests)
    return {
        crowd.key: past._replace(origin=origins[crowd.key], profile=profile_of(crowd).key)
        if (past := past_of(crowd))
        else Past(digests[crowd.key], crowd.profile_key, crowd.placement.mode)
        for crowd in crowds
    }


def first_frame_of(scene: bpy.types.Scene) -> int:
    """Of a new simulation. Locked crowds keep theirs, so that they stay on their frames."""
    return next((_source(crowd).first_frame for crowd in locked_crowds(scene)), scene.frame_start)


def read_locks(scene: bpy.types.Scene) -> tuple[Lock, ...]:
    crowds, origins, locks = locked_crowds(scene), origins_of(scene), []
    for crowd in crowds:
        source, first = _source(crowd), _source(crowds[0])
        if (source.first_frame, source.recording.rate) != (first.first_frame, first.recording.rate):
            raise FootfallError(
                f'"{crowds[0].name}" and "{crowd.name}" are locked in simulations that differ in their first frame or '
                "their Steps per Second: unlock one of them"
            )
        if scene.frame_start < source.first_frame:
            raise FootfallError(
                f'"{crowd.name}" is locked from frame {source.first_frame} on, and the scene starts on frame '
                f"{scene.frame_start}: set Start to {source.first_frame} or later, or unlock it"
            )
        skipped = round((scene.frame_start - source.first_frame) / frame_rate(scene) * source.recording.rate)
        alike = (key for key, origin in origins_in(crowd.locked_in).items() if origins.get(key) == origin)
        profile, mode = profile_of(crowd).name, pasts_in(crowd.locked_in)[crowd.key].mode
        fellows = frozenset(alike) - {crowd.key}
        locks.append(Lock(crowd.name, crowd.key, source.recording, profile, mode, skipped, fellows))
    return tuple(locks)


def _source(crowd: Entry) -> Simulation:
    try:
        source = _sources.get(crowd.locked_in.get("content"), lambda: simulation_in(crowd.locked_in))
    except FootfallError as error:
        raise FootfallError(
            f'"{crowd.name}" is locked in a simulation that cannot be read: unlock it. {error}'
        ) from error
    if crowd.key not in source.recording.crowds or past_of(crowd) is None:
        raise FootfallError(f'"{crowd.name}" is locked in a simulation that it is not in: unlock it')
    return source


def lock_notes(scene: bpy.types.Scene, shot: Shot) -> tuple[str, ...]:
    """Warnings about the settings that locked crowds cannot follow."""
    notes = []
    if shot.locks and shot.steering.rate != scene.footfall.steering.rate:
        notes.append(f'Steps per Second stays at {shot.steering.rate} while "{shot.locks[0].name}" is locked')
    for lock in shot.locks:
        recording = lock.recording
        end = first_frame_of(scene) + int(recording.seconds * frame_rate(scene) + 1e-3)
        count = np.count_nonzero(recording.agents["last"][lock.rows] == len(recording.offsets) - 1)
        if count and end < scene.frame_end:
            notes.append(
                f'"{lock.name}" is locked only up to frame {end}, after which {people(count)} of it will be gone: '
                f"unlock it, or set End to {end}"
            )
    return tuple(notes)
