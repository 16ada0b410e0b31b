import dataclasses

import numpy as np
import pytest
import shapely
from crowding import area_place, spot_place
from directed import HALL, acting, empty, placed, thing
from probing import gaps, probe
from soups import block, joined, plane, sheet, terrain

from footfall.sim.directing.senses.marks import EYES
from footfall.sim.directions import Who
from footfall.sim.profiles import CHILD

ALL_OVER = area_place(-9, -5, 9, 5)


def standing(x, y, z=0.0, key=0, **settings):
    return acting(source=spot_place(x, y, z), goal=spot_place(x, y, z), walks=False, count=1, key=key, **settings)


def is_clear(corners, start, end):
    """By solving for the crossing of each triangle's plane."""
    sides = np.stack(
        [corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], (start - end) + 0 * corners[:, 0]], 2
    )
    is_met = np.abs(np.linalg.det(sides)) > 1e-12
    u, v, t = np.linalg.solve(sides[is_met], (start - corners[is_met, 0])[..., None])[..., 0].T
    return not ((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (t < 1)).any()


def test_neighbors_are_those_of_a_brute_force_search_as_people_come_and_go():
    late = acting(source=area_place(5, -4, 9, 4), goal=spot_place(2, 0), count=15, key=4, entry=3)
    found = probe(
        acting(source=ALL_OVER, count=40),
        late,
        given={"late": Who(4), "nobody": Who(7)},
        numbers={
            "count": "count(anyone, 3)",
            "late": "count(late, 5)",
            "dense": "density",
            "all": "count(anyone)",
            "far": "distance(late)",
        }
        | {"none": "distance(nobody) + count(nobody)"},
        targets={"near": "nearest(anyone, 1.5)", "own": "nearest(my_crowd)", "nobody": "nearest(nobody)"},
        seconds=6,
    )
    crowds = found.recording.agents["crowd"]
    assert (found.is_there[0] & ~found.is_there[-1]).any()
    for step in range(0, len(found.is_there), 7):
        apart, at = gaps(found.recording, step), found.is_there[step]
        assert (found["count"][step] == (apart <= 3).sum(axis=1))[at].all()
        assert (found["all"][step][at] == at.sum() - 1).all()
        assert (found["late"][step] == (apart[:, crowds == 4] <= 5).sum(axis=1))[at].all()
        assert np.allclose(found["dense"][step][at], (apart <= 2).sum(axis=1)[at] / (4 * np.pi))
        assert np.allclose(found["far"][step][at], apart[:, crowds == 4].min(axis=1)[at], atol=1e-4)
        for name, some in (
            ("near", np.where(apart <= 1.5, apart, np.inf)),
            ("own", np.where(crowds == crowds[:, None], apart, np.inf)),
        ):
            assert found[name][step][at].tolist() == [row.argmin() if row.min() < np.inf else None for row in some[at]]
    assert np.isinf(found["none"][found.is_there]).all()
    assert set(found["nobody"].ravel()) == {None}


def test_distance_is_to_the_turned_bounds_of_the_nearest_object():
    spots = np.random.default_rng(1).uniform([-9, -5, 0], [9, 5, 3], (30, 3))
    tables = [thing(f"T{n}", placed(block(-1, -0.2, 1, 0.2, 0.7, 0.8), *spot)) for n, spot in enumerate(spots)]
    outlines = [shapely.multipoints(table.points[:, :2]).convex_hull for table in tables]
    found = probe(
        acting(source=ALL_OVER, count=40),
        given={
            "tables": tables,
            "lamp": thing("Lamp", block(-50, -50, 50, 50, 4, 5)),
            "cart": empty("Cart", (0, 0, 0), (8, 0, 0)),
        },
        numbers={name: f"distance({name})" for name in ("tables", "lamp", "cart", "None", "goal")}
        | {"count": "count(tables, 2)", "bearing": "bearing(cart)", "ahead": "ahead(cart)"},
        seconds=1,
    )
    points, headings = found.recording.positions[15], found.recording.headings[15]
    apart, at = shapely.distance(shapely.points(points[:, None, :2]), outlines), found.is_there[15]
    assert np.allclose(found["tables"][15][at], apart.min(axis=1)[at], atol=0.02)
    assert ((apart <= 1.98).sum(axis=1) <= found["count"][15])[at].all()
    assert ((apart <= 2.02).sum(axis=1) >= found["count"][15])[at].all()
    assert np.allclose(found["lamp"][15][at], 4 - found.recording.agents["height"][at])
    assert np.allclose(found["cart"][15][at], np.linalg.norm(points - [4, 0, 0], axis=1)[at], atol=1e-4)
    assert np.allclose(found["goal"][15][at], np.linalg.norm(points - [9, 0, 0], axis=1)[at], atol=1e-4)
    assert np.isinf(found["None"][15][at]).all()
    turns = np.angle((4 - points[:, 0] - 1j * points[:, 1]) / np.exp(1j * headings))
    assert np.allclose(found["bearing"][15][at], np.degrees(turns[at]), atol=0.01)
    assert (found["ahead"][15] == (np.cos(turns) > 0))[at].all()


@pytest.mark.parametrize("is_hilly", [False, True])
def test_sight_is_that_of_rays_at_every_triangle_between_storeys_and_profiles(is_hilly):
    hill = terrain(10, 10, lambda x, y: 2.2 * np.sin(x * np.pi / 10) ** 2)
    ground = (
        [hill]
        if is_hilly
        else [HALL, plane(0, 0, 10, 6, 3), sheet((-3, -6), (-3, 1)), block(2, -4, 3, -1), block(-7, 0, -5, 1, 0, 0.5)]
    )
    places = (
        [area_place(0, 0, 1, 10), area_place(9, 0, 10, 10)]
        if is_hilly
        else [ALL_OVER, ALL_OVER, area_place(1, 1, 9, 5, 3)]
    )
    crowds = [acting(source=place, goal=place, count=8, key=key, arrival="STAY") for key, place in enumerate(places)]
    crowds[1] = dataclasses.replace(crowds[1], profile=CHILD)
    count = 8 * len(crowds)
    found = probe(
        *crowds,
        ground=ground,
        numbers={f"{other}": f"sees(item(anyone, {other}), 12, 240)" for other in range(count)},
        targets={"seen": "seen(anyone, 12, 240)", "by": "seen_by(anyone, 12, 240)"},
        seconds=1,
    )
    (vertices, triangles), recording = joined(*ground), found.recording
    eyes = recording.positions[-1] + EYES * recording.agents["height"][:, None] * [0, 0, 1]
    is_open = np.array([[is_clear(vertices[triangles], one, other) for other in eyes] for one in eyes])
    offsets, apart = (eyes - eyes[:, None]) @ [1, 1j, 0], gaps(recording, -1)
    is_faced = np.abs(np.angle(offsets / np.exp(1j * recording.headings[-1])[:, None])) <= np.radians(120)
    expected, is_other = is_open & is_faced & (apart <= 12), ~np.eye(count, dtype=bool)
    assert expected.any()
    assert (~is_open & is_faced & (apart <= 12)).any()
    assert (np.column_stack([found[f"{other}"][-1] for other in range(count)]) == expected)[is_other].all()
    for name, is_seen in (("seen", expected), ("by", expected.T)):
        some = np.where(is_seen, apart, np.inf)
        assert found[name][-1].tolist() == [row.argmin() if row.min() < np.inf else None for row in some]


def test_works_on_walls_and_plinths_are_seen_over_a_bench_and_not_from_behind_the_wall():
    picture, statue = placed(block(0.01, -0.6, 0.04, 0.6, 1.2, 2), 0, 0, 0.6), block(2.9, -3.1, 3.1, -2.9, 1, 1.4)
    wall, plinth = placed(sheet((0, -5), (0, 5)), 0, 0, 0.6), block(2.7, -3.3, 3.3, -2.7, 0, 1)
    wall = joined(wall, sheet((-2, -3), (6, -5)))
    found = probe(
        standing(5, 1),
        standing(-3, -4.5, key=1),
        ground=[HALL, wall, picture, plinth, statue, block(3.5, -2, 4, 3, 0, 0.5)],
        given={
            "picture": thing("Picture", picture),
            "statue": thing("Statue", statue),
            "spot": empty("Spot", (1, 1, 0)),
        },
        numbers={name: f"sees({name}, angle=360)" for name in ("picture", "statue", "spot", "None")}
        | {"near": "sees(picture, 3, 360)"},
        seconds=0.1,
    )
    assert [found[name][0].tolist() for name in ("picture", "statue", "spot")] == [[1, 0]] * 3
    assert not found["None"].any()
    assert not found["near"].any()
