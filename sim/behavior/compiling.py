"""Compiles a crowd's behaviors: each machine gets its parameters, variables and children, and then its states."""

import ast
import dataclasses
import functools
import itertools
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from ..directions import Behavior, Value
from ..errors import FootfallError
from . import kin, words  # noqa: F401  (they fill the vocabulary)
from .definitions import Definition, unknown
from .expressions import Expressions, Scope, Spot
from .library import Library
from .parameters import BODY, flaw_in, sort_of
from .programs import TOP, Plan, Program
from .statements import store
from .states import add_states
from .syntax import BehaviorError, Child, Code, Name, Parameter, Where
from .terms import NAMES, Term, cell, constant, dtype_of
from .vocabulary import Kind, Word, as_written

MOST_MACHINES = 256  # of a crowd, with all their children
DEEPEST = 16  # generations of children
OFFERED = "offered"  # as a child's machine: the behavior that an informed object offers
PLACE = "place"  # the parameter through which such a behavior gets its slot


def compile_behaviors(
    library: Library,
    behaviors: Sequence[Behavior],
    offers: Sequence[Behavior] = (),
    meaning: Callable[[Word], Word] = as_written,
) -> Plan:
    """`offers` are the behaviors of the shot's informed objects. `meaning` suits each word to the crowd's bodies."""
    compiler = Compiler(library, offers, meaning)
    for behavior in behaviors:
        compiler.add(behavior)
    return compiler.plan


def check_machine(library: Library, name: str) -> Plan:
    """Compile a machine with its defaults, to find its mistakes."""
    compiler = Compiler(library)
    program = compiler.new_program(name, library.definition(Name(name)), Behavior(name, name))
    compiler.finish(program, is_check=True)
    return compiler.plan


