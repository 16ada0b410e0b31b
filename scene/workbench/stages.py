"""A drawn floor that keeps up with moving and dragged objects. Importing this loads the compiler."""

import dataclasses
import time
import traceback

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.layout import Layout
from ...sim.moving.fleet import Fleet, Placing
from ...sim.moving.live import LiveFloor
from ...sim.moving.yard import yard_steps
from ...sim.navigation import floor_steps
from ...sim.progress import Progress, Work, within
from ...sim.survey.chart import draping_steps
from ...sim.survey.loosening import can_loosen, mover_of, without
from ..floors import BuiltFloor, layout_names
from ..noticing import is_playing
from ..properties.profile import active_profile
from ..read.digests import hash_arrays
from ..read.layout import floor_digest, read_profile
from ..read.movers import STILL, poses_now
from ..read.spaces import unmirrored
from .bench import Drawing, bench_steps, drawing_steps
from .sightings import Sighting, matrices_in

MOST_LOOSE = 16
RESPITE = 3  # times as long as an update took, for which the next waits during playback


class Stage:
    """Loose objects are still ones that have been dragged, and are movers here alone. They are known by session_uid."""

    def __init__(self, still: Drawing, sighting: Sighting, loose: tuple[int, ...], layout: Layout) -> None:
        """The layout has the loose objects, which the still floor lacks."""
        self.still, self.sighting, self.loose, self.layout = still, sighting, loose, layout
        dragged = [mover_of(layout.scenery, sighting.names[uid]) for uid in loose]
        self.fleet = Fleet([*sighting.reading.movers, *dragged], still.origin)
        self.live: LiveFloor | None = None
        self.is_placed, self.trouble = False, ""
        self.tried = set(loose)  # those that are loose, or cannot be
        self._homes = dict(zip(sighting.uids.tolist(), sighting.matrices, strict=True))
        self._holds = [
            np.linalg.pinv(self._homes[uid]) @ mover.matrices[0] for uid, mover in zip(loose, dragged, strict=True)
        ]
        self._now, self._rests_until = still, 0.0
        self._placing: Placing | None = None

    def drawing(self, scene: bpy.types.Scene) -> Drawing:
        """It evaluates nothing, so a redraw may ask."""
        if self.live and not self.is_placed and not (time.perf_counter() < self._rests_until and is_playing()):
            placing, self.is_placed = self.placing(scene), True
            if self._placing is None or placing.differs(self._placing).any():
                self._placing, began = placing, time.perf_counter()
                self._place(self.live, placing)
                self._rests_until = began + (1 + RESPITE) * (time.perf_counter() - began)
        return self._now

    def placing(self, scene: bpy.types.Scene) -> Placing:
        """As the viewport has them, and as if at rest."""
        reading = self.sighting.reading
        is_counted = np.array([not mover.is_tread for mover in reading.movers], bool)
        poses, is_shown = (list(column[is_counted]) for column in poses_now(scene, reading))
        uids, matrices = matrices_in(scene) if self.loose else (np.zeros(0), np.zeros(0))
        for uid, hold in zip(self.loose, self._holds, strict=True):
            found = matrices[uids == uid] @ hold
            is_shown.append(len(found) > 0 and bool(np.isfinite(found).all()))
            poses.append(unmirrored(found, np.eye(4))[0] if is_shown[-1] else np.eye(4))
        return self.fleet.placed(np.array(poses), np.array(is_shown))

    def strays(self, scene: bpy.types.Scene) -> list[int]:
        """The objects of the still floor that have left their places and can be loose, unless they are too many."""
        sighting, (uids, matrices) = self.sighting, matrices_in(scene)
        is_as_read = self.loose or self.still.built.digests.scenery == sighting.reading.digests.scenery
        if not (is_as_read and np.array_equal(uids, sighting.uids)):  # the set is about to be read again
            return []
        gone = uids[np.abs(matrices - sighting.matrices).max(axis=(1, 2)) > STILL].tolist()
        gone = [uid for uid in gone if uid in sighting.names and uid not in self.tried]
        if len(gone) + len(self.loose) > MOST_LOOSE:
            return []
        self.tried.update(uid for uid in gone if not can_loosen(self.layout, sighting.names[uid]))
        return [uid for uid in gone if uid not in self.tried]

    def _place(self, live: LiveFloor, placing: Placing) -> None:
        try:
            live.place(placing)
            self._now, self.trouble = self.still.among(live), ""
        except Exception as error:  # raising it would fail every redraw
            if not isinstance(error, FootfallError):
                traceback.print_exc()
            self.trouble = str(error) if isinstance(error, FootfallError) else f"The update failed: {error!r}"
            self._now, self.live = self.still, LiveFloor(live.still, live.fleet, live.assembly.yard)


def stage_steps(
    scene: bpy.types.Scene,
    last: Stage | None,
    built: BuiltFloor,
    sighting: Sighting,
    is_open: bool,
    loose: tuple[int, ...],
    layout: Layout,
) -> Work[Stage]:
    if last and last.still.built is built and last.still.is_bench >= is_open:
        still = last.still
    else:
        still = yield from within(bench_steps(built) if is_open else drawing_steps(built), 0, 0.7)
    stage, floor = Stage(still, sighting, loose, layout), built.floor
    if len(stage.fleet):
        work = yard_steps(stage.fleet, floor.world.settings, layout.scenery.anchors, stage.placing(scene))
        yard = yield from within(work, 0.7, 0.85)
        yield from within(draping_steps(yard.piece), 0.85, 0.9)
        yield Progress(0.9, "Placing what moves")
        stage.live = LiveFloor(floor, stage.fleet, yard)
        stage.drawing(scene)
        if is_open:
            yield Progress(0.95, "Preparing the probe")
            stage.live.planner.network(floor.planner.radius)
        stage.is_placed = False  # a drag may have gone on
    return stage


def remainder_steps(
    scene: bpy.types.Scene, last: Stage, sighting: Sighting, layout: Layout, loose: tuple[int, ...]
) -> Work[BuiltFloor]:
    """The floor of a set without its loose objects: the last stage's, if that is the same."""
    entry, old = active_profile(scene), last.still.built
    scenery, profile = without(layout.scenery, [sighting.names[uid] for uid in loose]), read_profile(entry)
    arrays = [scenery.vertices, scenery.triangles, scenery.roles, scenery.owners, scenery.anchors]
    arrays += [] if scenery.areas is None else [scenery.areas]
    arrays += [array for volume in scenery.volumes for array in (volume.corners, np.array(volume.area))]
    digests = sighting.reading.digests._replace(scenery=hash_arrays(*arrays))
    digest, layout = floor_digest(scene, digests, entry), dataclasses.replace(layout, scenery=scenery)
    if (old.digest, old.floor.profile, layout_names(old.floor.layout)) == (digest, profile, layout_names(layout)):
        return old
    pieces = dict(old.pieces) if old.digests.scenery == digests.scenery else {}
    floor = yield from floor_steps(layout, profile, pieces)
    return BuiltFloor(floor, entry.key, digests, digest, pieces)
