"""A scene's keyframe bake: what it holds, what one would need, and how it is removed. This does not import numba.

The scene keeps a ledger of pointers to the objects that its bake made. Names, collections and custom properties cannot
say whose an object is: users rename and move things, and a duplicate carries the properties of its original.
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import bpy
import numpy as np

from ...sim.recording import Recording
from ..units import frame_rate

OUTPUT = "footfall_output"  # on every datablock that a bake makes
AGENT, CROWD, CROWD_KEY, ORDINAL = "footfall_agent", "footfall_crowd", "footfall_crowd_key", "footfall_ordinal"
LEDGER = "footfall_bake"
DATA_KINDS = ("actions", "meshes", "armatures", "materials")  # each before those that it uses

CHANNELS = 45  # that vary in a walking person
KEY_BYTES = 150  # with its evaluated copy
AGENT_BYTES = 200_000  # objects, pose and skinned mesh
BLUR_FRAMES = 1  # keyed beyond each end of a life

Identity: TypeAlias = tuple[int, int, str]  # a person's crowd key and ordinal, and the type of one of its two objects


class Lives(NamedTuple):
    """The agents that are present on some frame of the scene, and on which."""

    rows: np.ndarray  # (A,) in the Recording
    firsts: np.ndarray  # (A,) frames
    lasts: np.ndarray


def lives_in(scene: bpy.types.Scene, recording: Recording, first_frame: int) -> Lives:
    frames_per_sample = frame_rate(scene) / recording.rate
    first, last = recording.agents["first"], recording.agents["last"]
    slack = 1e-4  # of a sample, as in Recording.sample
    firsts = np.maximum(first_frame + np.ceil((first - slack) * frames_per_sample), scene.frame_start).astype(int)
    lasts = np.minimum(first_frame + np.floor((last + slack) * frames_per_sample), scene.frame_end).astype(int)
    rows = np.flatnonzero((first <= last) & (firsts <= lasts))
    return Lives(rows, firsts[rows], lasts[rows])


def bake_bytes(scene: bpy.types.Scene, recording: Recording, first_frame: int) -> int:
    """About how much memory a keyframe bake will take once it is evaluated."""
    rows, firsts, lasts = lives_in(scene, recording, first_frame)
    return int((lasts - firsts + 1 + 2 * BLUR_FRAMES).sum()) * CHANNELS * KEY_BYTES + len(rows) * AGENT_BYTES


def baked_count(scene: bpy.types.Scene) -> int:
    """The armatures of the scene's bake. The ledger is the only user of one that was deleted in the viewport."""
    return sum(rig.users > 1 for rig in _listed(scene, "rigs"))


def remove_bake(scene: bpy.types.Scene) -> None:
    """Remove what the scene's bake made, but for what another scene shows or the user's own data uses."""
    _retire(scene, {}, keep_collection=False)


def adopt(
    scene: bpy.types.Scene, staging: bpy.types.Collection, rigs: list[bpy.types.Object], bodies: list[bpy.types.Object]
) -> None:
    """Make a finished bake the scene's, in place of its last one.

    The last one's collection is kept, with the place and the view layer settings that the user gave it.
    """
    home = _retire(scene, {_identity(thing): thing for thing in (*rigs, *bodies)}, keep_collection=True)
    if home is None:
        home = staging
        scene.collection.children.link(home)
    else:
        for thing in staging.objects:
            home.objects.link(thing)
        bpy.data.collections.remove(staging)
    scene[LEDGER] = {"collection": home, "rigs": _entries(rigs), "bodies": _entries(bodies)}


def _entries(things: list[bpy.types.Object]) -> dict[str, bpy.types.Object]:
    return {str(index): thing for index, thing in enumerate(things)}


def _listed(scene: bpy.types.Scene, kind: str) -> list[bpy.types.Object]:
    entries = scene[LEDGER][kind].values() if LEDGER in scene else ()
    return [thing for thing in entries if thing is not None]


def _identity(thing: bpy.types.Object) -> Identity:
    rig = thing.parent if thing.type == "MESH" and thing.parent else thing
    return rig.get(CROWD_KEY), rig.get(ORDINAL), thing.type


def _retire(
    scene: bpy.types.Scene, heirs: dict[Identity, bpy.types.Object], keep_collection: bool
) -> bpy.types.Collection | None:
    """Returns the bake's collection, if it is kept and belongs to this scene alone."""
    if LEDGER not in scene:
        return None
    rigs, home = _listed(scene, "rigs"), scene[LEDGER].get("collection")
    ours = {*rigs, *_listed(scene, "bodies")}
    others = [other for other in bpy.data.scenes if other != scene]
    shared = {collection for other in others for collection in other.collection.children_recursive}
    own = {scene.collection, *scene.collection.children_recursive} - shared
    elsewhere = ours & {thing for other in others for thing in other.objects}
    del scene[LEDGER]
    _unlink(own, elsewhere, home if home in shared else None)
    doomed = {thing for thing in ours - elsewhere if thing.library is None}
    _hand_over(doomed, heirs)
    bpy.data.batch_remove(doomed)
    if keep_collection and home in own:
        _sweep()
        return home
    if home is not None and home not in shared and home.library is None and not home.objects and not home.children:
        bpy.data.collections.remove(home)
    _sweep()
    return None


def _unlink(
    collections: Iterable[bpy.types.Collection], things: set[bpy.types.Object], home: bpy.types.Collection | None
) -> None:
    """Take what other scenes show out of this scene's own collections."""
    for collection in collections:
        for thing in things.intersection(collection.objects):
            collection.objects.unlink(thing)
        if home in collection.children.values():
            collection.children.unlink(home)


def _hand_over(doomed: set[bpy.types.Object], heirs: dict[Identity, bpy.types.Object]) -> None:
    """Point the user's props, constraints and drivers at each person's new objects. With none, props stay put."""
    users = bpy.data.user_map(subset=doomed) if heirs and doomed else {}
    for thing, used_by in users.items():
        heir = heirs.get(_identity(thing))
        if heir and any(user not in doomed and user.id_type not in ("COLLECTION", "SCENE") for user in used_by):
            for collection in thing.users_collection:
                collection.objects.unlink(thing)
            thing.user_remap(heir)
    for thing in bpy.data.objects:
        if thing.parent in doomed and thing not in doomed and thing.library is None:
            place = thing.matrix_world.copy()
            thing.parent = None
            thing.matrix_world = place


def _sweep() -> None:
    """Remove generated data that nothing uses."""
    for kind in DATA_KINDS:
        blocks = getattr(bpy.data, kind)
        bpy.data.batch_remove([block for block in blocks if not block.users and OUTPUT in block and not block.library])
