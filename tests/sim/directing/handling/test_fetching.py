"""People walk to props, to use them or to carry them."""

import numpy as np
from crowding import all_left, area_place
from directed import acting, acts_of, behavior, staged, thing, track_during
from soups import block
from tables import Terrace, assert_coherent, cup

from footfall.sim.acts import ARM_GAP, Deed

TABLE, SHELF = block(-2, 2, -1, 2.8, 0, 0.75), block(4, -3, 5, -2.4, 0, 0.9)
CUPS = [cup(x, 2.14, 0.75) for x in (-1.8, -1.6, -1.3)]
BOXES = [thing("Box", block(x, 0, x + 0.4, 0.4, 0, 0.3)) for x in (-3, -1)]


def test_props_are_carried_once_each_and_put_down_apart():
    lost = thing("Lost", block(0, 0, 0.1, 0.1, 4, 4.1))
    carry = behavior("carry", props=[*CUPS, lost], put_on=thing("Shelf", SHELF))
    late = acting(carry, key=1, count=1, arrival="STAY", source=area_place(7, 4, 9, 5), goal=area_place(7, 4, 9, 5))
    recording = staged(acting(carry, count=3), late, furniture=[TABLE, SHELF], seconds=50)
    assert_coherent(recording)
    takes, puts = acts_of(recording, Deed.TAKE), acts_of(recording, Deed.PUT)
    assert sorted(prop.name for prop in recording.props) == sorted(one.name for one in CUPS)
    assert len(takes) == len(puts) == 3
    assert sum(problem.count for problem in recording.problems if problem.kind == "NOT_DONE") == 1
    assert any('"Lost"' in problem.message for problem in recording.problems)
    for one in recording.acts:
        assert np.linalg.norm((track_during(recording, one)[0][0] - one["point"])[:2]) < ARM_GAP + 0.1
    places = puts["point"] + recording.origin
    assert ((places > (4, -3, 0.899)) & (places < (5, -2.4, 0.901))).all()
    assert min(np.linalg.norm(places - np.roll(places, 1, axis=0), axis=1)) > 0.1


def test_what_one_has_delivered_another_fetches_from_there():
    waiter = acting(behavior("carry", props=CUPS[0], put_on=thing("Shelf", SHELF)), count=1)
    guests = acting(behavior("use_prop", props=CUPS[0], delay=5, duration=3), key=1, count=2, arrival="STAY")
    recording = staged(waiter, guests, furniture=[TABLE, SHELF], seconds=70)
    assert_coherent(recording)
    takes = acts_of(recording, Deed.TAKE)
    assert (takes["point"][:, 0] + recording.origin[0] > 4).tolist() == [False, True, True]
    assert (len(acts_of(recording, Deed.USE)), recording.problems) == (2, ())


def test_one_who_sits_uses_a_prop_without_getting_up():
    terrace = Terrace(2)
    crowd = acting(terrace.sit(), behavior("use_prop", props=terrace.books, clip="READ", importance=3), count=2)
    recording = staged(crowd, furniture=terrace.furniture, seconds=20)
    assert recording.acts["deed"].tolist() == [Deed.SIT, Deed.TAKE, Deed.USE, Deed.PUT] * 2


def test_boxes_take_both_hands_and_are_put_down_clear_of_each_other():
    carry = behavior("carry", props=BOXES, put_on=thing("Shelf", SHELF))
    recording = staged(acting(carry, behavior("gesture", key=2, delay=9), count=2), furniture=[SHELF], seconds=45)
    assert recording.acts["deed"].tolist() == [Deed.TAKE, Deed.PUT, Deed.PLAY] * 2
    assert np.linalg.norm(np.diff(acts_of(recording, Deed.PUT)["point"], axis=0)) > 0.45
    assert all_left(recording)


def test_copies_are_in_hand_from_the_start_and_change_nobodys_track():
    recording = staged(acting(behavior("carry", props=CUPS, from_the_start=True), count=12), seconds=6)
    assert (len(recording.props), len({prop.name for prop in recording.props}), recording.problems) == (12, 3, ())
    assert all(prop.is_copy for prop in recording.props)
    assert (recording.acts["end"] < 0).all()
    assert np.array_equal(recording.offsets, staged(acting(count=12), seconds=6).offsets)


def test_a_load_is_set_down_for_something_far_more_important_and_taken_up_again():
    urgent = behavior("gesture", key=2, hand="left_hand", importance=20, delay=12, spread=0)
    recording = staged(acting(behavior("carry", props=cup(-3, 0, 0)), urgent, count=1), seconds=45)
    assert_coherent(recording)
    assert recording.acts["deed"].tolist() == [Deed.TAKE, Deed.PUT, Deed.PLAY, Deed.TAKE]
    assert all_left(recording)


def test_a_look_at_a_prop_follows_whoever_carries_it():
    text = """machine guard {
        parameter it : object  state a {}  state b { uses eyes  during { look(it) } }
        transition on : a -> b {}  transition off : b -> a { condition { False } }
    }"""
    thief, guard = acting(behavior("carry", props=BOXES[0]), count=1), behavior("guard", it=BOXES[0])
    recording = staged(thief, acting(guard, key=1, count=1, walks=False), text=text, seconds=12)
    assert acts_of(recording, Deed.LOOK)["partner"].tolist() == [-1, 0]
