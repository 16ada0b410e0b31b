"""Quadrupeds graze, drink and chew, with clips of their own or none."""

import dataclasses

import numpy as np
import pytest
from pastured import STANDS, STOCK, animal, heights_of, is_continuous, mouths_of, stood
from staged import Person, Take, act, acted
from walks import seconds, steer

from footfall.sim.acting.feeding import head_lifts
from footfall.sim.acts import Deed, Mask
from footfall.sim.characters import Character
from footfall.sim.clips.feeding import jaw_of
from footfall.sim.rigs.lineage import branch
from footfall.sim.rigs.quaternions import ACROSS, about, to_vectors

GRAZE = act(Deed.PLAY, 1, 13, cue="EAT")


def ambling(who, stand, *acts):
    """With a start, a turn and a stop."""
    (terrain, heading), times = STANDS[stand], seconds(14)
    speeds = np.interp(times, [2, 3, 6, 9, 10], [0, 0.4, 0.1, 0.3, 0])
    course = steer(terrain, speeds, heading + np.interp(times, [5, 9], [0, 1]), height=who.height)
    return Take(who, acted(course, *acts), terrain=terrain)


def is_down(take):
    return take.during(2.3, 11.7) & (head_lifts(0, take.times) == 0)


def with_own_clip():
    """Its clip has the muzzle well short of the ground, and the head cocked."""
    plain = animal("cow").character
    (stand,) = plain.offered("IDLE")
    rotations = np.repeat(stand.rotations[:1], len(stand.rotations), axis=0)
    rotations[:, plain.skeleton.neck[0]], rotations[:, plain.skeleton.head] = about(ACROSS, 1.2), about([1, 0, 0], 0.3)
    return Person(Character("Own", plain.skeleton, [dataclasses.replace(stand, role="EAT", rotations=rotations)]), 1.4)


@pytest.mark.parametrize("stand", STANDS)
@pytest.mark.parametrize("name", STOCK)
def test_the_muzzle_skims_the_ground_while_the_feet_step_as_they_would(name, stand):
    who = animal(name)
    take, plain = ambling(who, stand, GRAZE), ambling(who, stand)
    face = np.isin(who.skin.weights.argmax(axis=1), branch(take.skeleton, take.skeleton.head))
    gaps = heights_of(take.skinned()[:, face], stand).min(axis=1)
    assert gaps.min() > 0
    assert gaps[is_down(take)].max() < 0.07
    paws = who.character.legs["foot"]
    assert np.abs(take.joints[:, paws] - plain.joints[:, paws]).max() < 0.01
    assert take.pop() < plain.pop() + 1.5
    assert is_continuous(take)


@pytest.mark.parametrize("name", ["cow", "dog", "toy", "camel"])
def test_any_build_reaches_the_ground(name):
    take = ambling(animal(name), "uphill", GRAZE)
    assert heights_of(mouths_of(take), "uphill")[is_down(take)] == pytest.approx(0.06, abs=0.05)


def test_a_clip_of_its_own_is_played_and_brought_to_the_ground_on_the_move():
    take = ambling(with_own_clip(), "level", GRAZE)
    assert mouths_of(take)[is_down(take), 2] == pytest.approx(0.04, abs=0.02)
    assert to_vectors(take.poses.rotations[is_down(take), take.skeleton.head])[:, 0].min() > 0.2


def test_the_head_eases_down_and_up_and_is_down_in_an_act_from_before_the_first_frame():
    who = animal("cattle")
    plain, eased = mouths_of(stood(who)), mouths_of(take := stood(who, GRAZE))
    assert np.abs(eased - plain)[~take.during(1, 13)].max() < 1e-5
    assert 0.2 < np.interp(1.6, take.times, eased[:, 2]) < plain[0, 2] - 0.2
    calm = next(look for look in range(20) if head_lifts(look, np.zeros(1))[0] == 0)
    assert mouths_of(stood(who, act(Deed.PLAY, -0.1, 9, cue="EAT"), times=0, look=calm))[0, 2] < 0.1


def test_acts_that_follow_closely_keep_the_head_down():
    parts = act(Deed.PLAY, 1, 5, cue="EAT"), act(Deed.PLAY, 5.3, 13, cue="EAT")
    assert mouths_of(stood(animal("sheep"), *parts)) == pytest.approx(mouths_of(stood(animal("sheep"), GRAZE)))


def test_a_grazer_sweeps_at_its_own_phase_and_a_drinker_holds_still():
    def asides(cue, look):
        take = stood(animal("cattle"), act(Deed.PLAY, -5, 99, cue=cue), length=30, look=look)
        return np.where(head_lifts(look, take.times) == 0, mouths_of(take)[:, 1], np.nan)

    assert np.nanmax(np.abs(asides("DRINK", 0))) < 0.03 < 0.1 < np.nanmax(asides("EAT", 0))
    assert np.nanmax(np.abs(asides("EAT", 0) - asides("EAT", 1))) > 0.1


@pytest.mark.parametrize("cue", ["EAT", "DRINK"])
def test_the_head_is_lifted_now_and_then(cue):
    take = stood(animal("cattle"), act(Deed.PLAY, -5, 999, cue=cue), length=200, times=np.arange(0, 200, 0.25))
    assert 0.03 < (mouths_of(take)[:, 2] > 0.5).mean() < 0.3


@pytest.mark.parametrize("beneath", [(), (act(Deed.LIE, -9, 99),)], ids=["standing", "lying"])
@pytest.mark.parametrize("name", ["sheep", "dog"])
def test_chewing_nods_the_head_and_grinds_any_jaw(name, beneath):
    who = animal(name)
    take, plain = stood(who, *beneath, act(Deed.PLAY, 1, 13, cue="CHEW", mask=Mask.HEAD)), stood(who, *beneath)
    assert 0.001 < np.abs(mouths_of(take) - mouths_of(plain)).max() < 0.02
    jaws = jaw_of(take.skeleton)
    assert len(jaws) == (name == "sheep")
    assert all(np.ptp(to_vectors(take.poses.rotations[:, jaw])[:, 1:], axis=0).min() > 0.05 for jaw in jaws)


def test_a_slice_equals_the_whole():
    whole = stood(animal("sheep"), GRAZE, stand="uphill")
    part = stood(animal("sheep"), GRAZE, stand="uphill", times=whole.times[40:43])
    assert part.joints == pytest.approx(whole.joints[40:43], abs=1e-6)
