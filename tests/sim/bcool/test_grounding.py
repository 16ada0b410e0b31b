import math

import pytest
from housing import CLASSES, WORLD, grounded, steps_of, texts_of, world_of

from footfall.sim.bcool import binding, relevance
from footfall.sim.bcool.grounding import ground, literals_in
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.mind_settings import AVOID, MAINTAIN, GoalSettings
from footfall.sim.minds import Wish
from footfall.sim.planning.task import Aim, Fact, Form

CLUTTER = "".join(f"Portable book{index} inside(book{index}, hall)\n" for index in range(1000))


def test_steps_come_in_the_order_of_declaration_and_fixed_facts_are_settled():
    task = grounded("!cup.empty").task
    takes = [step.arguments[1:] for step in task.steps if step.name == "take"]
    rooms = "lounge", "hall", "kitchen", "bedroom"
    assert takes == [(f"zoé.{hand}", room) for hand in ("leftHand", "rightHand") for room in rooms]
    assert (str(task.steps[0]), task.steps[0].target) == ("action(zoé.go, lounge, hall)", "zoé")
    assert texts_of(task, task.preconditions)[0] == ["inside(zoé, lounge)"]
    assert not any(fact.name == "adjoins" for fact in task.facts)


def test_a_goal_takes_only_the_actions_that_can_serve_it():
    assert {step.name for step in grounded("inside(zoé, kitchen)").task.steps} == {"go"}


def test_a_thousand_other_things_to_carry_are_never_tried(monkeypatch):
    monkeypatch.setattr(binding, "MOST_TRIALS", 300)
    assert steps_of("!cup.empty", text=WORLD + CLUTTER) == steps_of("!cup.empty")


def test_what_is_in_the_hand_at_the_start_can_be_put_down():
    held = "Portable pen { taken true } zoé.leftHand.empty false gripped(pen, zoé, zoé.leftHand)"
    owners = {step.owner for step in grounded("!cup.empty", text=WORLD + CLUTTER + held).task.steps}
    assert owners == {"zoé", "cup", "kitchen.sink", "pen"}


def test_a_fixed_relation_is_joined_and_not_searched_for(monkeypatch):
    monkeypatch.setattr(binding, "MOST_TRIALS", 2000)
    row = "".join(f"Room r{i + 1} adjoins(r{i}, r{i + 1})" for i in range(300))
    assert len(steps_of("inside(zoé, r300)", text=f"Human zoé Room r0 inside(zoé, r0) {row}")) == 300


def test_a_class_in_a_goal_is_one_instance_throughout():
    task = grounded("Cup.taken, !Cup.empty", text=WORLD + "Cup mug inside(mug, hall) Cup lost").task
    assert texts_of(task, task.ways) == [["cup.taken", "!cup.empty"], ["mug.taken", "!mug.empty"]]
    assert list(task.goals) == [0, 0]


@pytest.mark.parametrize(
    ("goal", "more", "obstacle"),
    [
        ("cup.taken", "", ""),
        ("inside(zoé, attic)", "Room attic", "no action brings about inside(zoé, attic)"),
        ("pen.taken", "Portable pen", "no actions that can be done bring about pen.taken"),
        ("cup.taken, !cup.taken", "", "it asks for both a fact and its opposite"),
        ("adjoins(hall, hall)", "", "no action brings about adjoins(hall, hall)"),
    ],
)
def test_a_goal_that_can_never_hold_says_why(goal, more, obstacle):
    assert grounded(goal, text=WORLD + more).obstacles == (obstacle,)


def test_an_obstacle_names_what_is_lacking_further_back():
    (obstacle,) = grounded("!cup.empty", text=WORLD.replace("adjoins(hall, kitchen)", "")).obstacles
    assert "needs inside(zoé, kitchen), which no action brings about" in obstacle
    assert grounded("Cup.taken", text="Human zoé").obstacles == ("the world has no Cup",)


def test_an_obstacle_names_a_property_that_nothing_changes():
    classes = "object Guest { property out; property open; action leave { precondition open; effect out; } }"
    assert "needs x.open, which no action brings about" in grounded("x.out", classes, "Guest x").obstacles[0]


def test_an_instance_that_is_named_after_its_class_is_meant_only_in_quotes():
    world = WORLD + "Cup Cup inside(Cup, hall)"
    assert [len(grounded(goal, text=world).task.goals) for goal in ("Cup.taken", '"Cup".taken')] == [2, 1]


