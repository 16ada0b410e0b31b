"""People do their acts, as their tracks and the Recording's acts show."""

import itertools

import numpy as np
import pytest
from crowding import all_left, area_place, least_distance
from directed import act, acting, acts_of, chair, empty, overlapping, placed, staged, thing, track_during
from soups import block

from footfall.sim.activity import activities_of
from footfall.sim.acts import ARM_GAP, NEAR, PAIR_GAP, Deed
from footfall.sim.directing.matching import Side, match
from footfall.sim.errors import FootfallError
from footfall.sim.layout import Link
from footfall.sim.recording import Recording
from footfall.sim.settings import LinkSettings

BENCH = placed(chair(1.9), 0, 3, -np.pi / 2)
TABLE, SHELF = block(-2, 2, -1, 2.8, 0, 0.75), block(4, -3, 5, -2.4, 0, 0.9)
CUPS = [thing(f"Cup {x}", block(x, 2.1, x + 0.08, 2.18, 0.75, 0.87)) for x in (-1.8, -1.6, -1.3)]


def kinds(recording):
    return {problem.kind: problem.count for problem in recording.problems}


def assert_still(recording, acts):
    for one in acts:
        places, headings = track_during(recording, one)
        assert np.ptp(places, axis=0).max() < 1e-5
        assert np.ptp(headings) < 1e-5


def assert_smooth(recording):
    speeds = np.diff(recording.offsets, axis=0) * recording.rate
    assert np.nanmax(np.linalg.norm(speeds, axis=2)) < 2.6
    assert np.nanmax(np.abs(np.diff(recording.headings, axis=0))) * recording.rate < 4.6


def test_gestures_and_gaze_change_nobodys_track():
    plain = staged(acting(count=20))
    busy = staged(acting(act("PLAY", cue="PHONE"), act("LOOK", empty("Sign", (0, 3, 2)), key=1), count=20))
    assert np.array_equal(plain.offsets, busy.offsets, equal_nan=True)
    assert 4 < len(acts_of(busy, Deed.PLAY)) < 16
    assert np.array_equal(Recording.from_bytes(busy.to_bytes()).acts, busy.acts)


def test_draws_depend_on_identity_and_the_acts_key_alone():
    def phoning(*others, count):
        recording = staged(acting(*others, act("PLAY", cue="PHONE", key=7, mask="HEAD"), count=count), seconds=9)
        acts = recording.acts[recording.acts["cue"] == recording.cues.index("PHONE")]
        return acts[acts["agent"] < 10][["agent", "start", "end"]].tolist()

    assert phoning(count=10) == phoning(act("PLAY", cue="WAVE", mask="ARMS"), count=25) != []


def test_people_look_only_while_a_moving_target_is_near():
    car = empty("Car", (10, 3, 1), (-10, 3, 1))
    recording = staged(acting(act("LOOK", car, within=6, endless=True), count=8), seconds=12)
    assert len(recording.acts) >= 4
    assert recording.targets[0, 60] + recording.origin == pytest.approx([0, 3, 1])
    for one in recording.acts:
        sample = round(float(one["start"]) * 10)
        gaps = np.linalg.norm((recording.targets[0] - recording.offsets[:, one["agent"]])[:, :2], axis=1)
        assert gaps[sample] <= 6 < gaps[sample - 1]


def test_those_who_stop_for_an_act_are_not_shoved_and_then_go_on():
    stoppers = acting(act("PLAY", cue="CLAP", stops=True, share=1, start=5, duration=6), count=10)
    stream = acting(source=area_place(6, -4, 9, 4), goal=area_place(-9.5, -2, -9, 2), key=1, count=40)
    recording = staged(stoppers, stream)
    assert len(recording.acts) == 10
    assert_still(recording, recording.acts)
    assert_smooth(recording)
    assert least_distance(recording) > 0.33
    assert all_left(recording)


def test_a_seat_is_given_to_one_at_a_time_even_across_crowds():
    sit = act("SIT", thing("Bench", BENCH), duration=2)
    late = acting(sit, key=1, count=3, arrival="STAY", goal=area_place(2, -2, 5, 0))
    recording = staged(acting(sit, count=2), late, furniture=[BENCH], seconds=50)
    acts = acts_of(recording, Deed.SIT)
    assert (len(acts), recording.problems) == (5, ())
    assert_still(recording, acts)
    assert_smooth(recording)
    for one in acts:
        places, headings = track_during(recording, one)
        assert places[0, :2] - one["point"][:2] == pytest.approx([0, -0.25], abs=0.05)
        assert np.sin(headings[0]) == pytest.approx(-1)
        assert not overlapping(acts[np.abs(acts["point"][:, 0] - one["point"][0]) < 0.3])
    assert (recording.positions[-1, 2:, 0] > 1.5).all()


