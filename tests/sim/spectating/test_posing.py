"""Those who keep their seats, against the layers that pose anyone and against the seat, the floor and the target."""

import dataclasses
from unittest.mock import patch

import numpy as np
import pytest
from staged import FPS, LEVEL, Take, act, acted, person, puppet, standing
from walks import together

from footfall.sim.acts import Deed, Side
from footfall.sim.characters import Character
from footfall.sim.poses import pose_agent, pose_agents, pose_in_layers
from footfall.sim.rigs.quaternions import AHEAD, normalized, rotate
from footfall.sim.spectating.keepers import keepers_of

MAN, TIMES = person("Casual Man"), np.arange(10 * FPS) / FPS
BODIES = {
    "man": MAN,
    "old woman": person("Old Woman"),
    "child": person("Child"),
    "puppet": puppet(),
    "armless": puppet(False),
}


def seat(agent=0, height=0.45, start=-5, end=30):
    return act(Deed.SIT, start, end, agent, point=(0, agent, height))


def ball(times):
    return np.c_[6 + 0 * times, 7 * np.cos(0.8 * times), 1 + 0 * times]


def stand(who, *acts, looks=(1,)):
    recording = together([standing(who, 10, x=0.25, y=row, look=look) for row, look in enumerate(looks)])
    targets = ball(np.arange(len(recording.offsets)) / recording.rate)[None] - recording.origin
    acts = [one | {"point": one["point"] - recording.origin} if "point" in one else one for one in acts]
    return acted(recording, *acts, targets=targets.astype(np.float32))


def match(agent=0):
    cheer = act(Deed.RISE, 4 + agent / 9, 8, agent), act(Deed.PLAY, 4 + agent / 9, 8, agent, "CHEER")
    return seat(agent, 0.42 + agent / 50), act(Deed.LOOK, -2, 30, agent, target=0), *cheer


def kept(who, recording):
    piece, rows = LEVEL.floor(recording.origin).world, np.arange(len(recording.agents))
    return keepers.at.tolist() if (keepers := keepers_of(who.character, recording, piece, rows)) else []


def layered(who, recording):
    with patch("staged.pose_agent", pose_in_layers):
        return Take(who, recording)


@pytest.mark.parametrize("look", [1, 2])
@pytest.mark.parametrize("body", BODIES)
def test_the_tables_give_nearly_the_body_that_the_layers_do(body, look):
    who = BODIES[body]
    clap = act(Deed.PLAY, 4, 8, cue="CLAP", side=Side.RIGHT)
    recording = stand(who, seat(), act(Deed.LOOK, -2, 30, target=0), clap, looks=[look])
    quick, full = Take(who, recording), layered(who, recording)
    gaps = np.linalg.norm(quick.joints - full.joints, axis=2)
    assert kept(who, recording) == [0]
    assert gaps[:, [0, quick.skeleton.head]].max() < 0.05
    assert np.median(gaps) < 0.02
    assert gaps[quick.during(5.2, 6.8)].max() < 0.12  # the layers take hands that clap near the face along with it
    assert quick.pop() < 1.2 * full.pop() + 0.3


@pytest.mark.parametrize("way", [Take, layered])
def test_one_who_rises_stands_on_planted_feet_and_comes_back_to_the_seat(way):
    take = way(MAN, stand(MAN, *match()))
    hips, head = take.joints[:, 0], take.joints[:, take.skeleton.head]
    assert hips[take.during(4.8, 7), 2].min() > 0.88 and hips[take.during(4.8, 7), 0].min() > 0.1
    assert np.ptp(hips[take.during(0, 4) | take.during(8, 10)], axis=0).max() < 0.02
    assert max(take.grip(side)[:, 2].max() for side in (0, 1)) > head[:, 2].max() + 0.25
    assert take.slide() < 0.5
    assert np.einsum("tbq,tbq->tb", take.poses.rotations[1:], take.poses.rotations[:-1]).min() > 0.8


def test_the_hips_follow_the_height_of_the_seat_between_tables():
    for height in np.linspace(0.4, 0.47, 8):
        quick, full = (way(MAN, stand(MAN, seat(height=height))).joints[:, 0, 2] for way in (Take, layered))
        assert abs(quick - full).max() < 0.012


