import itertools
import random

import numba
import numpy as np
import pytest
from machines import Stage

from footfall.sim.behavior import scheduler
from footfall.sim.behavior.scheduler import BUCKET, CHOICE, LAYER, Desk, Proposals, elect, search
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.behavior.tables import inherited_by, tables_of

# Figure 3.3 of the thesis. The first step brings a2 to s5, where the example begins.
EXAMPLE = """
machine a1 {
    priority { 11 }
    state s1 {} state s2 { uses eyes } state s3 { uses eyes, right_hand }
    transition t1 : s1 -> s2 { condition { time > 0 } }
    transition t2 : s2 -> s3 {}
}
machine a2 {
    priority { 4 }
    state s4 {} state s5 { uses eyes } state s6 { uses eyes, right_hand }
    transition t1 : s4 -> s5 {}
    transition t2 : s5 -> s4 { preference { -1 } }
    transition t3 : s5 -> s6 {}
}
machine a3 {
    priority { 6 }
    state s7 {} state s8 { uses left_hand } state s9 { uses right_hand }
    state s10 { uses eyes, left_hand } state s11 { uses eyes, right_hand }
    transition t1 : s7 -> s8 { condition { time > 0 } preference { 0.7 } }
    transition t2 : s7 -> s9 { condition { time > 0 } }
    transition t3 : s8 -> s10 {}
    transition t4 : s9 -> s11 {}
}
"""
E, HR, HL = "eyes", "right_hand", "left_hand"
OPTIONS = ({"s1": 0, "s2": 11}, {"s4": -4, "s5": 0, "s6": 4}, {"s7": 0, "s8": 4.2, "s9": 6})  # figure 3.4


def test_the_worked_example_has_the_printed_sets_and_winner():
    stage = Stage(EXAMPLE, "a1", "a2", "a3").step()
    assert stage.states() == {"a1": "s1", "a2": "s5", "a3": "s7"}
    inherited = {state.name: set(state.inherited) for line in stage.journal.outlines for state in line.states}
    printed = {"s2": {E, HR}, "s5": {E, HR}, "s8": {E, HL}, "s9": {E, HR}}
    assert {name: inherited[name] for own in OPTIONS for name in own if inherited[name]} == printed
    assert stage.step().states() == {"a1": "s2", "a2": "s4", "a3": "s8"}


@numba.njit
def _searched(desk, depth):
    return search(desk, depth, 0)


@pytest.mark.parametrize(
    ("depth", "printed"),
    [
        (1, {"s1": 0, "s2": 11}),
        (2, {"s2 s4": 7, "s1 s6": 4, "s1 s4": -4}),
        (  # figure 3.7, with the row that it omits
            3,
            {"s2 s4 s8": 11.2, "s1 s6 s8": 8.2, "s2 s4 s7": 7, "s1 s6 s7": 4, "s1 s4 s8": 0.2, "s1 s4 s7": -4}
            | {"s1 s4 s9": 2},
        ),
    ],
)
def test_the_worked_example_keeps_the_printed_combinations(depth, printed):
    nodes = {node.name: node for program in Stage(EXAMPLE, "a1", "a2", "a3").plan.programs for node in program.nodes}
    names = [name for own in OPTIONS for name in own]
    rows = [
        (nodes[n].held, nodes[n].inherited, weight, 0, names.index(n), 0)
        for own in OPTIONS
        for n, weight in own.items()
    ]
    layers = np.array([(0, 2, 7), (2, 5, 7), (5, 8, 7)], LAYER)  # no resource is masked out
    desk = Desk(np.array(rows, CHOICE), layers, np.zeros(64, CHOICE), np.zeros(128, BUCKET))
    _searched(desk, depth)

    def spelled(index):
        return (
            [*spelled(desk.combinations[index]["before"]), names[desk.combinations[index]["proposal"]]] if index else []
        )

    kept = desk.buckets["index"][desk.buckets["stamp"] == depth]
    assert {" ".join(spelled(index)): round(desk.combinations[index]["weight"], 9) for index in kept} == printed


