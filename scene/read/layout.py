"""A scene's profiles, areas, links and pins, joined with its set into a Layout."""

import hashlib

import bpy
import numpy as np

from ...sim.errors import FootfallError
from ...sim.layout import Area, Layout, Link, Pin
from ...sim.profiles import Profile
from ...sim.settings import AreaSettings, BodySettings, LayoutSettings, LinkSettings
from ..devices.links import belts_digest, read_belts
from ..properties.area import is_barred
from ..properties.generated import read_settings, values_of
from ..properties.lists import Entry
from ..units import metres_per_unit
from .digests import Digests
from .roster import enabled_links
from .scenery import Reading


def read_profile(entry: Entry) -> Profile:
    return Profile(entry.name, read_settings(BodySettings, entry))


def read_layout(scene: bpy.types.Scene, reading: Reading, links: list[Link] | None = None) -> Layout:
    """`links` stand in for those of the scene's list."""
    links = [read_link(link, reading) for link in enabled_links(scene)] if links is None else links
    return Layout(
        reading.scenery,
        tuple(_area(area) for area in scene.footfall.areas),
        (*links, *read_belts(scene)),
        tuple(read_pin(pin) for pin in scene.footfall.pins),
        read_settings(LayoutSettings, scene.footfall.layout),
    )


def read_link(link: Entry, reading: Reading) -> Link:
    ends = _end(link, "start", reading), _end(link, "end", reading)
    return Link(link.name, *ends, read_settings(LinkSettings, link, f'The link "{link.name}"'))


def floor_digest(scene: bpy.types.Scene, digests: Digests, profile: Entry) -> str:
    """Of all that a profile's floor depends on, but for names. It holds mistakes too, and refuses none."""
    settings = scene.footfall
    areas = [(values_of(AreaSettings, area), is_barred(area, profile)) for area in settings.areas]
    links = [
        (values_of(LinkSettings, link), [end and digests.places.get(end.session_uid) for end in (link.start, link.end)])
        for link in enabled_links(scene)
    ]
    pins = [(pin.location[:], pin.keeps) for pin in settings.pins]
    body, layout = values_of(BodySettings, profile), values_of(LayoutSettings, settings.layout)
    inputs = digests.scenery, body, areas, links, pins, layout, metres_per_unit(scene), *belts_digest(scene)
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def _area(area: Entry) -> Area:
    barred = frozenset(profile.name for profile in area.id_data.footfall.profiles if is_barred(area, profile))
    return Area(area.name, read_settings(AreaSettings, area, f'The area "{area.name}"'), barred)


def read_pin(pin: Entry) -> Pin:
    if not np.isfinite(pin.location).all():
        raise FootfallError(f'The pin "{pin.name}" has a location that is not a number: move or remove it')
    return Pin(pin.name, np.array(pin.location) * metres_per_unit(pin.id_data), pin.keeps)


def _end(link: Entry, end: str, reading: Reading) -> np.ndarray:
    thing, remedy = getattr(link, end), "under Floor > Navigation > Links, or remove the link"
    if thing is None:
        raise FootfallError(f'The link "{link.name}" has no {end}: pick one {remedy}')
    about = f'"{thing.name}", the {end} of the link "{link.name}",'
    if thing.session_uid not in reading.ends:
        raise FootfallError(f"{about} is not in the scene: pick another {remedy}")
    if not np.isfinite(reading.ends[thing.session_uid]).all():
        raise FootfallError(f"{about} has a location that is not a number: move it")
    return reading.ends[thing.session_uid]
