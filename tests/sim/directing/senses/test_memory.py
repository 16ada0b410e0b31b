"""Events, needs, named values and custom properties."""

import dataclasses

import numpy as np
import pytest
from crowding import area_place
from directed import acting, behavior, empty
from probing import gaps, probe

from footfall.sim.errors import FootfallError

ALL_OVER = area_place(-9, -5, 9, 5)
POSTS = [empty(f"Post {number}", (4.0 * number - 8, 0, 1)) for number in range(5)]


def idle(count, *behaviors):
    return acting(*behaviors, source=ALL_OVER, walks=False, count=count)


def test_a_signal_is_heard_on_the_next_step_within_its_range_from_the_nearest_sender():
    found = probe(
        idle(60),
        hooks="""before step {
            if time == 1 and ordinal < 6: signal("cry", 1 + ordinal, about=item(posts, ordinal))
            if time == 1 and ordinal == 7:
                signal("all"); tell(item(anyone, 9), "psst"); tell(None, "psst"); tell(posts, "psst")
        }""",
        given={"posts": POSTS},
        numbers={name: f'heard("{name}")' for name in ("cry", "all", "psst")} | {"since": 'since("all")'},
        targets={"sender": 'sender("cry")', "subject": 'subject("cry")', "teller": 'sender("psst")'},
        seconds=2,
    )
    apart = gaps(found.recording, 30)[:, :6]
    apart[apart > 1 + np.arange(6)] = np.inf
    senders = [row.argmin() if row.min() < np.inf else own if own < 6 else None for own, row in enumerate(apart)]
    assert None in senders
    assert found["sender"][31].tolist() == found["sender"][-1].tolist() == senders
    assert found["subject"][31].tolist() == [None if one is None else f"Post {one % 5}" for one in senders]
    assert np.argwhere(found["cry"]).tolist() == [[31, own] for own, one in enumerate(senders) if one is not None]
    assert found["all"][31].sum() == found["all"].sum() == 60
    assert np.argwhere(found["psst"]).tolist() == [[31, 9]]
    assert found["teller"][31, 9] == 7
    assert np.isinf(found["since"][30]).all()
    assert np.allclose(found["since"][46], 0.5)


def test_markers_are_events_for_all():
    events = ("bell", 1.5), ("bell", 0.0), ("other", 1.0), ("bell", 17 / 24), ("bell", 99.0)
    found = probe(idle(3), numbers={"bell": 'heard("bell")', "since": 'since("bell")'}, shot={"events": events})
    assert np.flatnonzero(found["bell"].all(axis=1)).tolist() == [0, 22, 45]
    assert np.allclose(found["since"][75], 1)


def test_a_need_follows_the_thesis_equation_and_is_shared_by_machines():
    text = """machine sipper {
        state dry { entry { grow("thirst", 0.02 * (1 + ordinal)) } }
        state wet { entry { grow("thirst", -0.08, low=-0.01) } }
        state full { entry { set_need("thirst", 5) } }
        transition sip : dry -> wet { condition { time >= 2 } }
        transition fill : wet -> full { condition { time >= 3 } }
    }"""
    found = probe(idle(4, behavior("sipper")), text=text, numbers={"thirst": 'need("thirst")', "other": 'need("x")'})
    thirst = np.zeros(4)
    for step in range(1, 121):
        thirst = np.maximum(thirst + (0.02 * np.arange(1, 5) if step <= 60 else -0.08) / 30, -0.01)
        thirst[:] = 5 if step == 90 else thirst
        assert np.allclose(found["thirst"][step], thirst)
    assert not found["other"].any()


def test_writers_on_one_step_set_the_highest_and_add_up_and_are_read_on_the_next():
    found = probe(
        idle(30),
        hooks="""before step {
            if time == 0: set_value(posts, "x", 100); set_value(me, "odd", ordinal % 2); set_value(None, "x", 1)
            if time == 1: add_value(posts, "x", 0.5); set_value(posts, "x", -ordinal)
        }""",
        given={"posts": POSTS},
        numbers={f"{number}": f'value(item(posts, {number}), "x")' for number in range(5)}
        | {"total": 'total(posts, "x")', "none": 'value(None, "x")', "odd": 'count(anyone, having="odd")'},
        targets={"high": 'highest(posts, "x")', "low": 'lowest(posts, "x")', "near": 'nearest(anyone, having="odd")'},
        seconds=2,
    )
    nearest = np.abs(found.recording.positions[30, :, :1] - np.arange(-8, 9, 4)).argmin(axis=1)
    expected = np.array([(nearest == post).sum() / 2 - np.flatnonzero(nearest == post).min() for post in range(5)])
    for step, values in ((0, [0] * 5), (30, [100] * 5), (31, expected)):
        assert [found[f"{number}"][step, 0] for number in range(5)] == list(values)
    assert (found["total"][31] == expected.sum()).all()
    assert (found["high"][31, 0], found["low"][31, 0]) == (f"Post {expected.argmax()}", f"Post {expected.argmin()}")
    assert not found["none"].any()
    assert found["odd"][1].tolist() == [15, 14] * 15
    assert (found["near"][1] == 1 + 2 * gaps(found.recording, 1)[:, 1::2].argmin(axis=1)).all()


def test_members_are_chosen_in_order_and_evenly_at_random():
    found = probe(
        idle(4),
        given={"posts": POSTS, "one": POSTS[1], "two": POSTS[3:]},
        numbers={"size": "size(posts) + 10 * size(my_crowd) + 100 * size(one) + size(None)"}
        | {"is": "is_a(item(posts, time), two) + 2 * is_a(item(posts, time), one)", "own": "is_a(me, my_crowd)"},
        targets={
            "post": "any_of(posts)",
            "other": "any_of(my_crowd)",
            "next": "item(posts, ordinal - 1)",
            "one": "any_of(one)",
        },
        seconds=10,
    )
    assert (found["size"] == 145).all()
    assert found["own"].all()
    assert found["is"][::30, 0].tolist() == [0, 2, 0, 1, 1] * 2 + [0]
    assert found["next"][0].tolist() == ["Post 4", "Post 0", "Post 1", "Post 2"]
    assert set(found["one"].ravel()) == {"Post 1"}
    assert np.allclose(np.unique(found["post"], return_counts=True)[1] / found["post"].size, [0.2] * 5, atol=0.04)
    for own in range(4):
        assert np.allclose(
            np.bincount(found["other"][:, own].astype(int), minlength=4) / 301, (np.arange(4) != own) / 3, atol=0.09
        )


def test_a_custom_property_is_read_between_its_frames_and_a_missing_one_is_named():
    dial = dataclasses.replace(POSTS[0], properties={"heat": np.array([0, 4, 2.0]), "size": np.array([7.0])})
    numbers = {"heat": 'keyed(dial, "heat")', "size": 'keyed(dial, "size") + keyed(None, "size")'}
    found = probe(idle(2), given={"dial": dial}, numbers=numbers)
    assert np.allclose(found["heat"][:, 0], np.interp(np.arange(121), [0, 60, 120], [0, 4, 2]))
    assert (found["size"] == 7).all()
    with pytest.raises(FootfallError, match='"Post 0" has no custom property "cold"'):
        probe(idle(2), given={"dial": dial}, numbers={"cold": 'keyed(dial, "cold")'})
