import dataclasses

import numpy as np

from footfall.sim.people.human import human_skeleton
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.legs import feet_of, measure_legs, solve_legs
from footfall.sim.rigs.quaternions import ACROSS, IDENTITY, about, from_vectors


def test_the_feet_of_a_pose_give_its_legs_again():
    skeleton, random, count = human_skeleton(), np.random.default_rng(0), 200
    legs = measure_legs(skeleton)
    rotations = np.tile(IDENTITY.astype(np.float32), (count, len(skeleton.names), 1))
    for bone in (0, *legs["thigh"], *legs["foot"]):
        rotations[:, bone] = from_vectors(random.normal(0, 0.5, (count, 3)))
    rotations[:, legs["shin"]] = about(ACROSS, random.uniform(0.2, 2.2, (count, 2)))
    rotations[:, legs["toe"]] = about(ACROSS, random.uniform(-0.6, 0, (count, 2)))
    shifts, solved = random.normal(size=(count, 3)), rotations.copy()
    solved[:, 1:] = IDENTITY
    solve_legs(legs, feet_of(skeleton, legs, rotations, shifts), solved, shifts)
    given, found = (forward_kinematics(skeleton, one, shifts) for one in (rotations, solved))
    assert np.allclose(given[0], found[0], atol=1e-4)
    assert np.abs((given[1] * found[1]).sum(axis=2)).min() > 1 - 1e-5


def test_a_knee_that_points_back_at_rest_bends_back():
    human = human_skeleton()
    knees = [leg.shin for leg in human.legs]
    joints = human.joints.copy()
    joints[knees, 0] = -0.15
    bird = dataclasses.replace(human, joints=joints)
    legs, shifts = measure_legs(bird), np.zeros((1, 3))
    rotations = np.tile(IDENTITY.astype(np.float32), (1, len(bird.names), 1))
    feet = feet_of(bird, legs, rotations, shifts)
    feet["z"] += 0.2
    solve_legs(legs, feet, rotations, shifts)
    posed = forward_kinematics(bird, rotations, shifts)[0][0]
    assert (posed[knees, 0] < -0.2).all()
    assert np.allclose(posed[legs["foot"], 2], feet["z"], atol=1e-4)
