"""Footfall: author and bake crowd animation in Blender.

Blender is imported inside these functions only, so that `footfall.sim` works without it.
"""


def register() -> None:
    import bpy

    from . import operators, panels
    from .scene import inspector, live, noticing, properties
    from .scene.nodes import syncing
    from .sim import cache

    if __package__.startswith("bl_ext."):
        cache.keep_under(bpy.utils.extension_path_user(__package__, create=True))
    properties.register()
    syncing.register()
    noticing.register()
    inspector.register()
    live.register()
    operators.register()
    panels.register()


def unregister() -> None:
    from . import operators, panels
    from .scene import inspector, live, noticing, properties
    from .scene.nodes import syncing

    panels.unregister()
    operators.unregister()
    live.unregister()
    inspector.unregister()
    noticing.unregister()
    syncing.unregister()
    properties.unregister()