def test_a_crowds_task_has_only_the_actions_of_me():
    world = world_of()
    found = ground(
        world,
        [Wish("", 0, "!cup.empty")],
        "Human",
        lambda fact: "me" in fact.arguments,
        lambda fact: fact.name == "inside",
    )
    assert {step.target for step in found.task.steps} == {"me"}
    shared = {str(fact) for fact, is_private in zip(found.task.facts, found.is_private, strict=True) if not is_private}
    assert shared == {
        "cup.empty",
        "cup.taken",
        *(f"inside(cup, {room})" for room in ("lounge", "hall", "kitchen", "bedroom")),
    }
    assert "me" not in world.kinds


def test_a_kept_fact_stays_though_no_action_changes_it():
    secret = Fact("adjoins", ("lounge", "kitchen"))
    task = grounded("inside(zoé, kitchen)", kept=secret.__eq__, possible=secret.__eq__).task
    assert ["adjoins(lounge, kitchen)", "inside(zoé, lounge)"] in texts_of(task, task.preconditions)
    assert secret not in grounded("inside(zoé, kitchen)", kept=secret.__eq__).task.facts


def test_a_personality_gives_its_goals_with_their_importances_scaled():
    neat = "personality neat { maintain cup.empty importance 0.4; avoid inside(zoé, Room) importance 1; }"
    found = ground(world_of(CLASSES + neat), [Wish("Neat", 7, " neat", GoalSettings(importance=0.5, share=0.3))])
    assert [(wish.key, wish.settings) for wish in found.wishes] == [
        (7, GoalSettings(MAINTAIN, 0.2, 0.3)),
        (7, GoalSettings(AVOID, 0.5, 0.3)),
    ]
    assert list(found.task.aims) == [Aim.MAINTAIN, Aim.AVOID]
    with pytest.raises(BehaviorError, match='did you mean "neat"'):
        grounded("naet", CLASSES + neat)


def test_where_parameters_coincide_the_add_wins():
    classes = """relation on(A a); object A { property done;
        action hop(A to) { precondition on(this); effect on(to), !on(this), done; } }"""
    task = grounded("a.done", classes, "A a on(a)").task
    assert texts_of(task, task.effects) == [["on(a)", "a.done"]]


def test_an_action_needs_its_relations_to_be_allowed():
    classes = """relation in(Light l, Box b); object Box {} object Light {} object Both inherits Item, Light {}
        object Item { property packed; action pack(Box b) { effect packed, in(this, b); } }"""
    assert steps_of("Item.packed", classes, "Box box Item rock Both feather") == ["feather.pack, box"]


def test_costs_and_contexts_of_travel_are_folded_and_others_are_left():
    world = world_of(
        """object Spot { property seen;
            action fly(Spot start) { effect seen;
                context { travel(start, this) != 4 }; cost { travel(start, this) / 2 }; }
            action peer { effect seen; context { False and distance(this) < 3 }; cost { 5 + distance(this) }; } }""",
        "Spot a Spot b Spot c Spot d",
    )
    world.travel = lambda start, end: {"a": 0, "b": 3, "c": 4, "d": math.inf}[start]
    task = ground(world, [Wish("", 0, "a.seen")]).task
    assert [step.arguments for step in task.steps] == [("a",), ("b",), ()]
    assert list(task.costs) == pytest.approx([0.001, 1.5, 1])


def test_lists_of_facts_name_instances_unless_every_one_is_meant():
    world = world_of()
    assert literals_in(world, "!me.leftHand.empty", "Human") == [(Fact("empty", ("me.leftHand",), True), Form.FALSE)]
    assert len(literals_in(world, "inside(cup, Room)", every=True)) == 4
    with pytest.raises(BehaviorError, match='"Room" is a class'):
        literals_in(world, "inside(cup, Room)")


def test_a_world_past_a_limit_is_refused_with_the_action_to_blame(monkeypatch):
    classes = "object A { property done; action mix(A b, A c, A d) { %s effect done; } }"
    many = " ".join(f"A a{index}" for index in range(100))
    monkeypatch.setattr(relevance, "MOST_ACTIONS", 500)
    monkeypatch.setattr(binding, "MOST_TRIALS", 5000)
    with pytest.raises(BehaviorError, match=r'column 34: the action "mix" .* 500 actions'):
        grounded("a0.done", classes % "", many)
    with pytest.raises(BehaviorError, match=r'the action "mix" .* 5,000 combinations'):
        grounded("a0.done", classes % "constraint not(d = d or b = c);", many)
