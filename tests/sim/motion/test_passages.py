"""People on links: recordings drawn by formula, posed, and measured on the skinned body."""

from dataclasses import replace

import numpy as np
import pytest
from walks import RATE, TOUCH, Terrain, in_world, joints_of, posed, record, skinned, strips, together

from footfall.sim.characters import Character
from footfall.sim.clips.trace import Trace
from footfall.sim.links.timing import seconds_of
from footfall.sim.paths.links import LINK, Kind, along_link
from footfall.sim.people.human import figure_skeleton, human_skeleton
from footfall.sim.people.library import human_clips
from footfall.sim.people.looks import FIGURES
from footfall.sim.poses import pose_agent
from footfall.sim.recording import TRIP
from footfall.sim.rigs.quaternions import UP, about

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


def crossing(name, rise=1, pace=1, **person):
    """A terrain, a Recording of a walk along +X with one trip in it, and that trip's times."""
    kind, (near, far), gap, (start, end) = CASES[name]
    near, far = rise * near, rise * far
    terrain = strips((-100, 0, near, near), (0, gap + 1e-6, -5, -5), (gap + 1e-6, 100, far, far))
    link = np.zeros(1, LINK).view(np.recarray)[0]
    link.start, link.end, link.kind = (start, 0, near), (end, 0, far), kind
    steps = int(np.ceil(seconds_of(kind, end - start, abs(far - near)) * RATE / pace))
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


def played(character, name, times, **more):
    """Poses at times that a function makes of the trip's start and end, and their Trace."""
    terrain, recording, bounds = crossing(name, **more)
    poses = pose_agent(character, recording, terrain.floor().world, 0, times(*bounds))
    clip = replace(human_clips("JUMP")[0], skeleton=character.skeleton, rotations=poses.rotations, shifts=poses.shifts)
    return poses, Trace(clip)


def human(*clips):
    return Character("Human", human_skeleton(), clips)


def looking_left(role):
    """The built-in clip, with a mark by which it is known."""
    clip = human_clips(role)[0]
    rotations = clip.rotations.copy()
    rotations[:, clip.skeleton.head] = about(UP, 1)
    return replace(clip, rotations=rotations)


def middle(start, end):
    return np.array([(start + end) / 2])


@pytest.mark.parametrize(("name", "role"), [("jump", "JUMP"), ("ladder up", "CLIMB"), ("swim", "SWIM")])
def test_a_characters_own_clip_is_played(name, role):
    poses, _ = played(human(looking_left(role)), name, middle)
    assert poses.rotations[0, human_skeleton().head] == pytest.approx(about(UP, 1), abs=1e-3)


@pytest.mark.parametrize("kept", [slice(0, 1), slice(1, 2), slice(0, 0)])
def test_a_jump_with_no_take_off_or_no_landing_gives_way_to_the_built_in_one(kept):
    clip = looking_left("JUMP")
    partial = replace(clip, contacts=tuple(spans[kept] for spans in clip.contacts))
    assert (played(human(partial), "jump", middle)[0].rotations == played(human(), "jump", middle)[0].rotations).all()


@pytest.mark.parametrize(("name", "role", "way"), [("jump", "JUMP", (2, 0, 0)), ("ladder up", "CLIMB", (0, 0, 1))])
def test_a_clips_own_travel_is_left_out(name, role, way):
    clip = human_clips(role)[0]
    traveling = replace(clip, shifts=clip.shifts + np.outer(np.linspace(0, 1, len(clip.shifts)), way))
    shifts, in_place = (played(human(one), name, frames)[0].shifts for one in (traveling, clip))
    assert shifts == pytest.approx(in_place, abs=1e-6)


def test_a_longer_fall_lands_deeper():
    def landing(_, end):
        return frames(end, end + 0.6)

    depths = [played(human(), "drop", landing, rise=rise)[0].shifts[:, 2].min() for rise in (0.4, 1, 2)]
    assert (np.diff(depths) < -0.05).all()


