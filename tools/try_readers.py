"""Bakes and exports a crowd, and compares the bake's joints and lifetimes with what Godot 4 and assimp read.

Khronos's validator (npm's gltf-validator) reads the glTF files. The shot starts on frame 1001, at 23.976 frames a
second, and people come and go in it. Exit status: 1 when a reader complains or disagrees.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, TypeAlias

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

import footfall
from footfall.benchmarks.bake import add_quad
from footfall.scene.clip_files import IMPORTERS

FRAMES, RATE = range(1001, 1121), 24 / 1.001
EXACT = 0.002  # m that a joint may be off
UNSEEN = 1e-3  # a scale at which nothing shows
VALIDATE = """
const fs = require("fs"), path = require("path"), file = process.argv[2];
const beside = async uri => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
require(process.argv[1]).validateBytes(fs.readFileSync(file), {externalResourceFunction: beside, maxIssues: 0})
    .then(report => console.log(JSON.stringify(report)));
"""

Joints: TypeAlias = dict[str, dict[str, np.ndarray]]  # by person and bone: x, y, z with Y up, and size, on each frame


def run(command: list[str], folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600, check=False)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout + done.stderr


def bake(character: Path | None, count: int) -> Joints:
    scene, operators = bpy.context.scene, bpy.ops.footfall
    if character:
        IMPORTERS[character.suffix.lower()](str(character))
    name = next((thing.name for thing in scene.objects if thing.type == "ARMATURE"), "")
    scene.render.fps, scene.render.fps_base, scene.frame_end, scene.frame_start = 24, 1.001, FRAMES[-1], FRAMES[0]
    for quad in (("Hall", 5, 25, 8), ("Start", 10, 14, 6), ("Exit", 15, 17, 6)):
        add_quad(*quad)
    operators.add_crowd(source="Start", goal="Exit", count=count, character=name)
    scene.footfall.crowds[0].entrance.mode, scene.footfall.crowds[0].entry = "OVER_TIME", 2
    operators.simulate()
    operators.bake(mode="KEYFRAMES")
    rigs = [thing for thing in scene.objects if thing.type == "ARMATURE" and "footfall_agent" in thing]
    own = scene.objects[name].pose.bones if name else None  # a bake adds those that a body lacks
    bones = {rig: [bone for bone in rig.pose.bones if own is None or bone.name in own] for rig in rigs}
    joints = {rig.name: {bone.name: np.zeros((len(FRAMES), 4)) for bone in bones[rig]} for rig in rigs}
    for step, frame in enumerate(FRAMES):
        scene.frame_set(frame)
        for rig in rigs:
            for bone in bones[rig]:
                x, y, z = rig.matrix_world @ bone.head
                joints[rig.name][bone.name][step] = x, z, -y, not rig.hide_render
    return joints


def ask_godot(godot: list[str], path: Path) -> tuple[Joints, list[str]]:
    """Its joints, and its warnings and errors, when the export's folder is dropped into a new project."""
    with tempfile.TemporaryDirectory() as name:
        folder = shutil.copytree(path.parent, Path(name), dirs_exist_ok=True)
        (folder / "project.godot").write_text("config_version=5\n")
        start = 0 if path.suffix == ".json" else times()[0]  # the animation is trimmed to the shot
        (folder / "question.json").write_text(json.dumps({"file": path.name, "times": (times() - start).tolist()}))
        shutil.copy(Path(__file__).with_suffix(".gd"), folder / "ask.gd")
        steps = ["--import"], ["--quit-after", "600", "--script", "ask.gd"]
        printed = "".join(run([*godot, "--headless", *step], folder) for step in steps)
        if not (folder / "answers.json").exists():
            raise SystemExit(printed)
        complaints = {line for line in printed.splitlines() if "WARNING" in line or "ERROR" in line}
        return json.loads((folder / "answers.json").read_text()), sorted(complaints)


def ask_assimp(assimp: list[str], path: Path, start: float = 0) -> Joints:
    """`start` is the time in the shot at which the file's animation begins."""
    run([*assimp, "export", path.name, "read.json", "-fassjson"], path.parent)
    scene = json.loads((path.parent / "read.json").read_text())
    (animation,), top = scene["animations"], scene["rootnode"]
    channels = {entry["name"]: entry for entry in animation["channels"]}
    ticks = (times() - start) * animation["tickspersecond"]

    def joints_under(node: dict[str, Any], above: np.ndarray) -> dict[str, np.ndarray]:
        channel = channels.get(node["name"])
        world = above @ (matrices_of(channel, ticks) if channel else np.reshape(node["transformation"], (4, 4)))
        joints = {node["name"]: np.c_[world[:, :3, 3], np.linalg.norm(world[:, :3, 0], axis=1)]}
        for child in node.get("children", ()):
            joints |= joints_under(child, world)
        return joints

    world = np.tile(np.reshape(top["transformation"], (4, 4)), (len(ticks), 1, 1))
    return {node["name"]: joints_under(node, world) for node in top["children"]}


