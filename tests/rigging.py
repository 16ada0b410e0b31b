"""Rigs for tests. A plan is a list of bones in metres, standing on z = 0 and facing -Y, so that its left is +X.

`mixamo`, `unreal`, `nameless`, `robot`, `quadruped`, `linked` and `rigify` each put a rig in the scene and return its
armature. `biped` and `beast` give plans, which `build` puts in the scene, and `as_rig` makes a Rig of.
"""

import math
import re
import subprocess
import sys
import tempfile
from typing import NamedTuple

import numpy as np

from footfall.sim.rigs.quaternions import between, to_matrices
from footfall.sim.rigs.rig import NO_FLESH, SKINNED, Flesh, Rig

HEIGHT, HIP, HEEL, TIP, WIDTH = 1.8, 0.92, -0.06, 0.2, 0.1  # of a plain biped; heel and tip are ahead of its ankle
BOX = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
# Runs in a process of its own, as bpy 4.5 hangs at exit once Rigify has made a rig.
GENERATE = """
import os, sys, bpy, addon_utils
addon_utils.enable("rigify", default_set=True)
getattr(bpy.ops.object, f"armature_{sys.argv[1]}_metarig_add")()
bpy.ops.pose.rigify_generate()
bpy.ops.object.mode_set(mode="OBJECT")
bpy.data.libraries.write(sys.argv[2], {bpy.data.objects["rig"]})
os._exit(0)
"""


class Bone(NamedTuple):
    name: str
    parent: str
    head: tuple
    tail: tuple
    girth: float = 0  # of a tube of flesh round it
    box: tuple = ()  # or the corners of a box of flesh


def biped(
    *,
    droop=0.0,
    elbow=0.0,
    knee=0.0,
    splay=0.0,
    legs=1.0,
    arms=1.0,
    wide=1.0,
    spine=3,
    neck=1,
    fingers=4,
    shoulders=True,
    hands=True,
    toes=True,
    twist="",
    extras=(),
):
    """Angles are in degrees from a T-pose, and lengths are factors. `twist` is "beside" or "chain".

    `extras` may hold "root", "ends", "ik", "eyes", "tail", "ears", "wings", "skirt" and "hair".
    """
    parts = [(0.42 * legs, knee / 2), (0.42 * legs, -knee / 2)]
    down = [length * _way(splay - 90, ahead) for length, ahead in parts]
    hip = np.array([0.1 * wide, 0, 0.08 - sum(down)[2]])
    waist, top = hip[2] + 0.05, hip[2] + 0.56
    bones = [Bone("hips", "", (0, 0, waist), (0, 0, waist + 0.08), 0.13)]
    bones += _chain("spine", "hips", (0, 0, waist + 0.08), (0, 0, top), spine, 0.14)
    chest = bones[-1].name
    bones += _chain("neck", chest, (0, 0, top), (0, 0, top + 0.1), neck, 0.05)
    bones.append(Bone("head", bones[-1].name, (0, 0, top + 0.1), (0, 0, top + 0.32), 0.1))
    left = _leg(hip, down, toes, twist)
    left += _arm(chest, np.array([0.19 * wide, 0, top - 0.05]), droop, elbow, arms, shoulders, hands, fingers, twist)
    bones += left + _mirrored(left)
    return _with_extras(bones, set(extras), chest, waist, top)


def beast(*, joints=5, long=1.0, tall=1.0, tail=4, ears=True):
    """With 5 joints a leg it is like a horse, with girdles, pasterns and hooves. With 3 it has paws."""
    back, half = 1.25 * tall, 0.55 * long
    bones = [Bone("hips", "", (0, half, back), (0, half - 0.15, back), 0.22)]
    bones += _chain("spine", "hips", (0, half - 0.15, back), (0, -half, back), 3, 0.24)
    crown = (0, -half - 0.45, back + 0.4)
    bones += _chain("neck", "spine3", (0, -half, back), crown, 2, 0.14)
    bones.append(Bone("head", "neck2", crown, (0, -half - 0.85, back + 0.2), 0.11))
    bones += _chain("tail", "hips", (0, half + 0.15, back), (0, half + 0.9, back - 0.3), tail, 0.03)
    left = _chain("ear#.L", "head", np.add(crown, (0.08, 0, 0.1)), np.add(crown, (0.1, 0, 0.25)), 2 * ears, 0.02)
    for end, parent, y, zigzag in (("", "hips", half, 1), ("front_", "spine3", -half + 0.05, -0.6)):
        heights = {"girdle": 1.3, "thigh": 1.08, "shin": 0.8, "cannon": 0.48, "foot": 0.16, "toe": 0.07}
        aheads = {"girdle": 0, "thigh": 0.03, "shin": -0.12, "cannon": 0.08, "foot": 0.04, "toe": 0}
        if joints == 3:
            heights = {"thigh": 1.08, "shin": 0.6, "foot": 0.12}
        places = [
            (0.08 if part == "girdle" else 0.18, y + zigzag * aheads[part], tall * z) for part, z in heights.items()
        ]
        places.append((0.18, places[-1][1] - 0.06, 0.01))
        for part, head, tip in zip(heights, places, places[1:], strict=False):
            left.append(Bone(f"{end}{part}.L", parent, head, tip, 0.04))
            parent = left[-1].name
        left[-1] = left[-1]._replace(box=((0.13, head[1] - 0.1, 0), (0.23, head[1] + 0.04, head[2])))
    return bones + left + _mirrored(left)


