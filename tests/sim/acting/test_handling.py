import numpy as np
import pytest
from staged import LEVEL, Take, act, acted, person, puppet, standing
from walks import Terrain, record, seconds, steer, strips

from footfall.sim.acts import Deed, Prop
from footfall.sim.rigs.quaternions import UP, inverse, multiply, normalized, rotate, to_vectors
from footfall.sim.rigs.skeleton import LEFT, PELVIS, RIGHT

MAN, CHILD, WORKER = person("Casual Man"), person("Child"), person("Worker")
CAN, BOX, BAG = [0.06, 0.06, 0.12], [0.3, 0.42, 0.28], [0.4, 0.14, 0.32]


@pytest.mark.parametrize("who", [MAN, CHILD, puppet()], ids=["man", "child", "puppet"])
@pytest.mark.parametrize(
    ("point", "side"), [((0.25, -0.1, 0.6), RIGHT), ((0.22, 0.12, 0.05), LEFT), ((0.4, 0, 0.75), RIGHT)]
)
def test_the_nearer_hand_reaches_a_point_over_planted_feet(who, point, side):
    point = np.array(point) * who.height
    take = Take(who, acted(standing(who, 5), act(Deed.REACH, 1, 4.5, point=point)))
    misses = np.linalg.norm([take.grip(one) - point for one in (side, 1 - side)], axis=2)[:, take.during(2.2, 3.6)]
    assert misses.min(axis=0).max() < 0.015
    assert np.hypot(*point[:2]) > 0.45 or misses[0].max() < 0.015
    assert take.slide() < 1.5
    assert take.pop() < 9


def test_a_grasp_closes_the_fingers_and_a_far_target_is_pointed_at():
    arm, far = MAN.character.skeleton.arms[RIGHT], np.array([4, -3, 2.5])
    near = Take(MAN, acted(standing(MAN), act(Deed.REACH, 1, 5, point=(0.42, -0.1, 1.2))), [1.65, 3])
    opened, closed = np.linalg.norm(to_vectors(near.poses.rotations[:, arm.fingers[0][0]]), axis=1)
    assert closed > opened + 0.5
    pointing = Take(MAN, acted(standing(MAN), act(Deed.REACH, 1, 5, point=far)), 3)
    shoulder = pointing.joints[0, arm.upper]
    assert normalized(pointing.grip(RIGHT)[0] - shoulder) @ normalized(far - shoulder) > 0.999
    assert np.linalg.norm(pointing.grip(RIGHT)[0] - shoulder) > 0.57
    assert rotate(pointing.turns[0, PELVIS], UP)[2] > 0.98


def errand(who, size, low, high, *more):
    walk = steer(LEVEL, np.interp(seconds(9), [3, 3.5, 4.8, 5.3], [0, 1.2, 1.2, 0]), 0, height=who.height)
    points = np.array([(0.7, 0.2, low), (walk.offsets[-1, 0, 0] + 0.55, -0.2, high)], np.float32)
    acts = act(Deed.TAKE, 0.5, 2.9, prop=0, point=points[0]), act(Deed.PUT, 5.6, 8, prop=0, point=points[1])
    return acted(walk, *acts, *more, props=(Prop("Thing", size),)), points


@pytest.mark.parametrize(
    ("who", "size", "low", "high", "sides"),
    [
        (MAN, CAN, 0, 1.7, [RIGHT]), (WORKER, CAN, 0.75, 0.4, [RIGHT]), (CHILD, CAN, 1.1, 0, [RIGHT]),
        (MAN, BOX, 0, 1.1, [LEFT, RIGHT]), (puppet(), BOX, 0.6, 0, [LEFT, RIGHT]), (WORKER, BAG, 0, 0.45, [RIGHT]),
    ],
)  # fmt: skip
def test_a_prop_rests_exactly_and_goes_upright_with_the_hands(who, size, low, high, sides):
    recording, points = errand(who, size, low, high)
    take = Take(who, recording)
    (prop,) = take.poses.props
    assert (prop.places[take.during(0, 1.7)] == points[0]).all()
    assert (prop.places[take.during(6.8, 9)] == points[1]).all()
    assert rotate(prop.turns, UP)[:, 2] == pytest.approx(1)
    assert np.linalg.norm(np.diff(prop.places, 2, axis=0), axis=1).max() < 0.03
    for side in sides:
        grips = rotate(inverse(prop.turns), take.grip(side) - prop.places)[take.during(1.65, 6.85)]
        assert np.ptp(grips, axis=0).max() < 0.03
        assert (np.abs(grips[0] - (0, 0, size[2] / 2)) < np.array(size) / 2 + 0.01).all()
        arm = take.skeleton.arms[side]
        assert np.linalg.norm(to_vectors(take.poses.rotations[:, arm.hand]), axis=1).max() < np.radians(75)


