"""People on links: recordings drawn by formula, posed, and measured on the skinned body."""

from dataclasses import replace

import numpy as np
import pytest
from walks import RATE, TOUCH, Terrain, joints_of, posed, record, skinned, strips, together

from footfall.sim.links.timing import seconds_of
from footfall.sim.paths.links import LINK, Kind, along_link
from footfall.sim.people.human import human_skeleton
from footfall.sim.recording import TRIP

FPS, BEFORE, PACE = 24, 3.0, 1.3
# By name: the kind; the heights of two banks; the gap between them, from x = 0; x at the link's ends.
CASES = {
    "jump": (Kind.JUMP, (0, 0), 1.2, (-0.3, 1.5)),
    "jump up": (Kind.JUMP, (0, 0.5), 0.6, (-0.3, 0.9)),
    "drop": (Kind.DROP, (1.5, 0), 0, (-0.3, 0.7)),
    "ladder up": (Kind.LADDER, (0, 3), 0, (-0.4, 0.4)),
    "ladder down": (Kind.LADDER, (3, 0), 0, (-0.4, 0.4)),
    "lift up": (Kind.LIFT, (0, 3), 0, (-0.6, 0.5)),
    "lift down": (Kind.LIFT, (3, 0), 0, (-0.5, 0.6)),
    "swim": (Kind.SWIM, (0, 0), 6, (-0.4, 6.4)),
    "step": (Kind.STEP, (0.5, 0), 0, (-0.25, 0.26)),
    "high step down": (Kind.STEP, (0.9, 0), 0, (-0.25, 0.26)),
    "high step up": (Kind.STEP, (0, 0.8), 0, (-0.25, 0.26)),
}
PEOPLE = ({"look": 1, "height": 1.75}, {"look": 2, "height": 1.25}, {"look": 5, "height": 1.95})


def crossing(name, **person):
    """A terrain, a Recording of a walk along +X with one trip in it, and that trip's times."""
    kind, (near, far), gap, (start, end) = CASES[name]
    terrain = strips((-100, 0, near, near), (0, gap + 1e-6, -5, -5), (gap + 1e-6, 100, far, far))
    link = np.zeros(1, LINK).view(np.recarray)[0]
    link.start, link.end, link.kind = (start, 0, near), (end, 0, far), kind
    steps = int(np.ceil(seconds_of(kind, end - start, abs(far - near)) * RATE))
    gone = PACE * np.arange(1, BEFORE * RATE + 1) / RATE
    carried = [along_link.py_func(link, share) for share in np.linspace(0, 1, steps + 1)]
    x, _, z = np.array([*((start - d, 0, near) for d in gone[::-1]), *carried, *((end + d, 0, far) for d in gone)]).T
    z = terrain.height(x, 0) if kind == Kind.STEP else z
    first, last = len(gone), len(gone) + steps
    headings = np.interp(np.arange(len(x)), (first, first + 6, last, last + 6), (0, np.pi, np.pi, 0))
    recording = record(Terrain(lambda *_: z, None), x, 0, headings * (name == "ladder down"), **person)
    return terrain, replace(recording, trips=np.array([(0, kind, first, last)], TRIP)), (first / RATE, last / RATE)


def frames(start, end, rate=FPS):
    return np.arange(start, end, 1 / rate)


def heights_of(poses, *names):
    return joints_of(poses)[:, [human_skeleton().names.index(name) for name in names], 2].T


@pytest.mark.parametrize("person", PEOPLE)
@pytest.mark.parametrize("name", CASES)
def test_nothing_pops_and_no_foot_sinks_into_a_bank(name, person):
    terrain, recording, _ = crossing(name, **person)
    poses = posed(recording, terrain, frames(0, recording.seconds, 240))
    velocities = np.diff(joints_of(poses) - poses.places[:, None], axis=0) * 240
    assert np.linalg.norm(np.diff(poses.places, axis=0), axis=1).max() * 240 < 7
    assert np.linalg.norm(velocities, axis=2).max() < 7  # m/s: a pop of 3 cm would be more
    assert np.abs(np.diff(poses.rotations, axis=0)).max() < 0.1
    if name != "swim":
        x, _, z = skinned(posed(recording, terrain, frames(0, recording.seconds))).T
        ground = np.minimum(terrain.height(x - 0.25, 0), terrain.height(x + 0.25, 0))
        assert (ground - z).max() < 0.03


@pytest.mark.parametrize("name", ["jump", "jump up", "drop", "ladder up", "ladder down", "lift up", "swim"])
def test_the_body_follows_the_recorded_height(name):
    terrain, recording, (start, end) = crossing(name)
    times = frames(start + 0.25 * (end - start), end - 0.25 * (end - start))
    assert posed(recording, terrain, times).places == pytest.approx(recording.sample(times).positions[:, 0], abs=1e-6)