@pytest.mark.parametrize("person", PEOPLE)
@pytest.mark.parametrize(
    "times", [lambda start, _: frames(start - 0.5, start, 60), lambda _, end: frames(end, end + 0.5, 60)]
)
def test_a_foot_is_planted_up_to_the_take_off_and_from_the_landing(times, person):
    poses, trace = played(human(), "jump", times, **person)
    soles = in_world(poses, trace.soles.reshape(len(trace.times), -1, 3))
    speeds = np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=2) * 60
    assert np.abs(soles[..., 2].min(axis=1)).max() < TOUCH
    assert np.where(soles[1:, :, 2] < TOUCH, speeds, 9).min(axis=1).mean() < 0.05


@pytest.mark.parametrize("name", ["ladder up", "ladder down"])
@pytest.mark.parametrize(("pace", "height", "figure"), [(0.5, 1.75, 0), (2, 1.25, 3), (1, 1.95, 7)])
def test_hands_and_feet_hold_still_on_evenly_spaced_rungs(name, pace, height, figure):
    def halfway(start, end):
        return np.linspace(0.7 * start + 0.3 * end, 0.3 * start + 0.7 * end, 300)

    character = Character("Climber", figure_skeleton(FIGURES[figure]))
    poses, trace = played(character, name, halfway, pace=pace, height=height)
    points = in_world(poses, np.hstack([trace.soles[:, :, 1], trace.grips]))
    is_still = np.linalg.norm(np.diff(points, axis=0), axis=2) < 0.1 * np.abs(np.diff(poses.places[:, 2:], axis=0))
    assert is_still[:, :2].any(axis=1).all() and is_still[:, 2:].any(axis=1).all()
    x, _, z = points[1:][is_still].T
    assert np.ptp(x) < 0.02
    assert min(np.abs((z * count / 3 + 0.5) % 1 - 0.5).max() * 3 / count for count in range(8, 18)) < 0.012


@pytest.mark.parametrize("person", PEOPLE)
def test_a_swimmer_keeps_out_of_the_banks(person):
    terrain, recording, (start, end) = crossing("swim", **person)
    x, _, z = skinned(posed(recording, terrain, frames(start, end, 12))).T
    assert np.minimum(np.maximum(-x, x - 6), -z).max() < 0.04


@pytest.mark.parametrize("name", ["jump", "ladder up", "swim"])
def test_a_biped_needs_no_arms_and_no_spine(name):
    character = Character("Bird", replace(human_skeleton(), arms=(), spine=()))
    poses, _ = played(character, name, lambda start, end: frames(start - 1, end + 1, 120))
    assert np.abs(np.diff(poses.rotations, axis=0)).max() < 0.2


def test_a_ladder_with_level_ends_is_crossed_upright():
    poses, _ = played(human(), "ladder up", lambda start, end: frames(start - 1, end + 1, 120), rise=0)
    assert np.abs(np.diff(poses.rotations, axis=0)).max() < 0.2
    assert poses.shifts[:, 2].min() > -0.1


@pytest.mark.parametrize(("name", "side", "top"), [("high step up", 1, 0.8), ("high step down", -1, 0.9)])
def test_one_who_crouches_at_the_foot_of_a_ledge_keeps_out_of_it(name, side, top):
    terrain, recording, (start, end) = crossing(name)
    x, _, z = skinned(posed(recording, terrain, frames(start - 1, end + 1))).T
    assert np.minimum(side * x, top - z).max() < 0.035


@pytest.mark.parametrize("name", ["ladder up", "ladder down"])
@pytest.mark.parametrize("longer", [1, 1.8])
def test_no_hand_flips_on_a_ladder_or_as_it_lets_go(name, longer):
    skeleton = human_skeleton()
    joints = skeleton.joints
    arms = tuple(arm._replace(grip=arm.grip + (longer - 1) * (arm.grip - joints[arm.hand])) for arm in skeleton.arms)
    _, trace = played(
        Character("Ape", replace(skeleton, arms=arms)), name, lambda start, end: frames(start - 1, end + 1)
    )
    turns = trace.turns[:, [arm.hand for arm in arms]]
    assert 2 * np.arccos(np.abs((turns[1:] * turns[:-1]).sum(axis=2)).min()) < np.radians(45)