@pytest.mark.parametrize("size", [CAN, BOX, BAG])
def test_a_carried_prop_is_clear_of_the_body(size):
    take = Take(WORKER, errand(WORKER, size, 0.7, 0.7)[0], np.arange(3.2, 5.2, 0.1))
    (prop,), skeleton = take.poses.props, take.skeleton
    is_body = WORKER.skin.weights[:, [PELVIS, *skeleton.spine, *(leg.thigh for leg in skeleton.legs)]].sum(axis=1) > 0.5
    points = rotate(inverse(prop.turns)[:, None], take.skinned()[:, is_body] - prop.places[:, None])
    assert (np.abs(points - (0, 0, size[2] / 2)) - np.array(size) / 2).max(axis=2).min() > -0.005


def test_one_stops_at_a_table_and_leans_over_it():
    floor, top = LEVEL, strips((0.4, 2, 0.75, 0.75))
    room = Terrain(floor.height, np.concatenate([floor.quads, top.quads]))
    recording = acted(standing(MAN), act(Deed.TAKE, 2, 4.4, prop=0, point=(0.95, 0, 0.75)), props=(Prop("Can", CAN),))
    take = Take(MAN, recording, terrain=room)
    assert take.joints[:, PELVIS, 0].max() < 0.3
    assert np.linalg.norm(take.grip(RIGHT) - (0.95, 0, 0.81), axis=1).min() < 0.03


def test_a_body_with_no_arms_still_moves_its_prop():
    who = puppet(has_arms=False)
    recording, points = errand(who, CAN, 0.7, 0, act(Deed.REACH, 3, 5), act(Deed.PLAY, 3, 5, cue="DRINK"))
    (prop,) = Take(who, recording).poses.props
    assert (prop.places[[0, -1]] == points).all()


def test_one_who_falls_drops_the_prop():
    acts = act(Deed.TAKE, -4, -2, prop=0), act(Deed.FALL, 2, 20)
    (prop,) = Take(MAN, acted(standing(MAN, 5), *acts, props=(Prop("Can", CAN),))).poses.props
    assert prop.places[0, 2] > 0.8
    assert prop.places[-1, 2] == pytest.approx(0, abs=1e-6)
    assert np.linalg.norm(np.diff(prop.places, axis=0), axis=1).max() < 0.2
    assert np.abs(to_vectors(multiply(prop.turns[1:], inverse(prop.turns[:-1])))).max() < 0.01


@pytest.mark.parametrize(
    ("name", "top", "size"), [("Old Woman", 1.1, [0.35, 0.35, 0.3]), ("Child", 0.9, [0.08, 0.08, 0.12])]
)
def test_a_prop_is_raised_over_a_counter_before_it_gets_there(name, top, size):
    who, x = person(name), np.interp(seconds(7), (0, 2.6, 3.2), (-3, -0.25, 0))
    acts = (
        act(Deed.TAKE, -5, -3, prop=0, point=(-3, 0, 0)),
        act(Deed.PUT, 3.4, 5.8, prop=0, point=(0.33 + size[0] / 2, 0, top)),
    )
    take = Take(who, acted(record(LEVEL, x, 0, 0, height=who.height), *acts, props=(Prop("Thing", size, True),)))
    x, _, z = take.poses.props[0].places.T
    assert z[0] < top - 0.1
    assert np.minimum(x + size[0] / 2 - 0.3, top - z).max() < 0.01
    assert take.pop() < 7