@pytest.mark.parametrize("name", ["jump", "drop"])
def test_a_leap_has_a_crouch_a_tuck_with_raised_arms_and_a_landing_that_gives(name):
    terrain, recording, (start, end) = crossing(name)
    middle = end - 0.3
    poses = posed(recording, terrain, np.array([1, middle - 0.33, middle, end + 0.16, end + 1.5]))
    hips, hands, shoulders = heights_of(poses, "hips", "hand.R", "upper_arm.R") - poses.places[:, 2]
    soles = skinned(poses)[..., 2].min(axis=1) - poses.places[:, 2]
    assert soles[2] > 0.1
    assert hands[2] > shoulders[2]
    assert abs(soles[3]) < TOUCH
    assert hips[3] < hips[4] - 0.12
    assert heights_of(posed(recording, terrain, frames(start - 0.3, middle - 0.2)), "hips").min() < (
        hips[0] + CASES[name][1][0] - 0.05
    )


@pytest.mark.parametrize("name", ["ladder up", "ladder down"])
def test_a_ladder_is_faced_and_its_rungs_are_held_by_turns(name):
    terrain, recording, (start, end) = crossing(name)
    times = frames(start, end)
    poses = posed(recording, terrain, times[abs(recording.sample(times).positions[:, 0, 2] - 1) < 0.55])
    assert (np.cos(poses.facings) * (1 if name == "ladder up" else -1) > 0.99).all()
    for limb, still in (("foot", 0.08), ("hand", 0.2)):
        left, right = np.abs(np.diff(heights_of(poses, f"{limb}.L", f"{limb}.R"))) * FPS
        assert np.minimum(left, right).max() < still
        assert min(left.max(), right.max()) > 0.8


@pytest.mark.parametrize("name", ["lift up", "lift down"])
def test_a_lift_is_ridden_standing_still(name):
    terrain, recording, (start, end) = crossing(name)
    times = frames(start, end)
    poses = posed(recording, terrain, times[abs(recording.sample(times).positions[:, 0, 2] - 1.5) < 0.9])
    assert np.abs(skinned(poses)[..., 2].min(axis=1) - poses.places[:, 2]).max() < 0.01
    ankles = (joints_of(poses) - poses.places[:, None])[:, [leg.foot for leg in human_skeleton().legs]]
    assert np.abs(ankles[..., :2]).max() < 0.2
    assert np.abs(np.diff(ankles, axis=0)).max() * FPS < 0.15


def test_a_swimmer_lies_low_with_the_head_out_and_strokes():
    terrain, recording, (start, end) = crossing("swim")
    poses = posed(recording, terrain, frames(start + 2.7, end - 2.7))
    hips, head, foot, hand = (joints_of(poses) - poses.places[:, None])[
        :, [human_skeleton().names.index(name) for name in ("hips", "head", "foot.L", "hand.L")]
    ].transpose(1, 2, 0)
    assert hips[2].max() < -0.2 < head[2].min()
    assert (foot[0] + 0.4 < hips[0]).all() and (hips[0] + 0.4 < head[0]).all()
    assert np.ptp(hand[0]) > 0.3


@pytest.mark.parametrize("name", CASES)
def test_any_slice_of_frames_gives_the_poses_of_the_whole(name):
    terrain, recording, _ = crossing(name)
    times = frames(-0.1, recording.seconds + 0.1)
    whole = joints_of(posed(recording, terrain, times))
    parts = [joints_of(posed(recording, terrain, part)) for part in np.array_split(times, 23)]
    assert np.concatenate(parts) == pytest.approx(whole, abs=1e-6)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("samples", [0, 1, 3])
def test_a_shot_may_end_on_a_link(name, samples):
    terrain, recording, _ = crossing(name)
    last, agents = recording.trips["first"][0] + samples, recording.agents.copy()
    agents["last"] = last
    cut = replace(recording, offsets=recording.offsets[: last + 1], headings=recording.headings[: last + 1])
    joints = joints_of(posed(replace(cut, agents=agents), terrain, frames(0, cut.seconds + 0.1, 240)))
    assert np.linalg.norm(np.diff(joints, axis=0), axis=2).max() * 240 < 9


def test_links_may_follow_each_other_at_once():
    terrain, recording, _ = crossing("jump")
    _, _, first, last = recording.trips[0]
    there = recording.offsets[: last + 1]
    again = recording.offsets[first + 1 :] + there[-1] - there[first]
    x, _, z = np.concatenate([there, again])[:, 0].T
    trips = np.array([(0, Kind.JUMP, first, last), (0, Kind.JUMP, last, 2 * last - first)], TRIP)
    twice = replace(record(Terrain(lambda *_: z, None), x, 0, 0), trips=trips)
    terrain = strips((-100, 0, 0, 0), (0, 1.2, -5, -5), (1.2, 1.8, 0, 0), (1.8, 3, -5, -5), (3, 100, 0, 0))
    poses = posed(twice, terrain, frames(0, twice.seconds, 240))
    assert np.linalg.norm(np.diff(joints_of(poses), axis=0), axis=2).max() * 240 < 9
    assert abs(skinned(posed(twice, terrain, np.array([last / RATE])))[..., 2].min()) < TOUCH


def test_trips_change_nobody_else():
    terrain, jumper, _ = crossing("jump")
    walker, times = record(terrain, -20 + np.arange(60) / 8, 0, 0), frames(0, 5)
    trips = jumper.trips.copy()
    trips["agent"] = 1
    both = replace(together([walker, jumper]), trips=trips)
    for row, alone in enumerate((walker, jumper)):
        assert (joints_of(posed(both, terrain, times, row)) == joints_of(posed(alone, terrain, times))).all()
