"""The apartment's story, and where its glass is in the bake."""

import bpy
import numpy as np
import pytest
from crowding import least_distance
from minded import actions_of
from sets import simulated
from tables import assert_coherent, uses_of

from footfall.demos import apartment
from footfall.demos.apartment_furniture import GLASS_HEIGHT, SPOUT, UNITS, WORKTOP
from footfall.scene.write.baked import PART
from footfall.sim.acts import Deed
from footfall.sim.thoughts import Event


@pytest.mark.parametrize(("seed", "planner"), [(0, "SELECT"), (1, "SELECT"), (2, "SELECT"), (3, "GOAP")])
def test_both_search_and_drink_in_turn_from_the_one_glass(scene, seed, planner):
    apartment.build(scene, seed)
    for crowd in scene.footfall.crowds:
        crowd.mind.planner = planner
    recording = simulated()
    assert recording.problems == ()
    first, second = np.sort(uses_of(recording, "DRINK"), order="start")["agent"]
    assert first != second
    assert "look_for" in actions_of(recording, Event.CHOSE, first)
    assert {"look_for", "wait_for"} <= set(actions_of(recording, Event.CHOSE, second))
    assert (recording.acts["deed"] == Deed.PUT).sum() == 2
    assert_coherent(recording)
    assert least_distance(recording) > 0.4


def test_the_baked_glass_goes_under_the_spout_and_ends_on_the_worktop(scene):
    apartment.build(scene, 0)
    recording = simulated()
    bpy.ops.footfall.bake()

    def glass_at(seconds):
        scene.frame_set(scene.frame_start + round(seconds * scene.render.fps))
        (glass,) = (one for one in scene.objects if one.get(PART, one.name) == "Glass" and not one.hide_render)
        points = np.array([glass.matrix_world @ vertex.co for vertex in glass.data.vertices])
        return (points.min(axis=0) + points.max(axis=0)) / 2

    fills = recording.acts[recording.acts["deed"] == Deed.REACH]
    assert len(fills) == 2
    for fill in fills:
        x, y, z = SPOUT - glass_at((fill["start"] + fill["end"]) / 2)
        assert np.hypot(x, y) < 0.02 and 0 < z - GLASS_HEIGHT / 2 < 0.05
    x, _, z = glass_at(apartment.SECONDS - 1)
    assert x > UNITS + 0.04 and z - GLASS_HEIGHT / 2 == pytest.approx(WORKTOP, abs=0.002)
