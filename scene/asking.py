"""A scene's floor on any frame, for scripts."""

from typing import TYPE_CHECKING

import bpy

from ..sim.errors import FootfallError
from ..sim.progress import finish
from . import jobs
from .floors import fresh_floor, keep_floor
from .units import frame_rate

if TYPE_CHECKING:
    from ..sim.moving.live import LiveFloor
    from ..sim.navigation import Floor


class Floors:
    """Reads a scene once, for the named or the active profile. Later edits of the scene do not show in it."""

    def __init__(self, scene: bpy.types.Scene, profile: str = "") -> None:
        from ..sim.moving.live import live_floor  # imports numba

        if profile and profile not in scene.footfall.profiles:
            raise FootfallError(f'There is no profile "{profile}": use one of {scene.footfall.profiles.keys()}')
        reading = finish(jobs.read(scene))
        built = finish(fresh_floor(scene, reading, scene.footfall.profiles[profile] if profile else None))
        keep_floor(scene, built)
        self.still, self._first, self._rate = built.floor, scene.frame_start, frame_rate(scene)
        self._live: LiveFloor | None = None
        if any(not mover.is_tread for mover in reading.movers):
            self._live = live_floor(built.floor, reading.movers)

    def at(self, frame: float) -> "Floor":
        """With moving objects where they are on a frame, as if at rest. It is good until the next call."""
        from ..sim.survey.instants import at_rest

        if self._live is None:
            return self.still
        self._live.place(at_rest(self._live.fleet, (frame - self._first) / self._rate))
        return self._live
