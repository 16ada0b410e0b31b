import numpy as np
import pytest
import shapely
from crowding import area_place, last_places, least_distance, play, spot_place
from directed import acting, behavior, empty, staged, thing, visits
from soups import block, paved

from footfall.sim.directions import Source

ERRAND = """
machine errand {
    parameter place : target = None
    parameter within = 0
    parameter speed = 0
    priority { 2 }
    state a {}
    state b { uses legs  entry { go(place, speed=speed, within=within) } }
    state there { uses legs  entry { face(place) } }
    state lost {}
    transition x : a -> b { condition { time > 1 } }
    transition y : b -> there { condition { done and not failed } }
    transition z : b -> lost { condition { failed } }
    transition never : there -> a { condition { False } }
}"""


def errand(place, count=1, furniture=(), seconds=25, **values):
    people = acting(behavior("errand", place=place, **values), count=count)
    return staged(people, text=ERRAND, furniture=furniture, seconds=seconds)


def states(recording, agent=0, machine="errand"):
    return [name for _, name in visits(recording, machine, agent)]


def speeds(recording):
    return np.linalg.norm(np.diff(recording.positions[..., :2], axis=0), axis=2) * recording.rate


def test_each_has_a_spot_of_their_own_in_an_area():
    recording = errand(thing("Rug", paved(shapely.box(2, 1, 7, 5), 0.01)), count=12)
    assert shapely.contains_xy(shapely.box(1.7, 0.7, 7.3, 5.3), *last_places(recording)[:, :2].T).all()
    assert least_distance(recording, since=-1) > 0.5
    assert all(states(recording, agent)[-1] == "there" for agent in range(12))


@pytest.mark.parametrize("is_mesh", [True, False])
def test_one_stops_on_the_near_side_of_an_obstacle_and_turns_to_it(is_mesh):
    pillar = block(1.5, -0.5, 2.5, 0.5, 0, 2)
    recording = errand(thing("Pillar", pillar) if is_mesh else empty("Mark", (2, 0, 1)), furniture=[pillar])
    (x, y, z), facing = last_places(recording)[0], recording.headings[-1, 0]
    assert (
        x < 2 and z == pytest.approx(0) and shapely.distance(shapely.Point(x, y), shapely.box(1.5, -0.5, 2.5, 0.5)) < 1
    )
    assert np.cos(facing - np.arctan2(-y, 2 - x)) > 0.99


def test_within_ends_the_walk_early_and_speed_sets_its_pace():
    recording = errand(empty("Mark", (8, 0, 0)), within=3, speed=0.7, seconds=30)
    assert 2 < np.linalg.norm(last_places(recording)[0] - (8, 0, 0)) < 3.1
    assert speeds(recording)[60:100] == pytest.approx(0.7, abs=0.02)


def test_a_target_that_moves_is_caught_up_with():
    recording = errand(empty("Cart", (0, 4, 0), (8, -4, 0)))
    time = visits(recording, "errand")[-1][0]
    cart = np.array([0, 4, 0]) + np.array([8, -8, 0]) * time / 25
    assert states(recording)[-1] == "there"
    assert np.linalg.norm(recording.positions[round(time * recording.rate), 0] - cart) < 1.7


def test_with_no_way_there_it_fails_and_is_reported_and_the_walk_goes_on():
    recording = errand(empty("Far", (60, 0, 0)), count=3)
    assert states(recording) == ["a", "b", "lost"]
    assert [(problem.kind, problem.count) for problem in recording.problems] == [("NO_WAY", 3)]
    assert np.isnan(recording.positions[-1]).all()


def test_going_to_none_fails():
    assert states(errand(None, seconds=3)) == ["a", "b", "lost"]


def test_one_who_is_held_up_for_long_gives_up():
    area = shapely.box(-10, -0.35, 10, 0.35)
    text = (
        ERRAND
        + "machine post { state a { uses legs  entry { wait() } } transition t : a -> a { condition { False } } }"
    )
    text = text.replace("state a { uses legs ", "state o {} transition s : o -> a {} state a { uses legs ")
    walker = acting(behavior("errand", place=empty("Mark", (8, 0, 0))), source=spot_place(-3, 0), count=1)
    post = acting(behavior("post"), source=spot_place(0, 0), walks=False, key=1, count=1)
    recording = play(area, walker, post, seconds=60, shot={"sources": (Source("Test", text),)})
    assert states(recording)[-1] == "lost"
    assert "STUCK" in [problem.kind for problem in recording.problems]


def test_one_who_has_no_order_stands():
    recording = staged(acting(walks=False, count=5), seconds=3)
    assert np.array_equal(recording.positions[0], recording.positions[-1])


def test_a_hand_over_between_children_causes_no_stutter():
    text = """
    pattern leg { parameter place : target
        priority { 2 }
        state a {} state b { uses legs  entry { go(place, stop=False) } } state c {}
        transition x : a -> b {} transition y : b -> c { condition { done } } }
    machine relay { parameter one : object  parameter other : object
        child first : leg { place = one }  child second : leg { place = other }
        state a { runs first } state b { runs second } state c {}
        transition x : a -> b { condition { elapsed > 1 and finished(first) } }
        transition y : b -> c { condition { elapsed > 1 and finished(second) } } }"""
    relay = behavior("relay", one=empty("One", (0, 0, 0)), other=empty("Other", (8, 0, 0)))
    recording = staged(acting(relay, source=spot_place(-8, 0), goal=spot_place(-8, 5), count=1), text=text, seconds=10)
    pace = speeds(recording)[30:, 0]
    assert pace.min() > 0.85 * pace.max()
    assert np.abs(recording.positions[40:, 0, 1]).max() < 0.15


def test_one_who_stays_comes_back_after_an_errand():
    text = """machine away { parameter place : object  priority { 2 }
        state a {} state b { uses legs  entry { go(place) } } state c {}
        transition x : a -> b { condition { time > 5 } } transition y : b -> c { condition { done } } }"""
    away = behavior("away", place=empty("Mark", (0, 0, 0)))
    people = acting(away, source=spot_place(-8, 0), goal=spot_place(-6, 0), arrival="STAY", count=1)
    track = staged(people, text=text, seconds=22).positions[:, 0]
    assert track[:, 0].max() > -0.4
    assert np.linalg.norm(track[-1] - (-6, 0, 0)) < 0.4


def test_nobody_waits_in_a_doorway():
    text = """machine pause { parameter at = 0  priority { 2 }  state a {} state b { uses legs  entry { wait() } }
        transition x : a -> b { condition { time > at } } transition y : b -> a { condition { False } } }"""
    area = shapely.union_all([shapely.box(-9, -5, 0, 5), shapely.box(0.3, -5, 9, 5), shapely.box(-1, -0.5, 1, 0.5)])
    for at in (2.2, 2.8, 3.4):
        people = acting(
            behavior("pause", at=at), source=area_place(-4.1, -0.1, -4, 0.1), goal=spot_place(8, 0), count=1
        )
        recording = play(area, people, seconds=10, shot={"sources": (Source("Test", text),)})
        assert abs(last_places(recording)[0, 0] - 0.15) > 1
        assert speeds(recording)[-10:].max() == 0
