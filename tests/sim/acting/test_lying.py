"""Quadrupeds lie down and get up, as their skins and joints show."""

import dataclasses
import math

import numpy as np
import pytest
from beasts import BREEDS
from editing import edit, edited
from pastured import GRADE, STANDS, STOCK, animal, heights_of, is_continuous, mouths_of, stood
from ridden import TIMES, carried, deck
from staged import Person, Take, act, acted, standing
from walks import level

from footfall.sim.acting.anatomy import anatomy_of
from footfall.sim.acts import LYING_DOWN, STANDING_UP, Deed
from footfall.sim.beasts.recumbency import recumbency_of
from footfall.sim.characters import Character
from footfall.sim.editing.changes import Retime
from footfall.sim.rigs.quaternions import AHEAD, UP, rotate
from footfall.sim.rigs.skeleton import PELVIS

START, END = 1, 12
LIE, DOWN = act(Deed.LIE, START, END), (START + LYING_DOWN, END - STANDING_UP)


@pytest.mark.parametrize("stand", STANDS)
@pytest.mark.parametrize("name", STOCK)
def test_the_belly_rests_on_the_ground_and_nothing_is_deep_in_it(name, stand):
    who = animal(name)
    take = stood(who, LIE, stand=stand)
    heights, owners = heights_of(take.skinned(), stand), who.skin.weights.argmax(axis=1)
    belly = heights[take.during(*DOWN)][:, np.isin(owners, anatomy_of(take.skeleton).trunk)]
    assert belly.min(axis=1).max() < 0.005
    assert heights.min() > -0.06 * who.height
    assert heights_of(mouths_of(take), stand)[take.during(*DOWN)].min() > 0.2 * who.height


@pytest.mark.parametrize("stand", ["level", "across"])
@pytest.mark.parametrize("name", [*STOCK, *BREEDS])
def test_any_build_goes_down_and_comes_up_smoothly_to_the_stand_that_it_left(name, stand):
    take, plain = stood(animal(name), LIE, stand=stand), stood(animal(name), stand=stand)
    assert take.pop() < 5
    assert is_continuous(take)
    assert np.abs(take.joints - plain.joints)[~take.during(START, END)].max() < 1e-5
    assert (plain.joints - take.joints)[take.during(*DOWN), PELVIS, 2].min() > 0.35 * take.poses.size
    assert heights_of(take.joints, stand).min() > -0.03


@pytest.mark.parametrize("name", STOCK)
def test_it_is_on_its_knees_with_its_hindquarters_up_both_ways(name):
    who = animal(name)
    take = stood(who, LIE, times=[0, START + LYING_DOWN / 2, END - STANDING_UP / 2])
    knees = [fold.knee for fold in recumbency_of(who.character, 1).folds[2:]]
    assert take.joints[1:, knees, 2].max() < 0.09 * take.poses.size
    assert take.joints[1:, take.skeleton.legs[0].thigh, 2].min() > 0.8 * take.joints[0, take.skeleton.legs[0].thigh, 2]


def test_paws_hardly_drag_and_are_still_while_it_lies():
    who = animal("cattle")
    take = stood(who, LIE)
    paws = take.joints[:, who.character.legs["foot"]]
    moves = np.linalg.norm(np.diff(paws[..., :2], axis=0), axis=2)
    assert (moves * (paws[1:, :, 2] < paws[..., 2].min(axis=0) + 0.01)).sum(axis=0).max() < 0.15
    assert np.ptp(paws[take.during(*DOWN)], axis=0).max() < 0.002


def test_the_trunk_pitches_and_rolls_with_the_slope_and_the_legs_lie_downhill():
    who = animal("sheep")
    flat, uphill, across = (stood(who, LIE, stand=stand, times=6) for stand in ("level", "uphill", "across"))
    pitches = [math.asin(rotate(take.turns[0, PELVIS], AHEAD)[2]) for take in (flat, uphill)]
    assert pitches[1] - pitches[0] == pytest.approx(math.atan(GRADE), abs=0.02)
    normal = np.array([-GRADE, 0, 1]) / math.hypot(GRADE, 1)
    slant = rotate(flat.turns[0, PELVIS], UP)[2]
    assert rotate(across.turns[0, PELVIS], UP) @ normal == pytest.approx(slant, abs=0.01)
    assert across.joints[0, who.character.legs["foot"][:2], 0].mean() < across.joints[0, PELVIS, 0]


def test_one_who_lies_does_not_graze():
    who = animal("sheep")
    take, plain = stood(who, LIE, act(Deed.PLAY, -5, 99, cue="EAT")), stood(who, LIE)
    assert np.abs(take.joints - plain.joints)[take.during(START, END)].max() < 1e-5


def test_one_who_lies_looks_round():
    who, point = animal("cattle"), np.array([4, 4, 1])
    take = stood(who, LIE, act(Deed.LOOK, 5, 9, point=point), times=7)
    assert rotate(take.turns[0, take.skeleton.head], AHEAD)[1] > 0.5


def test_one_with_no_neck_or_spine_grazes_and_lies():
    plain = animal("toy").character.skeleton
    who = Person(Character("Stub", dataclasses.replace(plain, neck=(), head=plain.neck[0])), 1.4)
    take = stood(who, act(Deed.PLAY, -5, 4, cue="EAT"), act(Deed.LIE, 4, 13))
    assert mouths_of(take)[take.during(0, 2.5), 2].min() < mouths_of(stood(who))[0, 2] - 0.7
    assert mouths_of(take)[:, 2].min() > 0
    assert is_continuous(take)


def test_a_retimed_animal_lies_later():
    who = animal("sheep")
    recording = acted(standing(who, 16), LIE)
    later = edited(recording, edit(Retime(delay=2, speed=1), 0)).home_of(0)[0]
    assert Take(who, later, 4.5).poses.shifts == pytest.approx(Take(who, recording, 2.5).poses.shifts, abs=0.02)


def test_an_act_that_is_too_short_is_hurried():
    take = stood(animal("sheep"), act(Deed.LIE, 1, 5))
    assert take.pop() < 8
    assert take.joints[:, PELVIS, 2].min() < 0.65 * take.joints[0, PELVIS, 2]


def test_it_lies_on_a_moving_deck_as_on_the_ground():
    who, barge = animal("sheep"), deck((-5, -5, 0), (5, 5, 1), x=0.5 * TIMES)
    shot = carried(level(), [barge], (0, 0, 1), 0, height=who.height)
    poses = shot._replace(recording=acted(shot.recording, act(Deed.LIE, -9, 99))).poses(
        who.character, np.array([2, 4.0])
    )
    assert poses.places[1] - poses.places[0] == pytest.approx((1, 0, 0), abs=0.01)
    assert poses.shifts == pytest.approx(stood(who, act(Deed.LIE, -9, 99), times=[2, 4]).poses.shifts, abs=0.01)


def test_a_slice_equals_the_whole():
    whole = stood(animal("cattle"), LIE, stand="across")
    part = stood(animal("cattle"), LIE, stand="across", times=whole.times[70:73])
    assert part.joints == pytest.approx(whole.joints[70:73], abs=1e-6)
