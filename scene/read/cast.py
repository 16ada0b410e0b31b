"""A crowd's cast as the simulation takes it, and digests of what the simulation and the bake depend on."""

import json
import zlib
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...sim.bake_settings import AUTOMATIC, BakeSettings
from ...sim.cast_settings import BUILT_IN, ActorSettings, Team
from ...sim.casting.actors import actors_of
from ...sim.creatures import CREATURES, creature_actor
from ...sim.crowd_settings import CrowdSettings
from ...sim.errors import FootfallError
from ...sim.rigs.fliers import is_flier
from ...sim.rigs.measures import length_of
from ...sim.settings import BodySettings
from ...sim.shot import Actor
from ..editing.digest import edits_digest
from ..properties.cast import character_with, is_built_in
from ..properties.generated import read_settings, stored_names, values_of
from ..properties.lists import Entry
from ..properties.profile import profile_with
from ..store import Past, pasts_in
from .cache import digest_of
from .keys import clip_digest, keys_digest
from .placing import held_scales, meshes_of, shown_matrix
from .rig import skeleton_of
from .skin import coordinates
from .tracks import cameras_digest
from .weights import weights_digest

NO_CROWD = -1  # in place of a crowd's key


def past_of(crowd: Entry) -> Past | None:
    """What a locked crowd was when it was simulated, which counts in place of its settings."""
    return pasts_in(crowd.locked_in).get(crowd.key)


def looks_of(crowd: Entry) -> str:
    """Its builds and its team colors as JSON. A locked crowd has those that it was locked with."""
    if crowd.locked_in and crowd.locked_looks:
        return crowd.locked_looks
    team = crowd.team.share, crowd.team.reversed, crowd.team.first[:], crowd.team.second[:]
    return json.dumps([[(line.key, line.build, line.build_spread) for line in crowd.cast], team])


def builds_of(crowd: Entry) -> list[tuple[int, float, float]]:
    """For each line of its cast: the character's key, and the mean and spread of its build."""
    return [(key, mean, spread) for key, mean, spread in json.loads(looks_of(crowd))[0]]


def profile_of(crowd: Entry) -> Entry:
    key = past.profile if (past := past_of(crowd)) else crowd.profile_key
    if (profile := profile_with(crowd.id_data, key) or profile_with(crowd.id_data, crowd.profile_key)) is None:
        raise FootfallError(f'The profile of "{crowd.name}" has been removed: pick another in the Crowds panel')
    return profile


def read_cast(crowd: Entry) -> tuple[Actor, ...]:
    return tuple(_actor(crowd, line) for line in crowd.cast)


def own_actor(scene: bpy.types.Scene, entry: Entry, weight: float = 1, height: float = 0) -> Actor:
    from ..characters import measures_of  # which imports this module, through the clips

    own, skeleton = measures_of(scene, entry), skeleton_of(entry.armature, entry)
    length = length_of(skeleton) * own.height / skeleton.height
    return Actor(entry.key, weight, height, entry.name, own.height, own.speed, own.radius, length, is_flier(skeleton))


def _actor(crowd: Entry, line: Entry) -> Actor:
    if line.key in CREATURES:
        return creature_actor(line.key, line.weight, line.height)
    if is_built_in(line.key) or line.weight == 0:
        return Actor(line.key, line.weight, line.height)
    return own_actor(crowd.id_data, _character(crowd, line), line.weight, line.height)


def cast_characters(crowd: Entry) -> list[Entry]:
    """The user's characters that a crowd lists."""
    return list(dict.fromkeys(_character(crowd, line) for line in crowd.cast if not is_built_in(line.key)))


def _character(crowd: Entry, line: Entry) -> Entry:
    if (entry := character_with(crowd.id_data, line.key)) is None:
        raise FootfallError(f'A character in the cast of "{crowd.name}" has been removed: pick another under Cast')
    return entry


def actors_in(crowd: Entry) -> tuple[Actor, ...]:
    """Single characters, with the means that they have in the crowd."""
    body = read_settings(BodySettings, profile_of(crowd))
    return actors_of(crowd.name, read_cast(crowd), read_settings(CrowdSettings, crowd), body)


def lined_up(scene: bpy.types.Scene, crowd: Entry | None) -> tuple[tuple[Actor, ...], int, float]:
    """A crowd's cast or else all characters, with the crowd's key and the spread of heights."""
    if crowd:
        return actors_in(crowd), crowd.key, crowd.height_spread
    cast = [*(own_actor(scene, entry) for entry in scene.footfall.characters), Actor(BUILT_IN)]
    actors = (actor for line in cast for actor in actors_of(scene.name, [line], CrowdSettings(), BodySettings()))
    return tuple(actors), NO_CROWD, CrowdSettings.height_spread


