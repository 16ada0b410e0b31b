"""A Delivery as a layer: each person refers to a look, and has a SkelAnimation of their own."""

from collections.abc import Callable, Sequence

import numpy as np
from pxr import Sdf

from ....sim.export.delivery import Delivery, Item, Person, Space, Texture, Track
from ....sim.export.spaces import SAME, bones_in, holder_in, stacked, to_xyzw
from ....sim.progress import Progress, Work
from .looks import SKINNED, Looks
from .materials import Materials
from .specs import Group, Types, add_prim, put, put_keys, put_rows, put_uniform, refer, relate

ROOT = "Crowd"
EARLY = 0.5  # of a frame: things appear and vanish between frames, so that an open shutter finds them


def fill(layer: Sdf.Layer, delivery: Delivery, place_of: Callable[[Texture], str], instanceable: bool) -> Work[None]:
    """A time code is a frame's number. Props are always instances, but Blender does not skin a person who is one."""
    root = _add_root(layer, delivery)
    looks = Looks(root, delivery.space, Materials(root, place_of))
    people, props = Group(root, "People"), Group(root, "Props")
    people.prim.kind = props.prim.kind = "group"
    for done, person in enumerate(delivery.people):
        yield Progress(done / len(delivery.people), "Writing the people")
        with Sdf.ChangeBlock():
            _add_person(people.add(person.name, "Xform"), looks, delivery, person).instanceable = instanceable
    for item in delivery.items():
        yield Progress(1, "Writing the props")
        _add_item(props.add(item.name, "Xform"), looks, delivery.space, item).instanceable = True


def _add_root(layer: Sdf.Layer, delivery: Delivery) -> Sdf.PrimSpec:
    layer.startTimeCode, layer.endTimeCode = float(delivery.first), float(delivery.last)
    layer.timeCodesPerSecond = layer.framesPerSecond = delivery.rate
    layer.pseudoRoot.SetInfo("upAxis", delivery.space.up)
    layer.pseudoRoot.SetInfo("metersPerUnit", float(delivery.space.unit))
    root = add_prim(layer.pseudoRoot, ROOT, "Xform")
    layer.defaultPrim, root.kind = ROOT, "assembly"
    return root


def _add_person(prim: Sdf.PrimSpec, looks: Looks, delivery: Delivery, person: Person) -> Sdf.PrimSpec:
    motion, frames = person.motion(), np.arange(delivery.first, delivery.last + 1)
    _place(prim, person.first, holder_in(delivery.space, motion.node))
    _show(prim, delivery.first, (frames >= person.first) & (frames <= person.last))
    put(prim, "primvars:footfall_agent", Types.Int, int(person.number))
    put(prim, "userProperties:footfall_agent", Types.Int, int(person.number), custom=True)
    put(prim, "userProperties:footfall_crowd", Types.String, person.crowd, custom=True)
    animation = add_prim(prim, f"{prim.name}_Motion", "SkelAnimation")
    _pose(animation, looks, person, bones_in(delivery.space, motion.bones))
    figure = _add_wearer(prim, looks.path_of(person.rig, person.worn), "SkelRoot", SKINNED)
    relate(figure, "skel:animationSource", animation.path)
    return figure


def _pose(animation: Sdf.PrimSpec, looks: Looks, person: Person, bones: list[Track]) -> None:
    """Only the root and the joints that leave their rest are listed."""
    starts = stacked([Track(offsets[:1], turns[:1], scales[:1]) for offsets, turns, scales in bones])
    is_posed = (np.abs(np.hstack(starts) - np.hstack(looks.rests(person.rig))) > SAME).any(axis=1).tolist()
    posed = [at for at, bone in enumerate(bones) if not at or is_posed[at] or max(map(len, bone)) > 1]
    joints = looks.joints(person.rig)
    put_uniform(animation, "joints", Types.TokenArray, [joints[at] for at in posed])
    offsets, turns, scales = map(_side_by_side, zip(*(bones[at] for at in posed), strict=True))
    put_rows(animation, "translations", Types.Float3Array, person.first, offsets)
    put_rows(animation, "rotations", Types.QuatfArray, person.first, to_xyzw(turns))
    put_rows(animation, "scales", Types.Half3Array, person.first, scales)


def _add_item(prim: Sdf.PrimSpec, looks: Looks, space: Space, item: Item) -> Sdf.PrimSpec:
    _place(prim, item.first, holder_in(space, item.track))
    _show(prim, item.first, item.is_shown)
    return _add_wearer(prim, looks.path_of(None, item.worn), "Xform")


def _add_wearer(parent: Sdf.PrimSpec, look: Sdf.Path, kind: str, *schemas: str) -> Sdf.PrimSpec:
    """It has its parent's name, as Blender makes one object of the two."""
    prim = add_prim(parent, parent.name, kind, *schemas)
    refer(prim, look)
    parent.kind = "component"
    return prim


def _side_by_side(columns: Sequence[np.ndarray]) -> np.ndarray:
    """(T or 1, B, 3 or 4) of each bone's rows."""
    table = np.array([[rows[0] for rows in columns]], np.float32).repeat(max(map(len, columns)), axis=0)
    for bone, rows in enumerate(columns):
        if len(rows) > 1:
            table[:, bone] = rows
    return table


def _place(prim: Sdf.PrimSpec, first: int, track: Track) -> None:
    operations = {
        "xformOp:translate": (Types.Double3, track.offsets),
        "xformOp:orient": (Types.Quatf, to_xyzw(track.turns)),
        "xformOp:scale": (Types.Float3, track.scales),
    }
    for name, (kind, rows) in operations.items():
        put_rows(prim, name, kind, first, rows)
    put_uniform(prim, "xformOpOrder", Types.TokenArray, list(operations))


def _show(prim: Sdf.PrimSpec, first: int, is_shown: np.ndarray) -> None:
    if not is_shown.all():
        changes = np.flatnonzero(np.diff(is_shown)) + 1
        states = ["inherited" if state else "invisible" for state in is_shown[np.r_[0, changes]]]
        put_keys(prim, "visibility", Types.Token, np.r_[first, first + changes - EARLY].tolist(), states)
