"""Small classes and machines for the blackboard's tests, which do not lean on the built-in actions."""

import dataclasses

from housed import ROOMS, box
from minded import mind, people, shot_of

from footfall.sim.progress import finish
from footfall.sim.run import simulate

CLASSES = """
object Worker inherits Person {
    property paid = false;
    property waved = false;
    action walk(Place a, Place b) {
        precondition connected(a, b), at(this, a);
        effect !at(this, a), at(this, b);
        target this;
        cost { 0.5 + travel(a, b) };
        action stride(place = b);
    }
    action wave(Hand h) {
        constraint from(h) = this;
        effect this.waved;
        target this;
        action flap(hand = h);
    }
}
object Till inherits Thing {
    property empty = false;
    action collect(Person p, Place l) {
        precondition at(this, l), !this.empty, at(p, l);
        effect this.empty, p.served;
        target p;
        action linger(seconds = 2);
    }
}
"""
MACHINES = """
pattern job : behavior {
    state waiting {}
    state busy { uses legs  entry { wait() } }
    state over {}
    transition begin : waiting -> busy {}
    transition give_way : busy -> waiting { preference { -1 } }
    transition finish : busy -> over {}
}
pattern linger : job {
    parameter seconds = 1
    transition finish { condition { elapsed >= seconds } }
}
pattern stride : job {
    parameter place : target
    state busy {
        entry { go(place) }
        during { if inside(place): succeed() }
    }
    transition give_way : busy -> over {}
    transition finish { condition { done } }
}
pattern botch : job { state failed {}  transition finish : busy -> failed { condition { elapsed >= 0.5 } } }
pattern shirk : behavior { state interrupted {} }
pattern flap : behavior {
    parameter hand : hand = right_hand
    state waiting {}
    state flapping {
        uses hand
        entry {
            play("WAVE", hand)
            succeed()
        }
    }
    state over {}
    transition begin : waiting -> flapping {}
    transition finish : flapping -> over { condition { elapsed > 3 } }
}
"""
TILL = box("Till", "Till", 0, 0.5)


def job(name, *parts, effect="p.paid"):
    """A class with one action, which is done anywhere."""
    body = "; ".join((f"effect {effect}; target p", *parts))
    return f"object {name.title()} inherits Thing {{ action {name}(Worker p) {{ {body}; }} }}"


def workers(*wishes, behaviors=(), settings=(), **more):
    return people(mind(*wishes, kind="Worker", **dict(settings)), *behaviors, **more)


def chores(*crowds, objects=(), classes="", machines="", **given):
    """A Shot in the flat, and its floors."""
    return shot_of(
        *crowds, objects=(*ROOMS, *objects), classes=CLASSES + classes, machines=MACHINES + machines, **given
    )


def worked(*crowds, **given):
    return finish(simulate(*chores(*crowds, **given)))


def with_mind(shot, **changes):
    crowd = shot.crowds[0]
    return dataclasses.replace(
        shot, crowds=(dataclasses.replace(crowd, mind=dataclasses.replace(crowd.mind, **changes)),)
    )
