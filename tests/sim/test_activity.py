import numpy as np
from crowding import area_place
from directed import acting, behavior, staged

from footfall.sim.activity import Activities

TEXT = """
pattern brief {
    parameter part : hand = left_hand
    parameter begin = 0
    parameter end = 1
    state before {}
    state busy { uses part }
    state after {}
    transition take : before -> busy { condition { time >= begin } }
    transition drop : busy -> after { condition { time >= end } }
}
machine Wave : brief {}
machine nod : brief { parameter part : hand = right_hand  parameter end = 20 }
machine host {
    child helper : brief { begin = 5, end = 6 }
    child head : nod
    state helping { runs helper }
    state greeting { runs head }
    state over { entry { suspend(walk) } }
    transition greet : helping -> greeting { condition { time >= 7 } }
    transition end : greeting -> over { condition { time >= 8 } }
}
"""


def told(recording, times, agent=0):
    activities = Activities(recording)
    return [activities.names[number] for number in activities.at(np.array(times), np.array(agent))]


def test_those_that_hold_something_are_named_once_in_the_order_of_the_list():
    waves = behavior("Wave", key=2, begin=1, end=3), behavior("Wave", key=3, part="right_hand", begin=2, end=5.5)
    hosts = acting(behavior("host"), *waves, count=3)
    walkers = acting(source=area_place(-4, -4, -2, 4), count=2, key=1)
    recording = staged(hosts, walkers, text=TEXT, seconds=10)
    story = {
        0: "walk",
        0.99: "walk",
        1: "walk+wave",
        2.5: "walk+wave",
        3.5: "walk+wave",
        5.2: "walk+host+wave",
        6.5: "walk",
        7.5: "walk+host+nod",
        9: "",
    }
    for agent, crowd in enumerate(recording.agents["crowd"]):
        assert told(recording, list(story), agent) == (["walk"] * len(story) if crowd else list(story.values()))


def test_one_who_leaves_walks_to_the_end():
    recording = staged(acting(count=3), seconds=30)
    for agent, last in enumerate(recording.agents["last"]):
        assert last < 300
        assert set(told(recording, np.arange(last + 1) / recording.rate, agent)) == {"walk"}
