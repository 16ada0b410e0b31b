"""The keyframe bake: an armature, an Action and a mesh for each agent, which play with no add-on."""

import time

import bpy
import numpy as np

from ...sim.characters import reference_character
from ...sim.errors import FootfallError
from ...sim.navigation import Floor
from ...sim.people.looks import deal
from ...sim.poses import pose_agent
from ...sim.progress import Progress, Work
from ...sim.recording import Recording
from ..units import frame_rate, metres_per_unit
from .baked import AGENT, BLUR_FRAMES, CROWD, CROWD_KEY, ORDINAL, bake_bytes, lives_in, remove_bake
from .channels import Channels, channels_of
from .memory import free_bytes
from .staging import Staging

SLICE_SECONDS = 0.2
GIGABYTE = 1e9


def bake_keyframes(
    scene: bpy.types.Scene, recording: Recording, floors: dict[int, Floor], first_frame: int
) -> Work[int]:
    """Replace the scene's bake, and return the number of armatures. `first_frame` is the Recording's time 0.

    `floors` has each crowd's floor, by the crowd's key.
    Nothing that was in the file changes before the last step, so work that is dropped or fails leaves no trace.
    """
    scene_id, lives = scene.session_uid, list(zip(*lives_in(scene, recording, first_frame), strict=True))
    _check_memory(scene, len(lives), bake_bytes(scene, recording, first_frame))
    rate, unit, shot = frame_rate(scene), metres_per_unit(scene), (scene.frame_start, scene.frame_end)
    del scene
    yield Progress(0, "Preparing motion, which is compiled on first use")
    character = reference_character()
    staging, deadline = Staging(character.skeleton), time.monotonic() + SLICE_SECONDS
    try:
        for done, (row, first, last) in enumerate(lives):
            if time.monotonic() > deadline:
                staging.pause()
                yield Progress(done / len(lives), f"Baking person {done + 1} of {len(lives)}")
                staging.resume()
                deadline = time.monotonic() + SLICE_SECONDS
            frames = np.arange(first - BLUR_FRAMES, last + BLUR_FRAMES + 1)
            piece = floors[recording.agents["crowd"][row]].world
            poses = pose_agent(character, recording, piece, row, (frames - first_frame) / rate)
            _add_person(staging, recording, int(row), channels_of(poses, character.skeleton, unit), frames)
            if (first, last) != shot:
                staging.limit_life(first if first > shot[0] else None, last if last < shot[1] else None)
        if lives:
            staging.commit(_scene(scene_id))
        else:
            remove_bake(_scene(scene_id))
    finally:
        staging.discard()
    return len(lives)


def _add_person(staging: Staging, recording: Recording, row: int, channels: Channels, frames: np.ndarray) -> None:
    agent = recording.agents[row]
    key, ordinal = int(agent["crowd"]), int(agent["ordinal"])
    crowd = recording.crowds[key]
    rig = staging.add_person(f"{crowd[:40]} {ordinal:04}", deal(int(agent["look"])), channels, frames)
    rig[AGENT], rig[CROWD], rig[CROWD_KEY], rig[ORDINAL] = row, crowd, key, ordinal


def _check_memory(scene: bpy.types.Scene, count: int, needed: int) -> None:
    free = free_bytes()
    if needed > free:
        frames = scene.frame_end - scene.frame_start + 1
        raise FootfallError(
            f'Baking {count:,} people over {frames:,} frames of "{scene.name}" needs {needed / GIGABYTE:.1f} GB of '
            f"memory, and {free / GIGABYTE:.1f} GB is free: use fewer people or a shorter frame range"
        )


def _scene(session_id: int) -> bpy.types.Scene:
    for scene in bpy.data.scenes:
        if scene.session_uid == session_id:
            return scene
    raise FootfallError("The scene was deleted during the bake: bake again")
