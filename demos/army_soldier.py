"""A soldier of few bones and few faces, to be seen from afar. He faces -Y, and has no clips."""

import bpy
import numpy as np

from .modeling import Solid, add_object, mesh_of_parts, paint, turned

COLORS = {
    "Tunic": (0.3, 0.015, 0.01),
    "Steel": (0.17, 0.18, 0.2),
    "Skin": (0.5, 0.27, 0.16),
    "Leather": (0.07, 0.04, 0.02),
    "Brass": (0.6, 0.38, 0.08),
}
TRUNK = {  # each bone's parent, head and tail
    "Hips": ("", (0, 0, 0.95), (0, 0, 1.1)),
    "Chest": ("Hips", (0, 0, 1.1), (0, 0, 1.5)),
    "Head": ("Chest", (0, 0, 1.5), (0, 0, 1.76)),
}
LIMBS = {  # on his left
    "Thigh": ("Hips", (0.1, 0, 0.92), (0.1, -0.02, 0.5)),
    "Shin": ("Thigh", (0.1, -0.02, 0.5), (0.1, 0.01, 0.08)),
    "Foot": ("Shin", (0.1, 0.01, 0.08), (0.1, -0.16, 0.02)),
    "Upper Arm": ("Chest", (0.2, 0, 1.43), (0.26, 0.01, 1.14)),
    "Forearm": ("Upper Arm", (0.26, 0.01, 1.14), (0.3, -0.02, 0.89)),
    "Hand": ("Forearm", (0.3, -0.02, 0.89), (0.31, -0.03, 0.78)),
}
ROUND_PARTS = (  # a bone, a color, the depth for each m of width, and radii at heights
    ("Hips", "Tunic", 0.75, ((0.23, 0.7), (0.16, 1.1))),
    ("Chest", "Steel", 0.7, ((0.165, 1.05), (0.215, 1.42), (0.07, 1.51))),
    ("Head", "Skin", 1.1, ((0.05, 1.48), (0.088, 1.58), (0.09, 1.67))),
    ("Head", "Steel", 1.1, ((0.125, 1.64), (0.095, 1.72), (0.02, 1.79))),
)
SLEEVES = {  # a color, and the radii at a bone's head and tail
    "Thigh": ("Leather", 0.085, 0.062),
    "Shin": ("Leather", 0.062, 0.045),
    "Upper Arm": ("Tunic", 0.062, 0.048),
    "Forearm": ("Skin", 0.045, 0.033),
    "Hand": ("Skin", 0.04, 0.03),
}


def add_soldier(place: tuple[float, float, float]) -> str:
    """Add him to the characters, as an artist would their own, and give his name."""
    bones: dict[str, tuple] = dict(TRUNK)
    for side, sign in (("L", 1), ("R", -1)):
        for name, (parent, *ends) in LIMBS.items():
            head, tail = ((sign * x, y, z) for x, y, z in ends)
            bones[f"{name}.{side}"] = f"{parent}.{side}" if parent in LIMBS else parent, head, tail
    rig, parts = _add_rig(bones), _parts(bones)
    surfaces = {name: paint(name, color, 0.35 if name == "Steel" else 0.7) for name, color in COLORS.items()}
    mesh = mesh_of_parts("Soldier Body", [([solid], surfaces[color]) for _, color, solid in parts])
    body, owners = add_object(mesh.name, mesh), np.array([bone for bone, _, (points, _) in parts for _ in points])
    for bone in bones:
        body.vertex_groups.new(name=bone).add(np.flatnonzero(owners == bone).tolist(), 1, "REPLACE")
    body.parent = body.modifiers.new("Armature", "ARMATURE").object = rig
    rig.location = place
    bpy.ops.footfall.add_character(armature=rig.name)
    return rig.name


def _add_rig(bones: dict) -> bpy.types.Object:
    rig = bpy.context.view_layer.objects.active = add_object("Soldier", bpy.data.armatures.new("Soldier"))
    with bpy.context.temp_override(active_object=rig, object=rig):
        bpy.ops.object.mode_set(mode="EDIT")
        for name, (parent, head, tail) in bones.items():
            bone = rig.data.edit_bones.new(name)
            bone.head, bone.tail, bone.parent = head, tail, rig.data.edit_bones.get(parent)
        bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def _parts(bones: dict) -> list[tuple[str, str, Solid]]:
    parts = [
        (bone, color, _scaled(turned(0, profile, 6), (1, depth, 1))) for bone, color, depth, profile in ROUND_PARTS
    ]
    for bone, (_, head, tail) in bones.items():
        if bone.startswith("Foot"):
            foot = turned(head[0] - 0.025j, ((0.075, 0), (0.04, 0.11)), 4, np.pi / 4)
            parts.append((bone, "Leather", _scaled(foot, (1, 2.3, 1))))
        elif sleeve := SLEEVES.get(bone.split(".")[0]):
            points, faces = turned(0, ((sleeve[2], 0), (sleeve[1], 0)), 4, np.pi / 4)
            parts.append((bone, sleeve[0], (points * 1.2 + np.repeat([tail, head], 4, axis=0), faces)))
    points, faces = turned(0, ((0.26, 0.15), (0.06, 0.21)), 8)
    return [*parts, ("Chest", "Brass", (points[:, [0, 2, 1]] * (-1, 1, 1) + (0, 0, 1.22), faces))]  # a shield, slung


def _scaled(solid: Solid, factors: tuple[float, float, float]) -> Solid:
    return solid[0] * factors, solid[1]