def test_seats_that_run_out_and_a_shot_that_ends_first_are_counted():
    seated = act("SIT", thing("Bench", BENCH), already=True, endless=True)
    recording = staged(acting(seated, act("FALL", key=1, start=30), count=5), furniture=[BENCH], seconds=5)
    assert kinds(recording) == {"NO_SLOT": 2, "LATE": 5}
    assert "add seats" in recording.problems[0].message
    assert (recording.acts["start"] < -2).all()
    assert_still(recording, recording.acts)


def test_props_are_taken_once_each_and_put_down_apart():
    lost = thing("Lost", block(0, 0, 0.1, 0.1, 4, 4.1))
    carry = act("CARRY", *CUPS, lost, destination=thing("Shelf", SHELF))
    recording = staged(acting(carry, count=4), furniture=[TABLE, SHELF], seconds=50)
    takes, puts = acts_of(recording, Deed.TAKE), acts_of(recording, Deed.PUT)
    assert sorted(prop.name for prop in recording.props) == sorted(cup.name for cup in CUPS)
    assert takes[["agent", "prop"]].tolist() == puts[["agent", "prop"]].tolist()
    assert kinds(recording) == {"NO_WAY": 1, "NO_SLOT": 1}
    for one in recording.acts:
        assert np.linalg.norm((track_during(recording, one)[0][0] - one["point"])[:2]) < ARM_GAP + 0.1
    places = puts["point"] + recording.origin
    assert ((places > (4, -3, 0.899)) & (places < (5, -2.4, 0.901))).all()
    assert min(np.linalg.norm(places - np.roll(places, 1, axis=0), axis=1)) > 0.1
    assert all_left(recording)


def test_people_walk_up_to_what_they_reach_for_but_not_through_a_wall():
    wall, switch = block(0, -2, 0.1, 2), block(0.1, -0.05, 0.13, 0.05, 1.3, 1.4)
    recording = staged(acting(act("REACH", thing("Switch", switch)), count=2), furniture=[wall])
    assert len(recording.acts) == 2
    for one in recording.acts:
        place = track_during(recording, one)[0][0] + recording.origin
        assert 0.3 < place[0] < ARM_GAP + NEAR
        assert one["point"] + recording.origin == pytest.approx([0.12, 0, 1.3], abs=0.06)


@pytest.mark.parametrize("count", [7, 120])
def test_pairs_stand_face_to_face_and_nobody_waits_for_ever(count):
    recording = staged(acting(act("MEET"), count=count, source=area_place(-9, -5, -1, 5)), seconds=90)
    acts = acts_of(recording, Deed.PAIR)
    assert len(acts) + sum(kinds(recording).values()) == count - count % 2
    assert len(acts) >= 0.85 * count
    assert_still(recording, acts)
    for one in acts:
        (other,) = acts[acts["agent"] == one["partner"]]
        assert (other["partner"], other["start"], other["end"]) == (one["agent"], one["start"], one["end"])
        (here, heading), (there, _) = track_during(recording, one), track_during(recording, other)
        gap = PAIR_GAP * recording.agents["height"][[one["agent"], one["partner"]]].mean() / 1.72
        assert (there - here)[0, :2] == pytest.approx(gap * np.r_[np.cos(heading[0]), np.sin(heading[0])], abs=0.05)
    assert all_left(recording)


def test_a_blow_fells_one_of_another_crowd_away_from_the_striker():
    yard = area_place(0, -3, 4, 3)
    victims = acting(source=yard, goal=yard, key=1, count=5, arrival="STAY")
    recording = staged(acting(act("MEET", meeting="BLOW", falls=True, partners=1), count=2), victims)
    falls, pairs = acts_of(recording, Deed.FALL), acts_of(recording, Deed.PAIR)
    assert recording.agents["crowd"][falls["agent"]].tolist() == [1, 1]
    assert [recording.cues[cue] for cue in pairs["cue"]] == ["BLOW", "BLOW", "HIT", "HIT"]
    assert (np.cos(falls["facing"] - recording.headings[-1, falls["agent"]]) < -0.3).all()
    assert_still(recording, falls)


def test_one_falls_where_there_is_room_and_others_walk_round_the_body():
    spot = area_place(-0.05, -0.05, 0.05, 0.05)
    faller = acting(act("FALL", start=0, spread=0), source=spot, goal=spot, count=1, arrival="STAY")
    stream = acting(key=1, count=30, source=area_place(-9, -4, -6, 0.3), goal=area_place(9, -2, 9.5, 0))
    recording = staged(faller, stream, furniture=[block(-3, 0.6, 3, 6)])
    (fall,) = recording.acts
    assert_still(recording, [fall])
    lying = recording.agents["height"][0] * np.array([np.cos(fall["facing"]), np.sin(fall["facing"])])
    assert lying[1] < 0.5
    gaps = np.linalg.norm(recording.offsets[:, 1:, :2] - recording.offsets[0, 0, :2] - lying / 2, axis=2)
    assert 0.8 < np.nanmin(gaps) < 1.5


