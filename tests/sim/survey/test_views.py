"""What the workbench draws, without a window."""

import numpy as np
import pytest
import shapely
from soups import block, joined, plane, ramp, scenery, terrain

from footfall.sim.layout import Layout, Link, Pin
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, HORSE
from footfall.sim.progress import finish
from footfall.sim.settings import LayoutSettings, LinkSettings
from footfall.sim.survey import sketches, views
from footfall.sim.survey.chart import chart_of, draping_steps, wall_tables
from footfall.sim.survey.framing import between, in_sight, on_screen, overlaps
from footfall.sim.survey.gaps import gaps_of
from footfall.sim.survey.palette import GRAY, RED
from footfall.sim.survey.picking import Picker
from footfall.sim.survey.storeys import storeys_of

# Two rooms with a door of 0.8 m between them, and a stage that is 1 m high in the second.
ROOMS = plane(-6, -4, 6, 4), block(-0.1, -5, 0.1, -0.4), block(-0.1, 0.4, 0.1, 5), block(2, -1, 4, 1, 0, 1)
WEST, EAST, STAGE = (-3, 0, 0), (3, 2.5, 0), (3, 0, 1)


def charted(profile=ADULT, soups=ROOMS, **more):
    layout = Layout(scenery(*soups), **more)
    floor = finish(floor_steps(layout, profile))
    return floor, chart_of(floor)


def test_a_door_joins_two_rooms_in_one_color_only_for_a_body_that_passes_it():
    for profile, count in ((ADULT, 2), (HORSE, 3)):
        floor, chart = charted(profile)
        colors = views.by_island(floor, chart).colors
        assert len(np.unique(colors[floor.cell_at([WEST, EAST, STAGE])], axis=0)) == count
        assert tuple(colors[floor.cell_at([(0, 2, 3)])[0]]) == GRAY  # the top of a wall


def test_the_chart_numbers_the_cells_that_are_kept():
    floor, chart = charted(pins=(Pin("Pin", np.array(STAGE, float), False),))
    middles = chart.outline.triangles.mean(axis=1) + floor.world.origin
    assert chart.numbers[chart.outline.cells].tolist() == floor.cell_at(middles).tolist()
    assert chart.areas.sum() == pytest.approx(floor.whole.area - 4, abs=0.05)


def test_the_level_runs_evenly_from_cells_to_islands():
    pillars = [block(x, y, x + 1, y + 1) for x in range(1, 30, 3) for y in range(1, 30, 3)]
    floor, chart = charted(soups=(plane(0, 0, 30, 30), *pillars))
    ground = floor.world.subdivision.cells["level"] < floor.world.subdivision.cells["level"].mean()
    counts = [len(set(views.by_level(floor, chart, share).groups[ground])) for share in (0, 0.25, 0.5, 0.75, 1)]
    assert (counts[0], counts[-1]) == (ground.sum(), 1)
    assert (np.diff(counts) < 0).all()


def test_bottlenecks_are_the_doors_and_not_corners_nooks_or_the_tops_of_walls():
    for profile in (ADULT, HORSE):
        floor = charted(profile, (*ROOMS, block(-7, 2, -4, 3.7), block(-7, 3, -5, 5)))[0]
        gaps = gaps_of(floor.world, profile.body.radius).under(1.5)
        assert set(gaps.widths.round(2)) == {0.8}
        assert set(gaps.passes) == {profile is ADULT}


def stopping_widths(*walls):
    """For the horse, which is 1 m wide, on a ground that the walls cut in two."""
    gaps = gaps_of(charted(HORSE, (plane(-6, -6, 6, 6), *walls))[0].world, HORSE.body.radius)
    return gaps.widths[~gaps.passes].astype(float).round(2).tolist()


def wall_with(*doors):
    ends = [-7, *(y for door in doors for y in door), 7]
    return [block(-0.1, low, 0.1, high) for low, high in zip(ends[::2], ends[1::2], strict=True)]


def test_each_door_that_stops_a_body_is_marked_once_and_a_slit_only_where_it_is_the_widest_way():
    assert stopping_widths(*wall_with((-4, -3.2), (-2, -1.3), (0, 0.2), (2, 4))) == [0.7, 0.8]
    assert stopping_widths(*wall_with((-4, -3.7), (0, 0.2))) == [0.3]


def test_a_long_narrow_way_is_marked_at_its_narrowest():
    teeth = [block(x, -0.45, x + 0.1, 0.45 - width) for x, width in ((-1, 0.8), (0, 0.6), (1, 0.7))]
    assert stopping_widths(block(-2, -7, 2, -0.45), block(-2, 0.45, 2, 7), *teeth) == [0.6]


def test_bottlenecks_are_those_of_the_heights_shown():
    floor = charted()[0]
    gaps, ground = gaps_of(floor.world, 0.25), -floor.world.origin[2]
    assert len(gaps.under(1, (ground - 1, ground + 1)).widths) == len(gaps.under(1).widths) > 0
    assert len(gaps.under(1, (ground + 1, ground + 9)).widths) == 0


def test_hills_are_draped_in_small_steps(monkeypatch):
    layout = Layout(scenery(terrain(40, 40, lambda x, y: 4 * np.sin(x / 4) * np.cos(y / 5))))
    piece = finish(floor_steps(layout, ADULT)).whole
    at_once = piece.outline()
    monkeypatch.setattr("footfall.sim.floor.outline.LINES_A_STEP", 20)
    assert len(list(draping_steps(piece))) > (len(at_once.walls) + len(at_once.portals)) / 20
    assert all(map(np.array_equal, finish(draping_steps(piece)), at_once))


