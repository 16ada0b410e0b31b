import pytest

from footfall.sim.inspection.phrases import deed, statement
from footfall.sim.planning.task import Fact, Step


@pytest.mark.parametrize(
    ("fact", "true", "false"),
    [
        ("Glass.001.full", "Glass.001 is full", "Glass.001 is not full"),
        ("Cup (big).is_clean", "Cup (big) is clean", "Cup (big) is not clean"),
        ("Dog.dangerous", "Dog is dangerous", "Dog is not dangerous"),
        ("me.right_hand.empty", "the right hand is empty", "the right hand is not empty"),
        ("me.has_ticket", "the person has ticket", "the person has no ticket"),
        ("at(me, Salle à manger)", "the person is in Salle à manger", "the person is not in Salle à manger"),
        ("holds(me, {0})", "the person holds {0}", "the person does not hold {0}"),
        ("carries(me, Bag)", "the person carries Bag", "the person does not carry Bag"),
        ("touches(A, B)", "A touches B", "A does not touch B"),
        ("belongs_to(Bag, me)", "Bag belongs to the person", "Bag does not belong to the person"),
        ("on(A, B)", "A is on B", "A is not on B"),
        ("clear(A)", "A is clear", "A is not clear"),
        ("between(A, B, C)", "between(A, B, C) is true", "between(A, B, C) is false"),
        ("raining()", "raining() is true", "raining() is false"),
    ],
)
def test_facts_read_as_sentences(fact, true, false):
    assert (statement(fact), statement(fact, False)) == (true, false)


@pytest.mark.parametrize(
    ("action", "text"),
    [
        ("action(Glass.001.take, me, me.left_hand, Hall)", "Take Glass.001 in Hall with the left hand"),
        ("action(Tap.fill, me, me.left_hand, Cup (big), Hall)", "Fill Cup (big) at Tap"),
        ("action(Lamp.switch_on, me, Hall)", "Lamp: switch on (Hall)"),
        ("action(me.yawn)", "Yawn"),
    ],
)
def test_actions_read_as_orders(action, text):
    assert deed(action) == text


@pytest.mark.parametrize("name", ["Kitchen, upper", 'The 12" room', "Room (2)", "Room.001"])
def test_any_name_comes_back_whole(name):
    assert statement(str(Fact("at", (name, name)))) == f"{name} is in {name}"
    assert statement(str(Fact("lit", (name,), True))) == f"{name} is lit"
    assert deed(str(Step(name, "look_for", ("me", name), "me"))) == f"Look for {name} in {name}"
