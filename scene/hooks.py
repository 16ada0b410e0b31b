"""Handlers and a timer that Blender calls while the add-on is enabled."""

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy


class Hooks(NamedTuple):
    handlers: tuple[tuple[list, Callable[..., Any]], ...]  # each with its list in bpy.app.handlers
    timer: Callable[[], float | None] | None = None

    def add(self) -> None:
        for handlers, handler in self.handlers:
            handlers.append(handler)
        if self.timer and not bpy.app.background:  # where no timer ever runs, or is freed
            bpy.app.timers.register(self.timer, persistent=True)

    def remove(self) -> None:
        if self.timer and bpy.app.timers.is_registered(self.timer):
            bpy.app.timers.unregister(self.timer)
        for handlers, handler in self.handlers:
            handlers.remove(handler)
