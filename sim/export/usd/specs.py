"""Prims and their properties."""

import re
import struct
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .crate import ATTRIBUTE, CODE, INLINE, PRIM, RELATIONSHIP, Spec
from .values import BOOL, INT, TOKEN, Type, handle_of, handles_of

DEFINITION, CLASS = (INLINE | 42 * CODE | specifier for specifier in (0, 2))
UNIFORM, TRUE = INLINE | 44 * CODE | 1, INLINE | BOOL.code | 1
_TOKEN_EDITS, _PATH_EDITS, _REFERENCE_EDITS = (code * CODE for code in (32, 34, 35))
_EXPLICIT, _PREPENDED = b"\x03", b"\x20"  # how a list of edits begins


class Names:
    """Identifiers that every release of USD reads, each like the user's name and unlike the others."""

    def __init__(self) -> None:
        self._uses: dict[str, int] = {}

    def of(self, name: str) -> str:
        safe = stem = _identifier(name)
        while safe in self._uses:
            self._uses[stem] += 1
            safe = f"{stem}_{self._uses[stem]}"
        self._uses[safe] = 1
        return safe


@lru_cache(1024)
def _identifier(name: str) -> str:
    letters = "".join([sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign)])
    return re.sub(r"^(?=\d|$)|\W", "_", letters, flags=re.ASCII)


class Group:
    """A prim whose children have the user's names, which are kept whole as their display names."""

    def __init__(self, parent: Spec, name: str, specifier: int = DEFINITION) -> None:
        self.prim, self._names = add_prim(parent, name, "Scope"), Names()
        self.prim.fields["specifier"] = specifier

    def add(self, name: str, kind: str, *schemas: str) -> Spec:
        child = add_prim(self.prim, self._names.of(name), kind, *schemas)
        child.fields["displayName"] = child.crate.string(name)
        return child


def add_prim(parent: Spec, name: str, kind: str, *schemas: str) -> Spec:
    crate = parent.crate
    prim = Spec(crate, name, PRIM, {"specifier": DEFINITION, "typeName": crate.token(kind)})
    if schemas:
        prim.fields["apiSchemas"] = _TOKEN_EDITS | crate.store(_PREPENDED + crate.listed(schemas))
    parent.prims.append(prim)
    return prim


def note(spec: Spec, key: str, kind: Type, value: Any) -> None:
    """Set an item of metadata."""
    spec.fields[key] = handle_of(spec.crate, kind, value)


def refer(prim: Spec, target: Spec) -> None:
    """A reference has a file, a path, an offset and a scale of time, and a dictionary."""
    no_file = prim.crate.strings[prim.crate.tokens[""]]
    data = _PREPENDED + struct.pack("<QIIddQ", 1, no_file, target.number, 0, 1, 0)
    prim.fields["references"] = _REFERENCE_EDITS | prim.crate.store(data)


def relate(prim: Spec, name: str, target: Spec) -> None:
    prim.properties.append(Spec(prim.crate, name, RELATIONSHIP, {"variability": UNIFORM, "targetPaths": _to(target)}))


def connect(taker: Spec, source: Spec) -> None:
    taker.fields["connectionPaths"] = _to(source)


def _to(target: Spec) -> int:
    return _PATH_EDITS | target.crate.store(_EXPLICIT + struct.pack("<QI", 1, target.number))


def put(prim: Spec, name: str, kind: Type, value: Any = None) -> Spec:
    crate = prim.crate
    attribute = Spec(crate, name, ATTRIBUTE, {"typeName": crate.token(kind.name)})
    if value is not None:
        attribute.fields["default"] = handle_of(crate, kind, value)
    prim.properties.append(attribute)
    return attribute


def put_uniform(prim: Spec, name: str, kind: Type, value: Any) -> None:
    put(prim, name, kind, value).fields["variability"] = UNIFORM


def put_custom(prim: Spec, name: str, kind: Type, value: Any) -> None:
    put(prim, name, kind, value).fields["custom"] = TRUE


def put_by_vertex(prim: Spec, name: str, kind: Type, values: np.ndarray, each: int = 0) -> None:
    """`each` is how many values a vertex has, where that may be more than one."""
    attribute = put(prim, name, kind.array, values)
    note(attribute, "interpolation", TOKEN, "vertex")
    if each:
        note(attribute, "elementSize", INT, each)


def put_states(prim: Spec, name: str, frames: np.ndarray, states: Sequence[str]) -> None:
    crate = prim.crate
    handles = np.array([crate.token(state) for state in states], np.uint64)
    put(prim, name, TOKEN).fields["timeSamples"] = crate.samples(tuple(frames.tolist()), handles)


def put_rows(prim: Spec, name: str, kind: Type, first: int, rows: np.ndarray) -> None:
    """One row is a constant. More are samples, one a frame, and the first is the default as well."""
    if len(rows) == 1:
        put(prim, name, kind, rows[0])
    else:
        handles = handles_of(prim.crate, kind, rows)
        samples = prim.crate.samples(range(first, first + len(rows)), handles)
        put(prim, name, kind).fields |= {"default": int(handles[0]), "timeSamples": samples}
