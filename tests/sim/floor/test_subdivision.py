"""The cells of random floors against independent answers."""

import numpy as np
import pytest
import shapely
import triangle
from soups import block, joined, moved, paved, plane, prism, sheet, staircase, terrain

from footfall.sim.floor import build as stages
from footfall.sim.floor import parts, tiles
from footfall.sim.floor.cells import NONE
from footfall.sim.floor.surface import ground_heights

SIZE = 14


def cluttered(seed, count=28):
    """A square with random pillars and thin walls, and its free ground as a polygon."""
    random = np.random.default_rng(seed)
    soups, shapes = [plane(0, 0, SIZE, SIZE)], []
    for middle in random.uniform(0, SIZE, (count, 2)):
        if random.random() < 0.3:
            ends = middle + random.uniform(-3, 3, (2, 2))
            soups.append(sheet(*ends))
            shapes.append(shapely.LineString(ends).buffer(0.001))
        else:
            shapes.append(
                shapely.orient_polygons(shapely.MultiPoint(middle + random.uniform(-1.3, 1.3, (5, 2))).convex_hull)
            )
            soups.append(prism(shapes[-1].exterior.coords[:-1], -1, 30))
    return joined(*soups), shapely.box(0, 0, SIZE, SIZE).difference(shapely.union_all(shapes))


def polygons_of(floor):
    return shapely.polygons(shapely.linearrings(floor.starts + floor.piece.origin[:2], indices=floor.homes))


def ground_of(floor):
    return polygons_of(floor)[np.abs(floor.cells["level"] + floor.piece.origin[2]) < 0.01]


