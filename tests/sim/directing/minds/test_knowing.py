"""People believe what they have seen, done and been told, and the true world follows what happens."""

import dataclasses

import numpy as np
import pytest
import shapely
from crowding import area_place, crowd, spot_place
from directed import behavior, thing
from housed import FLAT, GLASS, ROOMS, box, minded, room, set_up
from soups import block, plane

from footfall.sim.directing.minds.knowing import Knowledge
from footfall.sim.directions import WALK, Who
from footfall.sim.mind_settings import FIXTURES, GoalSettings, MindSettings
from footfall.sim.minds import Mind, Wish
from footfall.sim.planning.task import FORMS, Form
from footfall.sim.profiles import ADULT
from footfall.sim.progress import finish
from footfall.sim.recording import Recording
from footfall.sim.resuming.copying import Copier
from footfall.sim.run import Run, deal, plan
from footfall.sim.thoughts import Heard, faded
from footfall.sim.threads import set_threads

IN_KITCHEN, IN_HALL, IN_BEDROOM = (f"at(Cup, {one.thing.name})" for one in ROOMS)
BY_THE_TABLE, FAR_OFF = spot_place(-5.5, 1.5), spot_place(7, 1)


def people(source, *behaviors, goal=None, key=0, count=1, facts="holds(me, Cup)", starts=(), **settings):
    """Nobody has the goal, so its facts matter and only the test acts on them."""
    mind = Mind((Wish("Goal", 1, facts, GoalSettings(share=0)),) * bool(facts), starts=starts)
    mind = dataclasses.replace(mind, settings=MindSettings(**{"knowledge": FIXTURES, **settings}))
    made = crowd(source, goal or source, key, count=count, arrival="STAY")
    return dataclasses.replace(minded(made, mind), behaviors=(WALK, *behaviors))


def mindless(source, *behaviors, goal=None, key=9, arrival="STAY"):
    return dataclasses.replace(
        crowd(source, goal or source, key, count=1, arrival=arrival), behaviors=(WALK, *behaviors)
    )


class Watch:
    """A run that is stepped by hand. Facts and actions are given as text."""

    def __init__(self, *crowds, objects=(*ROOMS, GLASS), ground=FLAT, seconds=90, **more):
        shot, floor = set_up(ground, *objects, crowds=crowds, seconds=seconds, **more)
        self.run = Run(finish(deal(shot, {ADULT.name: floor})), plan(shot), seconds, shot.steering, shot)
        self.knowledge = self.run.director.part(Knowledge)
        finish(self.run.advance())

    def until(self, seconds):
        while self.run.clock.time < seconds - 1e-6:
            finish(self.run.advance())
        return self

    def rows(self, key=0):
        rows = np.flatnonzero(self.run.members["crowd"] == key)
        return rows[np.argsort(self.run.members["ordinal"][rows])]

    def fact(self, text, key=0):
        return [*map(str, self.knowledge.premises[key].grounded.task.facts)].index(text)

    def beliefs(self, key=0):
        knowers = self.knowledge.crowds[key]
        return knowers.beliefs.now((self.people(key), slice(len(knowers.task.facts))))

    def truths(self, key=0):
        knowers = self.knowledge.crowds[key]
        return knowers.truths(self.people(key)[:, None], np.arange(len(knowers.task.facts)))

    def people(self, key):
        return np.searchsorted(self.knowledge.crowds[key].rows, self.rows(key))

    def believed(self, *texts, key=0):
        return self.beliefs(key)[0, [self.fact(text, key) for text in texts]].tolist()

    def true(self, *texts, key=0):
        return self.truths(key)[0, [self.fact(text, key) for text in texts]].tolist()

    def action(self, name, *arguments, key=0):
        steps = self.knowledge.premises[key].grounded.task.steps
        fits = (step.name == name and step.arguments[-len(arguments) :] == arguments for step in steps)
        return self.people(key)[:1], np.flatnonzero(list(fits))[:1]

    def do(self, *words, key=0):
        self.knowledge.crowds[key].apply(*self.action(*words, key=key))

    def unmet(self, *words, key=0):
        return self.knowledge.crowds[key].unmet(*self.action(*words, key=key))