def build_of(scene: bpy.types.Scene, crowd_key: int, key: int) -> tuple[float, float]:
    """The mean and spread of a character's build in a crowd. One of the user's that is not listed is as it was made."""
    lines = [line for crowd in scene.footfall.crowds if crowd.key == crowd_key for line in builds_of(crowd)]
    for wanted in (key, BUILT_IN) if is_built_in(key) else (key,):
        if line := next((line for line in lines if line[0] == wanted), None):
            return line[1:]
    return ActorSettings.build, ActorSettings.build_spread if is_built_in(key) else 0


def team_of(scene: bpy.types.Scene, crowd_key: int) -> Team | None:
    """A crowd's team colors, if anyone wears them."""
    teams = (json.loads(looks_of(crowd))[1] for crowd in scene.footfall.crowds if crowd.key == crowd_key)
    return next((Team(share, swapped, (tuple(one), tuple(two))) for share, swapped, one, two in teams if share), None)


def cast_digest(crowd: Entry) -> list[object]:
    """All of a cast that a simulation depends on. It reads no clip and fits no skeleton."""
    lines = ((line, character_with(crowd.id_data, line.key)) for line in crowd.cast)
    return [(line.key, line.weight, line.height, entry and _body(entry)) for line, entry in lines]


def _body(entry: Entry) -> object:
    """What a character's measures follow from. Where it stands, its pose and whether it shows play no part."""
    if not (armature := entry.armature) or not armature.users_collection:
        return None
    scales = np.linalg.svd(shown_matrix(armature, entry.id_data), compute_uv=False)
    scales = np.concatenate([scales, *held_scales(armature).values()])
    heads = np.empty(3 * len(armature.data.bones), np.float32)
    armature.data.bones.foreach_get("head_local", heads)
    meshes = (coordinates(thing.data.vertices) for thing in meshes_of(armature))
    shapes = sum(zlib.crc32(array.tobytes()) for array in (heads, *meshes))
    return (
        [f"{scale:.4g}" for scale in scales],
        shapes,
        entry.body,
        list(_values(entry.bones)),
        entry.height,
        entry.speed,
        entry.radius,
    )


def bake_digest(scene: bpy.types.Scene) -> str:
    """Of what changes a bake and not the simulation."""
    return digest_of((making_digest(scene, scene.footfall.bake.mode), edits_digest(scene)))


def making_digest(scene: bpy.types.Scene, mode: str) -> str:
    """Of all that but the edits: builds, teams, weights, clips, wardrobes and its form."""
    settings = scene.footfall
    builds: list[tuple] = [
        (crowd.key, *line) for crowd in settings.crowds if crowd.enabled for line in builds_of(crowd)
    ]
    cast = {key for _, key, _, _ in builds}
    builds += [(crowd.key, *team) for crowd in settings.crowds if crowd.enabled and (team := team_of(scene, crowd.key))]
    cast |= {edit.key for edit in settings.edits if edit.outfit == "CHARACTER"}
    characters = [entry for entry in settings.characters if entry.key in cast]
    clips = [clip_digest(clip) for clip in settings.clips if is_played(clip, characters)]
    loops = (loop for entry in characters if entry.armature for loop in (entry.flight, entry.rest) if loop)
    clips.append([keys_digest(loop, slot.identifier) for loop in loops for slot in loop.slots])
    meshes = (thing.data for entry in characters if entry.armature for thing in meshes_of(entry.armature))
    values = [list(_values(entry)) for entry in characters]
    values.append(
        [values_of(BakeSettings, settings.bake) | {"mode": mode}, mode == AUTOMATIC and cameras_digest(scene)]
    )
    return digest_of((builds, values, clips, sum(map(weights_digest, meshes))))


def is_played(clip: Entry, characters: list[Entry]) -> bool:
    """Whether any of them, or the built-in cast, may play it. One on four legs borrows from any but a biped."""
    is_own = any(entry.armature == clip.armature or entry.key in clip.character_keys for entry in characters)
    bipeds = (entry.armature for entry in clip.id_data.footfall.characters if entry.body == "BIPED")
    is_lent = any(entry.body == "QUADRUPED" for entry in characters) and clip.armature not in bipeds
    return is_own or clip.is_shared or is_lent


def _values(group: Entry) -> Iterator[Any]:
    """All that a group stores, but for its names, its armature and what is highlighted in its lists."""
    for name in stored_names(group):
        value = getattr(group, name)
        if name in ("name", "armature") or name.startswith("active_"):
            continue
        if isinstance(value, bpy.types.ID):
            yield value.name
        elif isinstance(value, bpy.types.PropertyGroup):
            yield list(_values(value))
        elif isinstance(value, bpy.types.bpy_prop_collection):
            yield [list(_values(item)) for item in value]
        else:
            yield value if value is None or isinstance(value, str | int | float) else tuple(value)
