import numpy as np
import pytest

from footfall.sim import FootfallError, Recording, recording
from footfall.sim.recording import AGENT, Problem


def circling(samples=600):
    """One agent on a circle of 5 m at 1 m/s throughout, and one on a line from sample 10 to 20."""
    angles = np.arange(samples) / 50
    offsets, headings = np.full((samples, 2, 3), np.nan, np.float32), np.full((samples, 2), np.nan, np.float32)
    offsets[:, 0], headings[:, 0] = 5 * np.c_[np.cos(angles), np.sin(angles), 0 * angles], angles + np.pi / 2
    offsets[10:21, 1], headings[10:21, 1] = np.arange(11)[:, None] * [0.2, 0, 0], 0
    agents = np.zeros(2, AGENT)
    agents["first"], agents["last"] = [0, 10], [samples - 1, 20]
    problems = (Problem("=Foule 群", "NO_WAY", 2, "No way"),)
    return Recording(10, np.array([1e5, 0, 3]), offsets, headings, agents, {4: "=Foule 群"}, problems)


def test_samples_between_steps_follow_the_curve():
    times = np.linspace(1, 50, 333)
    samples = circling().sample(times, [0])
    expected = np.c_[1e5 + 5 * np.cos(times / 5), 5 * np.sin(times / 5), np.full(333, 3)]
    assert np.abs(samples.positions[:, 0] - expected).max() < 1e-5
    assert np.allclose(samples.headings[:, 0], times / 5 + np.pi / 2, atol=1e-5)
    assert np.allclose(samples.speeds, 1, atol=1e-3)


def test_a_lifetime_keeps_its_speed_to_both_ends_and_holds_beyond_them():
    samples = circling().sample(np.array([0.5, 1, 1.05, 2, 2.5]), [1])
    assert samples.present[:, 0].tolist() == [False, True, True, True, False]
    assert np.allclose(samples.positions[:, 0, 0] - 1e5, [0, 0, 0.1, 2, 2], atol=1e-6)
    assert np.allclose(samples.speeds[:, 0], [0, 2, 2, 2, 0], atol=1e-5)


def test_a_recording_survives_being_saved():
    saved = circling()
    loaded = Recording.from_bytes(saved.to_bytes())
    assert np.array_equal(loaded.positions, saved.positions, equal_nan=True)
    assert np.array_equal(loaded.headings, saved.headings, equal_nan=True)
    assert np.array_equal(loaded.agents, saved.agents)
    assert (loaded.rate, loaded.crowds, loaded.problems) == (saved.rate, saved.crowds, saved.problems)


@pytest.mark.parametrize("kept", [0, 3, 500, -30])
def test_a_damaged_recording_is_refused(kept):
    with pytest.raises(FootfallError, match="damaged"):
        Recording.from_bytes(circling().to_bytes()[:kept])


def test_a_newer_recording_is_refused(monkeypatch):
    with monkeypatch.context() as future:
        future.setattr(recording, "FORMAT", recording.FORMAT + 1)
        data = circling().to_bytes()
    with pytest.raises(FootfallError, match="newer Footfall"):
        Recording.from_bytes(data)
