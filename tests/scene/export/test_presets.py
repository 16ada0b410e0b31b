"""The Export operator, its presets and its buttons."""

import subprocess
import sys
from types import SimpleNamespace

import bpy
import pytest
import rigging
from casts import add_street, operators
from layouts import Layout
from sets import census, simulated

from footfall import commands
from footfall.panels.delivery import export_menu_entries
from footfall.scene import jobs
from footfall.scene.export.formats import FORMATS
from footfall.sim.errors import FootfallError
from footfall.sim.progress import finish
from footfall.sim.slices import Share, Slice


@pytest.fixture
def street(scene):
    add_street(rigging.mixamo().name, 2, 6)
    simulated()


def usd_of(path):
    """Its axis and unit, and whether an object travels."""
    bpy.utils.expose_bundled_modules()
    from pxr import Usd, UsdGeom

    stage = Usd.Stage.Open(str(path))
    holders = (UsdGeom.Xformable(prim) for prim in stage.Traverse() if prim.IsA(UsdGeom.Xformable))
    places = [
        [holder.ComputeLocalToWorldTransform(frame).ExtractTranslation() for frame in (1, 6)] for holder in holders
    ]
    return (
        UsdGeom.GetStageUpAxis(stage),
        UsdGeom.GetStageMetersPerUnit(stage),
        any(one != other for one, other in places),
    )


@pytest.mark.parametrize(
    ("preset", "expected"),
    [("PLAIN", ("Z", 1, True)), ("UNITY", ("Y", 1, False)), ("UNREAL", ("Z", 0.01, False)), ("GODOT", ("Y", 1, True))],
)
def test_a_preset_sets_axis_unit_and_root_motion(scene, street, tmp_path, preset, expected):
    operators.export(filepath=str(tmp_path / "given.usda"), preset=preset)
    assert scene.footfall.delivery.preset == "PLAIN"
    scene.footfall.delivery.preset = preset
    operators.export(filepath=str(tmp_path / "set.usda"))
    assert usd_of(tmp_path / "given.usda") == usd_of(tmp_path / "set.usda") == expected


def test_each_value_can_be_changed_after_a_preset(scene, street, tmp_path):
    scene.footfall.delivery.preset = "UNREAL"
    scene.footfall.delivery.up = "Y"
    operators.export(filepath=str(tmp_path / "set.usda"), root_motion=False)
    operators.export(filepath=str(tmp_path / "given.usda"), preset="UNITY", unit="CENTIMETERS")
    assert (usd_of(tmp_path / "set.usda"), usd_of(tmp_path / "given.usda")) == (("Y", 0.01, True), ("Y", 0.01, False))


def test_the_command_line_takes_the_same_settings(scene, street, tmp_path):
    scene.footfall.delivery.up = "Y"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    options = ["--out", "crowd.usda", "--preset", "unreal", "--no-root-motion"]
    subprocess.run(
        [sys.executable, "-m", "footfall", "bake", "shot.blend", *options], cwd=tmp_path, timeout=600, check=True
    )
    assert usd_of(tmp_path / "crowd.usda") == ("Z", 0.01, True)
    with pytest.raises(FootfallError, match="leave out --preset"):
        commands.bake(tmp_path / "shot.blend", tmp_path / "baked.blend", None, False, preset="UNREAL")


def test_every_ending_is_written_with_no_bake_and_changes_nothing(scene, street, tmp_path):
    before = census()
    for suffix in jobs.EXPORT_SUFFIXES:
        assert operators.export(filepath=str(tmp_path / f"crowd{suffix}")) == {"FINISHED"}
        assert (tmp_path / f"crowd{suffix}").stat().st_size > 100
    operators.export(filepath=str(tmp_path / "split.fbx"), fbx_layout="PER_AGENT")
    assert len(list((tmp_path / "split").rglob("*.fbx"))) >= 3 and census() == before


@pytest.mark.parametrize("suffix", [".gltf", ".fbx", ".usdc"])
def test_an_export_that_is_dropped_at_any_step_leaves_no_trace(scene, street, tmp_path, suffix):
    before, steps = census(), len(list(jobs.export(scene, tmp_path / f"crowd{suffix}")))
    files = {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()}
    for count in range(1, steps + 1):
        work = jobs.export(scene, tmp_path / f"crowd{suffix}")
        shares = [next(work).share for _ in range(count)]
        work.close()
        assert shares == sorted(shares) and census() == before
        assert {path: path.stat().st_mtime_ns for path in tmp_path.iterdir()} == files


@pytest.mark.parametrize("suffix", [".glb", ".fbx", ".usdc"])
def test_a_slice_with_nobody_in_it_is_an_empty_file(scene, street, tmp_path, suffix):
    outcomes = [finish(jobs.export(scene, tmp_path / f"{at}{suffix}", Slice(None, Share(at, 3)))) for at in (1, 2, 3)]
    assert sorted(outcome.summary.split()[1] for outcome in outcomes) == ["0", "1", "1"]
    assert len(list(tmp_path.iterdir())) == 3


def test_no_option_hides_a_member_of_the_operator(scene):
    options = {option.identifier for option in operators.export.get_rna_type().properties} - {"rna_type"}
    assert "fbx_layout" in options and options.isdisjoint(bpy.types.Operator.bl_rna.properties.keys())


def test_the_menu_and_the_panel_offer_every_format(scene, monkeypatch):
    monkeypatch.setattr("footfall.panels.widgets._letters_a_line", lambda text: 1000)
    for draw in (export_menu_entries, bpy.types.FOOTFALL_PT_delivery.draw):
        draw(owner := SimpleNamespace(layout=Layout()), bpy.context)
        assert all(form.label in " ".join(owner.layout.words) for form in FORMATS.values())


def test_the_godot_preset_has_godot_keep_the_keys_and_leaves_the_users_own_settings(scene, street, tmp_path):
    scene.render.fps = 50
    (tmp_path / "own.glb.import").write_text("mine")
    for name in ("own.glb", "new.glb", "new.fbx", "new.usdc"):
        operators.export(filepath=str(tmp_path / name), preset="GODOT")
    operators.export(filepath=str(tmp_path / "each.fbx"), preset="GODOT", fbx_layout="PER_AGENT")
    operators.export(filepath=str(tmp_path / "plain.glb"))
    texts = {path.with_suffix(""): path.read_text() for path in tmp_path.rglob("*.import")}
    assert texts.pop(tmp_path / "own.glb") == "mine"
    assert texts.keys() == {tmp_path / "new.glb", *tmp_path.rglob("*.fbx")}
    assert all("animation/fps=50" in text and '"optimizer/enabled": false' in text for text in texts.values())
