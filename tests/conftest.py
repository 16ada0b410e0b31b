import importlib
import os
import sys

import pytest

from footfall.sim.behavior.vocabulary import WORDS

STATUS = pytest.StashKey[int]()


def pytest_sessionfinish(session):
    session.config.stash[STATUS] = int(session.exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """bpy 4.5 can hang as Python shuts down, as it does after the tests of clips, so leave before that."""
    if STATUS in config.stash and "bpy" in sys.modules and sys.modules["bpy"].app.version < (5, 0):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(config.stash[STATUS])


@pytest.fixture
def scene():
    """The scene of an empty file, with the add-on registered."""
    import bpy

    import footfall

    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        yield bpy.context.scene
    finally:
        footfall.unregister()  # bpy 4.5 hangs at exit while an operator is registered


@pytest.fixture
def scripts():
    """Takes out the senses and actions that a test adds."""
    importlib.import_module("footfall.sim.directing.plans")
    before = set(WORDS)
    yield
    for name in WORDS.keys() - before:
        del WORDS[name]
