"""The cameras that a shot is seen through, for crowds that keep out of view and for an automatic bake."""

import bpy


def is_shy(scene: bpy.types.Scene) -> bool:
    return any(crowd.enabled and crowd.entrance.out_of_view for crowd in scene.footfall.crowds)


def cuts_of(scene: bpy.types.Scene) -> list[tuple[int, bpy.types.Object]]:
    return shot_cuts(scene) if is_shy(scene) else []


def shot_cuts(scene: bpy.types.Scene) -> list[tuple[int, bpy.types.Object]]:
    """Each camera, and the frame from which it is the scene's. As in Blender, the first also has those before."""
    markers = [marker for marker in scene.timeline_markers if marker.camera and not marker.camera.hide_render]
    cuts = [(marker.frame, marker.camera) for marker in sorted(markers, key=lambda marker: marker.frame)]
    return cuts or [(0, scene.camera)] * bool(scene.camera)


def camera_gap(scene: bpy.types.Scene) -> str:
    """Why the automatic mode cannot choose, if it cannot."""
    if not (cuts := shot_cuts(scene)):
        return "An automatic bake goes by the camera, and the scene has none: add one, or choose another Form"
    for _, camera in cuts:
        if camera.type != "CAMERA":
            return f'An automatic bake goes by "{camera.name}", which is no camera: use one, or choose another Form'
    return ""


def cameras_of(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    return {camera for _, camera in cuts_of(scene) if camera.type == "CAMERA"}


def see_through(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """The objects that hide nothing from a camera for sure: they do not render, or have a material like glass."""
    if not is_shy(scene):
        return []
    shown = _rendered(scene.collection)
    return [
        thing
        for thing in scene.objects
        if thing.type not in ("ARMATURE", "CAMERA", "LIGHT") and "footfall_output" not in thing
        if thing not in shown
        or thing.hide_render
        or not thing.visible_camera
        or any(_is_clear(slot.material) for slot in thing.material_slots if slot.material)
    ]


def _rendered(collection: bpy.types.Collection) -> set[bpy.types.Object]:
    return set(collection.objects).union(*(_rendered(child) for child in collection.children if not child.hide_render))


def _is_clear(material: bpy.types.Material) -> bool:
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type in ("BSDF_GLASS", "BSDF_TRANSPARENT", "BSDF_REFRACTION"):
            return True
        for name, solid in (("Alpha", 1), ("Transmission Weight", 0)) if node.type == "BSDF_PRINCIPLED" else ():
            if node.inputs[name].is_linked or node.inputs[name].default_value != solid:
                return True
    return False