def renamed(plan, rename):
    return [bone._replace(name=rename(bone.name), parent=bone.parent and rename(bone.parent)) for bone in plan]


def flesh_of(plan):
    """Vertices (V, 3), faces, and the index of each vertex's bone."""
    vertices, faces, owners = [], [], []
    for index, bone in enumerate(plan):
        if bone.box:
            corners = [(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)]
            points, sides = np.where(corners, bone.box[1], bone.box[0]), BOX
        elif bone.girth:
            turn = to_matrices(between(np.array([1e-4, 1, 2e-4]), np.subtract(bone.tail, bone.head)))
            angles = np.arange(8) * math.tau / 8
            ring = bone.girth * np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]) @ turn.T
            points = np.vstack([bone.head + ring, bone.tail + ring])
            sides = [(k, k + 8, (k + 1) % 8 + 8, (k + 1) % 8) for k in range(8)] + [range(8), range(15, 7, -1)]
        else:
            continue
        faces += [[len(vertices) + corner for corner in side] for side in sides]
        vertices += points.tolist()
        owners += [index] * len(points)
    return np.array(vertices), faces, np.array(owners)


def as_rig(plan, matrix=None, is_bare=False):
    """`matrix` (4, 4) takes the plan into the armature's space."""
    matrix = np.eye(4) if matrix is None else matrix

    def placed(points):
        return np.array(points, float) @ matrix[:3, :3].T + matrix[:3, 3]

    names, (vertices, _, owners) = tuple(bone.name for bone in plan), flesh_of(plan)
    weights = np.tile([1.0, 0, 0, 0], (len(owners), 1))
    flesh = Flesh(placed(vertices), np.repeat(owners[:, None], 4, axis=1), weights, np.full(len(owners), SKINNED))
    heads, tails = placed([bone.head for bone in plan]), placed([bone.tail for bone in plan])
    return Rig(
        name="Rig",
        names=names,
        parents=tuple(names.index(bone.parent) if bone.parent else -1 for bone in plan),
        heads=heads,
        tails=tails,
        axes=to_matrices(between(np.array([1e-4, 1, 2e-4]), tails - heads)),
        is_control=np.zeros(len(plan), bool),
        is_used=np.isin(np.arange(len(plan)), owners) & (not is_bare),
        flesh=NO_FLESH if is_bare else flesh,
        stretch=np.eye(3),
        view=np.eye(3),
        frames=np.zeros((0, len(plan), 4)),
    )


def build(plan, name="Rig", matrix=None, is_rigid=False, is_bare=False, rolls=None):
    """An armature whose object has the `matrix`, and which stands in the world as the plan does."""
    import bpy
    from mathutils import Matrix, Vector

    matrix = Matrix.Identity(4) if matrix is None else matrix
    armature = add_thing(name, bpy.data.armatures.new(name))
    armature.matrix_basis, bpy.context.view_layer.objects.active = matrix, armature
    bpy.ops.object.mode_set(mode="EDIT")
    for index, bone in enumerate(plan):
        made = armature.data.edit_bones.new(bone.name)
        made.head, made.tail = matrix.inverted() @ Vector(bone.head), matrix.inverted() @ Vector(bone.tail)
        made.parent, made.roll = armature.data.edit_bones.get(bone.parent), 0 if rolls is None else rolls[index]
    bpy.ops.object.mode_set(mode="OBJECT")
    if is_rigid:
        for bone in (bone for bone in plan if bone.girth or bone.box):
            add_part(armature, bone.name, f"{name} {bone.name}", *flesh_of([bone])[:2])
    elif not is_bare:
        add_skin(armature, plan, f"{name} Body")
    bpy.context.view_layer.update()
    return armature


