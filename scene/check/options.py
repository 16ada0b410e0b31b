"""The command line's changes to a scene before it is checked. The file is never saved."""

import argparse
from collections.abc import Sequence

import bpy

from ...sim.errors import FootfallError
from ...sim.profiles import PROFILES
from ..profiles import add_profile
from ..properties.marks import set_mark
from ..properties.profile import copy_body
from ..read.roster import ancestors
from .ends import matching

SCALES = (1e-5, 1e5)  # metres in a unit


def apply_options(scene: bpy.types.Scene, options: argparse.Namespace) -> None:
    _refuse_missing_libraries()
    if options.scale is not None:
        _set_scale(scene, options.scale)
    for mark in ("FLOOR", "OBSTACLE", "IGNORE"):
        for pattern in getattr(options, mark.lower()):
            _mark_matching(scene, pattern, mark)
    if options.profile:
        _pick_profiles(scene, options.profile)
    scene.footfall.layout.drops |= options.drops
    scene.footfall.layout.jumps |= options.jumps
    for crowd in scene.footfall.crowds:
        crowd.enabled &= not options.no_crowds


def _set_scale(scene: bpy.types.Scene, metres: float) -> None:
    if not SCALES[0] <= metres <= SCALES[1]:
        raise FootfallError(f"--scale is {metres:g}: give the metres in one unit, such as 0.01 for centimetres")
    scene.unit_settings.system, scene.unit_settings.scale_length = "METRIC", metres


def _mark_matching(scene: bpy.types.Scene, pattern: str, mark: str) -> None:
    """Mark the objects that match with their children, and the collections that match."""
    targets = matching((*bpy.data.objects, *bpy.data.collections), pattern)
    if not targets:
        raise FootfallError(f'No object or collection matches --{mark.lower()} "{pattern}": check the name')
    matched = set(targets)
    children = [thing for thing in bpy.data.objects if not matched.isdisjoint(ancestors(thing))]
    for target in (*targets, *children):
        set_mark(scene, target, mark)


def _pick_profiles(scene: bpy.types.Scene, names: Sequence[str]) -> None:
    """Tick these alone. A built-in one that the file has removed is put back."""
    profiles = scene.footfall.profiles
    for profile in profiles:
        profile.is_checked = False
    for name in names:
        found = matching(profiles, name)
        for built_in in () if found else matching(PROFILES, name):
            copy_body(built_in.body, add_profile(scene, built_in.name))
        for profile in (found := matching(profiles, name)):
            profile.is_checked = True
        if not found:
            known = dict.fromkeys((*profiles.keys(), *(profile.name for profile in PROFILES)))
            raise FootfallError(f'There is no profile named "{name}": use one of {", ".join(known)}')


def _refuse_missing_libraries() -> None:
    """Walls that have not been loaded would let every route pass."""
    for target in (*bpy.data.objects, *bpy.data.collections, *bpy.data.meshes):
        if target.is_missing:
            raise FootfallError(
                f'"{target.name}" is linked from "{target.library.filepath}", and is not there: restore that library'
            )
