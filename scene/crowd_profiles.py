"""Gives a crowd a profile that suits its cast, for as long as the user has not picked one."""

import math
from dataclasses import replace

import bpy

from ..sim.casting.actors import HEADROOM_SLACK, SQUEEZE, actors_of
from ..sim.crowd_settings import CrowdSettings
from ..sim.profiles import ADULT, HORSE
from ..sim.settings import BodySettings
from ..sim.shot import Actor
from .flocks import fit_behaviors, flies
from .properties.cast import is_figure
from .properties.generated import read_settings, values_of
from .properties.lists import Entry, add_to
from .properties.profile import active_profile, copy_body, profile_with
from .read.cast import read_cast

MUCH_SMALLER = 0.6  # a body under this share of a profile's headroom gets a profile of its own
CENTIMETRES = 100


def fit_profile(crowd: Entry) -> None:
    """Only once its cast has changed in size, so that an edit to a profile never moves a crowd off it."""
    fit_behaviors(crowd)
    if crowd.locked_in or crowd.is_profile_picked or flies(crowd):
        return
    scene, largest = crowd.id_data, _largest(crowd)
    sizes = f"{largest.height:.2f} {largest.radius:.2f} {largest.length:.1f}" if largest else ""
    if sizes != crowd.fitted_for:
        was_shown = active_profile(scene).key == crowd.profile_key
        profile = profile_for(scene, largest, crowd.profile_key) if largest else scene.footfall.profiles[0]
        crowd.profile_key, crowd.fitted_for = profile.key, sizes
        if was_shown:
            scene.footfall.profile = profile.name


def _largest(crowd: Entry) -> Actor | None:
    """A body that holds each of the cast but the built-in figures, which take a profile's radius and so limit it."""
    if all(is_figure(line.key) or line.weight == 0 for line in crowd.cast):
        return None
    actors = actors_of(crowd.name, read_cast(crowd), read_settings(CrowdSettings, crowd), ADULT.body)
    own = [actor for actor in actors if not is_figure(actor.key)]
    sizes = {name: max(getattr(actor, name) for actor in own) for name in ("height", "radius", "length")}
    if len(own) < len(actors):
        sizes = {"height": max(sizes["height"], ADULT.body.height), "radius": ADULT.body.radius, "length": 0}
    return replace(max(own, key=lambda actor: actor.height), **sizes)


def profile_for(scene: bpy.types.Scene, actor: Actor, preferred_key: int = 0) -> Entry:
    """The first profile that suits a body, or else a new one of its size. One on four legs climbs no ladder."""
    profiles = sorted(scene.footfall.profiles, key=lambda profile: profile.key != preferred_key)
    if profile := next((profile for profile in profiles if _suits(profile, actor)), None):
        return profile
    radius, height = (math.ceil(CENTIMETRES * length) / CENTIMETRES for length in (actor.radius, actor.height))
    like, profile = (HORSE if actor.length else ADULT).body, add_to(scene, "profile", actor.name)
    copy_body(like, profile)
    profile.radius, profile.height = radius, HEADROOM_SLACK * height
    profile.step_up = profile.step_down = like.step_up * max(height / like.height, 1)
    profile.made_as = _state(profile)
    return profile


def _suits(profile: Entry, actor: Actor) -> bool:
    is_tall_enough = MUCH_SMALLER * profile.height <= actor.height <= HEADROOM_SLACK * profile.height
    is_wide_enough = actor.radius <= SQUEEZE * profile.radius
    is_too_wide = bool(profile.made_as) and profile.radius > SQUEEZE * actor.radius + 1 / CENTIMETRES
    is_able = profile.step_up >= ADULT.body.step_up * actor.height / ADULT.body.height / 2
    return is_tall_enough and is_wide_enough and not is_too_wide and is_able and profile.ladder != bool(actor.length)


def drop_spare_profiles(scene: bpy.types.Scene) -> None:
    """Those that were made for a cast, that nobody has edited, and that no crowd or area names any more."""
    settings, shown = scene.footfall, active_profile(scene).key
    used = {crowd.profile_key for crowd in settings.crowds}.union(*(area.profile_keys for area in settings.areas))
    for index, profile in reversed(list(enumerate(settings.profiles))):
        if profile.key not in used and profile.made_as == _state(profile) and len(settings.profiles) > 1:
            settings.profiles.remove(index)
            settings.profile = (profile_with(scene, shown) or settings.profiles[0]).name


def _state(profile: Entry) -> str:
    return repr((profile.name, *values_of(BodySettings, profile).values()))
