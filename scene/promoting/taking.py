"""Takes people out of a bake and makes them hero rigs, and gives them back. This does not import numba."""

from collections.abc import Iterable, Sequence

import bpy
from mathutils import Matrix

from ..animation import strips_of
from ..instances.leaving import leave_out
from ..properties.lists import Entry
from ..write.baked import (
    AGENT,
    CROWD,
    CROWD_KEY,
    DATA_KINDS,
    KEPT,
    LEDGER,
    ORDINAL,
    OUTPUT,
    hidden_by,
    replace_objects,
    rows_in_bake,
    sweep,
)
from .changes import HANDLERS, PROP, Baked, baked_people, changed_people, curves_in, has_bones, individuals
from .listing import PARTS, PROPS, standing

HOME = "footfall_hero_rigs"  # a scene's custom property: the collection that they are put in
HOME_NAME = "Footfall Hero Rigs"


def take(scene: bpy.types.Scene, people: Sequence[Baked], ledger: str = LEDGER) -> None:
    """Their objects stay the same ones, so their poses do not change and whatever points at them still does."""
    for person in people:
        bodies = [thing for key, thing in person.bodies.items() if scene[ledger]["bodies"].pop(key, None)]
        del scene[ledger]["rigs"][person.number]
        entry = scene.footfall.hero_rigs.add()
        entry.rig, entry.crowd_key, entry.ordinal = person.rig, person.rig[CROWD_KEY], person.rig[ORDINAL]
        entry[PARTS] = _numbered(bodies)
        _hold_props(entry, {thing[PROP] for thing in bodies if thing.get(PROP)}, ledger)
        for thing in (person.rig, *bodies):
            _rehouse(scene, thing, scene[ledger].get("collection"))
            _make_own(thing, person.rig.name)
        if has_bones(person.rig):  # which a bake hides inside the body
            person.rig.show_in_front, person.rig.data.display_type = True, "STICK"
        scene.footfall.active_hero_rig = len(scene.footfall.hero_rigs) - 1


def spare_changed(scene: bpy.types.Scene) -> None:
    """Before a bake is removed: promote those whom an animator has changed. Of instances, the Actions stay."""
    forget_deleted(scene)
    take(scene, list(individuals(changed := changed_people(scene)).values()))
    _keep_actions(thing for one in changed if KEPT not in one.rig for thing in (one.rig, *one.bodies.values()))


def drop(scene: bpy.types.Scene, heirs: Sequence[Baked]) -> None:
    """Take people who have just been made anew, and their props, out of the scene's bake, however old that is."""
    if LEDGER not in scene:
        return
    wanted, made = individuals(heirs), [thing for heir in heirs for thing in (heir.rig, *heir.bodies.values())]
    rows, names = set(rows_in_bake(scene, wanted)), {thing.get(PROP) for thing in made} - {None, ""}
    people = [person for who, person in individuals(baked_people(scene)).items() if who in wanted]
    doomed = {thing for person in people for thing in (person.rig, *person.bodies.values()) if PROP not in thing}
    for thing in filter(None, scene[LEDGER]["bodies"].values()):
        if thing.get(PROP) in names or (thing.get(PROP) == "" and rows.intersection(thing[HANDLERS])):
            doomed.add(thing)
    _keep_actions(doomed & {thing for one in changed_people(scene) for thing in one.bodies.values()})
    leave_out(scene, rows)
    replace_objects(doomed, made)


def give_bones(skinned: Entry, rigged: Entry) -> None:
    """Make one hero of two for the same person. The skinned one's empty, with all that moves it, carries the rig."""
    scene, mover, rig = skinned.id_data, skinned.rig, rigged.rig
    for bag in rig.animation_data.action.layers[0].strips[0].channelbags:
        for curve in [curve for curve in bag.fcurves if curve.data_path in ("location", "rotation_euler")]:
            bag.fcurves.remove(curve)
    rig.parent, rig.matrix_basis = mover, Matrix()
    name, mover.name = mover.name, f"{mover.name} Mover"
    rig.name = name
    for label in (AGENT, CROWD, CROWD_KEY, ORDINAL):
        del mover[label]
    old, new = ([*filter(None, entry[PARTS].values())] for entry in (skinned, rigged))
    replaced = {thing for thing in old if not thing.get(PROP)}
    skinned.rig = rig
    skinned[PARTS] = _numbered(thing for thing in (mover, *old, *new) if thing not in replaced)
    skinned[PROPS] = _numbered(thing for entry in (skinned, rigged) for thing in entry[PROPS].values() if thing)
    skinned["hidden"] = _numbered(one.to_dict() for entry in (skinned, rigged) for one in entry["hidden"].values())
    scene.footfall.hero_rigs.remove(list(scene.footfall.hero_rigs).index(rigged))
    scene.footfall.active_hero_rig = [entry.rig for entry in scene.footfall.hero_rigs].index(rig)
    _keep_actions(replaced)
    _remove(scene, replaced)


def _numbered(values: Iterable[object]) -> dict[str, object]:
    """As a custom property can hold them."""
    return {str(index): value for index, value in enumerate(values)}


