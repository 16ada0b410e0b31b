"""What a digest notices."""

import numpy as np

from footfall.scene.read.digests import hash_arrays


def test_the_last_bits_in_which_processors_differ_change_no_digest():
    points = np.r_[np.random.default_rng(0).uniform(-500, 500, 3000), np.arange(-200, 200) / 8]
    digest = hash_arrays(points)
    assert hash_arrays(np.nextafter(points, np.inf)) == hash_arrays(points - 1e-17) == digest
    assert hash_arrays(points.astype(np.float32)) == hash_arrays(points.astype(np.float32).astype(float))
    points[7] += 1e-6
    assert hash_arrays(points) != digest
