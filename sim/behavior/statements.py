"""Compiles a hook: assignments, actions and if statements. There are no loops, so every hook ends."""

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from .calls import call_of
from .definitions import unknown
from .expressions import ARITHMETIC, Expressions, Spot
from .syntax import Code
from .terms import Term, applied
from .vocabulary import WORDS, Kind

if TYPE_CHECKING:
    from .runs import Call

Hook: TypeAlias = Callable[["Call"], object]
ALLOWED = "assignments to variables, calls of actions, if, elif, else and pass"


def hook_of(spot: Spot, codes: tuple[Code, ...]) -> Hook | None:
    """None if it does nothing."""
    code = Expressions(spot, codes, opening="")
    return _block(code, code.snippet.tree)


def _block(code: Expressions, nodes: list[ast.stmt]) -> Hook | None:
    hooks = [hook for node in nodes if (hook := _statement(code, node))]

    def run(call: "Call") -> None:
        for hook in hooks:
            hook(call)

    return run if len(hooks) > 1 else next(iter(hooks), None)


def _statement(code: Expressions, node: ast.stmt) -> Hook | None:
    code.count(node)
    match node:
        case ast.Pass():
            return None
        case ast.Expr(ast.Call(ast.Name("super"), [], [])):
            return hook_of(code.spot, code.overridden(node))
        case ast.Expr(ast.Call(ast.Name()) as call):
            return _value(code, call).of
        case ast.Expr(ast.Name(word)) if word in WORDS and WORDS[word].is_action:
            raise code.snippet.error(node, f"an action needs parentheses, as in {WORDS[word].usage}")
        case ast.Assign([ast.Name() as name], value):
            return _assignment(code, name, _value(code, value), value)
        case ast.AugAssign(ast.Name() as name, operator, value) if type(operator) in ARITHMETIC:
            operands = code.term(name, Kind.NUMBER), code.term(value, Kind.NUMBER)
            return _assignment(code, name, applied(Kind.NUMBER, ARITHMETIC[type(operator)], *operands), value)
        case ast.If(test, body, other):
            return _branch(code.term(test, Kind.TRUTH), _block(code, body), _block(code, other))
    raise code.snippet.error(node, f"this is not allowed: a hook has only {ALLOWED}")


def _value(code: Expressions, node: ast.expr) -> Term:
    """An expression, or a call of an action."""
    match node:
        case ast.Call(ast.Name(name), arguments, keywords):
            return call_of(code, node, name, arguments, keywords, may_act=True)
    return code.term(node)


def _assignment(code: Expressions, name: ast.Name, term: Term, value: ast.expr) -> Hook:
    scope = code.spot.scope
    if name.id not in scope.variables:
        if name.id in scope.names:
            raise code.snippet.error(name, f'"{name.id}" is no variable, so it cannot be changed')
        raise unknown(name.id, code.snippet.where(name), "variable", scope.variables)
    return store(scope.cells[name.id], code.suited(value, term, scope.names[name.id].kind))


def store(index: int, term: Term) -> Hook:
    def assign(call: "Call") -> None:
        call.run.cells[index][call.local] = term.of(call)

    return assign


def _branch(test: Term, body: Hook | None, other: Hook | None) -> Hook | None:
    if test.constant is not None:
        return body if test.constant else other

    def branch(call: "Call") -> None:
        yes, no = call.split(test.of(call))
        if body and yes:
            body(yes)
        if other and no:
            other(no)

    return branch
