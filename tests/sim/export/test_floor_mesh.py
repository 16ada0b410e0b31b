import numpy as np
import pytest
import shapely
from meshes import assert_sound, disagreements, islands_of, points_on, rim_clearances, rim_of
from soups import block, joined, moved, paved, plane, polygon, prism, scenery, staircase, terrain

from footfall.sim import FootfallError, build_floor, floor_mesh
from footfall.sim.areas import plan_areas
from footfall.sim.layout import Area, Layout
from footfall.sim.navigation import floor_steps
from footfall.sim.profiles import ADULT, HORSE
from footfall.sim.progress import finish


def plan_of(mesh, chosen=slice(None)):
    return shapely.union_all(shapely.polygons(mesh.vertices[mesh.triangles[chosen]][..., :2]))


def errors_of(mesh):
    points = points_on(mesh, 20_000)[0]
    return np.abs(mesh.floor.height_at(points) - points[:, 2])


def clutter(seed, count=25):
    """Turned boxes of all heights on a slab: curbs, tables and walls."""
    random, soups = np.random.default_rng(seed), [plane(0, 0, 12, 12)]
    for x, y, width, depth, height, angle in random.uniform(
        (0, 0, 0.05, 0.05, 0, 0), (12, 12, 3, 2, 1.2, 7), (count, 6)
    ):
        vertices, triangles = block(0, 0, width, depth, 0, height)
        soups.append((moved(vertices, angle, (x, y, 0)), triangles))
    return soups


def painted(soups, areas, count):
    world = scenery(*soups)
    world = type(world)(**{**vars(world), "areas": np.array(areas, np.int32)[world.owners]})
    return finish(floor_steps(Layout(world, tuple(Area(f"Area {index}") for index in range(count))), ADULT))


def assert_faithful(mesh):
    assert_sound(mesh)
    clearances = rim_clearances(mesh)
    assert clearances.min() > mesh.radius - 1e-4
    assert clearances.max() < mesh.radius + 0.1
    assert disagreements(mesh)[0] == 0


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("radius", [0.1, 0.25, 0.6])
def test_one_storey_is_its_outline_less_the_radius(seed, radius):
    random = np.random.default_rng(seed)
    holes = [
        shapely.convex_hull(shapely.multipoints(at + random.random((4, 2)) * 2)) for at in random.random((25, 2)) * 14
    ]
    area = shapely.box(0, 0, 15, 15).difference(shapely.union_all(holes))
    mesh = floor_mesh(build_floor(*paved(area)), radius)
    assert_faithful(mesh)
    world = mesh.floor.world  # its walls are straightened, and the tips of holes are bridged
    area = shapely.union_all(shapely.polygons(world.outline().triangles + world.origin), grid_size=1e-7)
    area, plan = area.buffer(1e-5), plan_of(mesh)
    assert plan.difference(area.buffer(1e-4 - radius, quad_segs=32)).area < 1e-9
    assert area.buffer(-radius - 0.07).difference(plan).area < 1e-3
    assert plan.area == pytest.approx(plan_areas(mesh.vertices[mesh.triangles]).sum())


@pytest.mark.parametrize("seed", range(8))
def test_cluttered_floors_keep_their_areas_and_join_what_paths_join(seed):
    soups = clutter(seed)
    mesh = floor_mesh(painted(soups, np.arange(len(soups)) % 3 - 1, 2), 0.1 + 0.04 * seed)
    assert_faithful(mesh)
    assert errors_of(mesh).max() < 0.1 + 0.35
    points, triangles = points_on(mesh, 5000)
    assert (
        mesh.floor.world.subdivision.cells["area"][mesh.floor.cell_at(points)] == mesh.areas[triangles]
    ).mean() > 0.995
    assert len(set(zip(mesh.islands, islands_of(mesh.triangles), strict=True))) == mesh.islands.max() + 1


def test_a_room_with_a_pillar_takes_few_triangles_and_the_radius_is_the_profiles():
    mesh = floor_mesh(build_floor(*paved(shapely.box(0, 0, 10, 10) - shapely.box(4, 4, 6, 6))))
    assert (mesh.radius, len(mesh.triangles)) == (0.25, 12)
    assert floor_mesh(build_floor(*plane(0, 0, 4, 4), HORSE)).vertices[:, 0].min() == pytest.approx(0.5, abs=1e-3)


