import numpy as np
import pytest

from footfall.sim.device_settings import DoorSettings
from footfall.sim.doorways import openness
from footfall.sim.recording import AGENT, Recording


@pytest.mark.parametrize("seed", range(20))
def test_a_door_is_fully_open_for_anyone_in_it_and_never_jerks(seed):
    random = np.random.default_rng(seed)
    rate, fps, door = 5, 60, DoorSettings(range=0.5, opening=random.uniform(0.5, 3), stay=random.uniform(0, 1))
    speeds, moments = random.uniform(1, 9, 6), random.uniform(0, 40, 6)
    offsets = np.zeros((40 * rate + 1, 6, 3), np.float32)
    offsets[..., 1] = (np.arange(len(offsets))[:, None] / rate - moments) * speeds
    recording = Recording(rate, np.zeros(3), offsets, offsets[..., 0], np.zeros(6, AGENT), {})
    shares = openness(recording, np.eye(4), door, fps)
    ways = (np.arange(len(shares))[:, None] / fps - moments) * speeds
    assert shares[(np.abs(ways) < 0.4).any(axis=1)] == pytest.approx(1)
    assert shares.min() == 0
    assert np.abs(np.diff(shares, 2)).max() * (fps * door.opening) ** 2 < 12
