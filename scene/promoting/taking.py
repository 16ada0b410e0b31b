"""Takes people out of a bake and makes them hero rigs, and gives them back. This does not import numba."""

from collections.abc import Iterable, Sequence

import bpy

from ..animation import strips_of
from ..instances.leaving import leave_out
from ..properties.lists import Entry
from ..write.baked import AGENT, CROWD_KEY, DATA_KINDS, KEPT, LEDGER, ORDINAL, OUTPUT, hidden_by, replace_objects
from .changes import HANDLERS, PROP, Baked, armatures, baked_people, changed_people, curves_in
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
        entry[PARTS] = {str(index): thing for index, thing in enumerate(bodies)}
        _hold_props(entry, {thing[PROP] for thing in bodies if thing.get(PROP)}, ledger)
        for thing in (person.rig, *bodies):
            _rehouse(scene, thing, scene[ledger].get("collection"))
            _make_own(thing, person.rig.name)
        scene.footfall.active_hero_rig = len(scene.footfall.hero_rigs) - 1


def spare_changed(scene: bpy.types.Scene) -> None:
    """Before a bake is removed: promote those whom an animator has changed. Of other forms, the Actions stay."""
    forget_deleted(scene)
    take(scene, armatures(changed := changed_people(scene)))
    _keep_actions(person for person in changed if KEPT not in person.rig)


def drop(scene: bpy.types.Scene, heirs: Sequence[Baked]) -> None:
    """Take people who have just been made anew, and their props, out of the scene's skinned or instanced bake."""
    if LEDGER not in scene:
        return
    rows = {heir.rig[AGENT] for heir in heirs}
    people = [person for person in baked_people(scene) if person.rig.get(AGENT) in rows]
    props = {
        thing for thing in scene[LEDGER]["bodies"].values() if thing and rows.intersection(thing.get(HANDLERS, ()))
    }
    doomed = props.union(*({person.rig, *person.bodies.values()} for person in people))
    _keep_actions(one for one in changed_people(scene) if not doomed.isdisjoint((one.rig, *one.bodies.values())))
    leave_out(scene, rows)
    replace_objects(doomed, [thing for heir in heirs for thing in (heir.rig, *heir.bodies.values())])


def _keep_actions(people: Iterable[Baked]) -> None:
    for thing in (thing for person in people for thing in (person.rig, *person.bodies.values())):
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
    entry[PROPS] = {str(index): root for index, root in enumerate(roots)}
    family = [thing for root in roots for thing in (root, *root.children_recursive)]
    flags = {thing: (thing.hide_viewport, thing.hide_render) for thing in family}
    for holder in (scene.get(name, {}).get("hidden", {}) for name in dict.fromkeys((ledger, LEDGER))):
        for key, hidden in list(holder.items()):
            if hidden["object"] in flags:
                flags[hidden["object"]] = bool(hidden["viewport"]), bool(hidden["render"])
                del holder[key]
    own = [{"object": thing, "viewport": viewport, "render": render} for thing, (viewport, render) in flags.items()]
    entry["hidden"] = {str(index): hidden for index, hidden in enumerate(own)}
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
