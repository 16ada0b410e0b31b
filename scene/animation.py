"""The keys and drivers on the entries of a list. Blender ties them to an entry's place, so they are moved with it."""

import re
from collections.abc import Iterator, Mapping

import bpy
from bpy_extras.anim_utils import action_get_channelbag_for_slot

_KEY_FIELDS = (
    *("interpolation", "easing", "back", "amplitude", "period", "type"),
    *("co", "handle_left_type", "handle_right_type", "handle_left", "handle_right"),
)


def curves_under(owner: bpy.types.ID, path: str = "") -> list[bpy.types.FCurve]:
    """The drivers, and the curves of the action and of the NLA strips, whose paths begin so."""
    return [curve for curves in _curve_lists(owner) for curve in curves if curve.data_path.startswith(path)]


def remove_curves(owner: bpy.types.ID, path: str) -> None:
    _own_actions(owner, path)
    for curves in _curve_lists(owner):
        for curve in [curve for curve in curves if curve.data_path.startswith(path)]:
            curves.remove(curve)


def copy_curves(owner: bpy.types.ID, old: str, new: str) -> None:
    """Give the paths that begin with `new` the keys and drivers of those that begin with `old`."""
    _own_actions(owner, old)
    for curves in _curve_lists(owner):
        for curve in [curve for curve in curves if curve.data_path.startswith(old)]:
            path = new + curve.data_path.removeprefix(old)
            if curve.driver:
                curves.from_existing(src_driver=curve).data_path = path
            else:
                _copy_keys(curve, curves.new(path))


def remove_entry(entries: bpy.types.bpy_prop_collection, index: int) -> None:
    owner, path = entries.id_data, entries.path_from_id()
    remove_curves(owner, f"{path}[{index}]")
    _renumber(owner, path, {later: later - 1 for later in range(index + 1, len(entries))})
    entries.remove(index)


def swap_entries(entries: bpy.types.bpy_prop_collection, index: int, neighbor: int) -> None:
    _renumber(entries.id_data, entries.path_from_id(), {index: neighbor, neighbor: index})
    entries.move(index, neighbor)


def settings_of(item: bpy.types.bpy_struct) -> dict[str, object]:
    """The plain values of a curve's modifier or an NLA strip, without those of its display."""
    names = [field.identifier for field in item.bl_rna.properties if not field.is_readonly and field.type != "POINTER"]
    values = {name: getattr(item, name) for name in names if name not in ("active", "select", "show_expanded")}
    return {name: value[:] if isinstance(value, bpy.types.bpy_prop_array) else value for name, value in values.items()}


def strips_of(owner: bpy.types.ID) -> list[bpy.types.NlaStrip]:
    tracks = owner.animation_data.nla_tracks if owner.animation_data else ()
    return [strip for track in tracks for strip in track.strips]


def _curve_lists(owner: bpy.types.ID) -> Iterator[bpy.types.bpy_prop_collection]:
    if animation := owner.animation_data:
        yield animation.drivers
        bags = {_bag_of(player): None for player in (animation, *strips_of(owner))}
        yield from (bag.fcurves for bag in bags if bag)


def _bag_of(player: bpy.types.AnimData | bpy.types.NlaStrip) -> bpy.types.ActionChannelbag | None:
    return player.action_slot and action_get_channelbag_for_slot(player.action, player.action_slot)


def _own_actions(owner: bpy.types.ID, path: str) -> None:
    """A copy of a scene or of an object shares its actions, and must keep its keys as they are."""
    players = (owner.animation_data, *strips_of(owner)) if owner.animation_data else ()
    for player in players:
        is_shared = player.action_slot and len(set(player.action_slot.users())) > 1
        if is_shared and (bag := _bag_of(player)) and any(curve.data_path.startswith(path) for curve in bag.fcurves):
            slot, player.action = player.action_slot.identifier, player.action.copy()
            player.action_slot = player.action.slots[slot]


def _renumber(owner: bpy.types.ID, path: str, places: Mapping[int, int]) -> None:
    """Drivers elsewhere that read these entries follow them too."""
    _own_actions(owner, path)
    users = [owner, *bpy.data.user_map(subset=[owner])[owner]]
    drivers = [curve.driver for user in set(users) if hasattr(user, "animation_data") for curve in curves_under(user)]
    targets = [target for driver in drivers if driver for variable in driver.variables for target in variable.targets]
    for item in (*curves_under(owner, path), *(target for target in targets if target.id == owner)):
        if (found := re.match(rf"{re.escape(path)}\[(\d+)\]", item.data_path)) and int(found[1]) in places:
            item.data_path = f"{path}[{places[int(found[1])]}]{item.data_path[found.end() :]}"


def _copy_keys(source: bpy.types.FCurve, target: bpy.types.FCurve) -> None:
    target.extrapolation, target.mute = source.extrapolation, source.mute
    target.keyframe_points.add(len(source.keyframe_points))
    for old, new in zip(source.keyframe_points, target.keyframe_points, strict=True):
        for name in _KEY_FIELDS:
            setattr(new, name, getattr(old, name))
    for modifier in source.modifiers:
        twin = target.modifiers.new(modifier.type)
        for name, value in settings_of(modifier).items():
            setattr(twin, name, value)
