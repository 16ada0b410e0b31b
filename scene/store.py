"""Simulations, kept inside the .blend. The scene, its takes and its locked crowds point at them.

Each is a custom property of a hidden text, not of the scene, because Blender copies a scene's properties at each edit.
"""

import hashlib
import json
import zlib
from dataclasses import dataclass, replace
from typing import NamedTuple

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.recording import Recording
from .read.cache import Cache

_NAME = ".Footfall Simulation"
_unpacked = Cache(2)  # by a hash of the content, because undo frees and reuses Blender's data


@dataclass(frozen=True, eq=False)
class Simulation:
    recording: Recording
    stamp: str  # equal for equal recordings of equal shots
    shot_digest: str
    first_frame: int
    seconds: float  # from the first frame to the last
    notes: tuple[str, ...]  # warnings about the scene
    profiles: dict[int, int]  # for each crowd's key, the key of the profile that it had

    @property
    def people(self) -> int:
        """Those who appear in the shot."""
        agents = self.recording.agents
        return int((agents["first"] <= agents["last"]).sum())

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.notes, *(problem.message for problem in self.recording.problems))


class Past(NamedTuple):
    """What one crowd was when it was simulated."""

    digest: str  # of its settings
    profile: int  # its key
    mode: str  # of its placement
    origin: str = ""  # if it was locked, the stamp of the simulation that made it


def keep(scene: bpy.types.Scene, made: Simulation, pasts: dict[int, Past], settings: str) -> Simulation:
    """Make a simulation the scene's, and give it a stamp. One that a take or a lock holds already is not copied."""
    data, crowds = made.recording.to_bytes(), json.dumps(list(pasts.items()))
    stamp = _hash(made.shot_digest, zlib.crc32(np.ascontiguousarray(made.recording.offsets).data))
    content = _hash(stamp, zlib.crc32(data), len(data), made.notes, crowds)
    twins = (text for text in _stored() if text.get("content") == content and text.get("recording") == data)
    if (text := next(twins, None)) is None:
        text = bpy.data.texts.new(_NAME)
        text.use_fake_user = False
        text.id_properties_ensure().update(
            {
                "footfall_output": True,
                "recording": data,
                "content": content,
                "stamp": stamp,
                "shot_digest": made.shot_digest,
                "first_frame": made.first_frame,
                "seconds": made.seconds,
                "people": made.people,
                "notes": "\n".join(made.notes),
                "crowds": crowds,
                "settings": settings,
            }
        )
    show(scene, text)
    return _unpacked.get(content, lambda: replace(made, stamp=stamp))


def _hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def show(scene: bpy.types.Scene, text: bpy.types.Text | None) -> None:
    scene.footfall.simulation = text
    sweep()


def forget(scene: bpy.types.Scene) -> None:
    show(scene, None)


def sweep() -> None:
    """Remove the simulations that no scene shows, and that no take or lock holds."""
    held = set()
    for settings in (scene.footfall for scene in bpy.data.scenes):
        held |= {settings.simulation, *(take.simulation for take in settings.takes)}
        held |= {crowd.locked_in for crowd in settings.crowds}
    for text in set(_stored()) - held:
        bpy.data.texts.remove(text)


def _stored() -> list[bpy.types.Text]:
    return [text for text in bpy.data.texts if "footfall_output" in text and "stamp" in text and not text.library]


def simulation_of(scene: bpy.types.Scene) -> Simulation | None:
    return simulation_in(text) if (text := scene.footfall.simulation) else None


def simulation_in(text: bpy.types.Text) -> Simulation:
    return _unpacked.get(text.get("content"), lambda: _simulation(text))


def pasts_in(text: bpy.types.Text | None) -> dict[int, Past]:
    """By the crowd's key; none if they are damaged. It does not unpack the Recording."""
    try:
        return {key: Past(*past) for key, past in json.loads(text["crowds"])} if text else {}
    except (KeyError, TypeError, ValueError):
        return {}


def _simulation(text: bpy.types.Text) -> Simulation:
    try:
        recording, pasts = Recording.from_bytes(text["recording"]), pasts_in(text)
        return Simulation(
            recording,
            text["stamp"],
            text["shot_digest"],
            text["first_frame"],
            text["seconds"],
            tuple(text["notes"].splitlines()),
            {key: pasts[key].profile for key in recording.crowds},
        )
    except KeyError as error:
        raise FootfallError("The saved simulation is damaged: simulate again") from error