def add_thing(name, held):
    import bpy

    thing = bpy.data.objects.new(name, held)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def add_mesh(name, vertices, faces, origin=(0, 0, 0)):
    import bpy

    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata((np.array(vertices) - origin).tolist(), [], faces)
    thing = add_thing(name, mesh)
    thing.location = origin
    return thing


def add_skin(armature, plan, name, origin=(0, 0, 0)):
    vertices, faces, owners = flesh_of(plan)
    thing = add_mesh(name, vertices, faces, origin)
    thing.parent, thing.matrix_parent_inverse = armature, armature.matrix_basis.inverted()
    thing.modifiers.new("Armature", "ARMATURE").object = armature
    for owner in np.unique(owners):
        thing.vertex_groups.new(name=plan[owner].name).add(np.flatnonzero(owners == owner).tolist(), 1, "REPLACE")
    return thing


def add_part(armature, bone_name, name, vertices, faces):
    """A rigid part on a bone, where its vertices say in the world."""
    from mathutils import Matrix

    thing, bone = add_mesh(name, vertices, faces, np.mean(vertices, axis=0)), armature.data.bones[bone_name]
    thing.parent, thing.parent_type, thing.parent_bone = armature, "BONE", bone_name
    at_tail = armature.matrix_basis @ bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
    thing.matrix_parent_inverse = at_tail.inverted()
    return thing


def add_box(armature, bone_name, name, low, high):
    return add_part(armature, bone_name, name, *flesh_of([Bone("", "", low, high, box=(low, high))])[:2])


def mixamo_name(name, prefix="mixamorig:"):
    part, _, side = name.partition(".")
    words = {
        "spine1": "Spine", "spine2": "Spine1", "spine3": "Spine2", "neck1": "Neck", "head_end": "HeadTop_End",
        "thigh": "UpLeg", "shin": "Leg", "toe": "ToeBase", "toe_end": "Toe_End",
        "upper_arm": "Arm", "forearm": "ForeArm",
    }  # fmt: skip
    word = words.get(part, "Hand" * bool(re.match(r"thumb|index|middle|ring|pinky", part)) + part.title())
    return prefix + {"L": "Left", "R": "Right", "": ""}[side] + word


def mixamo(prefix="mixamorig:", name="Mixamo", is_bare=False, **shape):
    """In centimetres with Y up, under a scale of 0.01 and a quarter turn, as FBX files come in."""
    from mathutils import Matrix

    plan = renamed(biped(**{"extras": ("ends",)} | shape), lambda each: mixamo_name(each, prefix))
    return build(plan, name, Matrix.Rotation(math.pi / 2, 4, "X") @ Matrix.Scale(0.01, 4), is_bare=is_bare)


def unreal_name(name):
    words = {"hips": "pelvis", "shoulder": "clavicle", "upper_arm": "upperarm", "forearm": "lowerarm", "shin": "calf"}
    name = re.sub("|".join(words), lambda match: words[match[0]], name).replace("toe", "ball")
    return re.sub(r"(\d)", r"_0\1", name).replace(".L", "_l").replace(".R", "_r")


def unreal(name="Unreal"):
    """In an A-pose with bent elbows, with twist bones beside its limbs and IK bones under its root."""
    return build(renamed(biped(droop=45, elbow=30, twist="beside", extras=("root", "ik")), unreal_name), name)


def nameless(name="Nameless", seed=0):
    """Its bones are numbered at random, and rolled anyhow. It faces +X."""
    from mathutils import Matrix

    plan, random = biped(droop=30, fingers=2), np.random.default_rng(seed)
    numbers = dict(zip((bone.name for bone in plan), random.permutation(len(plan)), strict=True))
    armature = build(
        renamed(plan, lambda each: f"Bone.{numbers[each]:03}"), name, rolls=random.uniform(-3, 3, len(plan))
    )
    armature.matrix_basis = Matrix.Rotation(math.pi / 2, 4, "Z")
    return armature


