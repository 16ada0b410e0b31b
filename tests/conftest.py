import pytest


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
