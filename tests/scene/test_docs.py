"""The pages for artists agree with the code."""

import re
import runpy
from pathlib import Path

import bpy
import pytest

ROOT = Path(__file__).parents[2]


def test_the_settings_page_has_the_tables_that_the_code_gives():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "tools" / "settings_page.py"))["with_tables"](page) == page
    assert all(
        f"table: {kind}Settings -->\n| Setting" in page
        for kind in ("Body", "Area", "Link", "Layout", "Crowd", "Steering")
    )


@pytest.mark.parametrize(
    ("name", "row"), [("behaviors.md", "| `walk` | 1 | Walk to"), ("vocabulary.md", "| `go(place")]
)
def test_the_pages_on_behaviors_have_the_library_and_the_vocabulary_as_they_are(name, row):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    assert runpy.run_path(str(ROOT / "tools" / "settings_page.py"))["with_tables"](page) == page
    assert row in page


def test_the_scripting_examples_run_and_every_operator_is_listed(scene, tmp_path, monkeypatch):
    page = (ROOT / "docs" / "scripting.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["positions"].shape[1:] == (12, 3)
    assert (tmp_path / "tracks.csv").exists()
    assert [name for name in dir(bpy.ops.footfall) if f"`{name}(" not in page] == []
