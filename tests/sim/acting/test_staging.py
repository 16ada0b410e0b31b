import dataclasses

import numpy as np
import pytest
from beasts import beast
from staged import LEVEL, Person, Take, act, acted, person, puppet, standing
from walks import ramp, seconds, steer, together

from footfall.sim.acts import Deed, Prop
from footfall.sim.characters import Character
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, about, normalized, rotate


def busy_life(who):
    speeds = np.interp(seconds(30), [3, 3.5, 5, 5.5, 16, 16.5, 19, 19.5], [0, 1.2, 1.2, 0, 0, 1.2, 1.2, 0])
    walk = steer(LEVEL, speeds, 0, height=who.height)
    seat, end = walk.offsets[[100, -1], 0, 0]
    return acted(
        together([walk, standing(who, 30, x=end + 1.1, heading=np.pi)]),
        act(Deed.TAKE, 0.3, 2.7, prop=0, point=(0.6, 0.1, 0)),
        act(Deed.PLAY, 3, 9, cue="CHEER"),
        act(Deed.LOOK, 2, 12, point=(4, 3, 2)),
        act(Deed.SIT, 5.7, 15.8, point=(seat + 0.3, 0.3, 0.45), facing=-2.4),
        act(Deed.PUT, 10, 12.4, prop=0, point=(seat - 0.1, -0.1, 0.6)),
        act(Deed.PLAY, 12.4, 18, cue="SMOKE"),
        act(Deed.REACH, 17, 19, point=(end, -3, 2)),
        act(Deed.PAIR, 20, 23, partner=1),
        act(Deed.PAIR, 20, 23, 1, partner=0),
        act(Deed.TAKE, 23, 25.4, prop=1, point=(end, 0.5, 0.9)),
        act(Deed.FALL, 26, 40, facing=2.5),
        props=(Prop("Can", [0.07, 0.07, 0.12]), Prop("Box", [0.3, 0.4, 0.25])),
    )


@pytest.mark.parametrize("who", [person("Student"), puppet()], ids=["student", "puppet"])
def test_any_slice_gives_the_poses_of_the_whole_and_signs_are_continuous(who):
    recording = busy_life(who)
    whole = Take(who, recording)
    for turns in (whole.poses.rotations, *(prop.turns for prop in whole.poses.props)):
        assert (turns[1:] * turns[:-1]).sum(axis=-1).min() > 0.8
    assert np.abs(np.diff(whole.poses.facings)).max() < 0.25
    assert np.linalg.norm(np.diff(whole.joints[whole.during(0, 26)], 2, axis=0), axis=2).max() < 0.2
    for rows in (*(slice(first, first + 1) for first in range(10, 720, 47)), slice(200, 330), slice(None, None, -11)):
        part = Take(who, recording, whole.times[rows]).poses
        for name in ("places", "facings", "rotations", "shifts"):
            assert np.abs(getattr(part, name) - getattr(whole.poses, name)[rows]).max() < 1e-6
        for one, other in zip(part.props, whole.poses.props, strict=True):
            assert np.abs(one.places - other.places[rows]).max() < 1e-6
            assert np.abs(one.turns - other.turns[rows]).max() < 1e-6
            assert np.array_equal(one.is_shown, other.is_shown[rows])


@pytest.mark.parametrize("deed", list(Deed))
@pytest.mark.parametrize(("start", "end"), [(1, 1), (1, 1.1), (-9, -5), (2.9, 30)])
def test_acts_that_are_very_short_or_outside_the_life_give_whole_poses(deed, start, end):
    who = person("Student")
    pair = together([standing(who, 3), standing(who, 3)])
    one = act(
        deed, start, end, prop=0, partner=1 if deed == Deed.PAIR else -1, cue="CLAP" if deed == Deed.PLAY else None
    )
    take = Take(who, acted(pair, one, props=(Prop("Speck", [0, 0, 0]),)))
    assert np.linalg.norm(take.poses.rotations, axis=2) == pytest.approx(1, abs=1e-4)
    assert np.isfinite(take.joints).all()


def test_a_quadruped_grazes_and_looks_round_on_planted_feet():
    skeleton, slope = beast("camel").skeleton, ramp(0.2, 20)
    (stand,) = beast("camel").offered("IDLE")
    rotations = stand.rotations.copy()
    rotations[:, skeleton.neck[0]] = about(ACROSS, 1.5)
    graze = dataclasses.replace(stand, role="EAT", rotations=rotations)
    camel, point = Person(Character("Camel", skeleton, [graze]), 2.0), np.array([9, 4, 3])
    acts = act(Deed.PLAY, 1, 5, cue="EAT"), act(Deed.LOOK, 5, 9, point=point)
    take = Take(camel, acted(standing(camel, 10, x=5, terrain=slope), *acts), terrain=slope)
    heads = take.joints[:, skeleton.head]
    assert heads[take.during(2.5, 4), 2].max() < heads[0, 2] - 0.3
    ways = rotate(take.turns[:, skeleton.head], AHEAD) * normalized(point - heads)
    assert ways.sum(axis=1)[take.during(6.5, 7.5)].min() > 0.99
    assert np.ptp(take.joints[:, camel.character.legs["foot"]], axis=0).max() < 0.01
