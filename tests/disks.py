"""A disk that is full, and what is on one."""

import resource
from contextlib import contextmanager

import puppets
import pytest

from footfall.sim.errors import FootfallError
from footfall.sim.progress import finish


@contextmanager
def room_for(size):
    """No file can grow beyond so many bytes."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def listing(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def assert_failures_harm_nothing(write, path):
    """A cancel, a full disk and a missing folder, for a writer of a Delivery."""
    finish(write(path, puppets.delivery(2)))
    before, work = listing(path.parent), write(path, puppets.delivery(30))
    next(work), next(work), next(work), work.close()
    assert listing(path.parent) == before
    with room_for(20_000), pytest.raises(FootfallError, match="File too large"):
        finish(write(path, puppets.delivery(30)))
    assert listing(path.parent) == before
    with pytest.raises(FootfallError, match="No such file"):
        finish(write(path.parent / "nowhere" / path.name, puppets.delivery(1)))