def test_the_wall_tables_lead_from_any_cell_to_every_wall_of_its_island():
    floor = charted()[0]
    cells, rows = wall_tables(floor.world)
    waiting, seen, walls = [tuple(cells[floor.cell_at([WEST])[0], :2])], set(), []
    while waiting:
        seen.add(span := waiting.pop())
        for ends, beyond in rows.reshape(-1, 2, 4)[int(span[0]) : int(span[1])]:
            walls += [ends.reshape(2, 2)] * int(beyond[1] == 0)
            waiting += {tuple(beyond[:2])} - seen - {(0, 0)}
    points = np.array([(-5, 3, 0), (0, 0.1, 0), (4.7, 0, 0)])
    distances = shapely.distance(shapely.multilinestrings(walls), shapely.points(floor.local(points)[:, :2]))
    assert distances == pytest.approx([1, 0.3, 0.7], abs=0.01)


def test_storeys_are_large_floors_and_roofs_and_not_landings_ramps_or_tables():
    floors = plane(0, 0, 20, 20), plane(0, 0, 20, 10, 3.2), plane(0, 0, 8, 8, 7), ramp(0, 0, 20, 20, 15, 20)
    vertices, triangles = joined(*floors, plane(0, 0, 3, 3, 1.6), plane(0, 0, 1, 2, 12), ramp(0, 0, 20, 5, 0, 3.2))
    storeys = storeys_of(vertices[triangles])
    assert [storey.level for storey in storeys] == pytest.approx([0, 3.2, 7, 15])
    assert [storey.high for storey in storeys] == pytest.approx([2.7, 6.5, 14.5, 22])
    vertices, triangles = joined(plane(0, 0, 1, 1, 5))
    assert storeys_of(vertices[triangles]) == [(5, 4.5, 7)]


def test_a_small_tower_has_small_storeys():
    vertices, triangles = joined(plane(0, 0, 4, 4), plane(0, 0, 2, 2, 3), plane(0, 0, 1, 1, 6))
    assert [storey.level for storey in storeys_of(vertices[triangles])] == pytest.approx([0, 3])


def test_links_are_told_apart():
    start, end = np.array([3, 1.5, 0.0]), np.array([3, 0.6, 1.0])
    links = (
        Link("Up", start, end, LinkSettings("LADDER", two_way=False)),
        Link("Far", start, end + 50),
        Link("Pond", start, end, LinkSettings("SWIM")),
    )
    floor, _ = charted(links=links, settings=LayoutSettings(drops=True))
    own, unused = sketches.own_links(floor), sketches.unused_links(floor)
    assert [name.text for name in own.names] == ["Up (Ladder)"]
    assert own.lines[sketches.PARTS :, 0] + floor.world.origin == pytest.approx(np.tile(end, (4, 1)), abs=0.01)
    assert [name[1:] for name in unused.names] == [("Far: broken", RED), ("Pond: not for Adult", GRAY)]
    assert sketches.generated_links(floor).legend[0].text == f"Generated drops, dashed: {len(floor.links.rows) - 1}"


def test_a_ray_meets_hills_where_their_formula_says():
    def height(x, y):
        return np.sin(x / 5) + np.cos(y / 7)

    picker, random = Picker(scenery(terrain(40, 80, height), plane(-99, -99, 99, 99, -5))), np.random.default_rng(1)
    middle = picker.scenery.vertices[:-4].mean(axis=0)
    for slant in (np.zeros(2), *random.uniform(-0.4, 0.4, (30, 2))):
        points, normals, owners = picker.hits(middle + np.array([0, 0, 20]), np.r_[slant, -1])
        assert points[0, 2] == pytest.approx(height(*points[0, :2]), abs=0.01)
        assert (owners[0], owners[-1], *normals[-1]) == (0, 1, 0, 0, 1)
    assert len(picker.hits(middle + np.array([0, 0, 20]), np.array([0, 0, 1.0])).points) == 0


def test_lines_are_cut_to_a_range_of_heights():
    lines = np.array([[(0, 0, 0), (4, 0, 4)], [(0, 1, 2), (5, 1, 2)], [(0, 0, 5), (1, 1, 6)]], float)
    assert between(lines, 1, 3).tolist() == [[[1, 0, 1], [3, 0, 3]], lines[1].tolist()]
    assert between(lines, -np.inf, np.inf).tolist() == lines.tolist()


def test_a_point_behind_a_wall_is_out_of_sight_and_one_on_it_is_not():
    matrix = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -2], [0, 0, -1, 0]], float)  # clipped from 1 m
    buffer = np.ones((10, 20), np.float32)
    buffer[:, :10] = 1 - 1 / 5  # a wall 5 m away, over the left half
    points = np.array([(-1, 0, -3), (-1, 0, -5.1), (-1, 0, -7), (1, 0, -7), (0, 0, 2)], float)
    assert in_sight(points, matrix, buffer).tolist() == [True, True, False, True, False]


def test_labels_behind_the_eye_or_on_each_other_are_known():
    matrix = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, -1], [0, 0, -1, 0]], float)
    pixels, depths = on_screen(np.array([(1, 0, -2), (0, 0, 2), (9, 0, -2)], float), matrix, (200, 100))
    assert (*pixels[0], *depths) == (150, 50, 2, np.inf, np.inf)
    assert [overlaps((0, 0, 2, 2), [box]) for box in ((1, 1, 3, 3), (2, 0, 4, 2))] == [True, False]