def robot(name="Robot"):
    """Rigid parts on bones, feet under the root, and no hands, toes or neck."""
    plan = biped(legs=0.7, wide=1.5, spine=2, neck=0, hands=False, toes=False, extras=("root",))
    return build([bone._replace(parent="root") if "foot" in bone.name else bone for bone in plan], name, is_rigid=True)


def quadruped(name="Beast", **shape):
    return build(beast(**shape), name)


def linked(folder, is_instance=False):
    """A biped from a library, whose two meshes have origins of their own, with a "Sword" in its right hand."""
    import bpy

    plan, path = biped(), str(folder / "library.blend")
    armature = build(plan, "Linked", is_bare=True)
    halves = [[bone for bone in plan if (bone.head[2] > HIP) == is_upper] for is_upper in (True, False)]
    things = [
        armature,
        add_skin(armature, halves[0], "Top", (0.3, 0.2, 1)),
        add_skin(armature, halves[1], "Legs", (-1, 0, 0)),
    ]
    things.append(add_box(armature, "hand.R", "Sword", (-0.82, -0.9, 1.39), (-0.8, 0.1, 1.41)))
    collection = bpy.data.collections.new("Hero")
    for thing in things:
        collection.objects.link(thing)
    bpy.data.libraries.write(path, {collection})
    bpy.data.batch_remove([collection, *things, *(thing.data for thing in things)])
    with bpy.data.libraries.load(path, link=True) as (_, wanted):
        wanted.collections = ["Hero"]
    if is_instance:
        empty = add_thing("Hero", None)
        empty.instance_type, empty.instance_collection = "COLLECTION", wanted.collections[0]
    else:
        bpy.context.scene.collection.children.link(wanted.collections[0])
    bpy.context.view_layer.update()
    return bpy.data.objects["Linked"]


def rigify(name="Rigify", metarig="basic_human"):
    """A control rig as Blender's add-on generates it, with flesh on every deform bone."""
    import bpy

    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/rigify.blend"
        subprocess.run([sys.executable, "-c", GENERATE, metarig, path], check=True, capture_output=True)
        with bpy.data.libraries.load(path) as (_, wanted):
            wanted.objects = ["rig"]
    armature = wanted.objects[0]
    bpy.context.scene.collection.objects.link(armature)
    armature.name, plan = name, []
    for bone in (bone for bone in armature.data.bones if bone.use_deform):
        head, tail = np.array(bone.head_local), np.array(bone.tail_local)
        low, high = np.minimum(head, tail) - 0.04, np.maximum(head, tail) + np.array([0.04, 0.04, 0.01])
        low[1] = tail[1] if "foot" in bone.name else low[1]
        box = ((*low[:2], 0), high) if re.search("foot|toe", bone.name) and tail[2] < 0.05 else ()
        plan.append(Bone(bone.name, "", head, tail, bone.length * (0.5 if "spine" in bone.name else 0.2), box))
    add_skin(armature, plan, f"{name} Body")
    bpy.context.view_layer.update()
    return armature


def _way(up, ahead):
    """A direction that is `up` degrees above +X, and then `ahead` degrees toward -Y."""
    up, ahead = math.radians(up), math.radians(ahead)
    return np.array([math.cos(up) * math.cos(ahead), -math.sin(ahead), math.sin(up) * math.cos(ahead)])


def _chain(name, parent, start, end, count, girth):
    """Bones that are numbered from 1, at the # in the name or else at its end."""
    names = [parent, *((name if "#" in name else name + "#").replace("#", str(k + 1)) for k in range(count))]
    places = np.linspace(start, end, count + 1)
    return [Bone(names[k + 1], names[k], places[k], places[k + 1], girth) for k in range(count)]


def _mirrored(bones):
    flip = np.array([-1, 1, 1])
    bones = renamed(bones, lambda name: name.replace(".L", ".R"))
    return [
        bone._replace(head=flip * bone.head, tail=flip * bone.tail, box=tuple(flip * corner for corner in bone.box))
        for bone in bones
    ]


def _segment(name, parent, start, end, girth, twist):
    """A limb's bone with its twist bone. The last of them is the parent of the next."""
    middle, whole, helper = (start + end) / 2, f"{name}.L", f"{name}_twist.L"
    if not twist:
        return [Bone(whole, parent, start, end, girth)], whole
    bones = [Bone(whole, parent, start, middle, girth), Bone(helper, whole, middle, end, girth)]
    return bones, helper if twist == "chain" else whole