@pytest.mark.parametrize("seed", range(8))
def test_the_cells_tile_the_free_ground(build, seed):
    soup, free = cluttered(seed)
    cells = ground_of(build(soup))
    union = shapely.union_all(cells)
    assert free.buffer(0.012).covers(union)
    assert union.buffer(0.014).covers(free.buffer(-0.05).buffer(0.05))
    assert shapely.area(cells).sum() == pytest.approx(union.area, abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_a_body_passes_exactly_when_the_portals_are_wide_enough(build, seed):
    soup, _ = cluttered(seed)
    floor = build(soup)
    walls = (floor.edges["twin"] == NONE) & (np.abs(floor.edges["az"] + floor.piece.origin[2]) < 0.01)
    lines = shapely.multilinestrings(np.stack([floor.starts, floor.ends], axis=1)[walls] + floor.piece.origin[:2])
    ground, outcomes = shapely.union_all(ground_of(floor)), set()
    for width in (0.15, 0.3, 0.5, 0.8, 1.2):
        looser, tighter = (
            shapely.get_parts(ground.difference(lines.buffer(width / 2 + slack, 32))) for slack in (-0.001, 0.001)
        )
        spots = shapely.point_on_surface(tighter[shapely.area(tighter) > 1e-4])
        points = np.c_[shapely.get_coordinates(spots), np.zeros(len(spots))]
        rooms = shapely.contains(looser[:, None], spots).argmax(axis=0)
        for first, second in zip(*np.triu_indices(len(spots), 1), strict=True):
            if rooms[first] != rooms[second]:
                assert floor.widest(points[first], points[second]) < width
                outcomes.add(False)
        for room in tighter[shapely.area(tighter) > 0.1]:
            corners = shapely.get_coordinates(room)
            for other in corners[:: len(corners) // 4]:
                assert floor.widest((*corners[len(corners) // 7], 0), (*other, 0)) >= width
                outcomes.add(True)
    assert outcomes == {False, True}


def circumcenters(corners):
    sides = corners[:, 1:] - corners[:, :1]
    centers = corners[:, 0] + np.linalg.solve(2 * sides, (sides**2).sum(axis=2, keepdims=True))[:, :, 0]
    return centers[np.argsort(centers @ (1, np.e))]


@pytest.mark.parametrize("seed", range(6))
def test_the_triangulation_is_the_one_that_triangle_finds(build, monkeypatch, seed):
    random = np.random.default_rng(seed)
    holes = [(x, y) for x in range(2, 20, 3) for y in range(2, 20, 3)]
    turns = np.arange(5) * 2 * np.pi / 5
    rings = [hole + np.c_[np.cos(turns), np.sin(turns)] * random.uniform(0.3, 1.3, (5, 2)) for hole in holes]
    shell = np.array([(0, 0), (19, 0), (19, 19), (0, 19)]) + random.uniform(-0.3, 0.3, (4, 2))
    meshes, merged = [], stages.merged
    monkeypatch.setattr(stages, "merged", lambda mesh: meshes.append(mesh) or merged(mesh))
    origin = build(paved(shapely.Polygon(shell, rings))).piece.origin
    edges, vertices = meshes[0][:2]
    used, ours = np.unique(edges["origin"], return_inverse=True)
    ours = ours.reshape(-1, 3)
    walls = np.c_[ours.ravel(), np.roll(ours, -1, axis=1).ravel()][edges["twin"] == NONE]
    plan = np.c_[vertices["x"], vertices["y"]][used]
    theirs = triangle.triangulate({"vertices": plan, "segments": walls, "holes": holes - origin[:2]}, "p")["triangles"]
    assert len(ours) > 200
    # Two corners and their feet lie on one circle, where either diagonal is right, so compare the circles.
    np.testing.assert_allclose(circumcenters(plan[ours]), circumcenters(plan[theirs]), rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_no_two_cells_are_left_that_the_rule_would_merge(build, seed):
    floor = build(cluttered(seed)[0])
    cells, portals = polygons_of(floor), floor.edges["twin"] != NONE
    widest = np.zeros(len(cells))
    np.maximum.at(widest, floor.homes[portals], floor.edges["width"][portals])
    here, there, widths = floor.homes[portals], floor.edges["beyond"][portals], floor.edges["width"][portals]
    candidates = (widths >= widest[here]) & (widths >= widest[there])
    unions = shapely.union(cells[here[candidates]], cells[there[candidates]])
    assert len(unions) > 10
    assert (shapely.area(shapely.convex_hull(unions)) - shapely.area(unions) > 1e-12).all()


def building(storeys, seed):
    random, soups = np.random.default_rng(seed), []
    for z in 3.06 * np.arange(storeys):
        soups += [block(0, 0, 12, 8, z - 0.2, z), block(0, 8, 2, 9.5, z - 0.2, z), block(7.4, 8, 12, 9.5, z - 0.2, z)]
        soups += [block(2 + 0.3 * k, 8, 2.3 + 0.3 * k, 9.5, z + 0.17 * k, z + 0.17 * k + 0.17) for k in range(18)]
        for x, y, top, angle in random.uniform((2, 1, 0.1, 0), (10, 5, 2.5, 7), (8, 4)):
            vertices, triangles = block(0, 0, 0.9, 0.5, z, z + top)
            soups.append((moved(vertices, angle, (x, y, 0)), triangles))
    return joined(*soups)


@pytest.mark.parametrize("angle", [0, 0.4, np.pi / 4])
def test_seams_between_tiles_leave_no_trace(build, monkeypatch, angle):
    vertices, triangles = building(5, seed=1)
    soup = moved(vertices, angle), triangles
    monkeypatch.setattr(tiles, "MOST_LAYERED", 10**9)
    whole = build(soup)
    for module, name, value in ((tiles, "MOST_LAYERED", 20), (tiles, "MOST_SEGMENTS", 30), (parts, "FEW", 4)):
        monkeypatch.setattr(module, name, value)
    tiled = build(soup)
    assert len(tiled.piece.atlas.corners) != len(whole.piece.atlas.corners)
    assert (tiled.islands, tiled.holes()) == (whole.islands, whole.holes())
    assert tiled.piece.area == pytest.approx(whole.piece.area, abs=0.3)
    assert tiled.widest(*moved([(1, 8.7, 0), (1, 8.7, 12.24)], angle)) > 1.2


@pytest.mark.parametrize("seed", range(4))
def test_every_point_of_a_cell_has_ground(build, seed):
    random = np.random.default_rng(seed)
    hills = terrain(SIZE, 30, lambda x, y: 0.8 * np.sin(x / 2 + seed) * np.cos(y / 3))
    floor = build(hills, cluttered(seed, 12)[0], staircase(2, 3, 4.5, 16, bottom=-0.5), plane(6.83, 2, 12, 9, 2.3))
    edges = random.integers(len(floor.edges), size=4000)
    weights, cells = random.dirichlet([0.5] * 3, len(edges)), floor.homes[edges]
    corners = np.stack([floor.starts[edges], floor.ends[edges], floor.starts[floor.cells["first"][cells]]], axis=1)
    points = np.c_[np.einsum("nk,nkd->nd", weights, corners), floor.edges["az"][edges]]
    assert np.isfinite(ground_heights(floor.piece.surface, points, 3.0)).all()
