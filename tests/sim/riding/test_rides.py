"""People on things that move, posed and measured on the skinned body against what bears them."""

from dataclasses import replace

import numpy as np
import pytest
from beasts import beast, hide_of
from editing import edit, floor_of, remarks
from ridden import DECKS, FAR_OFF, LEVEL, RIDES, TIMES, WIDE, carried, deck, eased, falling, faults_of, own_of, paced
from staged import act, acted
from walks import cross, joints_of, skinned, together

from footfall.sim.acts import Deed, Prop
from footfall.sim.characters import reference_character
from footfall.sim.editing.changes import Move
from footfall.sim.editing.editor import Editor
from footfall.sim.layout import Role
from footfall.sim.people.human import human_skeleton
from footfall.sim.playback.schedules import scheduler
from footfall.sim.poses import pose_agent, pose_agents
from footfall.sim.riding.decks import Decks
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import AHEAD, UP, about, rotate
from footfall.sim.rigs.skeleton import PELVIS

HUMAN, DOG = reference_character(), beast("dog")
CAROUSEL = deck(*WIDE, x=5 * TIMES, yaw=1 + 0.4 * TIMES)


def on_carousel(x, y, speeds=0, heading=0.0, **person):
    """From a place and a heading in its own space."""
    return carried(FAR_OFF, [CAROUSEL], first_seen(x, y, 0), speeds, heading + 1, **person)


def first_seen(*own, time=0.0):
    return (CAROUSEL.at(time) @ (*own, 1))[:3]


def seated(x, y, *more, agent=0, **person):
    shot = on_carousel(x + 0.25, y, **person)
    return shot.recording, act(Deed.SIT, -5, 20, agent, point=first_seen(x, y, 0.45), facing=1), *more


@pytest.mark.parametrize("person", [{"look": 1, "height": 1.75}, {"look": 2, "height": 1.25}])
@pytest.mark.parametrize("name", RIDES)
def test_feet_are_fixed_to_what_bears_them(name, person):
    shot = RIDES[name](**person)
    faults = faults_of(skinned(shot.poses(HUMAN)), shot)
    assert max(faults.slide, faults.slip) < 1
    assert faults.floating < 2
    assert faults.sunk < 3
    assert faults.pop < (35 if name == "take a lift" else 20)


@pytest.mark.parametrize("name", RIDES)
def test_paws_are_fixed_to_what_bears_them(name):
    shot = RIDES[name](look=1, height=1.0)
    faults = faults_of(hide_of(DOG, shot.poses(DOG)), shot)
    assert max(faults.slide, faults.slip) < 1
    assert faults.floating < 2
    assert faults.sunk < (8 if name == "stand on an escalator" else 3)  # its fore paws get to the end before it walks
    assert faults.pop < 25


@pytest.mark.parametrize("name", DECKS)
def test_both_feet_of_one_who_stands_stay_put_in_all_three_axes(name):
    shot = RIDES[f"stand on a {name}"]()
    bones = [bone for leg in human_skeleton().legs for bone in (leg.foot, leg.toe)]
    own = own_of(shot.movers[0], TIMES, joints_of(shot.poses(HUMAN))[:, bones])
    assert np.ptp(own, axis=0).max() < 0.002


@pytest.mark.parametrize("name", RIDES)
def test_the_body_keeps_to_its_recorded_course_and_any_frames_are_those_of_the_whole(name):
    shot = RIDES[name]()
    whole, part = shot.poses(HUMAN), shot.poses(HUMAN, TIMES[70:90])
    recorded = shot.recording.sample(TIMES)
    assert np.abs(whole.places - recorded.positions[:, 0])[:, :2].max() < 0.15
    assert np.abs(whole.facings - recorded.headings[:, 0]).max() < 0.4
    for field in ("places", "facings", "rotations", "shifts"):
        assert np.allclose(getattr(whole, field)[70:90], getattr(part, field), atol=1e-6)


def test_one_who_never_stands_on_a_mover_is_posed_as_without_any():
    recording, piece = cross(LEVEL, 0, 0, 8), LEVEL.floor().world
    post = deck((2, -1, 0), (4, 1, 0.02))
    movers = (
        deck((2, 0.3, 0), (4, 2, 0.3), x=0.1 * TIMES),
        deck((2, -1, -1), (4, 1, -0.1), x=TIMES),
        deck((2, -1, -1), (4, 1, 0), x=TIMES, is_shown=TIMES < 0.1),
        replace(post, roles=np.full(12, Role.OBSTACLE, np.uint8)),
    )
    plain, among = (pose_agent(HUMAN, recording, piece, 0, TIMES, some) for some in ((), movers))
    assert all(np.array_equal(one, other) for one, other in zip(plain, among, strict=True))


def test_the_top_of_a_tumbling_box_is_where_a_march_down_through_it_finds_it():
    crate, random = deck((-1, -1, -1), (1, 1, 1), roll=TIMES, yaw=0.3 * TIMES), np.random.default_rng(0)
    times, points = random.choice(TIMES, 300), np.c_[random.uniform(-0.4, 0.4, (300, 2)), np.full(300, 1.1)]
    column = points[:, None] + np.outer(np.linspace(0.45, -0.45, 901), UP)
    expected = column[np.arange(300), (np.abs(own_of(crate, times, column)).max(axis=2) <= 1).argmax(axis=1), 2]
    tops = Decks([crate]).tops(0, points, times, 0.45, 0.45)
    assert np.isfinite(tops).mean() > 0.9
    assert np.median(np.abs(tops - expected)) < 0.001
    assert np.abs(tops - expected)[np.isfinite(tops)].max() < 0.01