def matrices_of(channel: dict[str, Any], ticks: np.ndarray) -> np.ndarray:
    columns = []
    for kind in ("positionkeys", "rotationkeys", "scalingkeys"):
        keyed, values = map(np.array, zip(*channel[kind], strict=True))
        if kind == "rotationkeys":
            values[1:] *= np.cumprod(np.where((values[1:] * values[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
        columns.append(np.array([np.interp(ticks, keyed, column) for column in values.T]).T)
    rows = zip(*columns, strict=True)
    return np.array([Matrix.LocRotScale(place, Quaternion(turn).normalized(), scale) for place, turn, scale in rows])


def times() -> np.ndarray:
    return np.array(FRAMES) / RATE


def plain(name: str) -> str:
    """Without a person's prefix, or the signs that Godot replaces."""
    return re.sub(r"^agent\d+_", "", re.sub(r"\W", "_", name))


def agrees(label: str, baked: Joints, read: Joints) -> bool:
    people = {plain(name): {plain(bone): places for bone, places in bones.items()} for name, bones in read.items()}
    gaps, wrong_frames = [], set()
    for name, bones in baked.items():
        for bone, expected in bones.items():
            found, is_alive = np.array(people[plain(name)][plain(bone)]), expected[:, 3] > 0
            is_shown = found[:, 3] > UNSEEN
            wrong_frames |= {(name, step) for step in np.flatnonzero(is_shown != is_alive)}
            gaps += np.linalg.norm(found[:, :3] - expected[:, :3], axis=1)[is_alive & is_shown].tolist()
    middle, worst = np.percentile(gaps or [np.nan], (50, 100))
    print(f"  {label}: {len(gaps):,} joints, median {1000 * middle:.2f} mm, at most {1000 * worst:.2f} mm")
    print(f"    shown or hidden wrongly on {len(wrong_frames)} frames")
    return worst <= EXACT and not wrong_frames


def godot_agrees(godot: list[str], baked: Joints, path: Path) -> bool:
    joints, complaints = ask_godot(godot, path)
    is_near = agrees("Godot", baked, joints)
    sys.stdout.writelines(f"    {line}\n" for line in complaints)
    return is_near and not complaints


def is_valid(validator: str, path: Path) -> bool:
    report = json.loads(run(["node", "-e", VALIDATE, validator, str(path)]))
    issues, codes = report["issues"], {message["code"] for message in report["issues"]["messages"]}
    counts = f"{issues['numErrors']} errors, {issues['numWarnings']} warnings, {issues['numInfos']} notes"
    print(f"  validator {report['validatorVersion']}: {counts}", *sorted(codes))
    return not issues["numErrors"]


def try_format(options: argparse.Namespace, baked: Joints, path: Path) -> bool:
    """assimp finds bones by their names alone, so it is given a file in which each person's are their own."""
    print(path.name)
    settings, results = {"filepath": str(path), "preset": "GODOT", "root_motion": options.root_motion}, []
    bpy.ops.footfall.export(**settings)
    if "validator" in options.readers and path.suffix != ".fbx":
        results.append(is_valid(options.validator, path))
    if "godot" in options.readers:
        results.append(godot_agrees(options.godot, baked, path))
    if "assimp" in options.readers:
        bpy.ops.footfall.export(**settings, unique_bones=True)
        start = FRAMES[0] / RATE if path.suffix == ".fbx" else 0
        results.append(agrees("assimp", baked, ask_assimp(options.assimp, path, start)))
    return all(results)


def placed_by_assimp(assimp: list[str], path: Path) -> Joints:
    joints = {}
    for person in json.loads(path.read_bytes())["people"]:
        (bones,) = ask_assimp(assimp, path.with_name(person["animation"]), person["first"] / RATE).values()
        turn = person["size"] * np.array(Quaternion(np.roll(person["rotation"], 1)).to_matrix())
        is_alive = [person["first"] <= frame <= person["last"] for frame in FRAMES]
        places = {bone: rows[:, :3] @ turn.T + person["position"] for bone, rows in bones.items()}
        joints[person["name"]] = {bone: np.c_[rows, is_alive] for bone, rows in places.items()}
    return joints


def try_placements(options: argparse.Namespace, baked: Joints, folder: Path) -> bool:
    """FBX with a file for each person."""
    print("crowd/placements.json")
    bpy.ops.footfall.export(filepath=str(folder / "crowd.fbx"), preset="GODOT", fbx_layout="PER_AGENT")
    path, results = folder / "crowd" / "placements.json", []
    if "godot" in options.readers:
        results.append(godot_agrees(options.godot, baked, path))
    if "assimp" in options.readers:
        results.append(agrees("assimp", baked, placed_by_assimp(options.assimp, path)))
    return all(results)


def main() -> int:
    readers, parser = ["validator", "godot", "assimp"], argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=["glb", "fbx"], help="glb, gltf or fbx")
    parser.add_argument("--character", type=Path, help="a rigged file, of a real size; default: the built-in cast")
    parser.add_argument("--people", type=int, default=6)
    parser.add_argument("--root-motion", action="store_true")
    parser.add_argument("--readers", nargs="+", choices=readers, default=readers)
    parser.add_argument("--godot", type=shlex.split, default="godot", metavar="COMMAND")
    parser.add_argument("--assimp", type=shlex.split, default="assimp", metavar="COMMAND")
    parser.add_argument("--validator", default="gltf-validator", metavar="PACKAGE", help="its folder, or name for node")
    options = parser.parse_args()
    bpy.ops.wm.read_factory_settings(use_empty=True)
    footfall.register()
    try:
        baked, results = bake(options.character, options.people), []
        for suffix in options.formats:
            with tempfile.TemporaryDirectory() as folder:
                results.append(try_format(options, baked, Path(folder) / f"crowd.{suffix}"))
                if suffix == "fbx":
                    results.append(try_placements(options, baked, Path(folder)))
    finally:
        footfall.unregister()
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
