"""The long jobs that operators and the command line run. Each changes the scene only once nothing can fail."""

import dataclasses
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy

from ..sim.bake_settings import BakeSettings
from ..sim.delivery_settings import DeliverySettings
from ..sim.errors import FootfallError
from ..sim.progress import Progress, Work, finish, within
from ..sim.recording import Recording
from ..sim.slices import WHOLE, Slice
from ..sim.threads import set_threads
from ..sim.words import people
from . import store
from .casts import on_show_text
from .crowd_profiles import drop_spare_profiles, fit_profile
from .devices.keying import key_doors
from .editing.results import delivered, needs_floor, note_movers, profiles_of
from .export.formats import FORMATS, TRAJECTORIES, format_of
from .export.trajectories import write_trajectories
from .floors import BuiltFloor, floor_notes, floors_to_stand_on, fresh_floor, keep_floor
from .mistakes import note_warnings, noting_mistakes
from .nodes.syncing import syncing_nodes
from .promoting.listing import promoted
from .promoting.notes import absent_notes, boneless_notes, promotion_notes, renumber
from .properties.generated import read_settings
from .provisional import provisional
from .read.cache import digest_of
from .read.cast import bake_digest, making_digest, profile_of
from .read.footing import deforming_notes, explaining_skins, shut_way_notes
from .read.locks import first_frame_of, lock_notes, pasts_of
from .read.scenery import Reading
from .read.shot import crowd_digests, enabled_crowds, inputs_digest, shot_digest
from .simulating import history, is_all_watched, reading_of, shot_of
from .snapshots import settings_text
from .units import frame_rate
from .workbench.sightings import note_reading
from .write.baked import keys_text, lives_in
from .write.grassed import remove_grass

if TYPE_CHECKING:
    from ..sim.navigation import Floor
    from .write.company import Company

EXPORT_SUFFIXES = tuple(suffix for form in FORMATS.values() for suffix in form.suffixes)
NO_SIMULATION = "Simulate first"
STALE = "The scene has changed since it was simulated, and this is the earlier simulation: simulate again to update it"


class Outcome(NamedTuple):
    summary: str
    warnings: tuple[str, ...] = ()


class Gathering(NamedTuple):
    company: "Company"
    floors: Sequence[BuiltFloor]  # to keep, once nothing can fail
    warnings: tuple[str, ...]


def read(scene: bpy.types.Scene, may_reuse: bool = False) -> Work[Reading]:
    yield Progress(0, "Reading the scene")
    note_movers(scene, (reading := reading_of(scene, may_reuse)).movers)
    note_reading(scene, reading)
    return reading


def build_floor(scene: bpy.types.Scene) -> Work[Outcome]:
    reading = yield from read(scene)
    built = yield from within(fresh_floor(scene, reading), 0.1, 1)
    keep_floor(scene, built)
    summary = f"Found {built.floor.world.area:,.0f} m² of floor for {built.floor.profile.name}"
    return Outcome(summary, floor_notes([built], reading))


def simulate(scene: bpy.types.Scene, is_by_hand: bool = False) -> Work[Outcome]:
    yield Progress(0, "Reading the characters")
    with provisional(scene), noting_mistakes(), syncing_nodes(), explaining_skins(scene):
        for crowd in enabled_crowds(scene):
            fit_profile(crowd)
        outcome = yield from _simulate(scene, is_by_hand)
    drop_spare_profiles(scene)
    note_warnings(outcome.warnings)
    return outcome


def _simulate(scene: bpy.types.Scene, is_by_hand: bool) -> Work[Outcome]:
    set_threads(scene.footfall.threads)
    reading = yield from read(scene, is_by_hand and is_all_watched(scene))
    shot = shot_of(scene, reading)
    floors = yield from within(floors_to_stand_on(scene, reading, map(profile_of, enabled_crowds(scene))), 0.05, 0.3)
    by_name, notes = (
        {built.floor.profile.name: built.floor for built in floors},
        floor_notes(floors, reading) + lock_notes(scene, shot),
    )
    from .compiling import noting_compilation  # imports numba

    try:
        recording = yield from within(noting_compilation(history().simulate(shot, by_name)), 0.3, 0.95)
    except FootfallError as error:
        raise FootfallError(". ".join((str(error).rstrip("."), *notes))) from error
    yield Progress(0.95, "Storing the simulation")
    keep_floor(scene, *floors)
    notes += deforming_notes(reading.deforming, recording) + shut_way_notes(scene, reading.deforming, recording)
    simulation = _keep(scene, recording, reading, notes)
    key_doors(scene)
    resumed = (
        "" if (time := history().resumed) is None else f"Resumed from frame {math.floor(shot.frames.at(time) + 1e-3)}"
    )
    scene.footfall.simulation["resumed"] = resumed
    summary = f"Simulated {people(simulation.people)} for {shot.seconds:.1f} s"
    return Outcome(summary + (resumed and f". {resumed}"), simulation.warnings)


def _keep(scene: bpy.types.Scene, recording: Recording, reading: Reading, notes: tuple[str, ...]) -> store.Simulation:
    pasts, first = pasts_of(scene, crowd_digests(scene, reading.digests)), first_frame_of(scene)
    seconds, profiles = (scene.frame_end - first) / frame_rate(scene), {key: one.profile for key, one in pasts.items()}
    made = store.Simulation(recording, "", inputs_digest(scene, reading.digests), first, seconds, notes, profiles)
    return store.keep(scene, made, pasts, settings_text(scene))


