"""A cast stood in a row, with names, to be looked at. Like a bake it is output, so it is never scenery."""

import math
from collections.abc import Sequence

import bpy
import numpy as np

from ...sim.casting.apart import CLOSENESS, NOBODY
from ...sim.characters import Character
from ...sim.clips.clip import Clip
from ...sim.draws import GOLDEN, bell, bits, uniform
from ...sim.poses import Poses
from ...sim.progress import Progress, Work
from ...sim.recording import AGENT
from ...sim.rigs.quaternions import IDENTITY, continuous
from ...sim.rigs.skeleton import Skeleton
from ...sim.shot import Actor
from ..units import frame_rate, metres_per_unit
from .baked import LINE_UP
from .company import scene_with
from .rig import FRONT, fill_material
from .staging import Staging
from .troupe import model_of, outfits_of

LOOK, HEIGHT, CLIP = range(3)  # what a draw is for
ELBOW_ROOM, GAP = 0.15, 0.3  # m between two of one character, and more between two characters
ASLANT = math.radians(50)  # by which a body on four legs is turned, to show its side
INK = (0.9, 0.3, 0.02)  # linear: it shows on light and on dark
LETTERS, OVERHEAD = 0.1, 1.15  # a name's size and height, as shares of its character's


def stand_in_line(
    scene: bpy.types.Scene,
    actors: Sequence[Actor],
    crowd_key: int,
    spread: float,
    role: str | Clip,
    variations: int,
    start: np.ndarray,
) -> Work[np.ndarray]:
    """Replace the scene's line-up with one from `start` on. Returns the corners (2, 3) of its box, in metres."""
    scene_id, rate, unit = scene.session_uid, frame_rate(scene), metres_per_unit(scene)
    first_frame, staging, along = scene.frame_start, Staging("Footfall Line-Up", LINE_UP), 0.0
    del scene
    try:
        for index, actor in enumerate(actors):
            yield from staging.paused(Progress(index / len(actors), "Lining up the cast"))
            model, agents = model_of(scene_with(scene_id), staging, actor.key), _agents(actor, crowd_key, variations)
            outfits = outfits_of(scene_with(scene_id), model, agents, _those_before(variations), actor.key)
            agents["height"][1:] *= 1 + spread * bell(agents["look"][1:], HEIGHT)
            width = _width(model.character.skeleton) * agents["height"].max() + ELBOW_ROOM
            for row, agent in enumerate(agents):
                place = start + np.array([along + (row + 0.5) * width, 0, 0])
                poses = _on_the_spot(model.character, role, agent, place, rate)
                frames = first_frame + np.arange(len(poses.places))
                _repeat(model.add_person(f"Line-Up {actor.name[:30]} {row + 1}", outfits[row], poses, frames, unit))
            _add_name(staging, actor, start + np.array([along + variations * width / 2, 0, 0]), unit)
            along += variations * width + GAP
        staging.commit(scene_with(scene_id))
    finally:
        staging.discard()
    return np.array([start, start + np.array([along - GAP, 0, OVERHEAD * max(actor.height for actor in actors)])])


def _agents(actor: Actor, crowd_key: int, count: int) -> np.ndarray:
    agents = np.zeros(count, AGENT)
    agents["crowd"], agents["character"], agents["height"] = crowd_key, actor.key, actor.height
    agents["ordinal"] = np.arange(count)
    agents["look"] = bits(actor.key, LOOK, agents["ordinal"]) >> np.uint64(32)
    return agents


def _width(skeleton: Skeleton) -> float:
    """Along the row, as a share of its height."""
    depth, width, _ = 2 * np.abs(skeleton.bulk).max(axis=(0, 1))
    turn = ASLANT * skeleton.is_quadruped
    return float(depth * math.sin(turn) + width * math.cos(turn)) / skeleton.height


def _those_before(count: int) -> np.ndarray:
    return np.maximum(np.arange(count)[:, None] - 1 - np.arange(len(CLOSENESS)), NOBODY)


def _on_the_spot(character: Character, role: str | Clip, agent: np.ndarray, place: np.ndarray, rate: float) -> Poses:
    """One loop, in a whole number of frames. With no such clip, the neutral stand."""
    skeleton, size = character.skeleton, float(agent["height"]) / character.skeleton.height
    share = float(uniform(agent["look"], CLIP)[0])
    if clip := character.fitted(role) if isinstance(role, Clip) else character.dealt(role, share):
        shares = np.linspace(0, 1, max(round(clip.seconds * math.sqrt(size) * rate), 1) + 1)
        rotations, shifts = clip.at(clip.seconds * (shares + clip.is_loop * GOLDEN * agent["ordinal"]))
    else:
        rotations, shifts = np.tile(IDENTITY, (2, len(skeleton.names), 1)), np.zeros((2, 3))
    facings = np.full(len(shifts), FRONT + ASLANT * skeleton.is_quadruped)
    return Poses(np.tile(place, (len(shifts), 1)), facings, size, continuous(rotations), shifts)


def _repeat(rig: bpy.types.Object) -> None:
    for curve in rig.animation_data.action.layers[0].strips[0].channelbags[0].fcurves:
        if not curve.modifiers:
            curve.modifiers.new("CYCLES")


def _add_name(staging: Staging, actor: Actor, place: np.ndarray, unit: float) -> None:
    name = f"Line-Up {actor.name[:30]}"
    text = staging.new("curves", name, "FONT")
    text.body, text.align_x, text.size = actor.name, "CENTER", LETTERS * actor.height / unit
    text.materials.append(staging.once("ink", lambda: _ink(staging)))
    label = staging.new("objects", name, text)
    label.location, label.rotation_euler.x = (place + np.array([0, 0, OVERHEAD * actor.height])) / unit, math.pi / 2
    staging.attach(label, "Name")


def _ink(staging: Staging) -> bpy.types.Material:
    material = staging.new("materials", "Footfall Name")
    fill_material(material, "name", INK)
    return material
