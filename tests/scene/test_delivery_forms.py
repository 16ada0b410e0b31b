"""What every form of bake owes a shot: it outlasts the add-on and its sources, and a note changes one person."""

import json
import time

import bpy
import numpy as np
import pytest
import rigging
from casts import add_street, operators, points_of
from instanced import seen
from sets import add_behavior, add_object, add_room, census, simulated, stale

import footfall
from footfall.scene.write.baked import baked_count, forms_text, remove_bake

MODES = ("KEYFRAMES", "SKINNED", "INSTANCES", "AUTOMATIC")
PEOPLE, FRAMES = 6, range(1, 9)


@pytest.fixture(params=MODES)
def shot(scene, request):
    """People with phones, baked. The camera gives them all three forms."""
    add_room(count=PEOPLE, frames=len(FRAMES))
    add_behavior("phone")
    scene.camera = add_object("Camera", bpy.data.cameras.new("Camera"), location=(-5.5, -9, 1))
    scene.camera.rotation_euler.x, scene.camera.data.lens, scene.footfall.preroll = np.pi / 2, 12, 2
    recording, settings = simulated(), scene.footfall.bake
    sizes = np.sort(recording.agents["height"] / (recording.positions[0, :, 1] + 9)) * 12 / (36 * 9 / 16)
    settings.mode, settings.skin_size, settings.rig_size = request.param, sizes[1:3].mean(), sizes[3:5].mean()
    assert operators.bake() == {"FINISHED"}
    assert forms_text(scene).count(",") == 2 * (request.param == "AUTOMATIC")
    return scene


def people():
    """By person, every vertex of their body and their props on every frame, as bytes."""
    found = {}
    for frame in FRAMES:
        for agent, kinds in seen(frame, range(PEOPLE)).items():
            own = {kind: points.tobytes() for kind, (_, points) in kinds.items()}
            phone = bpy.data.objects.get(f"Crowd 1 {agent:04} Phone")  # unless it is an instance
            own |= {"phone": points_of([phone]).tobytes()} if phone and not phone.hide_render else {}
            found.setdefault(agent, []).append(own)
    return found


def test_after_an_edit_to_one_person_every_other_is_the_same_on_every_frame(shot):
    before = people()
    assert any(len(frames[-1]) > 1 for frames in before.values())  # a prop
    for kind, values in (("MOVE", {"offset": (0.4, 0.3, 0)}), ("RETIME", {"speed": 1.5}), ("HIDE", {})):
        operators.pick_people(agents="2")
        operators.add_edit(kind=kind)
        for name, value in values.items():
            setattr(shot.footfall.edits[-1], name, value)
        remove_bake(shot)  # so that nobody is merely kept
        operators.bake()
        after = people()
        assert [agent for agent in sorted(before) if after.get(agent) != before[agent]] == [2]
        before = after


def test_a_bake_outlasts_the_add_on_and_a_renamed_source_and_is_then_replaced_without_a_trace(shot, tmp_path):
    before, once = people(), census()
    footfall.unregister()
    try:
        bpy.ops.outliner.orphans_purge(do_recursive=True)
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
        assert people() == before
    finally:
        footfall.register()
    assert (baked_count(bpy.context.scene), stale() - {"floor"}) == (PEOPLE, set())
    bpy.data.objects["Start"].name = "Ausgang é"
    assert operators.bake() == {"FINISHED"}
    bpy.data.objects["Ausgang é"].name = "Start"
    assert (people(), census()) == (before, once)


def test_an_export_is_the_same_with_any_bake_as_with_none(shot, tmp_path):
    def exported():
        """A bake's materials hold their colors in single precision."""
        operators.export(filepath=str(tmp_path / "crowd.gltf"))
        entries = json.loads((tmp_path / "crowd.gltf").read_text(), parse_float=np.float32)
        return entries, (tmp_path / "crowd.bin").read_bytes()

    baked = exported()
    operators.clear_bake()
    assert exported() == baked


def test_exports_of_10_50_and_200_rigs_are_linear_in_time_and_size(scene, tmp_path):
    crowd, suffixes, sizes, seconds = add_street(rigging.mixamo().name, frames=6), (".glb", ".fbx", ".usdc"), {}, {}
    crowd.cast[0].build_spread = 0  # so that the shared meshes are as many for few people as for many

    def timed(path):
        began = time.process_time()
        operators.export(filepath=str(path))
        return time.process_time() - began

    for crowd.count in (10, 50, 200):
        assert len(simulated().agents) == crowd.count
        for path in (tmp_path / f"crowd{suffix}" for suffix in suffixes):
            seconds[path.suffix, crowd.count] = min(timed(path), timed(path))
            sizes[path.suffix, crowd.count] = path.stat().st_size
    for suffix in suffixes:
        first, later = (
            (sizes[suffix, high] - sizes[suffix, low]) / (high - low) for low, high in ((10, 50), (50, 200))
        )
        assert later == pytest.approx(first, rel=0.15)
        assert seconds[suffix, 200] < 8 * seconds[suffix, 50]  # 4 times if it is linear, and 16 if it is quadratic
