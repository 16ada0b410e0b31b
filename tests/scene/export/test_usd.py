"""The files are read by USD itself, and skinned by UsdSkel."""

import dataclasses
import sys
from pathlib import Path

import bpy
import numpy as np
import puppets
import pytest
from disks import assert_failures_harm_nothing
from puppets import BODY, CLOTH, FIRST, GLASS, LAST, RIG

from footfall.scene.export.usd.file import write_usd
from footfall.sim.errors import FootfallError
from footfall.sim.export.delivery import Material, Space, Texture, Worn
from footfall.sim.export.usd.crate import crate_in
from footfall.sim.export.usd.specs import add_prim, put_rows
from footfall.sim.export.usd.values import HALF3
from footfall.sim.progress import finish

bpy.utils.expose_bundled_modules()
from pxr import Sdf, Usd, UsdGeom, UsdShade, UsdSkel, UsdValidation  # noqa: E402

PROXIES = Usd.TraverseInstanceProxies()
MAPS = {kind: Texture(f"{kind}.png", puppets.png(9, 9, 9)) for kind in ("color", "normal", "emission", "finish")}
MAPPED = Material("Mapped", (0.5, 0.25, 1, 0.75), 0.5, 0.25, (2, 0, 0), True, MAPS)


def written(path, delivery, instanceable=True):
    finish(write_usd(path, delivery, instanceable))
    return Usd.Stage.Open(str(path))


def named(stage, name):
    return next(prim for prim in stage.Traverse() if prim.GetDisplayName() == name)


def meshes_of(prim):
    return [inner for inner in Usd.PrimRange(prim, PROXIES) if inner.IsA(UsdGeom.Mesh)]


def in_world(prim, points, frame):
    """In metres, with Z up."""
    stage, matrix = prim.GetStage(), np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(frame))
    points = (np.array(points) @ matrix[:3, :3] + matrix[3, :3]) * UsdGeom.GetStageMetersPerUnit(stage)
    return points[:, [0, 2, 1]] * (1, -1, 1) if UsdGeom.GetStageUpAxis(stage) == "Y" else points


def skinned(person, frame):
    cache, root, parts = UsdSkel.Cache(), UsdSkel.Root(person.GetChild(person.GetName())), []
    cache.Populate(root, PROXIES)
    (binding,) = cache.ComputeSkelBindings(root, PROXIES)
    moves = cache.GetSkelQuery(binding.GetSkeleton()).ComputeSkinningTransforms(frame)
    for target in binding.GetSkinningTargets():
        points = UsdGeom.Mesh(target.GetPrim()).GetPointsAttr().Get()
        assert target.ComputeSkinnedPoints(moves, points, frame)
        parts.append(in_world(binding.GetSkeleton().GetPrim(), points, frame))
    return np.vstack(parts)


def surface_of(prim):
    return UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]


def wearing(*worn):
    delivery = puppets.delivery(2)
    return dataclasses.replace(delivery, people=tuple(dataclasses.replace(who, worn=worn) for who in delivery.people))


@pytest.mark.parametrize(
    ("suffix", "space"), [(".usdc", Space("Z")), (".usda", Space("Y")), (".usd", Space("Z", 0.01)), (".usdz", Space())]
)
def test_usd_skins_the_vertices_to_their_places(tmp_path, suffix, space):
    delivery = puppets.delivery(space=space)
    stage = written(tmp_path / f"crowd{suffix}", delivery)
    assert (stage.GetStartTimeCode(), stage.GetEndTimeCode()) == (FIRST, LAST)
    assert stage.GetTimeCodesPerSecond() == delivery.rate
    for person in delivery.people:
        for frame in (person.first, 1033, 1040.25, person.last):
            expected = np.vstack([puppets.vertices(person, mesh, frame) for mesh, _ in person.worn])
            np.testing.assert_allclose(skinned(named(stage, person.name), frame), expected, atol=2e-4)
    (cup,), move = meshes_of(named(stage, "Cup 1")), puppets.matrix(delivery.items()[0].track, 14)
    found = in_world(cup, cup.GetAttribute("points").Get(), 1015)
    np.testing.assert_allclose(found, puppets.CUP.positions @ move[:3, :3].T + move[:3, 3], atol=1e-4)