class Compiler:
    def __init__(
        self, library: Library, offers: Sequence[Behavior] = (), meaning: Callable[[Word], Word] = as_written
    ) -> None:
        self.library, self.offers, self.meaning, self.plan = library, offers, meaning, Plan()
        self.tally = itertools.count(1)
        self.outer = {name: constant(Kind.BEHAVIOR, name) for name in library.machines}
        self.outer |= {name: constant(Kind.RESOURCE, name) for name in BODY}

    def add(self, behavior: Behavior, definition: Definition | None = None) -> Program:
        """A line of the crowd's list."""
        program = self.new_program(behavior.name, definition or self.definition_for(behavior), behavior)
        self.give(program, behavior)
        self.finish(program)
        return program

    def adopt(
        self, parent: Program, child: Child, names: Mapping[str, Term], steered: str
    ) -> tuple[Program, int | None]:
        """A child that its parent's text does not declare, and that the world starts. Its arguments can use `names`.

        It comes with the cell through which the world sets its number `steered`, unless it has none or is given one.
        """
        scope = dataclasses.replace(parent.scope, names=dict(names), variables=set(names))
        code, arguments = _arguments(scope, child)
        program = self._child(parent, child, self.library.definition(child.machine))
        parameter, index = program.definition.parameters.get(steered), None
        if parameter and sort_of(parameter).kind is Kind.NUMBER and steered not in arguments:
            index = self._add_cell(program.scope, steered, Kind.NUMBER)
        self._finish_child(code, arguments, program, child)
        parent.children.setdefault(child.name, []).append(program)
        return program, index

    def definition_for(self, behavior: Behavior) -> Definition:
        machine = self.library.machines.get(behavior.machine)
        if machine is None or machine.is_pattern:
            cause = "a pattern, which can only be inherited" if machine else "neither built in nor in a behavior text"
            raise FootfallError(f'"{behavior.name}" uses the machine "{behavior.machine}", which is {cause}')
        return self.library.definition(Name(behavior.machine))

    def new_program(self, name: str, definition: Definition, behavior: Behavior, parent: int = TOP) -> Program:
        programs, where = self.plan.programs, definition.machine.where
        if len(programs) == MOST_MACHINES:
            raise BehaviorError(where, f'"{behavior.name}" takes its crowd over the limit of {MOST_MACHINES} machines')
        path = str(behavior.key) if parent == TOP else f"{programs[parent].scope.path} {name}"
        states_of = functools.partial(self._states_of, definition)
        scope = Scope(path, self.outer, self.plan.cues, self.tally, states_of, self.meaning)
        programs.append(
            Program(len(programs), name, definition, behavior, parent, TOP, scope, constant(Kind.NUMBER, 1))
        )
        return programs[-1]

    def _states_of(self, asker: Definition, name: str) -> Collection[str]:
        machine = asker.children[name].machine if name in asker.children else Name(name, where=asker.machine.where)
        return () if machine.text == OFFERED else self.library.definition(machine).states

    def give(self, program: Program, behavior: Behavior) -> None:
        """Set the parameters that an artist has."""
        for name, value in behavior.values.items():
            parameter = program.definition.parameters.get(name)
            if parameter is None or parameter.is_constant:
                raise FootfallError(f'"{behavior.name}" has no parameter "{name}"')
            if flaw := flaw_in(parameter, value):
                raise FootfallError(f'"{name}" of "{behavior.name}" {flaw}')
            if value is not None:
                self._set(program, parameter, value)

    def finish(self, program: Program, is_check: bool = False) -> None:
        definition, scope = program.definition, program.scope
        scope.names |= {name: constant(Kind.RESOURCE, name) for name in definition.resources}
        scope.names |= {name: constant(Kind.BEHAVIOR, name) for name in definition.children}
        scope.children |= definition.children.keys()
        for name, parameter in definition.parameters.items():
            if name not in scope.names:
                self._default(program, parameter, is_check)
        for name, codes in definition.first_values.items():
            self._add_variable(program, name, codes)
        for child in definition.children.values():
            program.children[child.name] = self._children(program, child)
        add_states(self.plan, program)

    def _default(self, program: Program, parameter: Parameter, is_check: bool) -> None:
        if parameter.default is None and not is_check:
            raise FootfallError(f'"{program.name}" has no "{parameter.name}": pick {sort_of(parameter).what}')
        value = parameter.default[0] if parameter.default else None
        if sort_of(parameter).kind is Kind.RESOURCE and value not in (known := [*BODY, *program.definition.resources]):
            raise unknown(str(value), parameter.where, "resource", known)
        self._set(program, parameter, value)

    def _set(self, program: Program, parameter: Parameter, value: Value) -> None:
        kind = sort_of(parameter).kind
        if isinstance(value, np.ndarray) or (kind is Kind.TARGET and value is not None):
            self._add_cell(program.scope, parameter.name, kind, value)
        else:
            program.scope.names[parameter.name] = constant(kind, value)

    def _add_cell(self, scope: Scope, name: str, kind: Kind, given: Value = None) -> int:
        scope.cells[name] = index = self.plan.new_cell(dtype_of(kind), given)
        scope.names[name] = cell(kind, index)
        return index

    def _add_variable(self, program: Program, name: str, codes: tuple[Code, ...]) -> None:
        term = Expressions(Spot(program.scope, f"variable {name}"), codes).whole()
        if term.kind in NAMES:
            raise BehaviorError(codes[-1].where, f"a variable cannot hold {term.kind.value}: use a constant")
        program.variables.append(store(self._add_cell(program.scope, name, term.kind), term))
        program.scope.variables.add(name)

    def _children(self, parent: Program, child: Child) -> list[Program]:
        code, arguments = _arguments(parent.scope, child)
        if child.machine.text != OFFERED:
            program = self._child(parent, child, self.library.definition(child.machine))
            self._finish_child(code, arguments, program, child)
            return [program]
        if PLACE not in arguments:
            raise BehaviorError(child.where, f"an offered child needs a slot, as in {{ {PLACE} = seat }}")
        place, programs = code.term(arguments[PLACE].value, Kind.TARGET), []
        for number, offer in enumerate(self.offers):
            program = self._child(parent, child, self.definition_for(offer))
            if PLACE not in program.definition.parameters:
                raise FootfallError(f'"{offer.name}" offers "{offer.machine}", which has no parameter "{PLACE}"')
            self.give(program, offer)
            known = {name: value for name, value in arguments.items() if name in program.definition.parameters}
            self._finish_child(code, known, program, child)
            program.offer = number, place
            programs.append(program)
        return programs

    def _child(self, parent: Program, child: Child, definition: Definition) -> Program:
        chain = [parent]
        while chain[-1].parent != TOP:
            chain.append(self.plan.programs[chain[-1].parent])
        if len(chain) == DEEPEST or any(one.definition is definition for one in chain):
            names = " runs ".join(one.name for one in (*(one.definition for one in reversed(chain)), definition))
            cause = f"is over the limit of {DEEPEST} generations" if len(chain) == DEEPEST else "is a cycle"
            raise BehaviorError(child.machine.where, f"{names}, which {cause}: remove one of these children")
        program = self.new_program(child.name, definition, parent.behavior, parent.number)
        program.controller = parent.number if child.is_local else parent.controller
        return program

    def _finish_child(self, code: Expressions, given: dict[str, ast.keyword], program: Program, child: Child) -> None:
        self._pass(code, given, program)
        for name, parameter in program.definition.parameters.items():
            if parameter.default is None and name not in program.scope.names:
                raise BehaviorError(child.where, f'"{child.name}" needs a value for "{name}"')
        self.finish(program)

    def _pass(self, code: Expressions, arguments: dict[str, ast.keyword], child: Program) -> None:
        """A parent's parameter is shared, so that keys carry over. Anything else is read when the child starts."""
        parameters, outer = child.definition.parameters, code.spot.scope
        for name, keyword in arguments.items():
            where = code.snippet.where(keyword)
            if name not in parameters:
                raise unknown(name, where, f'parameter of "{child.definition.name}" called', parameters)
            term = code.term(keyword.value, sort_of(parameters[name]).kind)
            own = keyword.value.id if isinstance(keyword.value, ast.Name) else ""
            if isinstance(term.constant, str) and (flaw := flaw_in(parameters[name], term.constant)):
                raise BehaviorError(where, f'"{name}" {flaw}')
            if term.constant is not None or (own in outer.names and own not in outer.variables):
                child.scope.names[name] = term
            else:
                _check_variable(term, where)
                child.arguments.append(store(self._add_cell(child.scope, name, term.kind), term))


def _arguments(scope: Scope, child: Child) -> tuple[Expressions, dict[str, ast.keyword]]:
    code = Expressions(Spot(scope, f"child {child.name}"), (child.arguments or Code(""),), "f(")
    match code.snippet.tree:
        case ast.Call(ast.Name(), [], keywords):
            found = {keyword.arg: keyword for keyword in keywords if keyword.arg}
            if len(found) == len(keywords):
                return code, found
    raise BehaviorError(code.codes[-1].where, "name each argument once, as in { place = seat, speed = 2 }")


def _check_variable(term: Term, where: Where) -> None:
    if term.kind in NAMES:
        raise BehaviorError(where, f"this is {term.kind.value}, so it must be the same for everyone")
