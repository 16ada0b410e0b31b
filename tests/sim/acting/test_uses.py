"""Props in use, measured on their own points and on the skin."""

import itertools

import numpy as np
import pytest
from staged import LEVEL, Take, act, acted, person, puppet, standing
from walks import Terrain, cross, together

from footfall.sim.acts import Deed, Side, measured_prop
from footfall.sim.people.props import prop_mesh
from footfall.sim.rigs.quaternions import AHEAD, UP, about, normalized, rotate, to_vectors
from footfall.sim.rigs.skeleton import LEFT, PELVIS, RIGHT

MAN, WOMAN, CHILD = person("Casual Man"), person("Old Woman"), person("Child")
TOPS = ((-0.45, 0, 0.225, 0.45), (0, 1, 0.9, 0.75))
ROOM = Terrain(None, np.vstack([LEVEL.quads, [[(a, -y, z), (b, -y, z), (b, y, z), (a, y, z)] for a, b, y, z in TOPS]]))
SEATED = act(Deed.SIT, -5, 999, point=(0, 0, 0.45))
HANDS = {Side.LEFT: LEFT, Side.RIGHT: RIGHT}


def block(x, y, z, yaw=0):
    """Its corners and the middles of its edges and faces."""
    grid = np.stack(np.meshgrid((-0.5, 0, 0.5), (-0.5, 0, 0.5), (0, 0.5, 1)), axis=-1).reshape(-1, 3)
    return rotate(about(UP, yaw), grid * (x, y, z))


def rings(*profile):
    angles = np.radians(np.arange(0, 360, 10))
    return np.array([(radius * np.cos(angle), radius * np.sin(angle), z) for z, radius in profile for angle in angles])


CUP, BOTTLE = rings((0, 0.028), (0.09, 0.04)), rings((0, 0.033), (0.14, 0.033), (0.22, 0.012))
CIGARETTE, PAPER, PHONE = block(0.085, 0.008, 0.008, 0.6), block(0.29, 0.21, 0.003, -0.2), block(0.07, 0.14, 0.009)


def in_world(carried, points):
    return carried.places[:, None] + carried.size * rotate(carried.turns[:, None], points)


def from_mouth(take, carried, points):
    mouths = take.point(take.skeleton.head, take.skeleton.mouth)
    return np.linalg.norm(in_world(carried, points) - mouths[:, None], axis=2).min(axis=1)


def jolt(carried, points):
    """In cm per frame squared."""
    return 100 * np.linalg.norm(np.diff(in_world(carried, points), 2, axis=0), axis=2).max()


def trip(prop, point, side, cue, start=1, agent=0):
    fields = {"side": side, "agent": agent}
    return [
        act(Deed.TAKE, start, start + 2, prop=prop, point=point, **fields),
        act(Deed.USE, start + 2, start + 5, cue=cue, **fields),
        act(Deed.PUT, start + 6, start + 8, prop=prop, point=point, **fields),
    ]


def at_table(who, acts, *shapes, seconds=10):
    props = tuple(measured_prop("Thing", points) for points in shapes)
    return Take(who, acted(standing(who, seconds, x=-0.3, y=0.5), SEATED, *acts, props=props), terrain=ROOM)


def in_hand(who, recording, points, side, *acts):
    held = act(Deed.TAKE, -4, -2, prop=0, side=side)
    return Take(who, acted(recording, held, *acts, props=(measured_prop("Thing", points, True),)))


def test_a_prop_is_measured_along_its_own_sides():
    cigarette, bottle = measured_prop("", CIGARETTE + 3), measured_prop("", BOTTLE)
    assert (*cigarette.size, cigarette.yaw) == pytest.approx((0.085, 0.008, 0.008, 0.6), abs=0.01)
    assert (bottle.yaw, *bottle.rim) == pytest.approx((0, 0, 0, 0.012), abs=1e-6)


