import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector
from sets import simulated

from footfall.demos import station
from footfall.demos.station_set import BENCHES, DECK, DESK_FRONT, DESKS, ESCALATOR, GATE_LINE, GATES, TRACK
from footfall.demos.station_train import SIDE, SLIDING
from footfall.sim.thoughts import Event


def is_seen(scene, feet):
    """Whether the camera has a clear line to the chest of one who stands there."""
    chest, eye = Vector(feet) + Vector((0, 0, 1.2)), scene.camera.location
    x, y, _ = world_to_camera_view(scene, scene.camera, chest)
    way, graph = chest - eye, bpy.context.evaluated_depsgraph_get()
    return 0 < x < 1 and 0 < y < 1 and not scene.ray_cast(graph, eye, way.normalized(), distance=way.length)[0]


def test_the_station_is_busy_from_the_start_and_its_train_unloads_and_carries_people_away(scene):
    station.build(scene, seed=0)
    scene.frame_set(scene.frame_start)
    recording = simulated()
    assert [problem.message for problem in recording.problems] == []
    tracks, agents = recording.positions, recording.agents
    keys = {name: key for key, name in recording.crowds.items()}
    of = {name: tracks[:, agents["crowd"] == key] for name, key in keys.items()}
    assert sum(is_seen(scene, feet) for feet in tracks[0] if np.isfinite(feet[0])) > 100

    for index, (first, last) in enumerate(agents[["first", "last"]].tolist()):
        ends = [sample for sample in (first, last) if 0 < sample < len(tracks) - 1 and last >= first]
        assert not any(is_seen(scene, tracks[sample, index]) for sample in ends)

    shut = round((station.DOORS_SHUT + SLIDING) * recording.rate)
    assert (of["Off the Train"][0, :, 1] > SIDE).all() and not (of["Off the Train"][shut:, :, 1] > TRACK).any()
    assert (of["Off the Train"][..., 2] < 0.1).any(axis=0).sum() > 65
    assert (of["Boarding"][0, :, 1] < TRACK).all() and (of["Boarding"][shut:, :, 1] > SIDE).all()
    scene.frame_set(scene.frame_start + station.SECONDS * scene.render.fps)
    gone = scene.objects["Train"].matrix_world.translation
    assert gone.x < -45
    strays = np.linalg.norm(of["Boarding"][-1] - of["Boarding"][shut] - gone, axis=1)
    assert np.median(strays) < 0.01 and strays.max() < 3  # a few are still on their way to a place in the car

    riders = of["Up the Escalator"]
    is_halfway = np.abs(riders[..., 2] - DECK / 2) < 1
    assert is_halfway.any(axis=0).sum() >= 10
    assert riders[is_halfway][:, 0] == pytest.approx(sum(ESCALATOR) / 2, abs=0.3)
    speeds = np.diff(riders[..., 1], axis=0)[is_halfway[1:]] * recording.rate
    assert speeds == pytest.approx(scene.objects["Escalator"].footfall_device.escalator.speed, abs=0.02)

    in_gates = tracks[(np.abs(tracks[..., 0] - GATE_LINE) < 0.3) & (tracks[..., 2] < 0.1)]
    assert len(np.unique(np.digitize(in_gates[:, 1], GATES))) >= 6
    buyers = of["Travelers"][-1]
    is_in_line = (np.abs(buyers[:, :1] - DESKS).min(axis=1) < 0.2) & (buyers[:, 1] > DESK_FRONT - 5)
    assert is_in_line.sum() >= 6
    thoughts, travelers = recording.thoughts.thoughts, np.flatnonzero(agents["crowd"] == keys["Travelers"])
    needy, served = (thoughts["agent"][thoughts["event"] == event] for event in (Event.CHOSE, Event.SUCCEEDED))
    are_through = travelers[(of["Travelers"][..., 0] > GATE_LINE).any(axis=0)]
    assert not np.isin(are_through, np.setdiff1d(needy, served)).any()
    assert min(np.isin(are_through, served).sum(), np.isin(are_through, needy, invert=True).sum()) >= 3
    assert np.linalg.norm(of["Resting"][0, :, None, :2] - BENCHES, axis=2).min(axis=1) == pytest.approx(0, abs=1.3)
    assert (agents["party"] > 0).mean() > 0.2
