"""Long bodies in whole shots: their starts, behaviors, links and decks, and where they are posed."""

import dataclasses

import numpy as np
import pytest
import shapely
from capsules import Drove, Tracks, bunch, gated, herd, tracks_of
from crowding import all_left, area_place, crowd, placed_as, play, spot_place
from directed import behavior, empty
from pastured import animal
from soups import plane
from stirring import deck, mover

from footfall.sim.creatures import creature_actor
from footfall.sim.directions import Who
from footfall.sim.layout import Link
from footfall.sim.livestock import COW, SHEEP
from footfall.sim.poses import pose_agent
from footfall.sim.profiles import HORSE
from footfall.sim.rigs.measures import length_of, middle_of
from footfall.sim.settings import LinkSettings

YARD, PEN = shapely.box(-10, -10, 30, 10), area_place(-10, -10, 0, 0)
BRUSH = 0.05  # m


@pytest.mark.parametrize("walks", [False, True])
@pytest.mark.parametrize(("key", "count"), [(SHEEP, 40), (SHEEP, 400), (COW, 100)])
def test_starts_are_clear_of_each_other_of_people_and_of_walls_however_full(key, count, walks):
    goal = area_place(20, -10, 30, 10) if walks else PEN
    crowds = crowd(PEN, goal, 0, count=6, arrival="STAY"), herd(key, PEN, goal, 1, count=count, arrival="STAY")
    tracks = tracks_of(play(YARD, *crowds, seconds=1), key)
    assert tracks.is_there[0].sum() >= 6 + min(count, 0.35 * 100 / (2 * tracks.radii[-1] * tracks.lengths[-1]))
    assert tracks.deepest() < 0.02
    assert tracks.deepest_in_walls(YARD) < 0.02


def test_ranks_that_are_closer_than_a_body_is_long_are_parted():
    source = spot_place(10, 0)
    ranks = placed_as(
        herd(COW, source, source, arrival="STAY"), mode="RANKS", ranks=3, files=3, rank_gap=1.5, file_gap=1
    )
    tracks = tracks_of(play(YARD, ranks, seconds=1), COW)
    assert tracks.is_there.sum(axis=1).min() == 9
    assert tracks.deepest() < 0.02


def test_those_who_enter_one_by_one_wait_for_room_for_their_length():
    recording = play(YARD, herd(COW, spot_place(-6, 0), spot_place(29.5, 0), count=12, entry=4), seconds=70)
    assert all_left(recording) and (recording.agents["last"] > 0).all()
    assert tracks_of(recording, COW).deepest() < BRUSH


@pytest.mark.parametrize("name", ["follow", "flee"])
def test_a_herd_follows_a_person_or_flees_through_a_gate(name):
    act = (
        behavior(name, leader=Who(1))
        if name == "follow"
        else behavior(name, threat=empty("Dog", (-14, 0, 0)), within=30)
    )
    source, area = area_place(-12, -4, -5, 4), gated(2.5) & shapely.box(-15, -6, 60, 6)
    flock = dataclasses.replace(herd(SHEEP, source, source, count=16, arrival="STAY"), behaviors=(act,))
    shepherd = crowd(spot_place(-3, 0), spot_place(16, 0), 1, count=1, arrival="STAY")
    tracks = tracks_of(play(area, flock, shepherd, seconds=50), SHEEP)
    assert (tracks.places[-1].real > 3).all()
    assert tracks.deepest() < BRUSH
    assert tracks.deepest_in_walls(area) < BRUSH


@pytest.mark.parametrize("kind", ["JUMP", "SWIM"])
def test_a_link_at_a_brink_is_taken_both_ways(kind):
    west, east = area_place(-14, -4, -6, 4), area_place(6, -4, 14, 4)
    crowds = herd(COW, west, east, 0, count=5, profile=HORSE), herd(COW, east, west, 1, count=3, profile=HORSE)
    link = Link("Link", np.array([-1.0, 0, 0]), np.array([1.0, 0, 0]), LinkSettings(kind))
    recording = play([plane(-15, -6, -0.5, 6), plane(0.5, -6, 15, 6)], *crowds, seconds=150, layout={"links": (link,)})
    assert all_left(recording)
    assert len(recording.trips) == 8
    assert (tracks_of(recording, COW).overlaps() > BRUSH).mean() < 0.05


@pytest.mark.parametrize(("key", "count"), [(SHEEP, 8), (COW, 4)])
def test_a_herd_waits_for_a_ferry_and_rides_it(key, count):
    boat = mover("Ferry", deck(6, 6), (0, 20.9, 4), (8, 20.9, 4), (16, 13.1, 4), (40, 13.1, 4), (48, 20.9, 4))
    animals = herd(key, area_place(1, 1, 6, 7), area_place(30, 1, 33, 7), count=count)
    recording = play([plane(0, 0, 10, 8), plane(24, 0, 34, 8)], animals, seconds=80, shot={"movers": (boat,)})
    tracks = tracks_of(recording, key)
    assert all_left(recording) and not recording.problems
    assert np.abs(tracks.turning[420:460]).max() < 0.01
    assert tracks.deepest() < BRUSH


@pytest.mark.parametrize(("name", "key"), [("sheep", SHEEP), ("cattle", COW)])
def test_posed_bodies_keep_to_their_capsules_in_a_crush_and_as_they_back(name, key):
    who, actor = animal(name), creature_actor(key)
    size, half = (actor.length, actor.radius), 1.35 * actor.radius
    area = gated(2 * actor.length) | shapely.box(-50, -half, -39, half)
    starts = np.r_[bunch(size, 15, (-8, 0)), [(-46, 0)]]
    drove = Drove(size, starts, np.r_[np.arange(15.0), np.pi], area, 30).send((30, 0), 1.2)
    recording = drove.go_on().run.recording()
    recording.agents["height"], times = who.height, np.arange(len(recording.offsets)) / recording.rate
    recorded, skeleton = Tracks(recording, *size), who.character.skeleton
    for row in range(len(starts)):
        poses = pose_agent(who.character, recording, drove.floor.world, row, times)
        assert poses.size * length_of(skeleton) == pytest.approx(actor.length)
        ahead = poses.size * middle_of(skeleton)[0] * np.c_[np.cos(poses.facings), np.sin(poses.facings), 0 * times]
        recording.offsets[:, row], recording.headings[:, row] = poses.places + ahead - recording.origin, poses.facings
    posed = Tracks(dataclasses.replace(recording), *size)
    assert 0 < np.abs(posed.places - recorded.places).max() < 0.1
    assert np.abs(posed.headings - recorded.headings).max() < 0.15
    assert posed.deepest() < BRUSH