@pytest.mark.parametrize("who", [MAN, CHILD, puppet()], ids=["man", "child", "puppet"])
@pytest.mark.parametrize(
    ("cue", "points", "side"),
    [
        ("DRINK", CUP, Side.LEFT), ("DRINK", BOTTLE, Side.RIGHT), ("SMOKE", CIGARETTE, Side.RIGHT),
        ("SMOKE", block(0.008, 0.008, 0.085), Side.LEFT), ("EAT", rings((0, 0.03), (0.06, 0.012)), Side.RIGHT),
    ],
    ids=["cup", "bottle", "cigarette", "upright cigarette", "food"],
)  # fmt: skip
def test_a_prop_gets_to_the_lips_of_a_walker_who_looks_aside(who, cue, points, side):
    acts = act(Deed.USE, 2, 5, cue=cue, side=side), act(Deed.LOOK, 1, 7, point=(4, 9, 2))
    take = in_hand(who, cross(LEVEL, 0, 1, 8, height=who.height), points, side, *acts)
    (prop,) = take.poses.props
    gaps = from_mouth(take, prop, points)
    assert gaps[take.during(2.85, 4.2)].max() < 0.015
    assert gaps[~take.during(2, 5)].min() > 0.1
    assert np.linalg.norm(in_world(prop, points).mean(axis=1) - take.grip(HANDS[side]), axis=1).max() < 0.09
    assert take.pop() < 9


def test_a_cup_is_upright_until_it_tips_at_the_lips():
    take = in_hand(MAN, standing(MAN), CUP, Side.RIGHT, act(Deed.USE, 2, 5, cue="DRINK", side=Side.RIGHT))
    tilts = np.degrees(np.arccos(rotate(take.poses.props[0].turns, UP)[:, 2].clip(-1, 1)))
    assert tilts[from_mouth(take, take.poses.props[0], CUP) > 0.1].max() < 20
    assert 45 < tilts.max() < 75


@pytest.mark.parametrize("points", [PAPER, block(0.02, 0.15, 0.22)], ids=["lying", "standing"])
def test_a_page_faces_the_eyes_and_they_are_on_it(points):
    take = at_table(MAN, trip(0, (0.25, 0, 0.75), Side.LEFT, "READ"), points)
    page, eye = in_world(take.poses.props[0], points)[110], take.skeleton.eyes[0]
    sight = page.mean(axis=0) - take.joints[110, eye]
    assert 0.25 < np.linalg.norm(sight) < 0.5
    assert abs(np.linalg.svd(page - page.mean(axis=0))[2][2] @ normalized(sight)) > 0.9
    assert rotate(take.turns[110, eye], AHEAD) @ normalized(sight) > 0.96


@pytest.mark.parametrize("side", HANDS)
def test_a_phone_lies_on_the_ear_of_its_hand(side):
    take = in_hand(MAN, standing(MAN), PHONE, side, act(Deed.USE, 1, 7, cue="PHONE", side=side))
    head = MAN.skin.vertices[MAN.skin.weights[:, take.skeleton.head] > 0.9]
    ears = take.point(take.skeleton.head, head[(head[:, 1] * (1 - 2 * HANDS[side])).argmax()])
    gaps = np.linalg.norm(in_world(take.poses.props[0], PHONE) - ears[:, None], axis=2).min(axis=1)
    assert gaps[take.during(2, 6)].max() < 0.04