@pytest.mark.parametrize("instanceable", [False, True])
@pytest.mark.parametrize("suffix", [".usdc", ".usdz"])
def test_usds_validators_find_nothing(tmp_path, suffix, instanceable):
    delivery = wearing(Worn(BODY, (MAPPED, GLASS)), Worn(puppets.HAT, (CLOTH,)))
    stage = written(tmp_path / f"crowd{suffix}", delivery, instanceable)
    validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
    assert len(validators) > 10
    assert [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(stage)] == []


def test_people_and_props_are_visible_only_in_their_lives(tmp_path):
    stage = written(tmp_path / "crowd.usdc", puppets.delivery())
    for name, life in (
        ("Walker 0", range(FIRST, LAST + 1)),
        ("Walker 1", range(1020, 1061)),
        ("Cup 1", range(1010, 1030)),
    ):
        mesh = UsdGeom.Imageable(meshes_of(named(stage, name))[0])
        assert [frame for frame in range(FIRST, LAST + 1) if mesh.ComputeVisibility(frame) != "invisible"] == list(life)


def test_people_who_look_alike_are_instances_and_points_are_written_once(tmp_path):
    stage = written(tmp_path / "crowd.usda", puppets.delivery(12))
    assert len(stage.GetPrototypes()) == 3  # two looks, and the cup
    assert sum(prim.IsInstance() for prim in stage.Traverse()) == 13
    assert len(written(tmp_path / "plain.usda", puppets.delivery(12), instanceable=False).GetPrototypes()) == 1
    assert [(tmp_path / name).read_text().count("point3f[] points") for name in ("crowd.usda", "plain.usda")] == [3, 3]


def test_a_shot_that_refers_to_the_crowd_has_its_motion_and_materials(tmp_path):
    delivery, shot = puppets.delivery(space=Space("Z")), Usd.Stage.CreateInMemory()
    finish(write_usd(tmp_path / "crowd.usdc", delivery))
    shot.SetTimeCodesPerSecond(delivery.rate)
    UsdGeom.SetStageMetersPerUnit(shot, 1), UsdGeom.SetStageUpAxis(shot, "Z")
    shot.DefinePrim("/Shot/Extras").GetReferences().AddReference(str(tmp_path / "crowd.usdc"))
    person = named(shot, "Walker 2")
    np.testing.assert_allclose(skinned(person, 1030), puppets.vertices(delivery.people[2], BODY, 1030), atol=2e-4)
    assert surface_of(meshes_of(person)[0].GetChild("Slot1")).GetInput("opacity").Get() == pytest.approx(0.4)


def test_maps_are_found_beside_the_file_and_multiply_their_values(tmp_path):
    stage = written(tmp_path / "my crowd é.usdc", wearing(Worn(BODY, (MAPPED, GLASS))))
    surface = surface_of(meshes_of(named(stage, "Walker 0"))[0].GetChild("Slot0"))
    for name, kind, output, scale in (
        ("diffuseColor", "color", "rgb", MAPPED.color),
        ("opacity", "color", "a", MAPPED.color),
        ("roughness", "finish", "g", (1, 0.5, 0.25, 1)),
        ("metallic", "finish", "b", (1, 0.5, 0.25, 1)),
        ("emissiveColor", "emission", "rgb", (2, 0, 0, 1)),
        ("normal", "normal", "rgb", (2, 2, 2, 1)),
    ):
        texture, source, _ = surface.GetInput(name).GetConnectedSource()
        assert (source, tuple(texture.GetInput("scale").Get())) == (output, scale)
        assert Path(texture.GetInput("file").Get().resolvedPath) == tmp_path / f"my crowd é_textures/{kind}.png"


def test_the_colors_of_vertices_are_multiplied_by_those_of_their_materials(tmp_path):
    painted = dataclasses.replace(BODY, colors=np.full((8, 4), 0.5, np.float32))
    stage = written(tmp_path / "crowd.usdc", wearing(Worn(painted, (CLOTH, GLASS))))
    (mesh,) = meshes_of(named(stage, "Walker 0"))
    reader = surface_of(mesh.GetChild("Slot1")).GetInput("diffuseColor").GetConnectedSource()[0]
    colors = UsdGeom.PrimvarsAPI(mesh).GetPrimvar(reader.GetInput("varname").Get()).Get()
    np.testing.assert_allclose(colors[7], (0.05, 0.1, 0.4))


