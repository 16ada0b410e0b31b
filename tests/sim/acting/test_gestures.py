import dataclasses

import numpy as np
import pytest
from staged import LEVEL, Person, Take, act, acted, person, puppet, standing
from walks import cross, seconds, stairs, steer

from footfall.sim.acts import Deed, Mask, Prop
from footfall.sim.characters import Character
from footfall.sim.people.library import human_clips
from footfall.sim.rigs.quaternions import UP, about, continuous, multiply, to_matrices
from footfall.sim.rigs.skeleton import LEFT, PELVIS, RIGHT

MAN = person("Casual Man")
SKELETON = MAN.character.skeleton
WALK = cross(LEVEL, 0, 0, 10, height=MAN.height)


def moved(take, plain, bones):
    """The most by which any of these bones turns otherwise than with no act."""
    return np.abs(to_matrices(take.poses.rotations[:, bones]) - to_matrices(plain.poses.rotations[:, bones])).max()


def with_clip(clip):
    return Person(Character("Own", SKELETON, [clip]), MAN.height)


@pytest.mark.parametrize(
    ("mask", "used"), [(Mask.AUTO, {RIGHT}), (Mask.LEFT_ARM, {LEFT}), (Mask.ARMS, {LEFT, RIGHT}), (Mask.HEAD, set())]
)
def test_a_wave_on_a_walk_moves_its_mask_and_leaves_the_legs_and_the_free_arm(mask, used):
    take, plain = Take(MAN, acted(WALK, act(Deed.PLAY, 1, 8, cue="WAVE", mask=mask))), Take(MAN, WALK)
    assert {side for side, arm in enumerate(SKELETON.arms) if moved(take, plain, [arm.upper, arm.fore]) > 1e-4} == used
    assert moved(take, plain, [PELVIS, *SKELETON.legs[0][:4]]) < 1e-4
    assert any(take.grip(side)[:, 2].max() > 1.5 for side in used) == bool(used)
    outside = ~take.during(1, 8)
    assert np.abs(take.joints[outside] - plain.joints[outside]).max() < 1e-5


def test_acts_that_abut_overlap_and_interrupt_neither_pop_nor_slide():
    spans = {"CHEER": (0.5, 3), "CLAP": (3, 5), "PHONE": (3.3, 6), "READ": (5.5, 7), "WAVE": (7.1, 7.9)}
    recording = acted(standing(MAN, 9), *(act(Deed.PLAY, *span, cue=cue) for cue, span in spans.items()))
    fine = Take(MAN, recording, np.arange(0, 9, 1 / 240))
    assert fine.pop() * 240 / 100 < 1.2  # m/s: no step in velocity but those between a clip's frames
    assert Take(MAN, recording).slide() < 0.5


def test_one_gesture_goes_straight_to_the_next():
    take = Take(MAN, acted(WALK, act(Deed.PLAY, 1, 4, cue="CLAP"), act(Deed.PLAY, 4, 8, cue="READ")))
    assert take.grip(RIGHT)[take.during(2, 7), 2].min() > 1.0


def test_the_legs_join_in_only_while_one_stands():
    recording = steer(LEVEL, np.interp(seconds(10), [5, 5.6], [0, 1.3]), 0, height=MAN.height)
    take, plain = Take(MAN, acted(recording, act(Deed.PLAY, 0.5, 9.5, cue="CHEER"))), Take(MAN, recording)
    gaps = np.linalg.norm(take.joints - plain.joints, axis=2)
    assert gaps[take.during(1, 4), PELVIS].max() > 0.02
    assert gaps[take.during(5.3, 10), SKELETON.legs[0].shin].max() < 1e-4
    assert gaps[take.during(6, 8), SKELETON.arms[RIGHT].hand].min() > 0.2


def test_a_clip_that_is_cut_off_in_mid_step_steps_back_and_does_not_slide():
    take = Take(MAN, acted(standing(MAN, 4), act(Deed.PLAY, 1, 2.5, cue="PICK_UP")))
    ankles = take.joints[:, [leg.foot for leg in SKELETON.legs]]
    assert np.ptp(ankles[..., 0], axis=0).max() > 0.08
    assert np.abs(ankles[-1] - ankles[0]).max() < 0.002
    assert take.slide() < 1.5


def test_a_clip_steps_onto_the_real_ground():
    curb = stairs(0.3, 0.12, 1)
    recording = acted(standing(MAN, 4, x=-0.21, terrain=curb), act(Deed.PLAY, 0.5, 3.5, cue="BLOW"))
    level = acted(standing(MAN, 4, x=-0.21), act(Deed.PLAY, 0.5, 3.5, cue="BLOW"))
    feet = [leg.foot for leg in SKELETON.legs]
    on_curb, on_level = (
        Take(MAN, one, 1.4, ground).joints[0, feet] for one, ground in ((recording, curb), (level, LEVEL))
    )
    assert on_curb[:, 2] - on_level[:, 2] == pytest.approx(curb.height(on_curb[:, 0], 0), abs=0.01)