class Graph:
    """A random machine over sets, in which every state leads on to one that holds nothing."""

    def __init__(self, draw, resources):
        count = draw.randint(2, 6)
        self.held = [frozenset(), *(frozenset(draw.sample(resources, draw.randint(0, 2))) for _ in range(count - 1))]
        ring = [(state, (state + 1) % count) for state in range(count)]
        self.edges = ring + [(draw.randrange(count), draw.randrange(count)) for _ in range(draw.randint(0, 5))]
        self.preferences = [draw.choice([1, 1, 0.5, 0.25, 0, -0.25, -0.5, -1]) for _ in self.edges]
        self.inherited = [self._closure(state) for state in range(count)]

    def _closure(self, state):
        seen, waiting = set(), [state] * bool(self.held[state])
        while waiting:
            here = waiting.pop()
            new = {target for origin, target in self.edges if origin == here and self.held[target]} - seen
            seen |= new
            waiting += new
        return frozenset().union(*(self.held[state] for state in seen))

    def text(self, name, priority):
        states = [f"state s{n} {{ uses {', '.join(sorted(own)) or 'nothing'} }}" for n, own in enumerate(self.held)]
        transitions = [
            f"transition t{n} : s{a} -> s{b} {{ condition {{ given('{name} {n}') }} preference {{ {preference} }} }}"
            for n, ((a, b), preference) in enumerate(zip(self.edges, self.preferences, strict=True))
        ]
        return f"machine {name} {{ priority {{ {priority} }} {' '.join(states + transitions)} }}"


def is_valid(graphs, states):
    """Equations 3.1 and 3.2."""
    held, inherited = frozenset(), frozenset()
    for graph, state in zip(graphs, states, strict=True):
        own, later = graph.held[state], graph.inherited[state]
        if own & held or (own & inherited and later & held):
            return False
        held, inherited = held | own, inherited | later
    return True


def best_of(graphs, options):
    """The most weight of any valid combination, and then the fewest moves. An option is (state, weight, moves)."""
    return max(
        (sum(weight for _, weight, _ in chosen), -sum(moves for *_, moves in chosen))
        for chosen in itertools.product(*options)
        if is_valid(graphs, [state for state, *_ in chosen])
    )


def can_all_let_go(graphs, states):
    """Whether valid moves, one machine at a time, lead to where nothing is held."""
    seen, waiting = {tuple(states)}, [tuple(states)]
    while waiting:
        here = waiting.pop()
        if not any(graph.held[state] for graph, state in zip(graphs, here, strict=True)):
            return True
        for index, graph in enumerate(graphs):
            for origin, target in graph.edges:
                there = (*here[:index], target, *here[index + 1 :])
                if origin == here[index] and graph.held[origin] and there not in seen and is_valid(graphs, there):
                    seen.add(there)
                    waiting.append(there)
    return False


def bits_of(sets, resources):
    return [sum(1 << resources.index(name) for name in own) for own in sets]


@pytest.mark.parametrize("seed", range(4))
def test_on_thousands_of_random_machines_it_equals_brute_force_and_never_deadlocks(seed):
    draw, names, machines, moved = random.Random(seed), list(range(64)), 0, 0
    while machines < 1500:
        resources = draw.sample(names, draw.randint(2, 6))
        graphs = [Graph(draw, resources) for _ in range(draw.randint(2, 5))]
        held = [bits_of(graph.held, names) for graph in graphs]
        inherited = [inherited_by(own, graph.edges) for own, graph in zip(held, graphs, strict=True)]
        assert inherited == [bits_of(graph.inherited, names) for graph in graphs]
        tables, states, machines = tables_of(held, inherited), [0] * len(graphs), machines + len(graphs)
        for _ in range(8):
            offers = [
                (0, index, target, preference * priority)
                for index, graph in enumerate(graphs)
                for priority in [draw.choice([-2, 1, 1, 2, 3, 8])]
                for (origin, target), preference in zip(graph.edges, graph.preferences, strict=True)
                if origin == states[index] and draw.random() < 0.8
            ]
            columns = np.array(offers, float).reshape(-1, 4).T
            proposals = Proposals(*columns[:3].astype(np.int64, order="C"), columns[3].copy())
            is_taken = elect(tables, np.arange(len(graphs)), np.array(states, np.int16)[:, None], proposals)
            options = [
                [(state, 0, 0), *((*one[2:], 1) for one in offers if one[1] == n)] for n, state in enumerate(states)
            ]
            taken = list(itertools.compress(offers, is_taken))
            assert (sum(one[3] for one in taken), -len(taken)) == best_of(graphs, options)
            assert len({one[1] for one in taken}) == len(taken)
            for _, index, target, _ in taken:
                states[index], moved = target, moved + 1
            in_use = [name for graph, state in zip(graphs, states, strict=True) for name in graph.held[state]]
            assert len(in_use) == len(set(in_use))
            assert can_all_let_go(graphs, states)
    assert moved > 2000


