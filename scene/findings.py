"""Keeps what a job has found in each scene, for the viewport. It lives in memory only."""

from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

import bpy

from .status import Status, status_of


class Dated(Protocol):
    @property
    def inputs(self) -> object:
        """All that it depends on, as the status had that when it was found."""


# In quotes, like each use: `typing` would keep the class, and through it bpy, which in 4.5 then hangs at exit.
Found = TypeVar("Found", bound="Dated")


class Findings(Generic[Found]):
    def __init__(self, inputs_in: Callable[[Status], object]) -> None:
        self._inputs_in, self._found = inputs_in, dict[int, Found]()  # by the scene's session_uid

    def of(self, scene: bpy.types.Scene) -> Found | None:
        return self._found.get(scene.session_uid)

    def keep(self, scene: bpy.types.Scene, found: Found) -> None:
        self._found[scene.session_uid] = found

    def is_stale(self, scene: bpy.types.Scene) -> bool:
        found = self.of(scene)
        return found is not None and found.inputs != self._inputs_in(status_of(scene))

    def forget(self, scene: bpy.types.Scene | None = None) -> None:
        for uid in [scene.session_uid] if scene else list(self._found):
            self._found.pop(uid, None)
