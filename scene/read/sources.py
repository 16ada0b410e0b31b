"""The file's behavior texts, and the part of them that some machines need. A text is parsed once for each wording."""

import contextlib
import dataclasses
import functools
import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import bpy

from ...sim.behavior import syntax
from ...sim.behavior.library import BUILT_IN, Library
from ...sim.behavior.parsing import parse
from ...sim.behavior.syntax import BehaviorError, Machine
from ...sim.directions import Source

SUFFIX, CLASS_SUFFIX, WORLD_SUFFIX = ".hpts", ".bcool", ".world"  # of behaviors, of classes, and of facts
SUFFIXES = (SUFFIX, CLASS_SUFFIX, WORLD_SUFFIX)
_TOKENS = re.compile(r"""#[^\n]*|"([^"\n]*)"|'([^'\n]*)'|(\w+)""")  # of code: a comment, a string or a word
_CALLS = re.compile(r"(\w+)\(\s*(?:\w+\s*=\s*)?(\w+)(?=\s*[,)])")
_UNFELT = ("about", "position")  # fields that no simulation depends on


class Needs(NamedTuple):
    """Of some machines, with their ancestors and their children."""

    sources: tuple[Source, ...]
    library: Library
    digest: str  # the same whatever the comments, the layout and the other machines are
    strings: frozenset[str]  # in their code and their defaults: among them are all their clips and events
    words: frozenset[str]  # in their code
    calls: frozenset[tuple[str, str]]  # each sense or action whose first argument is a name, with that name


def is_source(text: bpy.types.Text, suffix: str | tuple[str, ...] = SUFFIX) -> bool:
    return text.name.endswith(suffix) and not text.name.startswith(BUILT_IN)


def read_sources(suffix: str | tuple[str, ...] = SUFFIX) -> tuple[Source, ...]:
    """Every text whose name ends so, broken or not. One that is linked from several files counts once."""
    return tuple(sorted({Source(text.name, text.as_string()) for text in bpy.data.texts if is_source(text, suffix)}))


def library() -> Library:
    """All that can be used. A text that cannot be read, or that repeats another's machine, is left out."""
    return _sound_library(read_sources())


def crowd_machines() -> list[Machine]:
    """Those for a crowd's list: no patterns, and none that is only for an object to offer."""
    known = library()

    def is_offer(name: str) -> bool:
        try:
            return "at_slot" in known.definition(syntax.Name(name)).lineage
        except BehaviorError:
            return False

    return [machine for name, machine in known.machines.items() if not machine.is_pattern and not is_offer(name)]


def needs_of(names: Iterable[str]) -> Needs:
    """Raises the mistake of a text that one of them is in. A name that no text has is passed over."""
    return _needs(read_sources(), frozenset(names))


def mistake_in(source: Source) -> BehaviorError | None:
    """What keeps a text from being parsed."""
    return _parsed(source)[1]


def machines_in(source: Source) -> tuple[Machine, ...]:
    return _parsed(source)[0]


def strings_in(code: str) -> set[str]:
    return {double or single for double, single, _ in _TOKENS.findall(code)} - {""}


@functools.lru_cache(maxsize=256)
def _parsed(source: Source) -> tuple[tuple[Machine, ...], BehaviorError | None]:
    try:
        return tuple(item for item in parse(source.text, source.name) if isinstance(item, Machine)), None
    except BehaviorError as mistake:
        return (), mistake


@functools.lru_cache(maxsize=2)
def _sound_library(sources: tuple[Source, ...]) -> Library:
    sound: tuple[Source, ...] = ()
    for source in filter(machines_in, sources):
        with contextlib.suppress(BehaviorError):
            Library((*sound, source))
            sound += (source,)
    return Library(sound)


@functools.lru_cache(maxsize=256)
def _needs(sources: tuple[Source, ...], names: frozenset[str]) -> Needs:
    found: dict[syntax.Where, Machine] = {}
    built_in, wanted = Library().machines, [(name, True) for name in sorted(names)]
    for name, is_open in wanted:  # it grows
        own = _own(sources, name, name in built_in) if is_open else []
        for machine in own or filter(None, [built_in.get(name)]):
            if machine.where not in found:
                found[machine.where] = machine
                children = [member.machine for member in machine.members if isinstance(member, syntax.Child)]
                wanted += [(other.text, bool(own)) for other in (*machine.parents, *children)]
    parts = [part for machine in found.values() for part in _parts(machine)]
    code = "\n".join(part.text for part in parts if isinstance(part, syntax.Code))
    tokens, strings = _TOKENS.findall(code), strings_in(code)
    strings |= {str(part.default[0]) for part in parts if isinstance(part, syntax.Parameter) and part.default}
    words = frozenset(word for *_, word in tokens)
    held = words | {machine.name for machine in found.values() if not machine.where.source.startswith(BUILT_IN)}
    used = tuple(source for source in sources if any(machine.name in held for machine in machines_in(source)))
    digest = hashlib.sha256(repr([_essence(machine) for machine in found.values()]).encode()).hexdigest()
    return Needs(used, Library(used), digest, frozenset(strings - {""}), words, frozenset(_CALLS.findall(code)))


def _own(sources: tuple[Source, ...], name: str, is_built_in: bool) -> list[Machine]:
    """A broken text is to blame if it seems to declare the name, or has it and nothing else does."""
    own = [machine for source in sources for machine in machines_in(source) if machine.name == name]
    before = r"(?m)^[^#\n]*\b(machine|pattern)\s+" if own or is_built_in else r"\b"
    for source in sources:
        if (mistake := mistake_in(source)) and re.search(rf"{before}{re.escape(name)}\b", source.text):
            raise BehaviorError(mistake.where, mistake.cause)
    return own


def _parts(record: Any) -> Iterator[Any]:
    yield record
    for part in (*getattr(record, "members", ()), *(getattr(record, name, None) for name in _HOLDING_CODE)):
        if part is not None:
            yield from _parts(part)


_HOLDING_CODE = ("code", "value", "arguments")


def _essence(record: Any) -> Any:
    if isinstance(record, tuple):
        return [_essence(part) for part in record if not isinstance(part, syntax.Comment)]
    if isinstance(record, syntax.Located):
        names = [field.name for field in dataclasses.fields(record) if field.compare and field.name not in _UNFELT]
        return type(record).__name__, [_essence(getattr(record, name)) for name in names]
    return record