def gather(scene: bpy.types.Scene, part: Slice = WHOLE) -> Work[Gathering]:
    """Those who are to be baked or exported."""
    simulation = simulation_in_use(scene)
    if len(lives_in(scene, simulation.recording, simulation.first_frame).rows) == 0:
        frames = f"frames {scene.frame_start} to {scene.frame_end}"
        raise FootfallError(
            f"Nobody in the simulation is present in {frames}: check each crowd's Delay, and simulate again"
        )
    reading = yield from read(scene)
    floors, by_crowd = yield from within(_floors(scene, simulation, reading), 0.2, 0.9)
    from .write.company import Company  # imports numba

    edited, notes = delivered(scene, simulation, by_crowd)
    company = Company.with_edits(scene, edited, by_crowd, simulation.first_frame, reading.movers)
    if len(company) == 0:
        raise FootfallError("The edits leave nobody in the shot: mute one that hides or retimes people")
    return Gathering(
        company.sliced(part), floors, _staleness(scene, simulation, reading) + notes + absent_notes(company)
    )


def check_edits(scene: bpy.types.Scene) -> Work[Outcome]:
    simulation = simulation_in_use(scene)
    floors, by_crowd = yield from _floors(scene, simulation, (yield from read(scene)))
    keep_floor(scene, *floors)
    return Outcome("The edits can be baked", delivered(scene, simulation, by_crowd)[1])


def bake(scene: bpy.types.Scene, part: Slice = WHOLE, mode: str = "") -> Work[Outcome]:
    """A `mode` takes the place of the scene's."""
    settings = read_settings(BakeSettings, scene.footfall.bake)
    settings = dataclasses.replace(settings, mode=mode or settings.mode)
    company, floors, warnings = yield from within(gather(scene, part), 0, 0.1)
    from .compiling import noting_compilation
    from .write.bake import bake_crowd  # imports numba
    from .write.grass import write_grass

    set_threads(scene.footfall.threads)
    heroes = set(promoted(scene))
    shot = (
        simulation_in_use(scene).stamp,
        company.recording.crowds,
        [built.digest for built in floors],
        company.span,
        part,
    )
    basis = digest_of((shot, company.rate, company.unit, making_digest(scene, settings.mode)))
    count, notes, kept = yield from within(noting_compilation(bake_crowd(company, settings, basis=basis)), 0.1, 1)
    if simulation_in_use(scene).recording.grazing:
        finish(write_grass(scene, simulation_in_use(scene)))
    else:
        remove_grass(scene)
    renumber(company)
    scene.footfall.bake.mode = settings.mode
    keep_floor(scene, *floors)
    key_doors(scene)
    scene.footfall.baked_stamp, scene.footfall.baked_digest = simulation_in_use(scene).stamp, bake_digest(scene)
    left = (shown := on_show_text(scene)) and f". {shown}: press Put Characters Away"
    made = f"Baked {people(count - kept)}" + (f", and kept {kept:,} as they were" if kept else "")
    saved = (keys := keys_text(scene)) and f". {keys}"
    return Outcome(f"{made}{saved}{left}", warnings + notes + promotion_notes(scene, heroes))


def export(scene: bpy.types.Scene, path: Path, part: Slice = WHOLE, **given: Any) -> Work[Outcome]:
    """`given` are DeliverySettings that go over the scene's."""
    if not (form := format_of(path)):
        raise FootfallError(f'Cannot export "{path.name}": give a file name that ends in {", ".join(EXPORT_SUFFIXES)}')
    settings = read_settings(DeliverySettings, scene.footfall.delivery).changed(**given)
    if FORMATS[form] is TRAJECTORIES:
        return (yield from _export_trajectories(scene, path, part))
    company, floors, warnings = yield from within(gather(scene, part), 0, 0.1)
    from .compiling import noting_compilation
    from .export.writers import export_crowd  # imports numba

    warnings += boneless_notes(company, exported := company.for_export())
    place, losses = yield from within(noting_compilation(export_crowd(form, path, exported, settings)), 0.1, 1)
    keep_floor(scene, *floors)
    return Outcome(f"Exported {people(len(company))} to {place}", warnings + losses)


def _export_trajectories(scene: bpy.types.Scene, path: Path, part: Slice) -> Work[Outcome]:
    simulation = simulation_in_use(scene)
    try:
        warnings = _staleness(scene, simulation, (yield from read(scene)))
    except FootfallError:
        warnings = (STALE,)  # an export needs nothing of the set, so a set that cannot be read does not stop it
    floors = (yield from _floors(scene, simulation, (yield from read(scene))))[1] if needs_floor(scene) else {}
    (edited, notes), rate = delivered(scene, simulation, floors), frame_rate(scene)
    frames = range(simulation.first_frame, simulation.first_frame + int(simulation.seconds * rate + 1e-3) + 1)
    rows = yield from within(write_trajectories(path, edited.shown, frames, rate, part), 0.1, 1)
    return Outcome(f"Wrote {rows:,} rows to {path}", warnings + notes)


def simulation_in_use(scene: bpy.types.Scene) -> store.Simulation:
    simulation = store.simulation_of(scene)
    if simulation is None:
        raise FootfallError(NO_SIMULATION)
    return simulation


def _floors(
    scene: bpy.types.Scene, simulation: store.Simulation, reading: Reading
) -> Work[tuple[list[BuiltFloor], dict[int, "Floor"]]]:
    """Those of a simulation's crowds, and the same by the crowd's key."""
    profiles = profiles_of(scene, simulation)
    keys = {crowd: profile.key for crowd, profile in profiles.items()}
    floors = yield from floors_to_stand_on(scene, reading, profiles.values())
    by_key = {built.profile_key: built.floor for built in floors}
    return floors, {crowd: by_key[key] for crowd, key in keys.items()}


def _staleness(scene: bpy.types.Scene, simulation: store.Simulation, reading: Reading) -> tuple[str, ...]:
    return () if simulation.shot_digest == shot_digest(scene, reading.digests) else (STALE,)