@pytest.mark.parametrize("skew", [0, 0.2, 0.39, 1.0])
@pytest.mark.parametrize(("spare", "islands"), [(-0.002, 2), (0.002, 1), (0.02, 1)])
def test_a_gap_between_corners_is_open_exactly_when_the_body_fits(skew, spare, islands):
    x, y = (0.5 + spare) * np.sin(skew), (0.5 + spare) * np.cos(skew)
    area = shapely.box(-4, -4, 4, 4) - shapely.box(-1, -5, 0, 0) - shapely.box(x, y, x + 1, 5)
    floor = build_floor(*paved(area.buffer(-0.0005, join_style="mitre")))
    mesh = floor_mesh(floor)
    assert_faithful(mesh)
    assert len(set(islands_of(mesh.triangles))) == islands


def test_a_catwalk_exactly_as_wide_as_the_body_is_open():
    mesh = floor_mesh(build_floor(*joined(plane(0, 0, 3, 3), plane(3, 1, 9, 1.5), plane(9, 0, 12, 3))))
    assert_faithful(mesh)
    assert len(set(islands_of(mesh.triangles))) == 1


def test_a_spiral_is_not_shrunk_by_the_ledges_of_its_other_turns():
    def rim(step, radius):
        return radius * np.cos(step * np.pi / 12), radius * np.sin(step * np.pi / 12), 0.125 * step

    turns = [polygon(rim(k, 0.03), rim(k, 2), rim(k + 1, 2), rim(k + 1, 0.03)) for k in range(60)]
    treads = [(np.c_[points[:, :2], np.full(4, points[0, 2])], faces) for points, faces in turns]
    mesh = floor_mesh(build_floor(*joined(*treads)))
    assert_faithful(mesh)
    assert mesh.islands.max() == 0
    assert np.ptp(mesh.vertices[:, 2]) > 7


def test_a_deck_leaves_the_ground_under_its_edge():
    mesh = floor_mesh(build_floor(*joined(plane(0, 0, 10, 10), block(3, 3, 7, 7, 2.8, 3))))
    low = mesh.vertices[mesh.triangles[:, 0], 2] < 1
    assert [plan_of(mesh, low).area, plan_of(mesh, ~low).area] == pytest.approx([9.5**2, 3.5**2], abs=0.03)


def test_stairs_become_a_ramp_within_half_a_riser():
    mesh = floor_mesh(build_floor(*joined(plane(-5, 0, 0, 2), staircase(0, 0, 2, 20), block(6, 0, 11, 2, 0, 3.4))))
    assert_faithful(mesh)
    assert errors_of(mesh).max() < 0.1 + 0.17 / 2 + 1e-3
    assert len(mesh.triangles) < 60


@pytest.mark.parametrize("error", [0.02, 0.2])
def test_hills_are_followed_to_the_given_error(error):
    soup = terrain(30, 90, lambda x, y: np.sin(x / 3) * np.cos(y / 4))
    mesh = floor_mesh(build_floor(*soup), error=error)
    assert_faithful(mesh)
    assert error / 2 < errors_of(mesh).max() < error + 0.002
    assert len(mesh.triangles) < 60 / error


def test_a_round_column_far_from_the_origin_keeps_its_distance():
    ring = [(5 + np.cos(turn), 5 + np.sin(turn)) for turn in np.arange(48) * np.pi / 24]
    vertices, triangles = joined(plane(0, 0, 10, 10), prism(ring, 0, 3))
    mesh = floor_mesh(build_floor(moved(vertices, 0, (1e5, -1e5, 50)), triangles))
    assert_faithful(mesh)
    ground = rim_of(mesh).mean(axis=1) - (1e5 + 5, -1e5 + 5, 50)
    assert np.hypot(*ground[ground[:, 2] < 1, :2].T).min() == pytest.approx(1.25, abs=0.015)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"radius": 1.5}, '"Adult" fits nowhere'),
        ({"radius": -1}, "Radius is -1"),
        ({"radius": np.nan}, "Radius is nan"),
        ({"error": 0}, "Height Error is 0"),
    ],
)
def test_a_wrong_radius_or_error_is_named(options, message):
    with pytest.raises(FootfallError, match=message):
        floor_mesh(build_floor(*plane(0, 0, 2, 2)), **options)
