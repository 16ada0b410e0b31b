"""The city demo, on a small plan."""

import numpy as np
from sets import simulated

from footfall.demos import city
from footfall.demos.city_houses import plot_houses
from footfall.demos.city_plan import area_of, cross, crossings_of, lay_out, sides_of
from footfall.demos.city_set import CURB, PAINT
from footfall.scene import store


def test_the_full_plan_has_all_its_houses_and_crossings_that_join_every_block():
    random = np.random.default_rng(city.PLAN_SEED)
    blocks = lay_out(city.SIZE, random)
    houses = plot_houses([block.front for block in blocks[1:]], city.BUILDINGS, random)
    assert len(houses) == 2600
    assert all(area_of(np.r_[wing.street, wing.yard[::-1]]) > 0 for house in houses for wing in house)
    ends = np.array(crossings_of(blocks))
    holds = [(cross(sides_of(block.curb), ends[..., None] - block.curb) > -1e-6).all(axis=-1) for block in blocks]
    assert (np.sum(holds, axis=0) == 1).all()
    pairs, reached = np.argmax(holds, axis=0), np.array([0])
    for _ in blocks:
        reached = np.unique(pairs[np.isin(pairs, reached).any(axis=1)])
    assert len(reached) == len(blocks)


def test_people_keep_to_pavements_and_cross_at_the_zebras(scene):
    city.build(scene, seed=0, size=240, buildings=120, people=120)
    scene.frame_end = 24 * 40
    tracks = simulated().positions
    simulation = store.simulation_of(scene)
    assert (simulation.people, simulation.warnings) == (120, ())
    strides, heights = np.linalg.norm(np.diff(tracks[..., :2], axis=0), axis=2), tracks[1:, :, 2]
    pavement, crossing, road = (strides[abs(heights - level) < 0.002].sum() for level in (CURB, PAINT, 0))
    assert pavement > 3 * crossing > 0
    assert road < 0.25 * crossing
