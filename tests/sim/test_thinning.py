import numpy as np
import pytest

from footfall.sim.thinning import blocks_round, thin

FRAMES = range(-40, 200)


def curves_of(seed):
    random, frames = np.random.default_rng(seed), np.array(FRAMES)
    waves = np.sin(frames / random.uniform(3, 40, (6, 1))) * 10 ** random.uniform(-5, 0, (6, 1)) + 0.3
    return np.float32([*waves, np.clip(waves[0], 0.3, 9), random.normal(0, 0.01, len(frames)), 0 * frames + 0.7])


def played(values, tolerance, frames):
    keys, starts, dropped = thin(np.ascontiguousarray(values), np.full(len(values), float(tolerance)), frames[0])
    return np.array([np.interp(frames, *own.T) for own in np.split(keys, starts[1:-1])]), np.diff(starts), dropped


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("tolerance", [0, 1e-4, 0.02])
def test_curves_stay_within_the_tolerance_and_any_blocks_give_the_same(seed, tolerance):
    values = curves_of(seed)
    whole, counts, dropped = played(values, tolerance, FRAMES)
    assert np.abs(whole - values).max() <= tolerance * (1 + 1e-9)
    assert counts[-1] == 1
    assert dropped == len(FRAMES) * (np.ptp(values, axis=1) > 0).sum() - counts[counts > 1].sum()
    assert (dropped > 0) == (tolerance > 0)
    for wanted in (range(-40, -39), range(-5, 33), range(64, 65), range(150, 200)):
        frames = blocks_round(wanted, FRAMES)
        columns = np.array(frames) - FRAMES.start
        assert np.array_equal(played(values[:, columns], tolerance, frames)[0], whole[:, columns])
