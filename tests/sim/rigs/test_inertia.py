import numpy as np
import pytest

from footfall.sim.rigs.inertia import SPAN, Change, decay, inertialized
from footfall.sim.rigs.quaternions import about, normalized, to_matrices


def swinging(seed):
    random = np.random.default_rng(seed)
    axes, rests, paces = normalized(random.normal(size=(5, 3))), random.uniform(-1, 1, 5), random.uniform(2, 6, 5)

    def source(times):
        angles = rests + 0.5 * np.sin(paces * times[:, None])
        return about(axes, angles), angles[:, :3]

    return source


CHANGES = [Change(1.0, swinging(1)), Change(1.1, swinging(2), 0.2), Change(1.15, swinging(3)), Change(3, swinging(4))]


def test_half_of_a_step_is_left_after_the_half_life_and_none_after_the_span():
    assert decay(2.0, 0.0, np.array([0, 0.3, 0.3 * SPAN]), 0.3) == pytest.approx([2, 1, 0], abs=1e-7)


def test_pose_and_velocity_run_on_through_changes_that_interrupt_each_other():
    step = 1e-3
    rotations, values = inertialized(swinging(0), CHANGES, np.arange(0, 4, step))
    for track in (to_matrices(rotations), values):
        assert np.abs(np.diff(track, 2, axis=0)).max() / step < 1  # the sources' velocities differ by up to 6


def test_a_change_ends_exactly_and_any_times_can_be_asked_alone():
    times = np.random.default_rng(0).uniform(0, 4, 200)
    whole = inertialized(swinging(0), CHANGES, times)
    settled = (times > 1.7) & (times < 3)
    assert np.array_equal(whole[0][settled], swinging(3)(times[settled])[0])
    for index in range(0, 200, 7):
        alone = inertialized(swinging(0), CHANGES, times[index : index + 1])
        assert np.allclose(alone[0][0], whole[0][index], atol=1e-12)
        assert np.allclose(alone[1][0], whole[1][index], atol=1e-12)
