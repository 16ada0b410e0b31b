import numpy as np
import pytest
import shapely
from crowding import all_left, area_place, last_places, least_distance, play, spot_place, two_rooms
from directed import acting, acts_of, behavior, empty, staged, thing, track_during, visits
from soups import block, paved, plane

from footfall.sim.acts import Deed
from footfall.sim.directions import Source, Who
from footfall.sim.layout import Link
from footfall.sim.profiles import CHILD
from footfall.sim.reactions import PRESETS
from footfall.sim.settings import LinkSettings
from footfall.sim.steering.routing import Routing

ROOMS, WEST_ROOM = two_rooms(1.2, 0.3), area_place(-13, -6, -2, 6)


def speeds(recording):
    return np.linalg.norm(np.diff(recording.positions[..., :2], axis=0), axis=2) * recording.rate


def standing(*behaviors, place=WEST_ROOM, **settings):
    return acting(*behaviors, source=place, goal=place, arrival="STAY", **settings)


def leader(*behaviors, goal=(6, 0)):
    return acting(*behaviors, source=spot_place(-6, 0), goal=spot_place(*goal), key=1, count=1, arrival="STAY")


def test_a_follower_keeps_the_gap_and_the_pace_with_few_plans_and_stands_when_the_leader_does(monkeypatch):
    plans, plan = [], Routing._plan
    monkeypatch.setattr(Routing, "_plan", lambda *arguments: plans.append(plan(*arguments)))
    follower = acting(behavior("follow", leader=Who(1), gap=2), source=spot_place(-8.5, 0), count=1, profile=CHILD)
    recording = staged(follower, leader(behavior("go_to", place=empty("Mark", (8, 0, 0)), speed=0.8, stay=99)))
    gaps, paces = np.linalg.norm(recording.positions[:, 0] - recording.positions[:, 1], axis=1), speeds(recording)
    assert gaps[70:150] == pytest.approx(2, abs=0.2)
    assert paces[70:150, 0] == pytest.approx(0.8, abs=0.1)
    assert 1.3 < gaps[-1] < 2.6 and paces[260:].max() < 0.01
    assert len(plans) < 30


def test_followers_spread_round_a_leader_and_face_them_and_let_them_turn_back():
    tour = leader(behavior("go_to", place=empty("Mark", (6, 0, 0)), stay=10), goal=(-7, 0))
    recording = staged(acting(behavior("follow", leader=Who(1)), count=12), tour, seconds=36)
    times = {str(state): time for time, state in visits(recording, "go_to", 12)}
    sample = round(times["arrived"] * recording.rate)
    ways = (recording.positions[sample, 12] - recording.positions[sample, :12])[:, :2]
    assert np.linalg.norm(ways, axis=1).min() > 1 and np.linalg.norm(ways, axis=1).max() < 4.2
    assert np.ptp(ways[:, 1]) > 3
    assert (np.cos(np.arctan2(ways[:, 1], ways[:, 0]) - recording.headings[sample, :12]) > 0.8).all()
    assert np.linalg.norm(last_places(recording)[12] - (-7, 0, 0)) < 0.6
    assert least_distance(recording) > 0.4


def test_followers_go_on_alone_when_the_leader_has_left():
    guide = acting(source=spot_place(-5, 0), goal=spot_place(0, 5), key=1, count=1)
    recording = staged(acting(behavior("follow", leader=Who(1)), count=4), guide)
    assert all_left(recording) and np.nanmax(recording.positions[:, :4, 1]) > 3
    assert (last_places(recording)[:4, 0] > 8).all()


def test_people_run_out_of_the_door_and_never_toward_the_threat():
    threat = np.array([-9, 2, 0])
    recording = play(ROOMS, standing(behavior("flee", threat=empty("Fire", threat), within=12), count=16), seconds=16)
    margins = np.linalg.norm(recording.positions - threat, axis=2)
    assert (last_places(recording)[:, 0] > 1).all()
    assert (margins.min(axis=0) > 0.6 * margins[0]).all()
    assert np.median(speeds(recording).max(axis=0)) > 2.5