def _keep_actions(things: Iterable[bpy.types.Object]) -> None:
    for thing in things:
        for action in _actions_of(thing):
            action.use_fake_user |= action.is_editable


def forget_deleted(scene: bpy.types.Scene) -> None:
    """Remove what is left of the hero rigs whose armatures were deleted."""
    entries, there = scene.footfall.hero_rigs, {entry.rig for entry in standing(scene)}
    for index in reversed(range(len(entries))):
        if entries[index].rig not in there:
            give_back(scene, index)


def give_back(scene: bpy.types.Scene, index: int) -> list[str]:
    """Remove a hero rig, but for what another scene shows. Gives the names of its Actions, which stay in the file."""
    entry = scene.footfall.hero_rigs[index]
    things = {thing for thing in (entry.rig, *entry.get(PARTS, {}).values()) if thing}
    actions = {action for thing in things for action in _actions_of(thing) if action.is_editable}
    for action in actions:
        action.use_fake_user = True
    names = [action.name for action in _actions_of(entry.rig)] if entry.rig else []
    for thing, flags in hidden_by(entry).items():
        thing.hide_viewport, thing.hide_render = flags
    scene.footfall.hero_rigs.remove(index)
    scene.footfall.baked_stamp = ""  # the bake lacks someone
    scene.footfall.active_hero_rig = max(min(index, len(scene.footfall.hero_rigs) - 1), 0)
    _remove(scene, things)
    return names


def _remove(scene: bpy.types.Scene, things: set[bpy.types.Object]) -> None:
    own = {scene.collection, *scene.collection.children_recursive}
    doomed = {thing for thing in things if set(thing.users_scene) <= {scene} and set(thing.users_collection) <= own}
    for child in {child for thing in doomed for child in thing.children} - doomed:
        place, child.parent = child.matrix_world.copy(), None
        child.matrix_world = place
    bpy.data.batch_remove(doomed)
    for blocks in (getattr(bpy.data, kind) for kind in DATA_KINDS if kind != "actions"):
        bpy.data.batch_remove([block for block in blocks if not block.users and KEPT in block and not block.library])
    sweep()
    if (home := scene.get(HOME)) and not home.all_objects and not scene.footfall.hero_rigs:
        del scene[HOME]
        bpy.data.collections.remove(home)


def _actions_of(thing: bpy.types.Object) -> list[bpy.types.Action]:
    actions = [strip.action for strip in strips_of(thing)] + [thing.animation_data and thing.animation_data.action]
    return list(dict.fromkeys(action for action in actions if action))


def _hold_props(entry: Entry, names: set[str], ledger: str) -> None:
    """The scene's own objects stay hidden for as long as the hero rig has copies of them, whatever is baked."""
    scene = entry.id_data
    roots = [scene.objects[name] for name in sorted(names) if name in scene.objects]
    entry[PROPS] = _numbered(roots)
    family = [thing for root in roots for thing in (root, *root.children_recursive)]
    flags = {thing: (thing.hide_viewport, thing.hide_render) for thing in family}
    for holder in (scene.get(name, {}).get("hidden", {}) for name in dict.fromkeys((ledger, LEDGER))):
        for key, hidden in list(holder.items()):
            if hidden["object"] in flags:
                flags[hidden["object"]] = bool(hidden["viewport"]), bool(hidden["render"])
                del holder[key]
    own = [{"object": thing, "viewport": viewport, "render": render} for thing, (viewport, render) in flags.items()]
    entry["hidden"] = _numbered(own)
    for thing in family:
        thing.hide_viewport = thing.hide_render = True


def _rehouse(scene: bpy.types.Scene, thing: bpy.types.Object, old: bpy.types.Collection | None) -> None:
    """One that the user has moved to a collection of their own stays there."""
    if old is None or old not in thing.users_collection:
        return
    if (home := scene.get(HOME)) not in scene.collection.children_recursive:
        scene[HOME] = home = bpy.data.collections.new(HOME_NAME)
        scene.collection.children.link(home)
    home.objects.link(thing)
    old.objects.unlink(thing)


def _make_own(thing: bpy.types.Object, name: str) -> None:
    """Of what the bake made and shares among its people. The user's own meshes and materials stay shared."""
    thing[KEPT] = True
    if thing.data and OUTPUT in thing.data:
        thing.data = _copy(thing.data, thing.name)
    for slot in _own_slots(thing):
        slot.material = _copy(slot.material, f"{name[:30]} {slot.material.name.removeprefix('Footfall ')}")
    for action in _actions_of(thing):
        if OUTPUT in action and KEPT not in action:
            action[KEPT] = action.use_fake_user = True
            for curve in curves_in(action):
                curve.update()  # which places the handles


def _own_slots(thing: bpy.types.Object) -> Iterable[bpy.types.MaterialSlot]:
    slots = (slot for slot in thing.material_slots if slot.material and OUTPUT in slot.material)
    return [slot for slot in slots if slot.link == "OBJECT" or KEPT in thing.data]


def _copy(block: bpy.types.ID, name: str) -> bpy.types.ID:
    copy = block.copy()
    copy.name, copy[KEPT] = name, True
    return copy
