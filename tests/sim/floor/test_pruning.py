"""Keeping and dropping islands."""

import numpy as np
import pytest
from soups import block, plane

from footfall.sim.errors import FootfallError
from footfall.sim.floor.cells import NONE
from footfall.sim.floor.pruning import pruned
from footfall.sim.layout import Layout, Link, Pin
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.settings import LayoutSettings

# A table of 1 m2, a roof of 9 m2, a yard of 20 m2 and the ground.
TABLE, ROOF, YARD, GROUND = SPOTS = np.array([(1.5, 1.5, 0.8), (6, 6, 4), (14, 2, 0), (3, 3, 0)])
SET = block(1, 1, 2, 2, 0, 0.8), block(5, 5, 8, 8, 0, 4), plane(12, 0, 16, 5), plane(0, 0, 10, 10), plane(0, 2.5, 10, 4)


def layout_of(floor, links=(), pins=(), **settings):
    return Layout(floor.scenery, (), tuple(links), tuple(pins), LayoutSettings(**settings))


@pytest.mark.parametrize("areas", [None, [NONE, 0, 1, NONE, 1]])
@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"least_island": 2}, [0, 1, 1, 1]),
        ({"least_island": 1000}, [0, 0, 0, 1]),
        ({"pins": [Pin("Pin", ROOF + np.array([0, 0, 0.5]), False)]}, [1, 0, 1, 1]),
        ({"pins": [Pin("Pin", GROUND, False)]}, [1, 1, 1, 0]),
        ({"kept_only": True, "pins": [Pin("Pin", TABLE, True)]}, [1, 0, 0, 1]),
        ({"kept_only": True, "links": [Link("Ladder", np.array([4.8, 6, 4]), YARD)]}, [0, 1, 1, 1]),
    ],
)
def test_the_islands_that_are_kept_are_as_they_were(build, areas, options, kept):
    floor, kept = build(*SET, anchors=[GROUND], areas=areas), np.array(kept, bool)
    before = floor.cells[floor.locate(*SPOTS)[0]]
    piece, notes = pruned(floor.piece, layout_of(floor, **options))
    floor.adopt(piece)
    cells, heights = floor.locate(*SPOTS)
    np.testing.assert_allclose(heights, np.where(kept, SPOTS[:, 2], np.nan))
    assert floor.cells["area"][cells[kept]].tolist() == before["area"][kept].tolist()
    assert sorted(floor.cells["island"][cells[kept]]) == list(range(kept.sum()))
    assert piece.area == pytest.approx(kept @ [1, 9, 20, 90], abs=0.1)
    assert set(piece.outline().cells) == set(range(len(floor.cells)))
    assert (piece.subdivision is piece.plain) == (areas is None)
    assert not notes


def test_a_pin_off_the_floor_is_named_and_changes_nothing(build):
    floor = build(*SET)
    pins = Pin("Stray", np.array([11, 2, 0]), False), Pin("Lost", np.full(3, np.nan), True)
    piece, notes = pruned(floor.piece, layout_of(floor, pins=pins))
    assert piece is floor.piece
    assert ['"Stray"' in notes[0], '"Lost"' in notes[1]] == [True, True]


def test_dropping_everything_is_an_error(build):
    floor = build(*SET)
    with pytest.raises(FootfallError, match="Drop the Rest"):
        pruned(floor.piece, layout_of(floor, kept_only=True))


def test_a_floor_keeps_its_whole_piece_and_the_notes(build):
    layout, pieces = layout_of(build(*SET), pins=[Pin("Stray", np.array([11, 2, 0]), True)], least_island=10), {}
    floor = finish(floor_steps(layout, ADULT, pieces))
    assert list(pieces.values()) == [floor.whole]
    assert floor.whole.area - floor.world.area == pytest.approx(10, abs=0.1)
    assert "Stray" in floor.notes[0]
