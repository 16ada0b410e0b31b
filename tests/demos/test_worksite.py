import numpy as np
import pytest
from sets import simulated

from footfall.demos import worksite
from footfall.demos.worksite_machines import CAGE_FLOOR, PLANK
from footfall.demos.worksite_set import BRICKS, FIRST_FLOOR, HOIST_GAP, LANE, ROOF, STAIR_GAP, TRENCH
from footfall.demos.worksite_truck import MIDDLE, TIPPING


def places_of(scene, name, seconds):
    """Where Blender has an object at each of some times."""
    places = []
    for time in seconds:
        frame, rest = divmod(scene.frame_start + time * scene.render.fps, 1)
        scene.frame_set(int(frame), subframe=rest)
        places.append(scene.objects[name].matrix_world.translation[:])
    return np.array(places)


def test_workers_cross_the_plank_climb_the_stair_ride_the_hoist_and_go_round_the_crates(scene):
    worksite.build(scene, seed=0)
    recording = simulated()
    assert [problem.message for problem in recording.problems] == []
    tracks, times = recording.positions, np.arange(len(recording.positions)) / recording.rate
    of = {name: tracks[:, recording.agents["crowd"] == key] for key, name in recording.crowds.items()}

    is_over = (tracks[..., 0] > TRENCH[0]) & (tracks[..., 0] < TRENCH[1])
    assert is_over.any(axis=0).sum() >= 28
    assert worksite.PLANK_LANDS - 0.5 < times[is_over.any(axis=1)][0] < worksite.PLANK_LANDS + 3
    assert np.abs(tracks[is_over][:, 1]).max() < PLANK[1] / 2
    assert tracks[is_over][:, 2] == pytest.approx(PLANK[2], abs=0.01)

    climbers = of["Bricklayers"]
    is_climbing = np.abs(climbers[..., 2] - FIRST_FLOOR / 2) < 0.5
    assert is_climbing.any(axis=0).all() and climbers[-1, :, 2] == pytest.approx(FIRST_FLOOR, abs=0.01)
    assert climbers[is_climbing & (times > worksite.STAIR_DOCKS)[:, None]][:, 1] == pytest.approx(
        np.mean(STAIR_GAP), abs=np.ptp(STAIR_GAP) / 2
    )

    assert of["Roofers"][-1, :, 2] == pytest.approx(ROOF, abs=0.01) and np.isnan(of["Off Shift"][-1]).all()
    riders = np.concatenate([of["Roofers"], of["Off Shift"]], axis=1)
    samples, rows = np.nonzero((riders[..., 2] > 3 * CAGE_FLOOR) & (riders[..., 2] < ROOF - 0.1))
    assert len(np.unique(rows)) == riders.shape[1]
    assert riders[samples, rows, 0] == pytest.approx(np.mean(HOIST_GAP), abs=np.ptp(HOIST_GAP) / 2)
    samples, rows = samples[::20], rows[::20]
    assert riders[samples, rows, 2] == pytest.approx(places_of(scene, "Hoist", times[samples])[:, 2], abs=0.02)

    crates = np.concatenate([places_of(scene, f"Crate {number}", times[-1:]) for number in range(1, 9)])
    assert (crates[:, 1] < LANE[1] + 0.5).sum() >= 6
    laborers, has_tipped = of["Laborers"], (times > worksite.TRUCK_TIPS + TIPPING + 2)[:, None]
    is_passing = np.abs(laborers[..., 0] - MIDDLE) < 0.5
    assert (is_passing & ~has_tipped & (laborers[..., 1] > LANE[0])).any(axis=0).sum() >= 2
    assert (is_passing & has_tipped).any(axis=0).sum() >= 8
    assert (laborers[is_passing & has_tipped][:, 1] < BRICKS[0]).all()