def _leg(hip, down, has_toes, twist):
    knee, ankle = hip + down[0], hip + down[0] + down[1]
    thigh, parent = _segment("thigh", "hips", hip, knee, 0.07, twist)
    shin, parent = _segment("shin", parent, knee, ankle, 0.045, twist)
    x, y, _ = ankle
    ball, tip = (x, y - 0.13, 0.02), (x, y - TIP, 0.02)
    sole = (x - WIDTH / 2, ball[1] if has_toes else tip[1], 0), (x + WIDTH / 2, y - HEEL, 0.07)
    toe = Bone("toe.L", "foot.L", ball, tip, box=((x - WIDTH / 2, tip[1], 0), (x + WIDTH / 2, ball[1], 0.04)))
    return [*thigh, *shin, Bone("foot.L", parent, ankle, ball, box=sole), *[toe] * has_toes]


def _arm(chest, start, droop, bend, long, has_shoulder, has_hand, fingers, twist):
    bones = [Bone("shoulder.L", chest, start * (0.15, 1, 1), start, 0.04)] * has_shoulder
    along, ahead = _way(-droop, bend), _way(-droop, bend + 90)
    elbow = start + 0.29 * long * _way(-droop, 0)
    wrist = elbow + 0.26 * long * along
    upper, parent = _segment("upper_arm", "shoulder.L" if has_shoulder else chest, start, elbow, 0.045, twist)
    fore, parent = _segment("forearm", parent, elbow, wrist + (not has_hand) * 0.15 * along, 0.035, twist)
    if not has_hand:
        return bones + upper + fore
    bones += [*upper, *fore, Bone("hand.L", parent, wrist, wrist + (0.09 if fingers else 0.18) * along, 0.03)]
    for index, finger in enumerate(("index", "middle", "ring", "pinky")[:fingers]):
        knuckle = wrist + 0.09 * along + (0.03 - 0.02 * index) * ahead
        bones += _chain(f"{finger}#.L", "hand.L", knuckle, knuckle + 0.085 * along, 3, 0.008)
    base = wrist + 0.025 * (along + ahead)
    return bones + _chain("thumb#.L", "hand.L", base, base + 0.06 * (along + ahead), 3 * bool(fingers), 0.01)


def _with_extras(bones, extras, chest, waist, top):
    at = {bone.name: bone for bone in bones}
    eye = np.array([0.035, -0.08, top + 0.2])
    sided = {
        "ears": _chain("ear#.L", "head", (0.08, 0, top + 0.3), (0.14, 0, top + 0.75), 3, 0.02),
        "wings": _chain("wing#.L", chest, (0.06, 0.14, top - 0.1), (1.2, 0.5, top + 0.2), 4, 0.03),
        "eyes": [
            Bone("eye.L", "head", eye, eye - (0, 0.02, 0), box=(eye - 0.012, eye + 0.012)),
            Bone("lid.L", "head", eye, eye - (0, 0.02, -0.02), box=(eye - (0.014, 0.014, -0.006), eye + 0.015)),
        ],
        "skirt": [
            bone
            for y in (-1, 0, 1)
            for bone in _chain(
                f"skirt{y + 1}_#.L", "hips", (0.14, 0.1 * y, waist), (0.3, 0.25 * y, 0.25 * waist), 3, 0.01
            )
        ],
        "ik": [Bone("ik_foot.L", "root", at["foot.L"].head, at["foot.L"].tail)] * ("root" in extras),
    }
    middle = {
        "tail": _chain("tail", "hips", (0, 0.12, waist), (0, 0.8, 0.4 * waist), 5, 0.03),
        "hair": _chain("hair", "head", (0, 0.1, top + 0.3), (0, 0.2, top - 0.3), 4, 0.03),
    }
    for extra in sorted(extras):
        bones = bones + sided.get(extra, []) + _mirrored(sided.get(extra, [])) + middle.get(extra, [])
    if "ends" in extras:
        parents = {bone.parent for bone in bones}
        for bone in [bone for bone in bones if bone.name not in parents or bone.name == "head"]:
            beyond = bone.tail + 0.3 * np.subtract(bone.tail, bone.head)
            bones.append(Bone(re.sub(r"(\.[LR])?$", r"_end\1", bone.name, count=1), bone.name, bone.tail, beyond))
    if "root" in extras:
        bones = [Bone("root", "", (0, 0, 0), (0, 0.3, 0)), bones[0]._replace(parent="root"), *bones[1:]]
    return bones