def test_those_seated_from_the_start_keep_their_seats_and_look_at_each_other():
    (one, *first), (other, *second) = seated(3, 0, act(Deed.LOOK, 1, 20, partner=1)), seated(5, 2, agent=1, look=3)
    recording, piece = acted(together([one, other]), *first, *second), FAR_OFF.floor().world
    troop = pose_agents(HUMAN, recording, piece, np.arange(2), TIMES, (CAROUSEL,))
    poses = pose_agent(HUMAN, recording, piece, 0, TIMES, (CAROUSEL,))
    assert np.array_equal(troop.rotations[0], poses.rotations)
    hips = own_of(CAROUSEL, TIMES, joints_of(poses)[:, PELVIS])
    assert np.abs(hips - (2.8, 0, 0.58)).max() < 0.12
    heads = forward_kinematics(human_skeleton(), poses.rotations, poses.shifts)[1][72:, human_skeleton().head]
    ways = rotate(heads, np.tile(AHEAD, (len(heads), 1)))
    assert np.abs(np.arctan2(ways[:, 1], ways[:, 0]) - np.pi / 4).max() < 0.3


def test_a_prop_stays_on_the_quay_until_it_is_taken_and_on_the_deck_once_it_is_put_down():
    barge = deck((0, -3, -1), (6, 3, 0), x=eased(5, 12, 20))
    shot = carried(LEVEL, [barge], (-1, 0, 0), paced(2.5, 0, 2.8, 1, 4.5, 1, 4.8, 0))
    there = shot.recording.offsets[60, 0] + (0.45, 0, 0.8)
    handlings = act(Deed.TAKE, 0.5, 2.4, prop=0, point=(-0.55, 0, 0.8)), act(Deed.PUT, 6, 8, prop=0, point=there)
    shot = shot._replace(recording=acted(shot.recording, *handlings, props=(Prop("Cup", [0.08, 0.08, 0.1]),)))
    (prop,) = shot.poses(HUMAN).props
    assert np.allclose(prop.places[:12], (-0.55, 0, 0.8), atol=1e-3)
    assert np.allclose(own_of(barge, TIMES, prop.places)[192:], own_of(barge, np.array([6.0]), there), atol=1e-3)
    assert np.linalg.norm(np.diff(prop.places, 2, axis=0), axis=1).max() < 0.04


@pytest.mark.parametrize(("character", "height"), [(HUMAN, 1.75), (DOG, 1.0)])
def test_one_whose_floor_goes_does_not_wind_up_and_lands_on_the_floor_below(character, height):
    shot = falling(height=height)
    poses = shot.poses(character)
    points = skinned(poses) if character is HUMAN else hide_of(character, poses)
    assert np.ptp(poses.shifts[72:95, 2]) < 0.01
    assert abs(points[94, :, 2].min() - 2) < 0.01
    assert -0.03 < points[..., 2].min() < 0.01
    assert np.linalg.norm(np.diff(points - poses.places[:, None], 2, axis=0), axis=2).max() < 0.25


def test_feet_do_not_follow_a_floor_that_drops_away():
    shot = falling()
    trap = deck((-9, -2, -0.1), (9, 2, 0), z=2 - 10 * np.maximum(TIMES - 4, 0) ** 2)
    assert np.abs(joints_of(shot._replace(movers=(trap,)).poses(HUMAN)) - joints_of(shot.poses(HUMAN))).max() < 0.03


def test_shared_clips_stand_on_a_deck_and_walk_only_as_far_as_the_feet_do():
    piece = FAR_OFF.floor().world
    for speed in (0, 1.2):
        shot = on_carousel(-5, 2, speed)
        path, spells, footsteps = scheduler(HUMAN, shot.recording, piece, np.arange(1), 2, shot.movers)(0)
        assert {spell.clip().role for spell in spells} == {"WALK" if speed else "IDLE"}
        played, recorded = path.at(TIMES), shot.recording.sample(TIMES)
        assert np.ptp(played.distances) == pytest.approx(10 * speed, abs=0.1)
        assert np.abs(played.places - recorded.positions[:, 0]).max() < 0.02
        assert np.allclose(played.turns, about(UP, recorded.headings[:, 0]), atol=0.02)
        assert bool(len(footsteps)) == bool(speed)
    assert np.abs(own_of(CAROUSEL, footsteps["time"], footsteps["place"])[:, 1] - 2).max() < 0.4


def test_an_edit_stands_people_on_a_deck_and_finds_no_floor_only_beside_it():
    barge = deck((-5, -5, -1), (5, 5, 0), x=200 + TIMES, z=0.2 * np.sin(TIMES), roll=0.1)
    recording = carried(FAR_OFF, [barge], (200, 0, 0), 0).recording
    floors = {0: floor_of("level")}
    moved, lost = (Editor(recording).apply([edit(Move((0, y, 0)), 0)], floors, (barge,)) for y in (2, 8))
    assert not remarks(moved)[0].fault
    assert not remarks(moved)[0].notes
    assert np.allclose(moved.posed.offsets[:, 0, 2] - recording.offsets[:, 0, 2], 2 * np.tan(0.1), atol=1e-3)
    assert remarks(lost)[0].fault
