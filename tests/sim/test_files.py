"""A set of files is written whole or not at all."""

from pathlib import Path

import pytest

from footfall.sim.errors import FootfallError
from footfall.sim.files import whole_files


def contents(folder: Path) -> dict[str, bytes | None]:
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in folder.rglob("*")}


def write(folder: Path, *names: str) -> None:
    with whole_files() as files:
        files.make_folder(folder / "inner")
        files.stale.append(folder / "stale")
        for name in names:
            with files.open(folder / name) as file:
                file.write(b"new")


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    for name in ("first", "stale", "other"):
        (tmp_path / name).write_bytes(b"old")
    (tmp_path / "taken").mkdir()
    return tmp_path


def test_a_set_takes_the_place_of_the_earlier_one(folder):
    write(folder, "first", "inner/second")
    assert contents(folder) == {"first": b"new", "inner": None, "inner/second": b"new", "other": b"old", "taken": None}


@pytest.mark.parametrize("last", ["missing/third", "taken"])
def test_a_failure_in_writing_or_in_placing_leaves_all_as_it_was(folder, last):
    before = contents(folder)
    with pytest.raises(FootfallError, match=last):
        write(folder, "first", "inner/second", last)
    assert contents(folder) == before
