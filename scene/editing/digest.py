"""What a bake depends on, of a scene's edits."""

import bpy

from ..properties.generated import stored_names
from ..properties.lists import Entry
from ..read.roster import ancestors
from ..read.tracks import track_digest
from .aims import aim_of

_PLACING = ("location", "rotation_euler", "rotation_quaternion", "scale")
_UNSEEN = ("name", "handle", "target")


def edits_digest(scene: bpy.types.Scene) -> list[object]:
    return [edit_digest(edit) for edit in scene.footfall.edits if edit.enabled]


def edit_digest(edit: Entry) -> list[object]:
    values = [_plain(getattr(edit, name)) for name in stored_names(edit) if name not in _UNSEEN]
    thing = aim_of(edit)
    return [*values, _course_digest(thing, set()) if edit.kind == "GAZE" and thing else (edit.offset[:], edit.angle)]


def _course_digest(thing: bpy.types.Object, seen: set[bpy.types.Object]) -> list[object]:
    """The same on every frame."""
    found: list[object] = []
    for member in (one for one in (thing, *ancestors(thing)) if one not in seen):
        seen.add(member)
        found += [track_digest(member, path) or getattr(member, path)[:] for path in _PLACING]
        found += [track_digest(member, "constraints"), track_digest(member, "pose")]
        targets = (getattr(one, "target", None) for one in member.constraints if not one.mute)
        found += [_course_digest(target, seen) for target in targets if target]
    return found


def _plain(value: object) -> object:
    if isinstance(value, bpy.types.ID):
        return value.name
    return value if isinstance(value, str | float | int | None) else tuple(value)  # type: ignore[arg-type]
