"""A scene's simulation, kept inside the .blend.

It is a custom property of a hidden text, not of the scene, because Blender copies a scene's properties at each edit.
"""

import functools
import hashlib
import json
from dataclasses import dataclass

import bpy

from ..sim.errors import FootfallError
from ..sim.recording import Recording

_NAME = ".Footfall Simulation"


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


def keep(
    scene: bpy.types.Scene,
    recording: Recording,
    shot_digest: str,
    seconds: float,
    notes: tuple[str, ...],
    profiles: dict[int, int],
) -> Simulation:
    data = recording.to_bytes()
    tracks = hashlib.sha256(shot_digest.encode())
    tracks.update(recording.offsets.tobytes())
    forget(scene)
    text = bpy.data.texts.new(_NAME)
    text.use_fake_user = False
    text.id_properties_ensure().update(
        {
            "footfall_output": True,
            "recording": data,
            "content": hashlib.sha256(data + repr((shot_digest, notes, profiles)).encode()).hexdigest(),
            "stamp": tracks.hexdigest(),
            "shot_digest": shot_digest,
            "first_frame": scene.frame_start,
            "seconds": seconds,
            "notes": "\n".join(notes),
            "profiles": json.dumps(list(profiles.items())),
        }
    )
    scene.footfall.simulation = text
    return _unpacked(text["content"])


def forget(scene: bpy.types.Scene) -> None:
    text, scene.footfall.simulation = scene.footfall.simulation, None
    # A copy of the scene shares the text until either simulates again.
    if text and not any(other.footfall.simulation == text for other in bpy.data.scenes):
        bpy.data.texts.remove(text)


def simulation_of(scene: bpy.types.Scene) -> Simulation | None:
    text = scene.footfall.simulation
    return _unpacked(text.get("content")) if text else None


@functools.lru_cache(maxsize=2)
def _unpacked(content: str | None) -> Simulation:
    """Cached by a hash of the content, because undo frees and reuses Blender's data."""
    try:
        text = next(text for text in bpy.data.texts if text.get("content") == content)
        return Simulation(
            Recording.from_bytes(text["recording"]),
            text["stamp"],
            text["shot_digest"],
            text["first_frame"],
            text["seconds"],
            tuple(text["notes"].splitlines()),
            dict(json.loads(text["profiles"])),
        )
    except KeyError as error:
        raise FootfallError("The saved simulation is damaged: simulate again") from error
