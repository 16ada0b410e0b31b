"""The stadium demo, with four rows in each tier."""

import bpy
import numpy as np
from sets import simulated

from footfall.demos import stadium
from footfall.demos.stadium_bowl import TIERS
from footfall.scene import store
from footfall.scene.read.cast import bake_digest
from footfall.sim.acts import Deed

LOW_TIERS = tuple(tier._replace(rows=4) for tier in TIERS)


def test_they_watch_and_wave_until_the_goal_and_then_take_it_as_their_side_does(scene):
    stadium.build(scene, 0, LOW_TIERS, share=0.02)
    recording, goal = simulated(), stadium.GOAL_SECONDS
    acts, agents = recording.acts, recording.agents
    crowds = np.array([recording.crowds[key] for key in agents["crowd"]])
    assert store.simulation_of(scene).warnings == ()
    assert np.isin(crowds, ("Reds", "Blues")).sum() == 0.02 * 30_000 == (acts["deed"] == Deed.SIT).sum()

    def playing(role):
        return acts[(acts["deed"] == Deed.PLAY) & (acts["cue"] == recording.cues.index(role))]

    for role, side in (("CHEER", "Reds"), ("DISMAY", "Blues")):
        own = playing(role)
        assert all(name.endswith(side) for name in crowds[own["agent"]]) and len(own) > 0.9 * (crowds == side).sum()
        assert goal <= own["start"].min() < own["start"].max() - 0.4 < goal + 2
    risen = acts["agent"][(acts["deed"] == Deed.RISE) & (acts["start"] < goal + 2.5) & (acts["end"] > goal + 2.5)]
    assert (crowds[risen] == "Reds").sum() > 0.9 * (crowds == "Reds").sum()
    assert 0.1 < (crowds[risen] == "Blues").sum() / (crowds == "Blues").sum() < 0.3

    looks = acts[(acts["deed"] == Deed.LOOK) & np.isin(crowds[acts["agent"]], ("Reds", "Blues"))]
    assert 0.8 < ((looks["start"] < 3) & (looks["end"] > 3)).sum() / 600 < 0.97
    assert (looks["target"] == 0).all() and np.ptp(looks["lag"]) > 0.25 and np.ptp(recording.targets[0, :, 0]) > 40

    waves = playing("HANDS_UP")
    plan = recording.positions[0, :, :2] @ (1, 1j)
    lengths = np.angle(plan[waves["agent"]]) % (2 * np.pi) * abs(plan[agents["is_stranded"]]).mean()
    phases = np.exp(2j * np.pi * (waves["start"] - lengths / 12) / stadium.WAVE_SECONDS)
    assert len(waves) > 250 and set(crowds[waves["agent"]]) == {"Reds", "Blues"} and abs(phases.mean()) > 0.99

    climbs = np.ptp(recording.positions[:, np.char.endswith(crowds, "Stairs"), 2], axis=0)
    assert climbs.max() > 0.3


def test_team_colors_make_the_bake_stale_and_not_the_simulation(scene):
    bpy.ops.footfall.add_crowd(count=3)
    team, digests = scene.footfall.crowds[0].team, [bake_digest(scene)]
    simulated()
    before = store.simulation_of(scene).shot_digest
    for name, value in (("share", 1), ("first", (0, 1, 0)), ("second", (0, 1, 0))):
        setattr(team, name, value)
        digests.append(bake_digest(scene))
    simulated()
    assert len(set(digests)) == 4 and store.simulation_of(scene).shot_digest == before
    scene.frame_end = 3
    bpy.ops.footfall.bake()
    slots = [slot for thing in scene.objects for slot in thing.material_slots if " Top " in slot.material.name]
    assert len(slots) == 3
    assert all(slot.material.diffuse_color[0] == 0 and slot.material.diffuse_color[1] > 0.5 for slot in slots)
