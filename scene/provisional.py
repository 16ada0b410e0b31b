"""Takes back what a job has added to a scene's lists, if the job fails or is cancelled."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy


@contextmanager
def provisional(scene: bpy.types.Scene) -> Iterator[None]:
    """For new characters, their clips and profiles, and the profiles that crowds were moved to."""
    settings = scene.footfall
    lengths = {name: len(getattr(settings, name)) for name in ("characters", "clips", "profiles")}
    active = {name: getattr(settings, name) for name in ("active_character", "active_clip", "active_profile")}
    fits = [(crowd.profile_key, crowd.fitted_for) for crowd in settings.crowds]
    try:
        yield
    except BaseException:
        for name, length in lengths.items():
            while len(entries := getattr(settings, name)) > length:
                entries.remove(length)
        for name, index in active.items():
            setattr(settings, name, index)
        for crowd, fit in zip(settings.crowds, fits, strict=False):
            crowd.profile_key, crowd.fitted_for = fit
        raise