def test_one_in_a_dead_end_does_not_run_through_the_threat():
    people = standing(behavior("flee", threat=empty("Fire", (0, 0, 0))), place=spot_place(3, 0), count=1)
    recording = play(shapely.box(-30, -0.6, 6, 0.6), people, seconds=10)
    track = recording.positions[:, 0, 0]
    assert track.min() >= track[0] and track[-1] > 5 and np.cos(recording.headings[-1, 0]) < -0.9


def test_wanderers_keep_to_their_radius_or_their_area_and_pause():
    rug = thing("Rug", paved(shapely.box(4, -5, 12, 0)))
    crowds = standing(behavior("wander", radius=3), count=5), standing(behavior("wander", area=rug), count=5, key=1)
    recording = play(ROOMS, *crowds, seconds=60)
    strays, paces = np.linalg.norm(recording.positions - recording.positions[0], axis=2)[:, :5], speeds(recording)
    assert strays.max(axis=0).min() > 1.5 and strays.max() < 3.5
    assert shapely.contains_xy(
        shapely.box(3.5, -5.5, 12.5, 0.5), *recording.positions[350:, 5:, :2].reshape(-1, 2).T
    ).all()
    assert ((paces[300:] < 0.1).mean(axis=0) > 0.05).all() and ((paces[300:] > 0.5).mean(axis=0) > 0.15).all()


def test_those_who_are_to_leave_wander_first():
    recording = staged(acting(behavior("wander", linger=20, radius=2), count=5), seconds=50)
    assert recording.positions[100, :, 0].max() < -3 and all_left(recording)


def test_wandering_winds_down_at_a_negative_importance():
    importance = np.array([0.5, 0.5, -1, -1])
    recording = play(ROOMS, standing(behavior("wander", importance=importance), count=4), seconds=45)
    assert np.linalg.norm(recording.positions[-1] - recording.positions[0], axis=1).max() < 0.7
    assert np.linalg.norm(recording.positions[140] - recording.positions[0], axis=1).max() > 2


@pytest.mark.parametrize("side", ["RIGHT", "LEFT"])
def test_manners_are_those_of_the_preset_on_the_crowds_side_while_the_state_lasts(side):
    text = """machine polite { parameter until = 99  state a { entry { manners("road") } } state b {}
        transition t : a -> b { condition { time >= until } } }"""

    def tracks(*behaviors, **more):
        east, west = area_place(6, -1, 9, 1), area_place(-9, -1, -6, 1)
        ends = enumerate([(east, west), (west, east)])
        crowds = [acting(*behaviors, source=a, goal=b, key=key, count=6, side=side, **more) for key, (a, b) in ends]
        return staged(*crowds, text=text, seconds=10).offsets

    usual, road = tracks(), tracks(reactions=PRESETS["ROAD"][2])
    assert not np.array_equal(usual, road, equal_nan=True)
    assert np.array_equal(tracks(behavior("polite")), road, equal_nan=True)
    assert np.array_equal(tracks(behavior("polite", until=0)), usual, equal_nan=True)


def test_one_falls_where_there_is_room_and_others_walk_round_the_body():
    faller = standing(behavior("fall", delay=0, spread=0), place=area_place(-0.05, -0.05, 0.05, 0.05), count=1)
    stream = acting(key=1, count=30, source=area_place(-9, -4, -6, 0.3), goal=area_place(9, -2, 9.5, 0))
    recording = staged(faller, stream, furniture=[block(-3, 0.6, 3, 6)])
    (fall,) = recording.acts
    assert np.ptp(track_during(recording, fall)[0], axis=0).max() == 0
    lying = recording.agents["height"][0] * np.array([np.cos(fall["facing"]), np.sin(fall["facing"])])
    assert lying[1] < 0.5
    gaps = np.linalg.norm(recording.offsets[:, 1:, :2] - recording.offsets[-1, 0, :2] - lying / 2, axis=2)
    assert 0.8 < np.nanmin(gaps) < 1.5