def test_people_know_everything_or_only_the_set():
    watch = Watch(people(FAR_OFF), people(spot_place(7, 3), key=1, knowledge="EVERYTHING"))
    facts = IN_KITCHEN, IN_HALL, "Cup.taken", "at(me, Bedroom)", "at(me, Hall)", "holds(me, Cup)"
    assert watch.believed(*facts) == [0.5, 0.5, 0.5, 1, 0, 0]
    assert watch.believed(*facts, key=1) == watch.true(*facts) == [1, 0, 0, 1, 0, 0]


def test_a_thing_is_seen_where_a_ray_within_the_field_and_the_range_gets_to_it():
    walls = [(-3, 0, -2.9, 4), (2, 2, 2.1, 9), (-8, 6, 0, 6.1)]
    ground, cup = [plane(-9, 0, 9, 9), *(block(*one) for one in walls)], box("Cup", "Glass", -1, 3, 1, 0.01)
    crowd = people(area_place(-8.5, 0.5, 8.5, 8.5), count=150, sight=6)
    watch = Watch(dataclasses.replace(crowd, behaviors=()), objects=(cup,), ground=ground, seconds=1)
    bodies = watch.run.steering.people.bodies[watch.rows()]
    spots = np.c_[bodies["x"], bodies["y"]] + watch.run.director.origin[:2]
    offsets, solid = (-1, 3) - spots, shapely.union_all([shapely.box(*one) for one in walls])
    is_ahead = offsets[:, 0] * np.cos(bodies["heading"]) + offsets[:, 1] * np.sin(bodies["heading"]) > 0
    is_clear = np.array([not solid.intersects(shapely.LineString([spot, (-1, 3)])) for spot in spots])
    expected = is_ahead & is_clear & (np.hypot(*offsets.T) < 6)
    beliefs = watch.beliefs()[:, watch.fact("at(Cup, Everywhere)")]
    assert 10 < expected.sum() < is_clear.sum()
    assert (beliefs == np.where(expected, 1, 0.5)).all()


def test_one_who_walks_through_the_rooms_is_in_each_in_turn_and_then_sees_where_the_thing_is():
    watch, seen = Watch(people(FAR_OFF, goal=BY_THE_TABLE)), []
    places = [f"at(me, {one.thing.name})" for one in ROOMS]
    for time in np.arange(0, 20, 0.5):
        watch.until(time)
        assert watch.believed(*places) == watch.true(*places)
        seen.append((watch.true(*places).index(True), sum(watch.true(*places)), *watch.believed(IN_KITCHEN, IN_HALL)))
    assert [*dict.fromkeys(place for place, *_ in seen)] == [2, 1, 0]
    assert {count for _, count, *_ in seen} == {1}
    assert seen[0][2:] == (0.5, 0.5)
    assert seen[-1][2:] == pytest.approx((1, 0), abs=0.08)


def test_between_places_one_is_in_the_last_and_at_first_in_the_nearest():
    watch = Watch(people(spot_place(2, 5), goal=spot_place(-2, 1)), objects=(ROOMS[0], ROOMS[2], GLASS))
    assert watch.true("at(me, Bedroom)") == watch.until(8).true("at(me, Bedroom)") == [True]


def test_a_move_that_ends_short_of_its_place_stands_until_the_body_goes_elsewhere():
    watch = Watch(people(spot_place(3.3, 5.1), behavior("go_to", place=thing("Bed", plane(7, 1, 8, 2)), delay=4)))
    watch.do("walk", "Bedroom", "Hall")
    assert watch.until(3.5).true("at(me, Hall)", "at(me, Bedroom)") == [True, False]
    assert watch.until(9).true("at(me, Hall)", "at(me, Bedroom)") == [False, True]


def test_a_look_tells_that_a_room_is_empty_and_one_that_finds_a_thing_tells_all():
    watch = Watch(people(FAR_OFF))
    watch.knowledge.has_news[:] = False
    watch.do("look_for", "Bedroom")
    assert watch.believed(IN_KITCHEN, IN_HALL, IN_BEDROOM, "Cup.taken") == [0.5, 0.5, 0, 0.5]
    assert watch.knowledge.has_news.all()
    watch.do("look_for", "Kitchen")
    assert watch.believed(IN_KITCHEN, IN_HALL, IN_BEDROOM, "Cup.taken") == [1, 0, 0, 0]


