import numpy as np
import pytest
from staged import Take, act, acted, person, puppet, standing
from walks import together

from footfall.sim.acts import Deed
from footfall.sim.rigs.skeleton import LEFT, RIGHT

MAN, WOMAN, CHILD, ATHLETE = (person(name) for name in ("Casual Man", "Old Woman", "Child", "Athlete"))


def meet(one, other, cues, seconds, times=None):
    """They are recorded too far apart, and askew."""
    pair = together([standing(one, 7, x=-0.8, heading=0.4), standing(other, 7, x=0.7, y=0.4, heading=3, look=1)])
    recording = acted(
        pair, *(act(Deed.PAIR, 2, 2 + seconds, row, cue, partner=1 - row) for row, cue in enumerate(cues))
    )
    return Take(one, recording, times), Take(other, recording, times, row=1)


@pytest.mark.parametrize(("one", "other"), [(MAN, WOMAN), (ATHLETE, CHILD), (puppet(), MAN)])
def test_hands_meet_and_shake_as_one(one, other):
    first, second = meet(one, other, [None, None], 4)
    clasp = first.during(3.55, 5.25)
    assert np.linalg.norm(first.grip(RIGHT) - second.grip(RIGHT), axis=1)[clasp].max() < 0.035
    assert np.ptp(first.grip(RIGHT)[clasp, 2]) > 0.04
    assert np.cos(first.poses.facings - second.poses.facings)[clasp].max() < -0.999
    assert max(first.slide(), second.slide()) < 3
    assert max(first.pop(), second.pop()) < 8


@pytest.mark.parametrize(("striker", "struck"), [(MAN, ATHLETE), (ATHLETE, WOMAN), (CHILD, MAN), (puppet(), WOMAN)])
def test_a_fist_lands_on_the_face_or_chest_and_the_reeling_follows(striker, struck):
    times = np.arange(2.4, 3.2, 0.02)
    one, other = meet(striker, struck, ["BLOW", "HIT"], 1.9, times)
    skeleton = other.skeleton
    body = other.skinned()[:, struck.skin.weights[:, [*skeleton.spine, skeleton.head]].sum(axis=1) > 0.5]
    gaps = np.min(
        [np.linalg.norm(body - one.grip(side)[:, None], axis=2).min(axis=1) for side in (LEFT, RIGHT)], axis=0
    )
    landed = int(np.argmax(gaps < 0.075))
    assert 0.01 < gaps.min() < 0.075
    moves = np.linalg.norm(other.joints[:, skeleton.head] - other.joints[landed, skeleton.head], axis=1)
    assert moves[max(landed - 8, 0)] < 0.04
    assert moves[landed + 12] > 0.08


def test_two_who_talk_stand_face_to_face():
    one, other = meet(MAN, WOMAN, ["TALK", "TALK"], 4, [4])
    assert np.linalg.norm(one.poses.places - other.poses.places) == pytest.approx(0.87, abs=0.02)
