"""A bake in the making: its people stand in a collection that no scene shows until all of them are there."""

import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work
from ..promoting.changes import curve_digest, seal
from .baked import DATA_KINDS, LEDGER, OUTPUT, PART, STORE, adopt
from .channels import Path
from .keyframes import LINEAR, add_curves, add_visibility, assign

KINDS = ("objects", "collections", *DATA_KINDS)
SLICE_SECONDS = 0.2


class Staging:
    """Makes datablocks and remembers them by session id. Unless it is paused it also holds references."""

    def __init__(self, title: str = "Footfall Bake", ledger: str = LEDGER) -> None:
        self.title, self.ledger = title, ledger
        self.names: dict[int, str] = {}  # of all that was made: the name that it takes once the last bake is gone
        self.borrowed: set[int] = set()
        self.shared: dict[Hashable, int] = {}
        self.people: list[list[int]] = []  # the armature and then the other objects of each
        self.templates: list[int] = []
        self.live: dict[int, Any] = {}
        self._due = 0.0
        self._digests: dict[int, dict[tuple[str, int], int]] = {}  # of the curves that `key` made

    def paused(self, progress: Progress) -> Work[None]:
        """Yield, and hold no reference meanwhile."""
        self.live = {}
        yield progress
        self._find()
        if len(self.live) < len(self.names.keys() | self.borrowed):
            raise FootfallError("The file changed during the bake: bake again")

    def now_and_then(self, progress: Progress) -> Work[None]:
        """Pause, unless it has just done so."""
        if time.monotonic() >= self._due:
            yield from self.paused(progress)
            self._due = time.monotonic() + SLICE_SECONDS

    def discard(self) -> None:
        self.borrowed = set()
        self._find()
        bpy.data.batch_remove(self.live.values())

    def commit(self, scene: bpy.types.Scene, kept: Sequence[list[bpy.types.Object]] = ()) -> None:
        """Replace the scene's bake with this one, and with people who were lifted out of it."""
        bpy.data.batch_remove([self.live.pop(template) for template in self.templates])
        people = [*kept, *([self.live[made] for made in person] for person in self.people)]
        rigs, bodies = [person[0] for person in people], [thing for person in people for thing in person[1:]]
        adopt(scene, self._collection(), rigs, bodies, self.ledger)
        seal(scene, self.ledger, people, self._digests)
        for layer in scene.view_layers:
            for thing in bodies:  # a copy of a selected object is selected
                thing.select_set(False, view_layer=layer)
        self.borrowed = set()
        self._find()
        for made, block in self.live.items():
            if block.name != self.names[made]:
                block.name = self.names[made]
        self.names = {}

    def keep(self, block: Any, name: str) -> Any:
        """Take a new datablock as part of the bake."""
        self.names[block.session_uid], self.live[block.session_uid] = name, block
        block[OUTPUT] = True
        return block

    def new(self, kind: str, name: str, *more: Any) -> Any:
        return self.keep(getattr(bpy.data, kind).new(name, *more), name)

    def template(self, thing: bpy.types.Object) -> int:
        """Note a kept object that is only there to be copied. Returns its key in `live`."""
        self.templates.append(thing.session_uid)
        return thing.session_uid

    def store(self, block: Any) -> Any:
        """Note a kept object or collection that is in no scene, and lasts for as long as anything reads it."""
        block[STORE] = True
        return block

    def borrow(self, block: Any) -> int:
        """Note a datablock that was in the file before. Returns its key in `live`."""
        self.borrowed.add(block.session_uid)
        self.live[block.session_uid] = block
        return block.session_uid

    def once(self, key: Hashable, make: Callable[[], Any]) -> Any:
        """The datablock, kept or borrowed, that all who give this key share."""
        if key not in self.shared:
            self.shared[key] = make().session_uid
        return self.live[self.shared[key]]

    def add_person(self, rig: bpy.types.Object) -> None:
        self.people.append([rig.session_uid])
        self._collection().objects.link(rig)

    def attach(self, thing: bpy.types.Object, part: str, person: int = -1) -> None:
        """Give a person a kept object, which a later bake replaces with its `part` of the same name."""
        thing[PART] = part
        self.people[person].append(thing.session_uid)
        self._collection().objects.link(thing)

    def animate(
        self, thing: bpy.types.Object, paths: Sequence[Path], values: np.ndarray, frames: np.ndarray
    ) -> bpy.types.Action:
        """Give a kept object an Action of values (C, T), with a key on each of the frames."""
        keys = np.empty((len(paths), len(frames), 2), np.float32)
        keys[..., 0], keys[..., 1] = frames, values
        return self.key(thing, paths, keys)

    def key(self, thing: bpy.types.Object, paths: Sequence[Path], keys: Iterable[np.ndarray]) -> bpy.types.Action:
        """Give a kept object an Action with keys (K, 2) for each path."""
        action = self.new("actions", self.names[thing.session_uid])
        add_curves(action, paths, keys := list(keys))
        self._digests[action.session_uid] = {
            path[:2]: curve_digest(points, np.full(len(points), LINEAR, np.uint8))
            for path, points in zip(paths, keys, strict=True)
        }
        assign(thing, action, action.slots[0])
        return action

    def limit_life(self, first: int | None, last: int | None) -> None:
        """Hide the latest person before a frame, after one, or both. Its objects with keys of their own are left."""
        rig, *others = (self.live[made] for made in self.people[-1])
        action = rig.animation_data.action
        slot = add_visibility(action, first, last)
        for thing in others:
            if thing.animation_data is None and not thing.hide_render:
                assign(thing, action, slot)

    def _find(self) -> None:
        wanted, blocks = (
            self.names.keys() | self.borrowed,
            (block for kind in KINDS for block in getattr(bpy.data, kind)),
        )
        self.live = {made: block for block in blocks if (made := block.session_uid) in wanted}

    def _collection(self) -> bpy.types.Collection:
        return self.once("collection", lambda: self.new("collections", self.title))
