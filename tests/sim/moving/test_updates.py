import numpy as np
import pytest
import shapely
import soups
from crowding import cluttered_room, level, points_in
from stirring import crate, floor_with, mover, pose, put, still_floor

from footfall.sim.layout import Area, Layout, Volume
from footfall.sim.moving import live
from footfall.sim.navigation import floor_steps
from footfall.sim.paths import stand
from footfall.sim.paths.search import NEVER, Method
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.settings import AreaSettings

SIDE = 20


def set_of(seed, is_zoned):
    """A cluttered room with a platform, and a function that builds its floor with more things in it."""
    random = np.random.default_rng(seed)
    area = cluttered_room(random, SIDE, 14)
    roads = [soups.block(x, -1, x + 2.5, SIDE + 1, -1, 1) for x in random.uniform(0, SIDE, 2 * is_zoned)]
    volumes = tuple(Volume("Road", 0, points[faces]) for points, faces in roads)

    def build(*more):
        scenery = soups.scenery(soups.paved(area), soups.block(-6, 0, 0, SIDE, -1, 0.55), *more, volumes=volumes)
        return finish(floor_steps(Layout(scenery, (Area("Road", AreaSettings(3)),)), ADULT))

    return random, area, build


def anywhere(random):
    return pose(*random.uniform(0, SIDE, 2), 0, random.uniform(0, 7)) if random.random() < 0.9 else None


def lengths(floor, starts, goals):
    return np.array([path.length if path else np.nan for path in floor.find_paths(starts, goals)])


def check_cells(floor):
    for layer in (floor.plain, floor.zoned):
        (cells, edges), alive = layer.subdivision, np.flatnonzero(layer.is_alive[layer.homes])
        alive = alive[(alive >= cells["first"][layer.homes[alive]]) & (alive < cells["end"][layer.homes[alive]])]
        portals = alive[edges["twin"][alive] >= 0]
        own, twins = edges[portals], edges[edges["twin"][portals]]
        assert layer.is_alive[own["beyond"]].all()
        assert (twins["twin"] == portals).all()
        assert (twins["beyond"] == layer.homes[portals]).all()
        assert np.abs(np.c_[own["ax"] - twins["bx"], own["ay"] - twins["by"]]).max() < 1e-9
    assert all((cut.sides >= 0).all() for laid in floor.laid.values() for cut in (laid.inlay.plain, laid.inlay.zoned))


