"""Twist bones take their share, and nothing else moves."""

import numpy as np
import pytest
from rigging import as_rig, biped

from footfall.sim.fitting.detect import detect
from footfall.sim.fitting.fit import fit
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import about, from_vectors, inverse, multiply, normalized, to_matrices, to_vectors
from footfall.sim.rigs.twist import find_segments, spread_twist


def skeleton_with(twist):
    rig = as_rig(biped(droop=40, twist=twist))
    return fit(rig, detect(rig))


def spread(skeleton, rotations):
    rotations = rotations.copy()
    spread_twist(skeleton, find_segments(skeleton), rotations)
    return forward_kinematics(skeleton, rotations, np.zeros((len(rotations), 3)))


def test_a_rig_with_no_twist_bones_has_nothing_to_do():
    assert find_segments(skeleton_with("")) == ()


@pytest.mark.parametrize("twist", ["beside", "chain"])
def test_joints_hands_and_feet_stay_as_they_were(twist):
    skeleton = skeleton_with(twist)
    rotations = from_vectors(np.random.default_rng(0).normal(0, 0.6, (20, len(skeleton.names), 3)))
    joints, turns = forward_kinematics(skeleton, rotations, np.zeros((20, 3)))
    ends = [*(arm.hand for arm in skeleton.arms), *(leg.foot for leg in skeleton.legs)]
    after_joints, after_turns = spread(skeleton, rotations)
    assert after_joints == pytest.approx(joints, abs=1e-9)
    assert to_matrices(after_turns[:, ends]) == pytest.approx(to_matrices(turns[:, ends]))


@pytest.mark.parametrize("twist", ["beside", "chain"])
@pytest.mark.parametrize(
    ("turned", "wanted"), [("hand", (0, 0, 0, 0.75)), ("forearm", (0, 0, 0, 0.75)), ("upper_arm", (0.25, 1, 1, 1))]
)
def test_flesh_twists_by_how_far_along_it_lies(twist, turned, wanted):
    skeleton = skeleton_with(twist)
    arm, bone = skeleton.arms[0], skeleton.names.index(f"{turned}.L")
    axis, rotations = normalized(skeleton.joints[arm.hand] - skeleton.joints[arm.fore]), skeleton.rest[None].copy()
    rotations[:, bone] = multiply(rotations[:, bone], about(axis, 1.5))
    at_rest = forward_kinematics(skeleton, skeleton.rest[None], np.zeros((1, 3)))[1]
    bones = [skeleton.names.index(f"{name}.L") for name in ("upper_arm", "upper_arm_twist", "forearm", "forearm_twist")]
    angles = to_vectors(multiply(inverse(at_rest), spread(skeleton, rotations)[1]))[0, bones] @ axis
    assert angles == pytest.approx(1.5 * np.array(wanted), abs=0.01)
