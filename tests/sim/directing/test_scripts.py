import re
from pathlib import Path

import numpy as np
import pytest
from directed import acting, behavior, empty, staged, visits

from footfall.sim.behavior.vocabulary import WORDS

DOCS = Path(__file__).parents[3] / "docs"


def blocks(page, language=""):
    found = re.findall(r"```(\w*)\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    return "\n".join(code for marked, code in found if marked == language)


def test_the_manuals_script_makes_people_step_aside(scripts):
    exec(blocks("vocabulary.md", "python"), {"__name__": "script"})
    crowd = acting(behavior("make_room", line=empty("Line", (-2, 0, 0))), count=1)
    recording = staged(crowd, text=blocks("vocabulary.md"), seconds=20)
    (began, _), (ended, state) = visits(recording, "make_room")[1:]
    start, end = recording.positions[[round(10 * began), round(10 * ended)], 0]
    assert (state, start[0]) == ("over", pytest.approx(-2, abs=0.2))
    assert end[1] - start[1] == pytest.approx(3, abs=0.6)


def test_the_manuals_machines_run():
    crowd = acting(behavior("stroll"), behavior("hail", key=2, whom=empty("Friend", (2, 0, 1.6))), walks=False, count=3)
    recording = staged(crowd, text=blocks("language.md"), seconds=15)
    assert "waving" in [state for _, state in visits(recording, "hail")]
    assert np.median(recording.sample(np.arange(2.0, 12)).speeds) == pytest.approx(0.9, abs=0.05)


def test_the_manual_lists_every_sense_and_action():
    listed = re.findall(r"^\| `(\w+)", (DOCS / "vocabulary.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert {name for name, word in WORDS.items() if word.is_built_in} <= set(listed)