@pytest.mark.parametrize("who", [MAN, WOMAN, person("Worker")], ids=["man", "woman", "worker"])
@pytest.mark.parametrize(("cue", "points"), [("DRINK", CUP), ("SMOKE", CIGARETTE)], ids=["cup", "cigarette"])
def test_two_hands_do_two_things_over_a_table_and_never_through_it(who, cue, points):
    places = (0.2, 0.04, 0.75), (0.27, -0.22, 0.75)
    acts = trip(0, places[0], Side.LEFT, "READ", 0.5) + trip(1, places[1], Side.RIGHT, cue)
    take = at_table(who, acts, PAPER, points)
    assert from_mouth(take, take.poses.props[1], points)[take.during(3.9, 5.2)].max() < 0.015
    assert take.poses.props[0].places[take.during(3.9, 4.6), 2].min() > 0.85
    for prop, shape, place in zip(take.poses.props, (PAPER, points), places, strict=True):
        corners = in_world(prop, shape)
        assert corners[[0, -1]] == pytest.approx(np.array([shape + place] * 2), abs=1e-5)
        assert corners[..., 2].min() > 0.745
        assert jolt(prop, shape) < 2
    x, _, z = take.skinned().T
    assert np.minimum(x, 0.02 - np.abs(z - 0.73)).max() < 0.012
    assert np.ptp(take.joints[:, PELVIS, 2]) < 0.02
    assert take.pop() < 3
    for arm in take.skeleton.arms:
        assert np.degrees(np.linalg.norm(to_vectors(take.poses.rotations[:, arm.hand]), axis=1)).max() < 80


def test_an_empty_hand_keeps_its_built_in_prop_between_sips_unless_it_is_needed():
    sips = [act(Deed.USE, start, start + 3, cue="DRINK", side=Side.LEFT) for start in (1, 6, 13)]
    take = Take(MAN, acted(standing(MAN, 17), *sips, act(Deed.PLAY, 9.5, 12.5, cue="WAVE", side=Side.LEFT)))
    (cup,), times = take.poses.props, take.times
    assert np.array_equal(cup.is_shown, (times >= 1) & (times < 9) | (times >= 13) & (times < 16))
    assert from_mouth(take, cup, prop_mesh("cup")[0])[take.during(2, 3)].max() < 0.015
    middles = in_world(cup, prop_mesh("cup")[0]).mean(axis=1)
    assert np.linalg.norm(middles - take.grip(LEFT), axis=1)[cup.is_shown].max() < 0.06


def test_a_long_use_is_several_sips():
    take = in_hand(MAN, standing(MAN, 22), CUP, Side.RIGHT, act(Deed.USE, 1, 21, cue="DRINK", side=Side.RIGHT))
    assert (np.diff((from_mouth(take, take.poses.props[0], CUP) < 0.02).astype(int)) == 1).sum() == 3


def test_a_prop_goes_along_with_any_other_clip():
    take = in_hand(MAN, standing(MAN), CUP, Side.LEFT, act(Deed.USE, 1, 4.2, cue="WAVE", side=Side.LEFT))
    middles = in_world(take.poses.props[0], CUP).mean(axis=1)
    assert middles[:, 2].max() > 1.5
    assert np.linalg.norm(middles - take.grip(LEFT), axis=1).max() < 0.05


@pytest.mark.parametrize("side", HANDS)
@pytest.mark.parametrize(("deed", "cue"), [(Deed.PLAY, "WAVE"), (Deed.PLAY, "PHONE"), (Deed.REACH, None)])
def test_the_hand_that_is_asked_for_does_the_act(deed, cue, side):
    take = Take(MAN, acted(standing(MAN, 5), act(deed, 1, 4, cue=cue, side=side, point=(0.4, -0.1, 1.6))))
    assert take.grip(HANDS[side])[:, 2].max() > 1.5
    assert take.grip(1 - HANDS[side])[:, 2].max() < 1.3