@pytest.mark.parametrize("way", [Take, layered])
@pytest.mark.parametrize("lag", [0, 0.5])
def test_the_eyes_are_on_where_the_target_was_a_lag_ago(way, lag):
    take = way(MAN, stand(MAN, seat(), act(Deed.LOOK, -2, 30, target=0, lag=lag)))
    eye, late = take.skeleton.eyes[0], take.times > lag
    cosines = (rotate(take.turns[:, eye], AHEAD) * normalized(ball(take.times - lag) - take.joints[:, eye])).sum(axis=1)
    assert np.degrees(np.arccos(cosines[late].min())) < 3


def test_resting_hands_stay_put_as_the_spine_twists():
    still, turned = (Take(MAN, stand(MAN, seat(), *more)) for more in ([], [act(Deed.LOOK, -2, 30, point=(1, 6, 1))]))
    chest = still.skeleton.spine[-1]
    assert (rotate(turned.turns[:, chest], AHEAD) - rotate(still.turns[:, chest], AHEAD))[:, 1].mean() > 0.2
    assert max(np.linalg.norm(turned.grip(side) - still.grip(side), axis=1).max() for side in (0, 1)) < 0.03


def test_a_neighbor_is_looked_at_in_the_face():
    recording = stand(MAN, seat(), seat(1), act(Deed.LOOK, 1, 6, partner=1), looks=[1, 2])
    take = Take(MAN, recording, [4])
    assert kept(MAN, recording) == [0, 1]
    assert rotate(take.turns[0, take.skeleton.eyes[0]], AHEAD)[1] > 0.9


def test_a_pose_depends_on_neither_the_batch_nor_the_times_nor_who_was_first():
    phone = act(Deed.PLAY, 1, 5, 2, "PHONE")
    recording = stand(MAN, *(one for agent in range(5) for one in match(agent)), phone, looks=range(5))
    piece, frames = LEVEL.floor(recording.origin).world, [3, 100, 101, 230]
    troop = pose_agents(Character("One", MAN.character.skeleton), recording, piece, np.arange(5), TIMES)
    other = Character("Other", MAN.character.skeleton)
    assert kept(MAN, recording) == [0, 1, 3, 4]
    for row in range(5)[::-1]:
        poses = pose_agent(other, recording, piece, row, TIMES[frames])
        for name in ("places", "facings", "rotations", "shifts"):
            whole = getattr(troop, name)[row, frames]
            assert np.array_equal(whole, getattr(poses, name).astype(whole.dtype)), (row, name)
    assert [bool(props) for props in troop.props] == [False, False, True, False, False]


def test_neighbors_who_do_the_same_do_not_move_in_unison():
    acts = (one for agent in range(8) for one in (seat(agent), act(Deed.PLAY, 0, 30, agent, "CHEER")))
    recording = stand(MAN, *acts, looks=range(8))
    hands = np.array([Take(MAN, recording, TIMES[48:], row=row).grip(1)[:, 2] for row in range(8)])
    assert abs(np.corrcoef(hands)[np.triu_indices(8, 1)].mean()) < 0.15


@pytest.mark.parametrize(
    "acts",
    [
        [seat(start=1)],
        [seat(end=6)],
        [seat(), act(Deed.REACH, 1, 3, point=(1, 0, 1))],
        [seat(), act(Deed.USE, 1, 3, cue="DRINK")],
        [seat(), act(Deed.PLAY, 1, 3, cue="No Such Clip")],
        [seat(), seat(1, start=2), act(Deed.LOOK, 1, 3, partner=1)],
        [act(Deed.LOOK, 1, 3, target=0)],
    ],
)
def test_whoever_does_more_is_left_to_the_layers(acts):
    assert kept(MAN, stand(MAN, *acts, looks=[1, 2])) == []


def test_one_who_has_no_floor_sits_over_the_place_that_is_recorded():
    recording = stand(MAN, seat(height=5.45))
    agents = recording.agents.copy()
    agents["is_stranded"] = True
    take = Take(MAN, dataclasses.replace(recording, agents=agents, offsets=recording.offsets + np.float32([0, 0, 5])))
    assert np.allclose(take.joints, Take(MAN, stand(MAN, seat())).joints + np.array([0, 0, 5]), atol=1e-4)


def test_one_whose_way_out_is_a_row_lower_stands_on_the_row_of_the_seat():
    recording = stand(MAN, *match())
    lower = dataclasses.replace(recording, offsets=recording.offsets - np.float32([0, 0, 0.4]))
    assert np.allclose(Take(MAN, lower).joints, Take(MAN, recording).joints, atol=1e-4)
