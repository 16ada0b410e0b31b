"""What the sidebar's check depends on."""

import hashlib

import bpy

from ..properties.lists import Entry
from ..read.digests import MOVER, Digests
from ..read.layout import floor_digest
from .ends import PREFIXES, find_ends


def checked_profiles(scene: bpy.types.Scene) -> list[Entry]:
    return [profile for profile in scene.footfall.profiles if profile.is_checked]


def check_digest(scene: bpy.types.Scene, digests: Digests) -> str:
    floors = [floor_digest(scene, digests, profile) for profile in checked_profiles(scene)]
    ends = [sorted(_digest_of(thing, digests) for thing in find_ends(scene, end).things) for end in PREFIXES]
    movers = sorted(digest for digest in digests.places.values() if MOVER in digest)
    return hashlib.sha256(repr((floors, ends, *movers)).encode()).hexdigest()


def _digest_of(thing: bpy.types.Object, digests: Digests) -> str:
    """An object that only its name makes a source or goal has not been read as one."""
    placing = [row[:] for row in thing.matrix_world], thing.dimensions[:]
    return digests.places.get(thing.session_uid) or repr(placing)
