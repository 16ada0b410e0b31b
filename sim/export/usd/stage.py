"""A Delivery as a layer: each person refers to a look, and has a SkelAnimation of their own."""

from collections.abc import Callable, Sequence

import numpy as np

from ...progress import Progress, Work
from ..delivery import Delivery, Item, Person, Rig, Space, Texture, Track
from ..spaces import SAME, bones_in, holder_in, stacked, to_xyzw
from .crate import Crate, Spec
from .looks import SKINNED, Looks
from .materials import Materials
from .specs import (
    TRUE,
    Group,
    add_prim,
    note,
    put,
    put_custom,
    put_rows,
    put_states,
    put_uniform,
    refer,
    relate,
)
from .values import (
    DOUBLE,
    DOUBLE3,
    FLOAT3,
    HALF3,
    INT,
    QUATERNION,
    STRING,
    TOKEN,
)

ROOT = "Crowd"
EARLY = 0.5  # of a frame: things appear and vanish between frames, so that an open shutter finds them


def fill(crate: Crate, delivery: Delivery, place_of: Callable[[Texture], str], instanceable: bool) -> Work[None]:
    """A time code is a frame's number. Props are always instances, but Blender does not skin a person who is one."""
    root = _add_root(crate.root, delivery)
    looks = Looks(root, delivery.space, Materials(root, place_of))
    people, props = Group(root, "People"), Group(root, "Props")
    for group in (people, props):
        note(group.prim, "kind", TOKEN, "group")
    for done, person in enumerate(delivery.people):
        yield Progress(done / len(delivery.people), "Writing the people")
        figure = _add_person(people.add(person.name, "Xform"), looks, delivery, person)
        if instanceable:
            figure.fields["instanceable"] = TRUE
    for item in delivery.items():
        yield Progress(1, "Writing the props")
        _add_item(props.add(item.name, "Xform"), looks, delivery.space, item).fields["instanceable"] = TRUE


def _add_root(layer: Spec, delivery: Delivery) -> Spec:
    numbers = {"startTimeCode": delivery.first, "endTimeCode": delivery.last, "metersPerUnit": delivery.space.unit}
    for key, number in (numbers | dict.fromkeys(("timeCodesPerSecond", "framesPerSecond"), delivery.rate)).items():
        note(layer, key, DOUBLE, number)
    note(layer, "upAxis", TOKEN, delivery.space.up)
    note(layer, "defaultPrim", TOKEN, ROOT)
    root = add_prim(layer, ROOT, "Xform")
    note(root, "kind", TOKEN, "assembly")
    return root


def _add_person(prim: Spec, looks: Looks, delivery: Delivery, person: Person) -> Spec:
    motion, frames = person.motion(), np.arange(delivery.first, delivery.last + 1)
    _place(prim, person.first, holder_in(delivery.space, motion.node))
    _show(prim, delivery.first, (frames >= person.first) & (frames <= person.last))
    put(prim, "primvars:footfall_agent", INT, person.number)
    put_custom(prim, "userProperties:footfall_agent", INT, person.number)
    put_custom(prim, "userProperties:footfall_crowd", STRING, person.crowd)
    animation = add_prim(prim, f"{prim.name}_Motion", "SkelAnimation")
    _pose(animation, looks, person.rig, person.first, bones_in(delivery.space, motion.bones))
    figure = _add_wearer(prim, looks.prim_of(person.rig, person.worn), "SkelRoot", SKINNED)
    relate(figure, "skel:animationSource", animation)
    return figure


def _pose(animation: Spec, looks: Looks, rig: Rig, first: int, bones: list[Track]) -> None:
    """Only the root and the joints that leave their rest are listed."""
    starts = stacked([Track(offsets[:1], turns[:1], scales[:1]) for offsets, turns, scales in bones])
    is_posed = (np.abs(np.hstack(starts) - np.hstack(looks.rests(rig))) > SAME).any(axis=1).tolist()
    posed = [at for at, bone in enumerate(bones) if not at or is_posed[at] or max(map(len, bone)) > 1]
    joints = looks.joints(rig)
    put_uniform(animation, "joints", TOKEN.array, [joints[at] for at in posed])
    offsets, turns, scales = map(_side_by_side, zip(*(bones[at] for at in posed), strict=True))
    put_rows(animation, "translations", FLOAT3.array, first, offsets)
    put_rows(animation, "rotations", QUATERNION.array, first, to_xyzw(turns))
    put_rows(animation, "scales", HALF3.array, first, scales)


def _add_item(prim: Spec, looks: Looks, space: Space, item: Item) -> Spec:
    _place(prim, item.first, holder_in(space, item.track))
    _show(prim, item.first, item.is_shown)
    return _add_wearer(prim, looks.prim_of(None, item.worn), "Xform")


def _add_wearer(parent: Spec, look: Spec, kind: str, *schemas: str) -> Spec:
    """It has its parent's name, as Blender makes one object of the two."""
    prim = add_prim(parent, parent.name, kind, *schemas)
    refer(prim, look)
    note(parent, "kind", TOKEN, "component")
    return prim


def _side_by_side(columns: Sequence[np.ndarray]) -> np.ndarray:
    """(T or 1, B, 3 or 4) of each bone's rows."""
    table = np.array([[rows[0] for rows in columns]], np.float32).repeat(max(map(len, columns)), axis=0)
    for bone, rows in enumerate(columns):
        if len(rows) > 1:
            table[:, bone] = rows
    return table


def _place(prim: Spec, first: int, track: Track) -> None:
    operations = {
        "xformOp:translate": (DOUBLE3, track.offsets),
        "xformOp:orient": (QUATERNION, to_xyzw(track.turns)),
        "xformOp:scale": (FLOAT3, track.scales),
    }
    for name, (kind, rows) in operations.items():
        put_rows(prim, name, kind, first, rows)
    put_uniform(prim, "xformOpOrder", TOKEN.array, list(operations))


def _show(prim: Spec, first: int, is_shown: np.ndarray) -> None:
    if not is_shown.all():
        changes = np.flatnonzero(np.diff(is_shown)) + 1
        states = ["inherited" if state else "invisible" for state in is_shown[np.r_[0, changes]]]
        put_states(prim, "visibility", np.r_[first, first + changes - EARLY], states)
