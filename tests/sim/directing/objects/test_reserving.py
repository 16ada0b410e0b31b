"""No slot is held twice or lost, whatever befalls its holder."""

import dataclasses

import numpy as np
import pytest
from crowding import area_place
from directed import acting, acts_of, behavior, chair, marked, overlapping, placed, staged, thing
from soups import block

from footfall.sim.acts import Deed
from footfall.sim.behavior.runs import Call
from footfall.sim.behavior.vocabulary import WORDS, action
from footfall.sim.directing.objects.queues import Queues
from footfall.sim.directing.objects.sitting import Seats
from footfall.sim.directing.slots import Slots
from footfall.sim.journal import Mode
from footfall.sim.profiles import PROFILES

SOUPS = placed(chair(1.9), -2, 3, -np.pi / 2), block(2, -0.5, 2.8, 0.5, 0, 1), block(-3, -4, -2.5, -3.5, 0, 2)
WALLS = block(5, -6, 5.15, -0.5), block(5, 0.5, 5.15, 6)
KINDS = "SEAT", "COUNTER", "EXHIBIT", "DOOR"
THINGS = [
    marked(thing(kind, soup), kind, offer=index, count=3 * (kind == "EXHIBIT"))
    for index, (kind, soup) in enumerate(zip(KINDS, (*SOUPS, block(5.05, -0.5, 5.1, 0.5, 0, 2)), strict=True))
]
OFFERS = tuple(behavior(name, duration=1) for name in ("take_seat", "be_served", "admire", "go_through"))
ERRANDS = "sit", "queue", "watch", "visit", "use_object"
MEDDLING = "".join(
    f"""
        if chance(0.004) or time > 50:
            kill({name})
        if chance(0.04):
            suspend({name})
        if chance(0.4):
            resume({name})"""
    for name in ERRANDS
)
TEXT = f"""
machine fate : behavior {{
    parameter importance = 5
    before step {{{MEDDLING}
        if chance(0.002):
            leave()
    }}
    state calm {{}}
    state away {{ uses legs  entry {{ go(home) }} }}
    transition call : calm -> away {{ condition {{ chance(0.04) }} }}
    transition free : away -> calm {{ condition {{ chance(1) }} }}
}}
machine auditor {{
    before step {{ audit() }}
    state on {{}}
    transition never : on -> on {{ condition {{ time < 0 }} }}
}}
"""


@pytest.fixture
def audits():
    counts = []

    @action
    def audit(call: Call) -> None:
        world = call.world
        slots, seats, queues = world.part(Slots), world.part(Seats), world.part(Queues)
        owners, rows = np.nonzero(slots.held >= 0)
        numbers = slots.held[owners, rows]
        for owner, row in zip(owners, rows, strict=True):
            run = world.controller.runs[owner]
            assert run.modes[np.searchsorted(run.company.rows, row)] == Mode.RUNNING
        sitters = np.flatnonzero(seats.seats >= 0)
        users, used = np.r_[rows, sitters], slots.rows[np.r_[numbers, seats.seats[sitters]]]
        places = np.where(used["room"][:, None] > 0, used["claim"], used["spot"])
        is_same = (np.linalg.norm(places[:, None] - places, axis=2) < 0.3) & (used["thing"][:, None] == used["thing"])
        assert not (is_same & (users[:, None] != users)).any()
        assert len(np.unique(desks := queues.lanes_of(numbers[_is_head(slots.rows[numbers])])["desk"])) == len(desks)
        counts.append((len(users), int((~slots.is_free).sum())))

    yield counts
    del WORDS["audit"]


def _is_head(slots):
    return (slots["room"] == 0) & (slots["ahead"] == 0)


@pytest.mark.parametrize("seed", range(3))
def test_no_slot_is_held_twice_or_lost_under_interruptions_kills_and_departures(audits, seed):
    random, things = np.random.default_rng(seed), (THINGS[0], THINGS[1], THINGS[2], THINGS[:3], THINGS)
    crowds = [acting(behavior("auditor"), walks=False, count=1, key=9, source=area_place(8, 4, 9, 5))]
    for key, profile in enumerate(PROFILES[:2]):
        lines = [
            behavior(name, key=index, objects=objects, importance=random.uniform(1, 4), delay=random.uniform(0, 9))
            for index, (name, objects) in enumerate(zip(ERRANDS, things, strict=True))
        ]
        lines = [dataclasses.replace(line, values={**line.values, "duration": 2}) for line in lines[:4]] + lines[4:]
        area = area_place(-7, -4, 0, 2)
        crowd = acting(*lines, behavior("fate", key=7), walks=False, count=12, key=key, seed=seed, source=area)
        crowds.append(dataclasses.replace(crowd, profile=profile))
    recording = staged(*crowds, furniture=[*SOUPS, *WALLS], seconds=56, text=TEXT, shot={"offers": OFFERS})
    assert max(users for users, _ in audits) >= 8
    assert audits[-1] == (0, 0)
    assert "OSCILLATES" not in {problem.kind for problem in recording.problems}
    sits = acts_of(recording, Deed.SIT)
    sits["end"] = np.minimum(sits["end"], recording.agents["last"][sits["agent"]] / 10)
    assert len(sits) >= 3
    assert not any(overlapping(sits[np.abs(sits["point"][:, 0] - x) < 0.3]) for x in sits["point"][:, 0])
    assert np.nanmax(np.linalg.norm(np.diff(recording.offsets, axis=0), axis=2)) < 0.3


def test_asking_again_keeps_the_slot_and_room_is_told_until_the_last_is_taken():
    text = """machine m {
        parameter objects : objects
        variable first { None }
        variable again { None }
        state a {
            entry { first = reserve(objects) }
            during {
                if first:
                    again = reserve(objects)
                    if again != first or object_of(first) != objects:
                        report("it changed")
                if has_room(objects) != (time > 1):
                    report("room")
                if time >= 1:
                    release()
                    first = None
            }
        }
        transition never : a -> a { condition { time < 0 } }
    }"""
    crowd = acting(behavior("m", objects=thing("Bench", SOUPS[0])), count=5, walks=False)
    assert staged(crowd, furniture=SOUPS[:1], seconds=2, text=text).problems == ()


def test_a_marked_prop_is_taken_used_and_put_back_by_one_after_another():
    table, cup = (
        block(-2, 2, -1, 2.8, 0, 0.75),
        marked(thing("Cup", block(-1.8, 2.1, -1.72, 2.18, 0.75, 0.87)), "PROP", offer=0),
    )
    crowd = acting(behavior("use_object", objects=cup), count=2, walks=False, source=area_place(-5, -1, -3, 1))
    recording = staged(crowd, furniture=[table], shot={"offers": (behavior("pick_up", pose="DRINK", duration=2),)})
    assert [Deed(deed).name for deed in np.sort(recording.acts, order="start")["deed"]] == ["TAKE", "USE", "PUT"] * 2
    assert acts_of(recording, Deed.PUT)["point"] + recording.origin == pytest.approx(
        np.tile((-1.76, 2.14, 0.75), (2, 1))
    )
    assert recording.problems == ()


def test_an_object_that_offers_nothing_is_reported():
    crowd = acting(behavior("use_object", objects=thing("Statue", SOUPS[2])), count=2)
    (problem,) = staged(crowd, furniture=SOUPS[2:], seconds=15).problems
    assert (problem.count, "mark it under Informed Objects" in problem.message) == (2, True)
