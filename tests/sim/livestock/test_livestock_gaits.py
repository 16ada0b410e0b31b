"""The sheep and the cow in the plain gaits, measured on their skin."""

import functools

import numpy as np
import pytest
from beasts import FPS, frames, roam
from walks import cross, in_world, level, strips

from footfall.sim.characters import Character
from footfall.sim.creatures import CREATURES
from footfall.sim.livestock import COW, SHEEP
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, rotate

GRADE, DOWN = 0.3, 0.004  # m: a vertex this near the ground is on it
HILL = strips((-100, 100, -100 * GRADE, 100 * GRADE))
GROUNDS = {"level": (level(), 0), "uphill": (HILL, 0), "across": (HILL, np.pi / 2)}  # with the heading
SPEEDS = {"walk": 1, "trot": 3, "gallop": 6}  # the body's own

pytestmark = pytest.mark.parametrize("key", [SHEEP, COW])


@functools.cache
def character_of(key):
    return Character(CREATURES[key].name, CREATURES[key].skeleton())


def going(key, ground, speed, times):
    (terrain, heading), creature = GROUNDS[ground], CREATURES[key]
    recording = cross(terrain, 0, heading, 10, speed * creature.size**0.5, height=creature.height)
    return roam(character_of(key), recording, terrain, times)


def hooves_of(key, poses, ground):
    """(T, 4, V, 3) in the world, and their heights (T, 4, V) over the ground."""
    skeleton, skin = CREATURES[key].skeleton(), CREATURES[key].pieces[0].skin()
    joints, turns = forward_kinematics(skeleton, poses.rotations, poses.shifts)
    hooves = []
    for bone in (leg.toe for leg in skeleton.legs):
        own = skin.vertices[(skin.weights[:, bone] == 1) & (skin.vertices[:, 2] < 1e-6)] - skeleton.joints[bone]
        hooves.append(in_world(poses, joints[:, bone, None] + rotate(turns[:, bone, None], own)))
    points = np.stack(hooves, axis=1)
    return points, points[..., 2] - GROUNDS[ground][0].height(points[..., 0], 0)


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("gait", SPEEDS)
def test_a_hoof_on_the_ground_neither_slides_nor_sinks(key, gait, ground):
    points, heights = hooves_of(key, going(key, ground, SPEEDS[gait], frames(4, 1)), ground)
    speeds = FPS * np.linalg.norm(np.diff(points, axis=0), axis=-1)
    slowest = np.where(np.maximum(heights[1:], heights[:-1]) < DOWN, speeds, np.inf).min(axis=-1)
    assert np.isfinite(slowest).mean(axis=0).min() > 0.1
    assert slowest[np.isfinite(slowest)].mean() < 0.015
    assert heights.min() > -DOWN


@pytest.mark.parametrize(("ground", "pitch"), [("uphill", np.arctan(GRADE)), ("across", 0)])
def test_on_a_slope_it_stands_on_four_flat_hooves_and_pitches_but_stays_upright(key, ground, pitch):
    poses = going(key, ground, 0, frames(4, 1))
    assert np.abs(hooves_of(key, poses, ground)[1]).max() < DOWN
    assert np.arcsin(rotate(poses.rotations[:, 0], AHEAD)[:, 2]) == pytest.approx(pitch, abs=0.03)
    assert rotate(poses.rotations[:, 0], ACROSS)[:, 2] == pytest.approx(0, abs=0.03)


def test_a_gallop_lands_hind_hind_fore_fore_and_then_flies(key):
    is_down = hooves_of(key, going(key, "level", 6, np.arange(2, 5, 1 / 240)), "level")[1].min(axis=-1) < 1e-3
    times, legs = np.nonzero(is_down[1:] & ~is_down[:-1])
    assert set(np.diff(legs) % 4) == {1}
    assert 0.15 < np.mean(~is_down.any(axis=1)) < 0.3
    assert not is_down[times[legs == 0]].any()


def test_a_standing_animal_swishes_its_tail_and_flicks_each_ear_alone(key):
    skeleton, poses = CREATURES[key].skeleton(), going(key, "level", 0, frames(9.5))
    tail, left, right = map(skeleton.names.index, ("Tail4", "Ear.L", "Ear.R"))
    assert np.ptp(forward_kinematics(skeleton, poses.rotations, poses.shifts)[0][:, tail, 1]) > 0.08
    is_back = poses.rotations[:, [left, right], 3] * (1, -1) > 0.15
    assert (is_back & ~is_back[:, ::-1]).any(axis=0).all()
