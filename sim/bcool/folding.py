"""Costs and context checks that are known before the simulation: those of only numbers and `travel`."""

import ast
import functools
import itertools
import keyword
import math
import re
from collections.abc import Callable, Collection, Iterator

from ..behavior import expressions
from ..behavior.definitions import unknown
from ..behavior.snippets import Snippet
from ..behavior.syntax import BehaviorError, Code, Name
from ..behavior.terms import Term, constant
from ..behavior.vocabulary import Kind
from .records import Reference, Schema
from .resolving import Scope
from .syntax import THIS, Path

TRAVEL = "travel"
LEAST_COST = 0.001  # of an action whose cost comes to less, as where it travels nowhere
MOST_COST = 1e9


def is_folded(code: Code) -> bool:
    """Whether grounding has evaluated it. If not, the simulation must."""
    return not any(_free_names(Snippet(code, "(").tree))


class Formula(expressions.Expressions):
    """Code that `is_folded`."""

    def __init__(self, code: Code, kind: Kind, scope: Scope) -> None:
        empty = expressions.Scope("", {}, {}, itertools.repeat(0), lambda name: ())
        super().__init__(expressions.Spot(empty, "formula"), (code,))
        self._kind, self._distances = kind, dict[ast.AST, float]()
        journeys = [node for node in ast.walk(self.snippet.tree) if isinstance(node, ast.Call) and _is_journey(node)]
        self._ends = {node: [scope.reference(_path_of(end, self.snippet)) for end in node.args] for node in journeys}
        self._value = functools.cache(self._evaluate)

    @property
    def is_constant(self) -> bool:
        return not self._ends

    def value(self, travel: Callable[[Reference, Reference], float]) -> float:
        return self._value(*(travel(*ends) for ends in self._ends.values()))

    def _evaluate(self, *distances: float) -> float:
        self._distances, self.spot.terms = dict(zip(self._ends, distances, strict=True)), 0
        return float(self.whole(self._kind).constant)

    def _term(self, node: ast.expr) -> Term:
        return constant(Kind.NUMBER, self._distances[node]) if node in self._distances else super()._term(node)


def formula_of(code: Code | None, kind: Kind, scope: Scope) -> Formula | None:
    return Formula(code, kind, scope) if code and is_folded(code) else None


def check_code(schema: Schema, scope: Scope) -> None:
    """All that can be checked without the senses and the machines."""
    for code, opening in ((schema.cost, "("), (schema.context, "("), (schema.arguments, "f(")):
        if code:
            _check_keywords(code, schema)
            Snippet(code, opening)
    if context := formula_of(schema.context, Kind.TRUTH, scope):
        context.value(lambda *ends: 1.0)
    if cost := formula_of(schema.cost, Kind.NUMBER, scope):
        value = cost.value(lambda *ends: 1.0)
        if cost.is_constant and not LEAST_COST <= value <= MOST_COST:
            raise BehaviorError(cost.codes[0].where, f"this cost is {value:g}: keep it from {LEAST_COST} to 1e9")


def check_names(schema: Schema, senses: Collection[str], members: Collection[str]) -> None:
    """Of a cost and a context that will not be compiled, as there is no simulation."""
    known = {THIS, TRAVEL, *(one.name for one in schema.parameters), *members, *senses}
    for snippet in (Snippet(code, "(") for code in (schema.cost, schema.context) if code):
        for node in _free_names(snippet.tree):
            if node.id not in known:
                raise unknown(node.id, snippet.where(node), "name", sorted(known))


def tamed_cost(value: float) -> float:
    """Infinite, if the action is ruled out."""
    return min(max(value, LEAST_COST), MOST_COST) if math.isfinite(value) else math.inf


def _check_keywords(code: Code, schema: Schema) -> None:
    """Such as `from`, which is a fine name anywhere else."""
    for name in (one.name for one in schema.parameters if keyword.iskeyword(one.name)):
        if re.search(rf"[(,=]\s*{name}\s*([,).]|$)", code.text):
            raise BehaviorError(code.where, f'"{name}" is a word of the expression language: rename the parameter')


def _free_names(node: ast.AST) -> Iterator[ast.Name]:
    if isinstance(node, ast.Name):
        yield node
    elif not (isinstance(node, ast.Call) and _is_journey(node)):
        for child in ast.iter_child_nodes(node):
            yield from _free_names(child)


def _is_journey(node: ast.Call) -> bool:
    match node:
        case ast.Call(ast.Name(name), [start, end], []):
            return name == TRAVEL and _is_path(start) and _is_path(end)
    return False


def _is_path(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and _is_path(node.value))


def _path_of(node: ast.expr, snippet: Snippet) -> Path:
    where = snippet.where(node)
    return Path(tuple(Name(name, where=where) for name in ast.unparse(node).split(".")), where=where)
