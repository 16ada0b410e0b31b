"""Reads a Company, and hands it to the writer of a format."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...sim.delivery_settings import PER_AGENT, DeliverySettings
from ...sim.export.fbx.split import write_split_fbx
from ...sim.export.fbx.whole import write_fbx
from ...sim.export.gltf.crowd import write_gltf
from ...sim.progress import Work, within
from ..write.company import Company
from .godot_import import write_godot_imports
from .playback import export_playback
from .reading import Delivered, delivery_of
from .usd.file import write_usd


class Written(NamedTuple):
    place: Path  # the file or the folder
    warnings: tuple[str, ...] = ()


def export_crowd(form: str, path: Path, company: Company, settings: DeliverySettings) -> Work[Written]:
    parts_finish = form == "FBX" and settings.fbx_layout != PER_AGENT
    delivered = yield from within(delivery_of(company, settings, parts_finish), 0, 0.15)
    place, warnings = yield from within(WRITERS[form](path, company, delivered, settings), 0.15, 1)
    if settings.preset == "GODOT" and form in ("GLTF", "FBX"):
        warnings += write_godot_imports(place, company.rate)
    return Written(place, delivered.warnings + warnings)


def _gltf(path: Path, company: Company, delivered: Delivered, settings: DeliverySettings) -> Work[Written]:
    yield from write_gltf(path, delivered.delivery, settings.unique_bones)
    return Written(path)


def _fbx(path: Path, company: Company, delivered: Delivered, settings: DeliverySettings) -> Work[Written]:
    if settings.fbx_layout == PER_AGENT:
        return Written((yield from write_split_fbx(path, delivered.delivery)))
    yield from write_fbx(path, delivered.delivery)
    return Written(path)


def _usd(path: Path, company: Company, delivered: Delivered, settings: DeliverySettings) -> Work[Written]:
    yield from write_usd(path, delivered.delivery, settings.instanceable)
    return Written(path)


def _clips(path: Path, company: Company, delivered: Delivered, settings: DeliverySettings) -> Work[Written]:
    return Written(path, (yield from export_playback(path, company, delivered, settings)))


# By the keys of FORMATS.
WRITERS: dict[str, Callable[[Path, Company, Delivered, DeliverySettings], Work[Written]]] = {
    "GLTF": _gltf,
    "FBX": _fbx,
    "USD": _usd,
    "CLIPS": _clips,
}
