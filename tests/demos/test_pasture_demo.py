"""The pasture demo shows a whole day's activities in its minute, whatever the seed."""

import bpy
import numpy as np
import pytest
from sets import simulated

from footfall.demos import pasture
from footfall.scene.write.grassed import GRAZED
from footfall.sim.activity import Activities
from footfall.sim.grazing import Activity


def activities_in(recording):
    activities, (times, agents) = Activities(recording), np.indices((60, len(recording.agents))).reshape(2, -1)
    return {activities.names[index] for index in activities.at(times.astype(float), agents)}


@pytest.mark.parametrize("seed", [0, 11])
def test_some_graze_drink_ruminate_and_rest_and_a_leader_takes_others_to_water(scene, seed):
    pasture.build(scene, seed)
    recording = simulated()
    assert activities_in(recording) >= {"graze", "drink", "ruminate", "rest"}
    entries = recording.grazing.entries[recording.grazing.entries["time"] > 0]
    leaders, followers, drinkers = (
        set(entries["animal"][entries["activity"] == one]) for one in (Activity.LEAD, Activity.FOLLOW, Activity.DRINK)
    )
    assert leaders and len(followers & drinkers) >= 5
    is_lamb, places = recording.agents["crowd"] == 1, recording.positions[-1]
    assert np.median(np.linalg.norm(places[is_lamb] - places[~is_lamb][: pasture.LAMBS], axis=1)) < 4


def test_the_demo_menu_adds_it_and_its_ground_shows_the_grazing(scene):
    bpy.ops.footfall.add_demo(demo="pasture")
    added = bpy.context.scene
    added.frame_end = 12
    simulated()
    bpy.ops.footfall.write_grass()
    ground = added.footfall.pasture.ground.evaluated_get(bpy.context.evaluated_depsgraph_get())
    assert np.ptp([one.value for one in ground.data.attributes[GRAZED].data]) > 0.1
    assert (added.name, len(scene.objects), scene.footfall.pasture.ground) == ("Pasture", 0, None)