@pytest.mark.parametrize("seed", range(25))
def test_a_crowd_of_compiled_machines_steps_as_brute_force_says(seed):
    draw, count = random.Random(seed), 6
    graphs = {f"m{n}": Graph(draw, ["legs", "eyes", "mouth", "left_hand"]) for n in range(4)}
    fixed = {name: draw.choice([None, -1, 1, 2, 4]) for name in graphs}
    text = "\n".join(graph.text(name, fixed[name] or f"given('{name}')") for name, graph in graphs.items())
    stage, states = Stage(text, *graphs, count=count), np.zeros((4, count), int)
    for step in range(15):
        given = {name: [fixed[name] or draw.choice([-2, 1, 3]) for _ in range(count)] for name in graphs}
        for name, graph in graphs.items():
            given |= {f"{name} {n}": [draw.random() < 0.7 for _ in range(count)] for n in range(len(graph.edges))}
        changes = stage.step(**given).journal.changes
        changes = changes[(changes["step"] == step) & (changes["transition"] >= 0)]
        for agent in range(count):
            options = [
                {None: (state, 0, 0)}
                | {
                    n: (target, graph.preferences[n] * given[name][agent], 1)
                    for n, (origin, target) in enumerate(graph.edges)
                    if origin == state and given[f"{name} {n}"][agent]
                }
                for (name, graph), state in zip(graphs.items(), states[:, agent], strict=True)
            ]
            taken = [options[one["machine"]][one["transition"]] for one in changes[changes["agent"] == agent]]
            best = best_of(graphs.values(), [own.values() for own in options])
            assert (sum(weight for _, weight, _ in taken), -len(taken)) == best
        states = stage.controller.companies[0].states.astype(int)
        assert all(is_valid(graphs.values(), own) for own in states.T)


def test_two_diners_never_hold_one_piece_of_cutlery_each():
    text = """
    pattern diner {
        parameter first : resource = left_hand
        parameter second : resource = right_hand
        state hungry {} state reaching { uses first } state eating { uses first, second } state fed {}
        transition a : hungry -> reaching {} transition b : reaching -> eating {} transition c : eating -> fed {}
    }
    machine one : diner {}
    machine other : diner { parameter first = right_hand  parameter second = left_hand }
    """
    stage = Stage(text, "one", "other")
    assert sorted(stage.step().states().values()) == ["hungry", "reaching"]
    assert stage.step(4).states() == {}


def rivals(count, linked):
    """Machines that may each take a resource of their own, and one that may take them all."""
    names = [f"r{n}" for n in range(count)]
    declared = f"pattern base {{ {' '.join(f'resource {name}' for name in names)} state a {{}} }}"
    uses = {f"m{n}": name for n, name in enumerate(names)} | ({"last": ", ".join(names)} if linked else {})
    moves = "transition go : a -> b {} transition stay : b -> b { condition { False } }"
    machines = [f"machine {name} : base {{ state b {{ uses {own} }} {moves} }}" for name, own in uses.items()]
    return Stage("\n".join([declared, *machines]), *uses)


def test_sixty_four_independent_machines_need_no_search_of_their_product():
    assert set(rivals(64, linked=False).step().states().values()) == {"b"}


def test_a_search_grows_its_room_and_is_refused_past_the_limit(monkeypatch):
    assert list(rivals(10, linked=True).step().states().values()) == ["b"] * 10 + ["a"]
    monkeypatch.setattr(scheduler, "MOST_ROOM", 1024)
    with pytest.raises(BehaviorError, match=r"line 13, column 9: .*local controller"):
        rivals(11, linked=True).step()