def test_neighbors_are_not_in_unison():
    hands = [
        Take(MAN, acted(standing(MAN, look=look), act(Deed.PLAY, 0, 8, cue="DRINK")), np.arange(2, 7, 0.2)).grip(RIGHT)
        for look in range(6)
    ]
    assert np.median(np.abs(np.corrcoef(np.array(hands)[..., 2]))) < 0.7


def test_a_take_that_is_no_loop_is_repeated_with_no_jump():
    wave = human_clips("CHEER")[0]
    part = dataclasses.replace(wave, rotations=wave.rotations[:40], shifts=wave.shifts[:40], is_loop=False)
    take = Take(with_clip(part), acted(WALK, act(Deed.PLAY, 0.5, 9, cue="CHEER")))
    heights = take.grip(RIGHT)[take.during(6, 8), 2]
    assert np.ptp(heights) > 0.2
    assert take.pop() < 1.5 * Take(with_clip(wave), acted(WALK, act(Deed.PLAY, 0.5, 9, cue="CHEER"))).pop()


def test_a_clip_that_spins_keeps_its_signs_in_any_slice():
    clip = human_clips("CLAP")[0]
    rotations = clip.rotations.copy()
    rotations[:, PELVIS] = multiply(about(UP, np.linspace(0, 2 * np.pi, len(rotations))), rotations[:, PELVIS])
    dancer = with_clip(dataclasses.replace(clip, role="OTHER", rotations=continuous(rotations), is_loop=False))
    recording = acted(standing(MAN, 6), act(Deed.PLAY, 1, 5, cue=clip.name))
    whole = Take(dancer, recording)
    pelvis = whole.poses.rotations[:, PELVIS]
    assert (pelvis[1:] * pelvis[:-1]).sum(axis=1).min() > 0.9
    assert pelvis[-1, 0] < 0
    for part in (slice(60, 70), slice(130, None)):
        assert Take(dancer, recording, whole.times[part]).poses.rotations[:, PELVIS] == pytest.approx(pelvis[part])


@pytest.mark.parametrize("who", [MAN, puppet()], ids=["man", "puppet"])
def test_a_clips_prop_is_in_the_hand_while_it_plays(who):
    take = Take(who, acted(cross(LEVEL, 0, 1, 8, height=who.height), act(Deed.PLAY, 2, 6, cue="DRINK")))
    (cup,) = take.poses.props
    assert (cup.prop, cup.size) == ("cup", take.poses.size)
    assert np.array_equal(cup.is_shown, (take.times >= 2) & (take.times < 6))
    assert cup.places == pytest.approx(take.grip(RIGHT), abs=1e-5)


def test_a_hand_that_carries_neither_claps_nor_waves():
    held, props = act(Deed.TAKE, -4, -2, prop=0), (Prop("Can", [0.07, 0.07, 0.12]),)
    plain = Take(MAN, acted(WALK, held, props=props))
    clap, wave = (Take(MAN, acted(WALK, held, act(Deed.PLAY, 1, 8, cue=cue), props=props)) for cue in ("CLAP", "WAVE"))
    assert np.abs(clap.joints - plain.joints).max() < 1e-5
    assert wave.grip(LEFT)[:, 2].max() > 1.5
    assert np.abs(wave.grip(RIGHT) - plain.grip(RIGHT)).max() < 0.05


def test_a_prop_that_is_held_in_each_hand_by_turns_is_one_prop():
    acts = act(Deed.PLAY, 0, 4, cue="PHONE"), act(Deed.PLAY, 5, 9, cue="PHONE", mask=Mask.LEFT_ARM)
    take = Take(MAN, acted(WALK, *acts), [2, 4.5, 7])
    (phone,) = take.poses.props
    assert phone.is_shown.tolist() == [True, False, True]
    assert np.linalg.norm(phone.places[[0, 2]] - [take.grip(RIGHT)[0], take.grip(LEFT)[2]], axis=1).max() < 0.08


def test_feet_that_creep_in_a_clip_while_they_are_planted_are_held():
    clip = human_clips("TALK")[0]
    creep = np.outer(np.sin(np.linspace(0, 2 * np.pi, len(clip.shifts))), (0.045, 0, 0))
    who = with_clip(dataclasses.replace(clip, shifts=clip.shifts + creep))
    assert Take(who, acted(standing(who, 14), act(Deed.PLAY, 1, 13, cue="TALK"))).slide() < 1
