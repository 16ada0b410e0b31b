"""A scene's bake: what it holds, what one would need, and how it is removed. This does not import numba.

The scene keeps a ledger of pointers to the objects that its bake made. Names, collections and custom properties cannot
say whose an object is: users rename and move things, and a duplicate carries the properties of its original.
"""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import bpy
import numpy as np

from ...sim.bake_settings import INSTANCES, KEYFRAMES, SKINNED
from ...sim.editing.identities import from_pairs
from ...sim.recording import Recording
from ..properties.cast import character_with
from ..read.parts import shown_parts
from ..read.roster import ancestors
from ..units import frame_rate

OUTPUT = "footfall_output"  # on every datablock that a bake makes
KEPT = "footfall_kept"  # on those that a hero rig has made its own, which no bake removes
AGENT, CROWD, CROWD_KEY, ORDINAL = "footfall_agent", "footfall_crowd", "footfall_crowd_key", "footfall_ordinal"
PART = "footfall_part"  # on each of a person's objects but the armature
STORE = "footfall_store"  # on an object or a collection that only Geometry Nodes read
COUNT = "footfall_people"  # on the empty that stands for all instances
LEDGER, LINE_UP = "footfall_bake", "footfall_line_up"
# Each is before those that it uses.
DATA_KINDS = ("actions", "meshes", "curves", "hair_curves", "armatures", "materials", "node_groups")
_HOLDERS = ("COLLECTION", "SCENE", "SCREEN", "WORKSPACE", "WINDOWMANAGER")  # which only list objects

CHANNELS = 75  # that vary in a built-in figure that walks
KEPT_KEYS = {0: 1, 0.001: 0.6, 0.003: 0.55, 0.01: 0.48, 0.05: 0.4}  # the share of a walker's, by the Key Error in m
KEY_BYTES = 150  # with its evaluated copy
ROOT_CHANNELS = 8  # of the armature object and the pelvis, beyond three for each bone
WALKING_BONES = 24  # that the built-in clips move
FIGURE_BYTES = 300_000  # a built-in figure's objects, pose and skinned mesh
OBJECT_BYTES, BONE_BYTES, VERTEX_BYTES = 20_000, 3_000, 40  # once evaluated
INSTANCE_BYTES = 128  # on a frame, for four sections
SKINNED_BYTES = 36  # on a frame, for each channel that keyframes would have
DICTIONARY_PEOPLE = 70  # whose meshes take as much as a character's shared poses
BLUR_FRAMES = 1  # keyed beyond each end of a life

FORM_WORDS = {KEYFRAMES: "with armatures", SKINNED: "skinned", INSTANCES: "instanced"}

Identity: TypeAlias = tuple[int, int, str]  # a person's crowd key and ordinal, and the part that an object is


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


def bake_bytes(scene: bpy.types.Scene, recording: Recording, lives: Lives, forms: np.ndarray | str = KEYFRAMES) -> int:
    """About how much memory a bake will take once it is evaluated, with a form for all or for each."""
    rows, firsts, lasts = lives
    keys, which = np.unique(recording.agents["character"][rows], return_inverse=True)
    channels, fixed = np.array([_needs(scene, key) for key in keys.tolist()]).reshape(-1, 2)[which].T
    keyed = channels * np.interp(scene.footfall.bake.reduction, list(KEPT_KEYS), list(KEPT_KEYS.values())) * KEY_BYTES
    is_instanced = np.broadcast_to(forms == INSTANCES, rows.shape)
    each = np.select([is_instanced, forms == SKINNED], [INSTANCE_BYTES, channels * SKINNED_BYTES], keyed)
    shared = DICTIONARY_PEOPLE * fixed[is_instanced][np.unique(which[is_instanced], return_index=True)[1]].sum()
    return int(((lasts - firsts + 1 + 2 * BLUR_FRAMES) * each + fixed * ~is_instanced).sum() + shared)


def _needs(scene: bpy.types.Scene, key: int) -> tuple[int, int]:
    """For one person of a character: the channels that may vary, and the bytes of all but its keys."""
    entry = character_with(scene, key)
    if entry is None or entry.armature is None:
        return CHANNELS, FIGURE_BYTES
    bones, meshes = sum(bone.use_deform for bone in entry.armature.data.bones), shown_parts(entry.armature)
    vertices = sum(_deformed_vertices(thing) for thing in meshes if thing.type == "MESH")
    has_clips = any(clip.armature == entry.armature or key in clip.character_keys for clip in scene.footfall.clips)
    moving = bones if has_clips else min(bones, WALKING_BONES)
    return ROOT_CHANNELS + 3 * moving, bones * BONE_BYTES + (1 + len(meshes)) * OBJECT_BYTES + vertices * VERTEX_BYTES


