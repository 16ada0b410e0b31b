"""Where people will start, found without simulating."""

from dataclasses import dataclass, field

import bpy
import numpy as np

from ..sim.errors import FootfallError
from ..sim.progress import Work, within
from ..sim.words import people
from . import jobs, status
from .findings import Findings
from .floors import floors_to_stand_on, keep_floor
from .read.cast import profile_of
from .read.shot import enabled_crowds, read_shot
from .simulating import NO_CROWD


@dataclass(frozen=True, eq=False)
class Starts:
    inputs: object  # the status's `start_inputs` when they were found
    origin: np.ndarray = field(default_factory=lambda: np.zeros(3))
    marks: dict[int, np.ndarray] = field(default_factory=dict)  # by the crowd's key, (N, 4): place, and facing or NaN
    notes: tuple[str, ...] = ()  # what went wrong


STARTS: "Findings[Starts]" = Findings(lambda now: now.start_inputs)


def find_starts(scene: bpy.types.Scene) -> Work[jobs.Outcome]:
    if not enabled_crowds(scene):
        raise FootfallError(NO_CROWD)
    reading = yield from jobs.read(scene)
    shot = read_shot(scene, reading)
    floors = yield from within(floors_to_stand_on(scene, reading, map(profile_of, enabled_crowds(scene))), 0.1, 0.7)
    from ..sim.casting.crowds import deal_crowds  # imports numba
    from ..sim.moving.outlook import outlooks_of

    by_name = {built.floor.profile.name: built.floor for built in floors}
    if any(not mover.is_tread for mover in shot.movers):
        by_name = yield from within(outlooks_of(by_name, shot), 0.7, 0.8)
    cast = yield from within(deal_crowds(by_name, shot), 0.8, 1)
    keep_floor(scene, *floors)
    members, notes = cast.members, tuple(problem.message for problem in cast.problems)
    marks = np.c_[np.where(members["sits"][:, None], members["seat"], members["start"]), members["facing"]]
    by_crowd = {key: marks[members["crowd"] == key] for key in cast.crowds}
    STARTS.keep(scene, Starts(status.start_inputs(scene), cast.floors[0].world.origin, by_crowd, notes))
    return jobs.Outcome(f"Found the starts of {people(len(members))}", notes)


def follow_edits(scene: bpy.types.Scene) -> Work[None]:
    """As `find_starts`; a mistake is kept to be shown, and nothing is tried again until the next edit."""
    try:
        yield from find_starts(scene)
    except FootfallError as mistake:
        STARTS.keep(scene, Starts(status.start_inputs(scene), notes=(str(mistake),)))


def head_count(scene: bpy.types.Scene, key: int) -> int | None:
    """The people that a crowd comes to, if its starts or the simulation are up to date."""
    now, starts = status.status_of(scene), STARTS.of(scene)
    if starts and key in starts.marks and not STARTS.is_stale(scene):
        return len(starts.marks[key])
    if now.simulation and key in now.simulation.recording.crowds and not now.simulation_is_stale:
        return int(np.count_nonzero(now.simulation.recording.agents["crowd"] == key))
    return None