def test_what_one_does_is_true_for_all_and_another_finds_out_by_trying():
    watch = Watch(*(people(spot_place(7, 1 + key), key=key, knowledge="EVERYTHING") for key in range(2)))
    take = "take", "me.right_hand", "Kitchen"
    assert watch.unmet(*take) == FORMS * watch.fact("at(me, Kitchen)") + Form.TRUE
    watch.do("walk", "Hall", "Kitchen")
    assert watch.unmet(*take) == -1
    watch.do(*take)
    facts = IN_KITCHEN, "Cup.taken", "holds(me, Cup)"
    assert watch.believed(*facts) == watch.true(*facts) == [0, 1, 1]
    assert (watch.true(*facts, key=1), watch.believed(*facts, key=1)) == ([0, 1, 0], [1, 0, 0])
    assert watch.unmet(*take, key=1) == FORMS * watch.fact(IN_KITCHEN, 1) + Form.TRUE
    assert watch.believed(*facts, key=1) == [0, 0, 0]


def test_confidence_halves_and_is_then_forgotten_with_news_of_both():
    watch, news = Watch(people(FAR_OFF, knowledge="EVERYTHING", memory=4)), []
    for step in range(1, 12 * watch.run.clock.rate):
        watch.knowledge.has_news[:] = False
        time = watch.until(step / watch.run.clock.rate).run.clock.time
        news += [time] * int(watch.knowledge.has_news[0])
        lean = 0.5 ** (1 + time / 4) * (time < 4 * np.log2(5))
        believed = watch.believed(IN_KITCHEN, IN_HALL, "at(me, Bedroom)")
        assert believed == pytest.approx([0.5 + lean, 0.5 - lean, 1], abs=1e-6)
    assert news == pytest.approx([4, 4 * np.log2(5)], abs=0.11)
    assert watch.believed(IN_KITCHEN) == [0.5]


def test_what_stays_in_sight_does_not_fade_and_is_recorded_twice():
    watch = Watch(people(spot_place(-4, 4), goal=BY_THE_TABLE, memory=4), seconds=30).until(29)
    assert watch.believed(IN_KITCHEN) == [1]
    assert (watch.run.recording().thoughts.beliefs["fact"] == watch.fact(IN_KITCHEN)).sum() == 2


def test_starts_are_drawn_by_their_shares_whatever_the_other_crowds():
    starts = ("me.has_ticket", 0.3), (f"{IN_BEDROOM}, !{IN_KITCHEN}", 1.0)
    own = people(area_place(3.5, 0.5, 8.5, 4), count=50, facts="holds(me, Cup), me.has_ticket", starts=starts)
    drawn = []
    for watch in (Watch(own), Watch(people(area_place(-2, 1, 2, 4), key=1, count=9), own)):
        drawn.append(watch.truths()[:, watch.fact("me.has_ticket")].tolist())
        assert (watch.believed(IN_BEDROOM, IN_KITCHEN), watch.true(IN_BEDROOM, IN_KITCHEN)) == ([1, 0], [0, 1])
    assert drawn[0] == drawn[1]
    assert 7 <= sum(drawn[0]) <= 23


def test_the_true_world_follows_a_thing_that_another_behavior_carries():
    shelf = block(6, 0.2, 8, 0.8, 0, 0.9)
    carrier = people(BY_THE_TABLE, behavior("carry", props=GLASS.thing, put_on=thing("Shelf", shelf)))
    watch, states = Watch(carrier, ground=[*FLAT, shelf]), []
    facts = IN_KITCHEN, IN_BEDROOM, "Cup.taken", "holds(me, Cup)", "me.left_hand.empty", "me.right_hand.empty"
    for time in range(35):
        states.append(tuple(watch.until(time).true(*facts)))
    assert [*dict.fromkeys(states)] == [(1, 0, 0, 0, 1, 1), (0, 0, 1, 1, 0, 1), (0, 1, 0, 0, 1, 1)]
    assert np.round(watch.believed(*facts)).tolist() == list(states[-1])


def test_a_thing_that_has_left_with_its_carrier_is_nowhere_and_is_not_seen():
    thief = mindless(BY_THE_TABLE, behavior("carry", props=GLASS.thing), goal=spot_place(-2, 1), arrival="LEAVE")
    late = people(FAR_OFF, goal=spot_place(-2, 1))
    watch = Watch(thief, dataclasses.replace(late, behaviors=(behavior("walk", delay=25),))).until(40)
    assert watch.true(IN_KITCHEN, IN_HALL, "Cup.taken", "at(me, Hall)") == [False, False, True, True]
    assert watch.believed("Cup.taken") == [0.5]


