import numpy as np
import pytest
from staged import LEVEL, Take, act, acted, person, puppet, standing
from walks import Terrain

from footfall.sim.acts import Deed
from footfall.sim.rigs.quaternions import UP, rotate
from footfall.sim.rigs.skeleton import LEFT, PELVIS, RIGHT


def seated(who, height, *more):
    """On a seat that fills x < 0, after standing half a metre from the place for it, with the side to it."""
    return acted(standing(who, 9, x=0.6, y=0.3, heading=2), act(Deed.SIT, 1, 8.5, point=(0, 0, height)), *more)


@pytest.mark.parametrize("name", ["Casual Man", "Worker", "Child"])
@pytest.mark.parametrize("height", [0.25, 0.45, 0.55, 0.8])
def test_the_buttocks_are_on_the_seat_and_the_feet_are_flat_or_dangle(name, height):
    who = person(name)
    take = Take(who, seated(who, height), np.arange(2, 8.5, 0.3))
    points, legs = take.skinned(), take.skeleton.legs
    is_flesh = who.skin.weights[:, [PELVIS, *(bone for leg in legs for bone in leg[:4])]].sum(axis=1) > 0.5
    x, z = points[:, is_flesh, 0], points[:, is_flesh, 2]
    assert np.minimum(-x, height - z).max() < 0.035
    still = take.during(4.5, 6.5)
    assert np.abs(np.where(x < -0.02, z, 9).min(axis=1) - height)[still].max() < 0.025
    assert take.joints[still, PELVIS, 0].max() < -0.06
    assert np.abs(take.joints[still, PELVIS, 1]).max() < 0.02
    soles = points[still, :, 2].min(axis=1)
    if height < 0.3 * who.height:
        assert np.abs(soles).max() < 0.005
        assert rotate(take.turns[still, legs[0].foot], UP)[:, 2].min() > 0.999
    elif height > 0.36 * who.height:
        assert soles.min() > 0.03


@pytest.mark.parametrize("who", [person("Casual Man"), puppet(), puppet(False)], ids=["man", "puppet", "armless"])
def test_one_turns_leans_to_sit_and_rises_with_planted_feet(who):
    take = Take(who, seated(who, 0.24 * who.height * 1.75 / who.character.skeleton.height))
    leans = rotate(take.turns[:, take.skeleton.spine[-1]], UP)[:, 0]
    assert min(leans[take.during(2, 4)].max(), leans[take.during(7, 8.5)].max()) > 0.35
    assert np.cos(take.poses.facings[take.during(3, 9)]).min() > 0.999
    assert take.slide(2.6) < 0.5
    assert take.pop() < 7
    assert take.joints[-1, PELVIS, 2] == pytest.approx(take.joints[0, PELVIS, 2], abs=0.04)


def test_gestures_and_gaze_lie_over_a_seat():
    who = person("Casual Man")
    more = act(Deed.PLAY, 4, 7, cue="PHONE"), act(Deed.LOOK, 4, 7, point=(2, 2, 1))
    plain, busy = (Take(who, seated(who, 0.45, *acts), 5.5) for acts in ((), more))
    skeleton = busy.skeleton
    assert np.linalg.norm(busy.grip(RIGHT) - busy.point(skeleton.head, skeleton.mouth)) < 0.17
    for bone in (PELVIS, skeleton.legs[0].shin, skeleton.arms[0].hand):
        assert busy.joints[0, bone] == pytest.approx(plain.joints[0, bone], abs=0.015)


def at_table(who, gap, side, *more, look=0):
    """A seat 0.45 m high and wide, with a top 0.75 m high from `gap` ahead of it, and someone who stands beside it."""
    tops = ((-0.45, 0, 0.225, 0.45), (gap, gap + 1, 0.9, 0.75))
    quads = [[(a, -y, z), (b, -y, z), (b, y, z), (a, y, z)] for a, b, y, z in tops]
    recording = standing(who, 9, x=min(gap - 0.27, -0.2), y=0.5 * side, look=look)
    recording = acted(recording, act(Deed.SIT, 1, 8.5, point=(0, 0, 0.45)), *more)
    return Take(who, recording, np.arange(1, 9, 1 / 24), Terrain(None, np.vstack([LEVEL.quads, quads])))


@pytest.mark.parametrize(
    ("name", "gap", "side", "cue"),
    [
        ("Casual Man", 0.05, 1, "READ"),
        ("Worker", -0.1, -1, "TALK"),
        ("Old Woman", 0.2, -1, "CLAP"),
        ("Child", 0, 1, "DRINK"),
    ],
)
def test_one_slides_in_at_a_table_and_rests_the_hands_on_it(name, gap, side, cue):
    take = at_table(person(name), gap, side, act(Deed.PLAY, 4, 6.3, cue=cue))
    x, _, z = take.skinned().T
    assert np.minimum(x - gap, 0.02 - np.abs(z - 0.73)).max() < 0.012
    assert np.abs(take.joints[take.during(3.5, 6.5), PELVIS, 1]).max() < 0.02
    assert take.joints[:, [leg.foot for leg in take.skeleton.legs], 2].max() < 0.3
    assert take.slide() < 1.5
    assert take.pop() < 9
    for grips in (take.grip(hand)[take.during(3.4, 3.6)] for hand in (LEFT, RIGHT)):
        assert (grips[:, 0] > gap).all() and (np.abs(grips[:, 2] - 0.79) < 0.04).all()


def test_one_who_leans_on_the_knees_sits_up_for_a_gesture():
    who, leans = person("Worker"), []
    for look in range(6):
        sitting = act(Deed.SIT, -5, 20, point=(-0.25, 0, 0.45)), act(Deed.PLAY, 2, 8, cue="READ")
        take = Take(who, acted(standing(who, look=look), *sitting), [0.5, 5])
        x, _, z = (take.joints[:, take.skeleton.head] - take.joints[:, PELVIS]).T
        leans.append(np.arctan2(x, z))
    before, reading = np.max(leans, axis=0)
    assert before > 0.5
    assert reading < 0.3