def test_acts_follow_in_order_after_arriving_and_gestures_keep_out_of_them():
    acts = (
        act("PLAY", cue="PHONE", share=1, already=True, endless=True),
        act("PLAY", cue="CHEER", key=1, share=1, stops=True, once=True, clock="ARRIVAL"),
        act("SIT", thing("Bench", BENCH), key=2, endless=True),
    )
    recording = staged(acting(*acts, count=1, arrival="STAY", goal=area_place(-3, 0, -2, 1)), furniture=[BENCH])
    times = np.arange(400) / 10
    names, doing = activities_of(recording, times, recording.sample(times).speeds)
    told = [names[index] for index in doing[:, 0]]
    told = [name for name, _ in itertools.groupby(name for name in told if name not in ("wait", "walk", "phone"))]
    assert told == ["walk+phone", "cheer", "walk+phone", "phone+sit"]
    assert not overlapping(acts_of(recording, Deed.PLAY))
    with pytest.raises(FootfallError, match="set At the Goal to Stay"):
        staged(acting(*acts, count=1), furniture=[BENCH])


def test_matching_agrees_with_a_search_of_everything():
    random = np.random.default_rng(0)
    one, other = (
        Side(first + np.arange(n), random.integers(0, 3, n), random.normal(size=(n, 3)))
        for first, n in ((0, 60), (60, 70))
    )
    gaps = np.linalg.norm((one.points[:, None] - other.points) * (1, 1, 4), axis=2)
    gaps[one.groups[:, None] != other.groups] = np.inf
    expected = []
    for index, row in enumerate(gaps):
        if np.isfinite(row.min()):
            expected.append((index, row.argmin()))
            gaps[:, row.argmin()] = np.inf
    assert list(zip(*match(one, other), strict=True)) == expected


def test_an_errand_leads_up_a_ladder_and_a_gesture_waits_on_it():
    loft, seat = block(3, 6, 10, 10, 0, 2), empty("Seat", (7, 9, 2), facing=-np.pi / 2)
    ladder = Link("Ladder", np.array([7, 5.5, 0.0]), np.array([7, 6.4, 2.0]), LinkSettings(kind="LADDER"))
    acts = act("SIT", seat, duration=1), act("PLAY", key=1, cue="PHONE", share=1, endless=True)
    recording = staged(acting(*acts, count=1), furniture=[loft], seconds=60, layout={"links": (ladder,)})
    (sit,) = acts_of(recording, Deed.SIT)
    up, down = recording.trips
    assert up["last"] < 10 * sit["start"] < down["first"]
    for call in acts_of(recording, Deed.PLAY):
        assert all(10 * call["end"] <= trip["first"] or 10 * call["start"] >= trip["last"] for trip in (up, down))
    assert (len(recording.acts), all_left(recording)) == (4, True)


@pytest.mark.parametrize("kind", ["PLAY", "FALL"])
def test_nobody_stops_in_a_doorway(kind):
    walls = [block(0, -6, 0.15, -0.6), block(0, 0.6, 0.15, 6)]
    stop = act(kind, cue="WAVE", stops=True, share=1 if kind == "PLAY" else 0.4, start=1, spread=5, duration=1)
    recording = staged(acting(stop, count=16, source=area_place(-5, -3, -2.5, 3)), furniture=walls)
    spots = np.array([track_during(recording, one)[0][0] for one in recording.acts]) + recording.origin
    assert len(spots) >= (16 if kind == "PLAY" else 3)
    assert np.hypot(spots[:, 0] - 0.075, spots[:, 1]).min() > 0.9


def test_in_a_corridor_one_stops_on_time_and_falls_along_its_middle():
    walls = [block(-10, -6, 10, -0.8), block(-10, 0.8, 10, 6)]
    ends = {"source": area_place(-6, 0.4, -5.9, 0.5), "goal": area_place(9, 0.4, 9.1, 0.5)}
    recording = staged(acting(act("FALL", start=2, spread=0), count=1, **ends), furniture=walls, seconds=8)
    (fall,) = recording.acts
    assert fall["start"] < 3.5
    assert abs(track_during(recording, fall)[0][0, 1] + recording.origin[1]) < 0.15
    assert abs(np.sin(fall["facing"])) < 0.35