@pytest.mark.parametrize("is_zoned", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_after_any_moves_the_floor_is_that_of_a_start_from_nothing(seed, is_zoned, monkeypatch):
    monkeypatch.setattr(live, "SPARE", 1500)  # so that the room for inlays is used over again
    random, area, build = set_of(seed, is_zoned)
    sizes = np.c_[random.uniform(0.5, 4, (10, 2)), random.choice([0.1, 0.3, 0.6, 1.2, 2.5], 10)]
    things, still = [mover(f"Crate {number}", crate(*size)) for number, size in enumerate(sizes)], build()
    floor, poses = floor_with(still, *things), [anywhere(random) for _ in things]
    for _ in range(6):
        for _ in range(8):
            for number in random.choice(len(things), random.integers(1, 4)):
                poses[number] = anywhere(random)
            put(floor, *poses)
            floor.planner.network(0.25)
        check_cells(floor)
        anew = live.live_floor(still, things)
        put(anew, *poses)
        starts, goals = (level(points_in(random, area, 60)) for _ in range(2))
        goals[:10] = -3, 10, 0.55
        found = lengths(floor, starts, goals)
        assert found == pytest.approx(lengths(anew, starts, goals), nan_ok=True, rel=0.03 if is_zoned else 0.005)
        assert (np.isfinite(found) == floor.reaches(starts, goals)).all()


@pytest.mark.parametrize("is_zoned", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_floor_is_that_of_a_build_with_the_things_as_scenery(seed, is_zoned):
    """They are too tall to stride between at one height, which only the changing floor allows."""
    random, area, build = set_of(seed, is_zoned)
    things = [
        mover("Crate", crate(*random.uniform(0.5, 4, 2), height)) for height in (0.1, 0.2, 0.8, 1.3, 2, 2.5, 3, 4)
    ]
    floor, alike, ratios = floor_with(build(), *things), [], []
    for _ in range(5):
        poses = [pose(*random.uniform(3, SIDE - 3, 2), 0, random.uniform(0, 7)) for _ in things]
        put(floor, *poses)
        whole = build(
            *((one.vertices @ at[:3, :3].T + at[:3, 3], one.triangles) for one, at in zip(things, poses, strict=True))
        )
        starts, goals = (level(points_in(random, area, 80)) for _ in range(2))
        found, true = lengths(floor, starts, goals), lengths(whole, starts, goals)
        alike += (np.isnan(found) == np.isnan(true)).tolist()
        ratios += (found / true)[np.isfinite(found / true)].tolist()
    assert np.mean(alike) > 0.99
    assert np.percentile(np.abs(np.subtract(ratios, 1)), 90) < (0.03 if is_zoned else 0.005)


@pytest.mark.parametrize("seed", range(3))
def test_a_plan_on_the_mended_hierarchy_costs_what_a_flat_search_does(seed):
    random, area, build = set_of(seed, True)
    floor = floor_with(build(), *(mover("Crate", crate(1, 2), (0, *random.uniform(0, SIDE, 2))) for _ in range(3)))
    ends = [stand(floor.world, floor.local(level(points_in(random, area, 200))), 0.25) for _ in range(2)]
    rows = (ends[0].cells >= 0) & (ends[1].cells >= 0)
    ends, network = [type(end)(end.cells[rows], end.points[rows]) for end in ends], floor.planner.network(0.25)
    flat, layered = (network.search(*ends, 0.25, Method.A_STAR, is_flat).rows["cost"] for is_flat in (True, False))
    assert (flat < NEVER).sum() > 100
    assert (flat == layered).all()


def test_a_move_rebuilds_only_the_cells_that_it_touches():
    pillars = [shapely.box(x, y, x + 1, y + 1) for x in range(3, 90, 4) for y in range(3, 90, 4)]
    still = still_floor(soups.paved(shapely.box(0, 0, 92, 92).difference(shapely.union_all(pillars))))
    floor = floor_with(still, mover("Near", crate(), (0, 5.5, 5.5)), mover("Far", crate(), (0, 53.5, 53.5)))
    floor.zoned.news()
    (inlay,) = put(floor, pose(5.6, 5.5), pose(53.5, 53.5))
    touched = np.unique(floor.zoned.news()[0])
    assert list(inlay.knot.movers) == [0]
    assert len(touched) < 60 < len(still.world.subdivision.cells) / 8
    assert put(floor, pose(5.6, 5.5), pose(53.5, 53.5)) == []


@pytest.mark.parametrize("seed", range(3))
def test_tumbling_crates_on_rough_ground_and_storeys_leave_no_seam_open(seed):
    random, ground = np.random.default_rng(seed), soups.terrain(SIDE, 20, lambda x, y: 0.1 * np.sin(x) * np.cos(y / 2))
    still = still_floor(ground, soups.staircase(3, 0, 2, 15), soups.block(7.5, 0, SIDE, SIDE, 2.35, 2.55))
    things = []
    for storey in 2.55 * (np.arange(12) % 2):
        start = np.r_[random.uniform(-1, SIDE + 1, 2), storey, random.uniform(0, 7), 0]
        end = start + random.uniform(-1, 1, 5) * (2, 2, 0.3, 1, 2)
        things.append(mover("Crate", crate(*random.uniform(0.3, 2, 3)), (0, *start), (random.uniform(1, 3), *end)))
    floor = floor_with(still, *things)
    starts, goals = (level(random.uniform(0, SIDE, (30, 2)), height) for height in (0, 2.55))
    for time in np.arange(0.25, 3.5, 0.25):
        floor.place(floor.fleet.at(time))
        check_cells(floor)
        anew = live.LiveFloor(still, floor.fleet, floor.assembly.yard)
        anew.place(floor.fleet.at(time))
        assert lengths(floor, starts, goals) == pytest.approx(lengths(anew, starts, goals), nan_ok=True, rel=0.005)