def test_any_names_are_kept_as_text_on_prims_of_their_own(tmp_path):
    names = ['Say "hi"\\/.', "群衆", "行列", "1 é", "a b", "a_b_2", "a.b", "a/b"]
    stage = written(tmp_path / "crowd.usda", puppets.delivery(names=names))
    people = stage.GetPrimAtPath("/Crowd/People").GetChildren()
    assert [prim.GetDisplayName() for prim in people] == names
    assert [prim.GetAttribute("primvars:footfall_agent").Get() for prim in people] == list(range(8))
    skeleton = UsdSkel.Skeleton(people[3].GetPrimAtPath("_1_e/Skeleton"))
    assert tuple(skeleton.GetJointNamesAttr().Get()) == RIG.names
    assert skeleton.GetJointsAttr().Get()[3] == "Root/Hips/Arm_L/Hand_L"


@pytest.mark.parametrize("name", ["crowd.usdc", "crowd.usda", "crowd.usdz"])
def test_a_cancel_or_a_full_disk_leaves_earlier_files_as_they_were(tmp_path, name):
    assert_failures_harm_nothing(write_usd, tmp_path / name)


def test_a_blender_without_usd_writes_all_but_text_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pxr", None)
    monkeypatch.delitem(sys.modules, "footfall.scene.export.usd.text", raising=False)
    with pytest.raises(FootfallError, match=r"no Python module for USD.*export \.usdc"):
        finish(write_usd(tmp_path / "crowd.usda", puppets.delivery(1)))
    for name in ("crowd.usdc", "crowd.usdz"):
        finish(write_usd(tmp_path / name, puppets.delivery(1)))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["crowd.usdc", "crowd.usdz", "crowd_textures"]


@pytest.mark.parametrize("name", ["take[1].usda", "群 é @a@.usda", "A.USDA"])
def test_text_is_made_under_any_name_and_leaves_no_scratch(tmp_path, name):
    finish(write_usd(tmp_path / name, puppets.delivery(1)))
    assert (tmp_path / name).read_text("utf-8").startswith("#usda 1.0")
    assert {path.name for path in tmp_path.iterdir()} == {name, f"{name[:-5]}_textures"}


def test_a_file_can_be_edited_and_saved_by_usd(tmp_path):
    delivery = puppets.delivery()
    stage = written(tmp_path / "crowd.usdc", delivery)
    named(stage, "Walker 2").SetDisplayName("Hero")
    stage.Save()
    again = Usd.Stage.Open(Sdf.Layer.OpenAsAnonymous(str(tmp_path / "crowd.usdc")))
    expected = puppets.vertices(delivery.people[2], BODY, 1030)
    np.testing.assert_allclose(skinned(named(again, "Hero"), 1030), expected, atol=2e-4)


@pytest.mark.parametrize("count", [1, 2, 3, 4, 61, 62, 63, 64, 65, 700])
def test_usd_reads_back_any_tree_of_prims_with_its_values(tmp_path, count):
    """The counts put the tables' lengths on each side of where their encoding changes."""
    random, expected = np.random.default_rng(count), {}
    with (tmp_path / "tree.usdc").open("wb") as file, crate_in(file) as crate:
        prims = [("", crate.root)]
        for number in range(count):
            path, parent = prims[random.integers(len(prims))]
            prims.append((f"{path}/P{number}", prim := add_prim(parent, f"P{number}", "Scope")))
            if random.random() < 0.7:
                rows = random.normal(size=(random.integers(2, 5), random.integers(1, 400), 3)).astype(np.float16)
                put_rows(prim, "rows", HALF3.array, -2, rows)
                expected[f"{path}/P{number}.rows"] = rows
    layer, found = Sdf.Layer.FindOrOpen(str(tmp_path / "tree.usdc")), []
    layer.Traverse("/", found.append)
    assert sorted(map(str, found)) == sorted(["/", *(path for path, _ in prims[1:]), *expected])
    for path, rows in expected.items():
        assert layer.ListTimeSamplesForPath(path) == [at - 2 for at in range(len(rows))]
        np.testing.assert_array_equal([np.array(layer.QueryTimeSample(path, at - 2)) for at in range(len(rows))], rows)