def _deformed_vertices(thing: bpy.types.Object) -> int:
    """A mesh with no modifier is evaluated once for all who wear it."""
    shown = [modifier for modifier in thing.modifiers if modifier.show_viewport]
    growth = (
        4**modifier.levels if modifier.type == "SUBSURF" else 1 + (modifier.type == "MIRROR") for modifier in shown
    )
    return len(thing.data.vertices) * math.prod(growth) if shown else 0


def baked_count(scene: bpy.types.Scene) -> int:
    """The people of the scene's bake. The ledger is the only user of one that was deleted in the viewport."""
    return sum(rig.get(COUNT, 1) for rig in _listed(scene, LEDGER, "rigs") if rig.users > 1)


def instance_roots(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [rig for rig in _listed(scene, LEDGER, "rigs") if COUNT in rig]


def rows_in_bake(scene: bpy.types.Scene, people: Iterable[tuple[int, int]]) -> list[int]:
    """The numbers that the scene's bake gave to some people, who may have others in a later simulation."""
    codes = np.frombuffer(scene[LEDGER].get("identities", b""), np.int64)
    return np.flatnonzero(np.isin(codes, from_pairs(people))).tolist()


def followed_forms(scene: bpy.types.Scene, ledger: str = LEDGER) -> dict[tuple[int, int], str]:
    """The forms of the baked people whom the user's own objects, constraints or drivers point at."""
    things = [*_listed(scene, ledger, "rigs"), *_listed(scene, ledger, "bodies")]
    forms = {}
    for thing, users in bpy.data.user_map(subset=things).items() if things else ():
        rig, own = _root_of(thing), (user for user in users if OUTPUT not in user or KEPT in user)
        if ORDINAL in rig and any(user.id_type not in _HOLDERS for user in own):
            forms[rig[CROWD_KEY], rig[ORDINAL]] = KEYFRAMES if rig.type == "ARMATURE" else SKINNED
    return forms


def note_keys(scene: bpy.types.Scene, kept: int, dropped: int, ledger: str = LEDGER) -> None:
    scene[ledger]["keys"] = float(kept), float(dropped)  # Blender's integers end at two billion


def note_forms(scene: bpy.types.Scene, forms: np.ndarray, ledger: str) -> None:
    scene[ledger]["forms"] = {form: int((forms == form).sum()) for form in FORM_WORDS}


def forms_text(scene: bpy.types.Scene) -> str:
    """How many people the scene's bake gave each form, unless all have armatures."""
    forms = scene[LEDGER].get("forms", {}) if LEDGER in scene else {}
    used = {FORM_WORDS[form]: count for form, count in forms.items() if count}
    counts = [f"{count:,} {word}" if len(used) > 1 else f"all {word}" for word, count in used.items()]
    return ", ".join(counts) if forms.get(SKINNED) or forms.get(INSTANCES) else ""


def keys_text(scene: bpy.types.Scene) -> str:
    """What key reduction did for the scene's bake, if anything."""
    kept, dropped = scene[LEDGER].get("keys", (0, 0)) if LEDGER in scene else (0, 0)
    return f"Key Error saved {dropped:,.0f} of {kept + dropped:,.0f} keys" if dropped else ""


def remove_bake(scene: bpy.types.Scene, ledger: str = LEDGER) -> None:
    """Remove what the scene's bake made, but for what another scene shows or the user's own data uses."""
    _retire(scene, ledger, {}, keep_collection=False)


def adopt(
    scene: bpy.types.Scene,
    staging: bpy.types.Collection,
    rigs: list[bpy.types.Object],
    bodies: list[bpy.types.Object],
    ledger: str,
) -> None:
    """Make a finished bake the scene's, in place of its last one.

    The last one's collection is kept, with the place and the view layer settings that the user gave it.
    """
    home = _retire(scene, ledger, {_identity(thing): thing for thing in (*rigs, *bodies)}, keep_collection=True)
    if home is None:
        home = staging
        scene.collection.children.link(home)
    else:
        for thing in staging.objects:
            home.objects.link(thing)
        bpy.data.collections.remove(staging)
    scene[ledger] = {"collection": home, "rigs": _entries(rigs), "bodies": _entries(bodies)}
    sweep()


def replace_objects(doomed: set[bpy.types.Object], heirs: Iterable[bpy.types.Object]) -> None:
    """Remove some objects of a bake. What pointed at a person then points at the new one among the heirs."""
    known = {_identity(thing): thing for thing in heirs}
    names = {known[who]: thing.name for thing in doomed if (who := _identity(thing)) in known}
    _hand_over(doomed, known)
    bpy.data.batch_remove(doomed)
    sweep()
    for heir, name in names.items():
        heir.name = name


def hide_for_bake(scene: bpy.types.Scene, things: list[bpy.types.Object], ledger: str = LEDGER) -> None:
    """Hide objects of the user's that the scene's bake has copies of, for as long as it lasts."""
    flags = [{"object": thing, "viewport": thing.hide_viewport, "render": thing.hide_render} for thing in things]
    scene[ledger]["hidden"] = {str(index): entry for index, entry in enumerate(flags)}
    for thing in things:
        thing.hide_viewport = thing.hide_render = True


def own_visibility(scene: bpy.types.Scene, ledger: str = LEDGER) -> dict[bpy.types.Object, tuple[bool, bool]]:
    """The `hide_viewport` and `hide_render` that objects had before the bake or a hero rig hid them."""
    holders = (scene.get(ledger, {}), *scene.footfall.hero_rigs)
    return {thing: flags for holder in holders for thing, flags in hidden_by(holder).items()}


def hidden_by(holder: Any) -> dict[bpy.types.Object, tuple[bool, bool]]:
    """The same, for one ledger or one entry of the list of hero rigs."""
    entries = holder.get("hidden", {}).values()
    return {entry["object"]: (bool(entry["viewport"]), bool(entry["render"])) for entry in entries if entry["object"]}


def _entries(things: list[bpy.types.Object]) -> dict[str, bpy.types.Object]:
    return {str(index): thing for index, thing in enumerate(things)}


def _listed(scene: bpy.types.Scene, ledger: str, kind: str) -> list[bpy.types.Object]:
    entries = scene[ledger][kind].values() if ledger in scene else ()
    return [thing for thing in entries if thing is not None]


def _root_of(thing: bpy.types.Object) -> bpy.types.Object:
    return next((member for member in (thing, *ancestors(thing)) if ORDINAL in member), thing)


def _identity(thing: bpy.types.Object) -> Identity:
    rig = _root_of(thing)
    return rig.get(CROWD_KEY), rig.get(ORDINAL), thing.get(PART, "")


def _retire(
    scene: bpy.types.Scene, ledger: str, heirs: dict[Identity, bpy.types.Object], keep_collection: bool
) -> bpy.types.Collection | None:
    """Returns the bake's collection, if it is kept and belongs to this scene alone."""
    from ..promoting.taking import spare_changed  # which imports this module

    if ledger == LEDGER:
        spare_changed(scene)
    if ledger not in scene:
        return None
    rigs, home = _listed(scene, ledger, "rigs"), scene[ledger].get("collection")
    ours = {*rigs, *_listed(scene, ledger, "bodies")}
    others = [other for other in bpy.data.scenes if other != scene]
    shared = {collection for other in others for collection in other.collection.children_recursive}
    own = {scene.collection, *scene.collection.children_recursive} - shared
    elsewhere = ours & {thing for other in others for thing in other.objects}
    for thing, flags in hidden_by(scene[ledger]).items():
        thing.hide_viewport, thing.hide_render = flags
    del scene[ledger]
    _unlink(own, elsewhere, home if home in shared else None)
    doomed = {thing for thing in ours - elsewhere if thing.library is None}
    _hand_over(doomed, heirs)
    bpy.data.batch_remove(doomed)
    if keep_collection and home in own:
        sweep()
        return home
    if home is not None and home not in shared and home.library is None and not home.objects and not home.children:
        bpy.data.collections.remove(home)
    sweep()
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
        if heir and any(user not in doomed and user.id_type not in _HOLDERS for user in used_by):
            for collection in thing.users_collection:
                collection.objects.unlink(thing)
            thing.user_remap(heir)
    for thing in bpy.data.objects:
        if thing.parent in doomed and thing not in doomed and thing.library is None:
            place = thing.matrix_world.copy()
            thing.parent = None
            thing.matrix_world = place


def sweep() -> None:
    """Remove generated data that nothing uses."""
    while unread := [one for one in (*bpy.data.objects, *bpy.data.collections) if STORE in one and not one.users]:
        bpy.data.batch_remove(unread)
    for kind in (*DATA_KINDS, "node_groups", "materials"):  # those that were in others
        blocks = getattr(bpy.data, kind)
        unused = (block for block in blocks if not block.users and OUTPUT in block)
        bpy.data.batch_remove([block for block in unused if KEPT not in block and not block.library])
