import numba
import numpy as np
import pytest

from footfall.sim.rigs.algebra import blur, cosine_sine


@numba.njit
def cosines_and_sines(angles):
    return [cosine_sine(angle) for angle in angles]


@numba.njit
def blurred(values, radius):
    values = values.copy()
    blur(values, radius, np.empty(len(values)))
    return values


def test_the_series_agree_with_the_library_at_any_angle():
    angles = np.random.default_rng(0).normal(0, 200, 5000)
    assert np.allclose(cosines_and_sines(angles), np.c_[np.cos(angles), np.sin(angles)], rtol=0, atol=3e-8)


@pytest.mark.parametrize("radius", [1, 2, 12])
def test_a_blur_is_a_tent_that_keeps_a_line_straight(radius):
    values, tent = np.random.default_rng(0).normal(1000, 1, 2000), radius - np.abs(np.arange(1 - radius, radius))
    inner = slice(radius - 1, len(values) - radius + 1)
    assert np.allclose(blurred(values, radius)[inner], np.convolve(values, tent / tent.sum(), "valid"), rtol=1e-12)
    assert np.allclose(blurred(np.arange(50.0), radius), np.arange(50))