def test_in_a_corridor_one_stops_on_time_and_falls_along_its_middle():
    walls = [block(-10, -6, 10, -0.8), block(-10, 0.8, 10, 6)]
    ends = {"source": area_place(-6, 0.4, -5.9, 0.5), "goal": area_place(9, 0.4, 9.1, 0.5)}
    recording = staged(acting(behavior("fall", spread=0), count=1, **ends), furniture=walls, seconds=8)
    (fall,) = acts_of(recording, Deed.FALL)
    assert fall["start"] < 3.5
    assert abs(track_during(recording, fall)[0][0, 1] + recording.origin[1]) < 0.15
    assert abs(np.sin(fall["facing"])) < 0.35


FICKLE = """
machine fickle {
    parameter mark : object
    parameter others : crowd
    parameter rate = 1
    variable pick { 0 }
    priority { 2.5 }
    state idle {}
    state busy { uses legs
        entry { pick = floor(random(0, 10)) }
        during {
            if pick == 0: go(mark, speed=random(0, 3))
            elif pick == 1: go(others, stop=False)
            elif pick == 2: wait()
            elif pick == 3: face(anyone)
            elif pick == 4: follow(anyone, random(-1, 4))
            elif pick == 5: flee(others)
            elif pick == 6: wander(any_of(others) if chance(1) else None, -2)
            elif pick == 7: go(home, within=2)
            elif pick == 8 and chance(0.05): leave()
            elif chance(0.2): fall(mark)
        }
    }
    transition begin : idle, busy -> busy { condition { chance(rate) } }
    transition end : busy -> idle { condition { chance(rate) } }
}"""


@pytest.mark.parametrize(("seed", "rate"), [(0, 0.3), (1, 2)])
def test_whatever_is_asked_nobody_jumps_or_leaves_the_floor(seed, rate):
    links = (
        Link("Ladder", np.array([-0.3, 0, 0]), np.array([0.3, 0, 3]), LinkSettings(kind="LADDER")),
        Link("Drop", np.array([0.3, 3, 3]), np.array([-0.8, 3, 0]), LinkSettings(kind="DROP", two_way=False)),
    )
    behaviors = (
        behavior("fickle", mark=empty("Mark", (5, 0, 3), (-5, 0, 0)), others=Who(1), rate=rate),
        behavior("chat", key=2, duration=3, again=3),
        behavior("greet", key=3, partners=Who(0), again=3),
        behavior("strike", key=4, share=0.2, partners=Who(1), delay=10),
    )
    low = acting(*behaviors, source=area_place(-9, -4, -2, 4), goal=spot_place(8, 0, 3), count=14, seed=seed)
    high = standing(*behaviors[:2], place=area_place(2, -4, 9, 4, 3), count=10, key=1, profile=CHILD, seed=seed)
    ground, shot = [plane(-10, -5, 10, 5), block(0, -5, 10, 5, 0, 3)], {"sources": (Source("Test", FICKLE),)}
    recording = play(ground, low, high, seconds=30, layout={"links": links}, shot=shot)
    (x, y, z), is_afoot = np.moveaxis(recording.positions, 2, 0), np.isfinite(recording.headings)
    for trip in recording.trips:
        is_afoot[trip["first"] : trip["last"] + 1, trip["agent"]] = False
    assert len(recording.trips) and len(acts_of(recording, Deed.PAIR))
    assert np.nanmax(speeds(recording)) < 4.5 and np.nanmax(np.abs(np.diff(recording.headings, axis=0))) < 0.6
    assert z[is_afoot] == pytest.approx(3 * (x[is_afoot] > 0), abs=1e-3) and np.nanmax(np.abs(y)) < 5
    for act in recording.acts[np.isin(recording.acts["deed"], (Deed.PAIR, Deed.FALL))]:
        track = track_during(recording, act)[0]
        assert np.nanmax(np.abs(track - track[0])) < 1e-4
