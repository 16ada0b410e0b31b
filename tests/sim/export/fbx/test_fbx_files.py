"""Both layouts are whole or absent, grow linearly, and leave others' files alone."""

import json
from dataclasses import replace

import puppets
import pytest
from disks import room_for

from footfall.sim.errors import FootfallError
from footfall.sim.export.fbx.split import write_split_fbx
from footfall.sim.export.fbx.whole import write_fbx
from footfall.sim.progress import finish

both = pytest.mark.parametrize("write", [write_fbx, write_split_fbx])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def split(folder, **options):
    made = finish(write_split_fbx(folder / "crowd.fbx", puppets.delivery(**options)))
    return made, json.loads((made / "placements.json").read_bytes())


@both
@pytest.mark.parametrize("has_earlier", [False, True])
def test_a_cancel_at_any_step_leaves_all_as_it_was(tmp_path, write, has_earlier):
    if has_earlier:
        finish(write(tmp_path / "crowd.fbx", puppets.delivery(5, rate=30)))
    before = contents(tmp_path)
    for steps in range(1, 5):
        work = write(tmp_path / "crowd.fbx", puppets.delivery())
        for _ in range(steps):
            next(work)
        work.close()
        assert contents(tmp_path) == before


@both
def test_a_full_disk_and_a_missing_folder_are_named_and_harm_nothing(tmp_path, write):
    finish(write(tmp_path / "crowd.fbx", puppets.delivery(5, rate=30)))
    before = contents(tmp_path)
    with room_for(18_000), pytest.raises(FootfallError, match=r"Cannot write .*crowd.*too large"):
        finish(write(tmp_path / "crowd.fbx", puppets.delivery()))
    with pytest.raises(FootfallError, match=r"Cannot write .*missing"):
        finish(write(tmp_path / "missing" / "crowd.fbx", puppets.delivery()))
    assert contents(tmp_path) == before


@both
def test_size_is_linear_and_a_second_export_is_the_same(tmp_path, write):
    sizes = []
    for count in (10, 50, 200, 10):
        finish(write(tmp_path / "crowd.fbx", puppets.delivery(count)))
        sizes.append(sum(len(data or b"") for data in contents(tmp_path).values()))
    assert (sizes[2] - sizes[1]) / 150 == pytest.approx((sizes[1] - sizes[0]) / 40, rel=0.01)
    assert sizes[3] == sizes[0]


def test_the_list_says_who_wears_what_and_when(tmp_path):
    folder, listed = split(tmp_path)
    assert listed["characters"] == [{"name": "Puppet", "file": "Puppet.fbx", "parts": ["Body", "Hat"]}]
    second = listed["people"][1]
    assert second["parts"] == {"Body": ["Cloth", "Glass"], "Hat": ["Glass"]}
    assert [second[key] for key in ("agent", "character", "first", "last")] == [1, "Puppet", 1020, 1060]
    assert (second["position"], listed["people"][0]["size"]) == (pytest.approx([1, 0, -2]), pytest.approx(1.1))
    (cloth,) = [material for material in listed["materials"] if material["name"] == "Cloth"]
    assert (folder / cloth["maps"]["color"]).read_bytes() == puppets.CLOTH.maps["color"].data
    assert {*listed["files"], "placements.json"} == contents(folder).keys()
    assert listed["props"] in listed["files"]


def test_a_smaller_export_removes_only_its_own_unchanged_files(tmp_path):
    folder, _ = split(tmp_path, count=5)
    for name in ("Puppet@Walker 4.fbx", "Puppet@Mine.fbx"):
        (folder / name).write_bytes(b"an animator's")
    _, listed = split(tmp_path, count=2)
    assert contents(folder).keys() - listed["files"].keys() == {
        "placements.json",
        "Puppet@Walker 4.fbx",
        "Puppet@Mine.fbx",
    }
    assert len(listed["people"]) == 2


@pytest.mark.parametrize("name", ["Puppet@Walker 1.fbx", "Puppet@Walker 2.fbx", "placements.json"])
def test_a_changed_or_foreign_file_in_the_way_is_named_and_kept(tmp_path, name):
    folder, _ = split(tmp_path, count=2)
    (folder / name).write_bytes(b"[1]")
    before = contents(tmp_path)
    with pytest.raises(FootfallError, match=name):
        split(tmp_path, count=3)
    assert contents(tmp_path) == before


def test_any_names_are_kept_in_the_list_and_get_files_of_their_own(tmp_path):
    names = ["a/b", "a.b", "A_B", "a_b (2)", "..", 'Zoë "群"', "群" * 200]
    folder, listed = split(tmp_path, names=names)
    assert [person["name"] for person in listed["people"]] == names
    files = [person["animation"] for person in listed["people"]]
    assert len({file.casefold() for file in files}) == len(names)
    assert all((folder / file).parent == folder and (folder / file).is_file() for file in files)


@both
def test_one_frame_and_no_props_can_be_written(tmp_path, write):
    delivery = replace(puppets.delivery(), first=7, last=7, people=(puppets.person(1, "Still", 7, 7),), items=tuple)
    finish(write(tmp_path / "crowd.fbx", delivery))
    assert any(b"AnimCurveNode" in (data or b"") for data in contents(tmp_path).values())
