"""Compiled expressions, and the operators that join them. A term gives a value for all of a Call's agents at once."""

import zlib
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .vocabulary import NOBODY, Kind

if TYPE_CHECKING:
    from .runs import Call

NAMES = Kind.TEXT, Kind.RESOURCE, Kind.BEHAVIOR  # the kinds whose constants are strings


class Term(NamedTuple):
    kind: Kind
    of: Callable[["Call"], Any]  # an array over the Call's agents, or one numpy scalar for all
    constant: Any = None  # its value, if that is known before the run


def dtype_of(kind: Kind) -> type:
    return bool if kind is Kind.TRUTH else float


def code_of(name: str) -> np.float64:
    """What a name is compared as."""
    return np.float64(zlib.crc32(name.encode(errors="replace")) + 1)


def constant(kind: Kind, value: Any) -> Term:
    if kind in NAMES:
        number = code_of(value)
        return Term(kind, lambda call: number, value)
    scalar = np.bool_(value) if kind is Kind.TRUTH else np.float64(NOBODY if value is None else value)
    return Term(kind, lambda call: scalar, scalar)


def cell(kind: Kind, index: int) -> Term:
    """A variable, or a parameter that is not known before the run."""

    def read(call: "Call") -> Any:
        values = call.run.cells[index]
        return values.take(call.local) if values.ndim else values

    return Term(kind, read)


def applied(kind: Kind, function: Callable[..., Any], *operands: Term) -> Term:
    """A function of one term or two."""
    if all(operand.constant is not None for operand in operands):
        with np.errstate(all="ignore"):
            return constant(kind, function(*map(_value_of, operands)))
    first, second = operands[0].of, operands[-1].of
    if len(operands) == 1:
        return Term(kind, lambda call: function(first(call)))
    return Term(kind, lambda call: function(first(call), second(call)))


def _value_of(term: Term) -> np.generic:
    """Of a constant, as `of` gives it."""
    return code_of(term.constant) if term.kind in NAMES else term.constant


def as_truth(term: Term) -> Term:
    if term.kind in NAMES and term.constant is not None:
        return constant(Kind.TRUTH, bool(term.constant))
    return term if term.kind is Kind.TRUTH else applied(Kind.TRUTH, lambda values: values != 0, term)


def as_number(term: Term) -> Term:
    return applied(Kind.NUMBER, lambda values: values * 1.0, term) if term.kind is Kind.TRUTH else term


def chosen(test: Term, body: Term, other: Term) -> Term:
    """`body if test else other`. Each agent is asked only for the one that it takes."""
    if test.constant is not None:
        return body if test.constant else other
    if body.constant is not None and other.constant is not None:
        return Term(body.kind, lambda call: np.where(test.of(call), body.of(call), other.of(call))[()])

    def choose(call: "Call") -> Any:
        yes, no = call.split(mask := test.of(call))
        if yes is None or no is None:
            return body.of(call) if yes else other.of(call)
        values: np.ndarray = np.empty(len(call), dtype_of(body.kind))
        values[mask], values[~mask] = body.of(yes), other.of(no)
        return values

    return Term(body.kind, choose)


def joined(terms: list[Term], is_and: bool) -> Term:
    """Python's `and` or `or` of terms of one kind. Each is asked only of the agents that the earlier leave open."""
    while len(terms) > 1 and terms[0].constant is not None:
        terms = terms[1:] if bool(terms[0].constant) == is_and else terms[:1]

    first, *rest = (term.of for term in terms)

    def join(call: "Call") -> Any:
        values = first(call)
        for term in rest:
            is_open = values if is_and else values == 0
            count = len(undecided := is_open.nonzero()[0]) if values.ndim else len(call) * bool(is_open)
            if count == 0:
                break
            if count == len(call):
                values = term(call)
            else:
                values = values.copy()
                values[undecided] = term(call.subset(undecided))
        return values

    return terms[0] if len(terms) == 1 else Term(terms[0].kind, join)
