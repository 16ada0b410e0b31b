"""The jobs that hand the active profile's floor on: to a file, or to an object."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

import bpy

from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work, within
from ...sim.settings import ExportSettings
from ..floors import BuiltFloor, floor_notes, fresh_floor, keep_floor
from ..jobs import Outcome, read
from ..properties.generated import read_settings
from .floor_file import format_of, write_floor
from .floor_object import place_floor

if TYPE_CHECKING:
    from ...sim.export.floor_mesh import FloorMesh


def export_floor(scene: bpy.types.Scene, path: Path, settings: ExportSettings | None = None) -> Work[Outcome]:
    """With the scene's export settings, unless others are given."""
    format_of(path)
    mesh, built, notes = yield from _shrunk(scene, settings)
    yield Progress(0.95, "Writing the file")
    write_floor(mesh, path)
    keep_floor(scene, built)
    return Outcome(f"Wrote {_described(mesh)} to {path}", notes)


def make_floor_mesh(scene: bpy.types.Scene) -> Work[Outcome]:
    mesh, built, notes = yield from _shrunk(scene, None)
    yield Progress(0.95, "Making the object")
    thing, warnings = place_floor(scene, mesh, built.profile_key)
    keep_floor(scene, built)
    return Outcome(f'Made "{thing.name}": {_described(mesh)}', (*notes, *warnings))


def settings_from(scene: bpy.types.Scene, options: argparse.Namespace) -> ExportSettings:
    """The command line's, after `apply_options`. The profile that it names becomes the active one."""
    if options.profile:
        named = [index for index, profile in enumerate(scene.footfall.profiles) if profile.is_checked]
        if len(named) > 1:
            raise FootfallError(f'--profile "{options.profile[0]}" matches {len(named)} profiles: name one')
        scene.footfall.active_profile = named[0]
    radius = ExportSettings.radius if options.radius is None else options.radius
    error = scene.footfall.export.error if options.error is None else options.error
    return ExportSettings(options.radius is not None, radius, error)


def _shrunk(
    scene: bpy.types.Scene, settings: ExportSettings | None
) -> Work[tuple["FloorMesh", BuiltFloor, tuple[str, ...]]]:
    settings = settings or read_settings(ExportSettings, scene.footfall.export)
    reading = yield from read(scene)
    built = yield from within(fresh_floor(scene, reading), 0.05, 0.4)
    from ...sim.export.floor_mesh import floor_mesh_steps  # imports numba
    from ..compiling import noting_compilation

    work = floor_mesh_steps(built.floor, settings.radius if settings.own_radius else None, settings.error)
    mesh = yield from within(noting_compilation(work), 0.4, 0.95)
    return mesh, built, floor_notes([built], reading)


def _described(mesh: "FloorMesh") -> str:
    return f"{len(mesh.triangles):,} triangles for {mesh.floor.profile.name} at a radius of {mesh.radius:.3g} m"
