"""Compiles a machine's states and transitions."""

import functools
import operator

import numpy as np

from ..journal import RESERVE
from .definitions import Fields, StateDefinition, TransitionDefinition, unknown
from .expressions import Expressions, Spot
from .programs import Edge, Node, Plan, Program
from .statements import Hook, hook_of
from .syntax import BehaviorError, Use
from .tables import MOST_RESOURCES, inherited_by
from .terms import Term, applied, constant
from .vocabulary import Kind

BEGINNING = ("entry", "during", "resume")  # the hooks of a state that may begin what lasts
HIGHEST_PRIORITY = 1e6


def add_states(plan: Plan, program: Program) -> None:
    """Its children must be compiled."""
    definition, fields = program.definition, program.definition.fields
    program.priority = _number(program, fields, "priority", "", HIGHEST_PRIORITY)
    program.hooks = _hooks(program, {name: codes for name, codes in fields.items() if name != "priority"}, "")
    program.nodes = nodes = [_node(plan, program, state) for state in definition.states.values()]
    numbers = {name: number for number, name in enumerate(definition.states)}
    for transition in definition.transitions.values():
        _add_edges(program, transition, numbers)
    program.initial = numbers[definition.initial.text] if definition.initial else 0
    _inherit(plan, program)
    for node in nodes:
        node.prices = _prices(node, nodes)
    if not (nodes or definition.machine.is_pattern):
        raise BehaviorError(definition.machine.where, f'"{definition.name}" has no state: add one')
    if nodes and (first := nodes[program.initial]).held:
        remedy = "start in one that uses nothing, with a transition to this"
        raise BehaviorError(first.where, f'the initial state "{first.name}" uses a resource: {remedy}')


def _hooks(program: Program, fields: Fields, owner: str, held: frozenset[str] | None = None) -> dict[str, Hook]:
    found = {
        name: hook_of(Spot(program.scope, f"{name} {owner}", held if name in BEGINNING else None), codes)
        for name, codes in fields.items()
    }
    return {name: hook for name, hook in found.items() if hook}


def _number(program: Program, fields: Fields, name: str, owner: str, most: float) -> Term:
    """It is 1 unless it is given, and 0 where it is not a number."""
    if name not in fields:
        return constant(Kind.NUMBER, 1)
    term = Expressions(Spot(program.scope, f"{name} {owner}"), fields[name]).whole(Kind.NUMBER)
    return applied(Kind.NUMBER, lambda x: np.minimum(np.fmax(x, -most), most) * (x == x), term)


def _node(plan: Plan, program: Program, state: StateDefinition) -> Node:
    names = [_resource(program, use) for use in state.uses]
    known, held = plan.resources.setdefault(program.controller, []), 0
    for name, use in zip(names, state.uses, strict=True):
        known += [name] * (name not in known)
        if len(known) > MOST_RESOURCES:
            cause = f"this is over the limit of {MOST_RESOURCES} resources for a controller: make some children local"
            raise BehaviorError(use.where, cause)
        held |= 1 << known.index(name)
    hooks = _hooks(program, state.fields, state.name, frozenset(names))
    return Node(state.name, state.where, held, tuple(name.text for name in state.runs), hooks)


def _resource(program: Program, use: Use) -> str:
    term, scope = program.scope.find(use.resource), program.scope
    if term is None or term.kind is not Kind.RESOURCE:
        known = [name for name, term in {**scope.outer, **scope.names}.items() if term.kind is Kind.RESOURCE]
        raise unknown(use.resource, use.where, "resource", known)
    return RESERVE * use.is_reserved + term.constant


def _add_edges(program: Program, transition: TransitionDefinition, numbers: dict[str, int]) -> None:
    name, fields, priority = transition.name, transition.fields, program.priority.constant
    codes = fields.get("condition")
    clauses = Expressions(Spot(program.scope, f"condition {name}"), codes).clauses() if codes else []
    preference = _number(program, fields, "preference", name, 1)
    action = hook_of(Spot(program.scope, f"action {name}"), fields["action"]) if "action" in fields else None
    gives_way = preference.constant is not None and bool(
        (1 if priority is None else priority) * preference.constant <= 0
    )
    is_dead = bool(clauses) and clauses[0][1].constant is not None and not clauses[0][1].constant
    for origin in transition.origins:
        ends = numbers[origin.text], numbers[transition.target.text]
        edge = Edge(len(program.edges), name, transition.where, *ends, clauses, preference, action, gives_way)
        program.edges.append(edge)
        node = program.nodes[edge.origin]
        node.is_final = False
        if not is_dead:
            (node.yielding if gives_way else node.eager).append(edge)


def _prices(node: Node, nodes: list[Node]) -> list[tuple[int, float]]:
    """There is none for what is given up only on a condition: that is asked, so that the journal has the answer."""
    priced: dict[float, int] = {}
    for bit in (1 << place for place in range(node.held.bit_length()) if node.held >> place & 1):
        ways_out = [edge for edge in node.yielding if not nodes[edge.target].held & bit]
        if not (ways_out and all(edge.clauses for edge in ways_out)):
            share = min((abs(edge.preference.constant) for edge in ways_out), default=np.inf)
            priced[share] = priced.get(share, 0) | bit
    return [(bits, share) for share, bits in priced.items()]


def _inherit(plan: Plan, program: Program) -> None:
    def reach_of(names: tuple[str, ...]) -> int:
        children = [child for name in names for child in program.children[name]]
        return functools.reduce(
            operator.or_, (one.reach for one in children if one.controller == program.controller), 0
        )

    held, awaited = [node.held for node in program.nodes], [reach_of(node.runs) for node in program.nodes]
    ends = [(edge.origin, edge.target) for edge in program.edges]
    for node, bits, inherited in zip(program.nodes, awaited, inherited_by(held, ends, awaited), strict=True):
        node.inherited = inherited
        if shared := plan.names_of(program.controller, node.held & bits):
            remedy = "leave it to the child, or make the child local"
            raise BehaviorError(
                node.where, f'"{node.name}" uses {shared[0]}, which a child that it runs needs: {remedy}'
            )
    program.reach = functools.reduce(operator.or_, held, reach_of(tuple(program.children)))
