import numpy as np
import pytest
from staged import LEVEL, Take, act, acted, person, puppet, standing
from walks import cross, seconds, together

from footfall.sim.acts import Deed
from footfall.sim.rigs.quaternions import AHEAD, inverse, multiply, normalized, rotate, to_vectors
from footfall.sim.rigs.skeleton import BLINK, PELVIS

MAN = person("Casual Man")
SKELETON = MAN.character.skeleton


def errors(take, bone, origins, point):
    cosines = (rotate(take.turns[:, bone], AHEAD) * normalized(point - origins)).sum(axis=1)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))


def eye_errors(take, point):
    return errors(take, SKELETON.eyes[0], take.joints[:, SKELETON.eyes].mean(axis=1), point)


def turned(take, bone, parent):
    """Degrees."""
    return np.degrees(np.linalg.norm(to_vectors(multiply(inverse(take.turns[:, parent]), take.turns[:, bone])), axis=1))


@pytest.mark.parametrize("point", [(12, 0, 1.6), (9, 5, 0), (8, -5, 5), (6, 6, 1.5)])
def test_a_walker_keeps_the_eyes_on_a_point(point):
    take = Take(MAN, acted(cross(LEVEL, 0, 0, 7, height=MAN.height), act(Deed.LOOK, 1, 6, point=point)))
    assert eye_errors(take, np.array(point))[take.during(2, 5)].max() < 1


def test_a_head_with_no_eyes_or_neck_aims_itself():
    who, point = puppet(), np.array([2, 3, 2.0])
    take = Take(who, acted(standing(who), act(Deed.LOOK, 1, 6, point=point)), [3, 4])
    assert errors(take, 2, take.point(2, who.character.skeleton.bulk[2].mean(axis=0)), point).max() < 2


def test_the_eyes_lead_the_head():
    point, times = np.array([6, -1.8, 1.6]), [1.15, 2.2]
    walk = cross(LEVEL, 0, 0, 7, height=MAN.height)
    take, plain = Take(MAN, acted(walk, act(Deed.LOOK, 1, 6, point=point)), times), Take(MAN, walk, times)
    heads, idle = (errors(one, SKELETON.head, one.joints[:, SKELETON.eyes[0]], point) for one in (take, plain))
    assert eye_errors(take, point)[0] < 2
    assert heads[0] > 0.8 * idle[0]
    assert heads[1] < 0.5 * idle[1]


def test_a_target_that_circles_is_given_up_behind_within_limits_and_with_no_flip():
    angles = 0.6 * seconds(12)
    targets = np.column_stack([2 * np.cos(angles), 2 * np.sin(angles), 1.6 + 0 * angles])[None]
    take = Take(MAN, acted(standing(MAN, 12), act(Deed.LOOK, 0, 12, target=0), targets=targets))
    chest = SKELETON.spine[-1]
    assert 70 < turned(take, SKELETON.head, PELVIS).max() < 100
    assert 10 < turned(take, chest, PELVIS).max() < 36
    assert turned(take, SKELETON.head, chest).max() < 70
    assert turned(take, SKELETON.eyes[0], SKELETON.head).max() < 41
    assert turned(take, SKELETON.head, PELVIS)[take.during(5.1, 5.4)].max() < 20
    assert np.abs(np.diff(turned(take, SKELETON.head, PELVIS))).max() < 7


def test_a_partner_who_sits_is_looked_at_in_the_face():
    pair = together([standing(MAN), standing(MAN, x=1.5, heading=np.pi)])
    sit = act(Deed.SIT, -5, 20, 1, point=(1.75, 0, 0.45), facing=np.pi)
    recording = acted(pair, act(Deed.LOOK, 1, 7, partner=1), sit)
    face = Take(MAN, recording, 4, row=1).joints[0, SKELETON.eyes[0]]
    assert eye_errors(Take(MAN, recording, 4), face) < 5


def test_everyone_blinks_often_enough_irregularly_and_visibly():
    def starts(look):
        lids = Take(MAN, standing(MAN, 120, look=look)).poses.rotations[:, SKELETON.lids[0]]
        shut = to_vectors(lids)[:, 1] / BLINK
        begun, closed = (np.flatnonzero(np.diff(shut > level, prepend=False))[::2] for level in (0.5, 0.99))
        assert abs(len(begun) - len(closed)) <= 2
        return closed / 24

    one, other = starts(1), starts(2)
    assert 20 < len(one) < 50
    assert np.diff(one).std() > 1.5
    assert len(np.intersect1d(one, other)) < 4


def test_a_far_shift_of_gaze_comes_with_a_blink():
    take = Take(MAN, acted(standing(MAN), act(Deed.LOOK, 2, 6, point=(1, 3, 1.6))), 2.1)
    assert to_vectors(take.poses.rotations[0, SKELETON.lids[0]])[1] == pytest.approx(BLINK, abs=1e-3)