@pytest.mark.parametrize("points", [CUP, PAPER, block(0.3, 0.4, 0.25, 0.3)], ids=["cup", "paper", "box"])
def test_the_next_person_finds_a_prop_as_the_last_one_left_it(points):
    pair = together([standing(MAN, 20), standing(MAN, 20, x=0.9, y=0.9, heading=-2)])
    first, second = (0.5, -0.2, 0.8), (0.45, 0.4, 0.8)
    acts = [
        act(deed, start, start + 2.4, agent, prop=0, point=point)
        for deed, start, agent, point in (
            (Deed.TAKE, 1, 0, first), (Deed.PUT, 4, 0, second), (Deed.TAKE, 7, 1, second),
            (Deed.PUT, 10, 1, (1, 0.4, 0.8)), (Deed.TAKE, 13, 0, (1, 0.4, 0.8)),
        )
    ]  # fmt: skip
    recording = acted(pair, *acts, props=(measured_prop("Thing", points),))
    one, other = (Take(MAN, recording, row=row).poses.props[0] for row in (0, 1))
    assert not (one.is_handled & other.is_handled).any()
    assert np.abs(to_vectors(one.turns[160])).max() > 0.3
    assert in_world(one, points)[160] == pytest.approx(in_world(other, points)[160], abs=1e-5)
    assert in_world(one, points)[320] == pytest.approx(in_world(other, points)[320], abs=1e-5)


def fidgets(seed, seconds):
    """Acts of any length from a tenth of a second, back to back, for each hand and for the eyes."""
    random, acts = np.random.default_rng(seed), []
    for prop, (side, cue) in enumerate(((Side.LEFT, "SMOKE"), (Side.RIGHT, "DRINK"))):
        time, point = 0.0, (0.3, 0.2 - 0.4 * prop, 0.75)
        while time < seconds:
            acts.append(act(Deed.TAKE, time, time := time + 1.8, prop=prop, point=point, side=side))
            for length in random.choice([0.1, 0.3, 0.7, 1.4, 3], 2):
                acts.append(act(Deed.USE, time, time := time + length, cue=cue, side=side))
            acts.append(act(Deed.PUT, time, time := time + 1.8, prop=prop, point=point, side=side))
            for length in random.choice([0.1, 0.3, 0.7, 1.4, 3], 2):
                deed, clip = (
                    random.choice([Deed.PLAY, Deed.PLAY, Deed.REACH, Deed.USE]),
                    random.choice(["POINT", "PHONE", "SORRY"]),
                )
                acts.append(act(deed, time, time := time + length, cue=clip, side=side, point=(0.5, 0, 1.2)))
    edges = np.cumsum(random.choice([0.1, 0.3, 1, 2], int(seconds))).tolist()
    looks = [span for span in itertools.pairwise(edges) if random.random() < 0.7]
    return acts + [act(Deed.LOOK, *span, point=(2, random.uniform(-3, 3), 1.3)) for span in looks]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("is_seated", [True, False], ids=["seated", "standing"])
def test_short_acts_that_follow_and_cut_each_other_make_no_pop(seed, is_seated):
    props = measured_prop("", CIGARETTE), measured_prop("", CUP)
    if is_seated:
        take = at_table(MAN, fidgets(seed, 40), CIGARETTE, CUP, seconds=40)
    else:
        take = Take(MAN, acted(standing(MAN, 40, x=-0.15), *fidgets(seed, 40), props=props))
    assert take.pop() < 9
    assert max(jolt(prop, CUP) for prop in take.poses.props[:2]) < 6


@pytest.mark.parametrize("side", HANDS)
def test_a_hand_that_reaches_with_a_cup_holds_its_rim_to_the_point_upright_and_brings_it_back(side):
    point = np.array([0.55, 0, 1.1])
    take = in_hand(MAN, standing(MAN, 7), CUP, side, act(Deed.REACH, 1, 5, point=point, side=side))
    (cup,) = take.poses.props
    gaps = np.linalg.norm(in_world(cup, CUP[CUP[:, 2] > 0]).mean(axis=1) - point, axis=1)
    assert gaps[take.during(2.2, 3.8)].max() < 0.02
    assert min(gaps[0], gaps[-1]) > 0.15
    assert rotate(cup.turns, UP)[:, 2].min() > 0.97
    assert jolt(cup, CUP) < 1.5
