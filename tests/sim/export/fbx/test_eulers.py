"""Straight lines between Euler keys follow the turns, by scipy's reading of the angles."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation, Slerp

from footfall.sim.export.fbx.eulers import ORDERS, degrees_of, eulers_of
from footfall.sim.rigs.quaternions import continuous


def rotations(degrees, order):
    return Rotation.from_euler("".join("xyz"[axis] for axis in ORDERS[order]), degrees[:, ORDERS[order]], degrees=True)


def keyed(path):
    """The keys, and how far they stray in degrees on frames and anywhere."""
    (eulers,) = eulers_of(continuous(np.roll(path.as_quat(), 1, axis=1)).astype(np.float32)[None])
    frames, moments = np.arange(len(path)), np.arange(0, len(path) - 1, 1 / 16)
    played = [np.interp(moments, frames if eulers.steps is None else eulers.steps, axis) for axis in eulers.degrees.T]
    strays = np.degrees(
        (rotations(np.transpose(played), eulers.order) * Slerp(frames, path)(moments).inv()).magnitude()
    )
    return eulers, strays[::16].max(), strays.max()


@pytest.mark.parametrize("order", range(6))
def test_any_turn_has_its_angles_in_every_order(order):
    turns = Rotation.concatenate([Rotation.random(200, random_state=order), Rotation.create_group("O")])
    degrees = degrees_of(np.roll(turns.as_quat(), 1, axis=1), np.full(len(turns), order))
    assert (rotations(degrees, order) * turns.inv()).magnitude().max() < 1e-6


@pytest.mark.parametrize("axis", range(3))
def test_two_full_circles_are_one_straight_curve_from_any_rest(axis):
    spin = Rotation.from_rotvec(np.outer(np.linspace(0, 4 * np.pi, 25), np.eye(3)[axis]))
    for rest in Rotation.create_group("O"):
        eulers, _, stray = keyed(spin * rest)
        assert stray < 0.01
        assert eulers.steps is None
        assert np.sort(np.ptp(eulers.degrees, axis=0)) == pytest.approx([0, 0, 720], abs=0.01)


@pytest.mark.parametrize("seed", range(10))
def test_tumbling_through_gimbal_lock_in_every_order_never_flips(seed):
    stops = Rotation.create_group("O")[np.random.default_rng(seed).permutation(24)]
    wobble = Rotation.from_rotvec(np.random.default_rng(seed).normal(0, 0.002 * seed, (231, 3)))
    eulers, on_frames, stray = keyed(Slerp(np.arange(24), stops)(np.linspace(0, 23, 231)) * wobble)
    assert on_frames < 0.001
    assert stray < 1.5
    assert len(eulers.degrees) < 2 * 231