def test_a_keyed_thing_is_at_the_place_that_it_is_over():
    cart = box("Cart", "Thing", -6, 5)
    track = cart.thing.track + np.linspace(0, 12, 9)[:, None] * (1, 0, 0)
    cart = dataclasses.replace(cart, thing=dataclasses.replace(cart.thing, track=track))
    watch = Watch(people(FAR_OFF, facts="at(Cart, Hall)"), objects=(*ROOMS, cart), seconds=12)
    assert [watch.until(time).true("at(Cart, Hall)") for time in (1, 6, 11)] == [[False], [True], [False]]


def test_a_place_shows_its_properties_to_those_in_it():
    text = "object Lounge inherits Place { property lit = true; action dim(Person p) { effect !this.lit; target p; } }"
    lounge = dataclasses.replace(room("Hall", -3, 0, 3, 6), kind="Lounge")
    crowd = people(FAR_OFF, goal=spot_place(0, 1), facts="!Hall.lit")
    watch = Watch(crowd, objects=(ROOMS[2], lounge), text=text)
    assert (watch.believed("Hall.lit"), watch.until(30).believed("Hall.lit")) == ([0.5], [1])


@pytest.mark.parametrize(
    ("machine", "gossip", "told"), [("chat", True, 0.9), ("chat", False, 0.5), ("strike", True, 0.5)]
)
def test_a_false_belief_is_passed_on_in_talk_a_little_less_sure(machine, gossip, told):
    teller = people(FAR_OFF, behavior(machine, partners=Who(1)), starts=((IN_HALL, 1),), memory=0)
    watch = Watch(teller, people(spot_place(5, 2), key=1, gossip=gossip, memory=0)).until(15)
    assert watch.believed(IN_HALL, IN_KITCHEN, key=1) == pytest.approx([told, 0.5])
    assert watch.believed(IN_HALL) == [1]


def test_a_crowd_that_only_chats_carries_news_that_it_has_no_use_for():
    gossip = people(FAR_OFF, behavior("chat", partners=Who(0)), key=1, facts="", knowledge="EVERYTHING", memory=0)
    watch = Watch(people(spot_place(5, 2), memory=0), gossip).until(15)
    assert watch.believed(IN_KITCHEN, IN_HALL, "Cup.taken") == pytest.approx([0.9, 0.1, 0.1])


def bustle():
    habits = behavior("wander", area=thing("All", plane(-9, 0, 9, 6))), behavior("chat", key=2, again=5, duration=6)
    return Watch(people(area_place(-2, 1, 8, 5), *habits, count=12, memory=8), seconds=30)


def test_the_recording_gives_back_every_belief():
    watch, read = bustle(), {}
    for time in range(1, 30):
        watch.until(time)
        read[watch.run.clock.sample] = watch.beliefs()
    recording = Recording.from_bytes(watch.run.recording().to_bytes())
    topics, rows = recording.thoughts.topics[0], recording.thoughts.beliefs
    assert {Heard.SEEN, Heard.TOLD} <= {*rows["heard"].tolist()}
    for sample, beliefs in read.items():
        values = np.tile(faded(topics.beliefs, sample / recording.rate, topics.memory), (12, 1))
        values[:, topics.lasting] = np.take(topics.beliefs, topics.lasting)
        for row in rows[rows["step"] <= sample]:
            seconds = (sample - row["step"]) / recording.rate * ~row["is_watched"]
            values[recording.agents["ordinal"][row["agent"]], row["fact"]] = faded(row["value"], seconds, topics.memory)
        assert values == pytest.approx(beliefs, abs=1e-5)


def test_a_copy_goes_on_alike_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("footfall.sim.directing.minds.knowers.GRAIN", 0)
    run = bustle().until(8).run
    copy, saved = Copier({})(run), []
    try:
        for one, threads in ((run, 1), (copy, 3)):
            set_threads(threads)
            saved.append(finish(one.to_the_end()).thoughts.beliefs.tobytes())
    finally:
        set_threads()
    assert saved[0] == saved[1] != b""
