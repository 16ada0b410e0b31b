"""Prims and properties written straight into a layer, which is many times faster than through a stage."""

import re
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable
from functools import lru_cache
from itertools import repeat
from typing import Any

import numpy as np
from pxr import Sdf

Types = Sdf.ValueTypeNames


class Names:
    """Identifiers that every release of USD reads, each like the user's name and unlike the others."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def of(self, name: str) -> str:
        letters = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
        safe = stem = re.sub(r"^(?=\d|$)|\W", "_", letters, flags=re.ASCII)
        while self._uses[safe]:
            self._uses[stem] += 1
            safe = f"{stem}_{self._uses[stem]}"
        self._uses[safe] += 1
        return safe


class Group:
    """A prim whose children have the user's names, which are kept whole as their display names."""

    def __init__(self, parent: Sdf.PrimSpec, name: str, specifier: Sdf.Specifier = Sdf.SpecifierDef) -> None:
        self.prim, self._names = Sdf.PrimSpec(parent, name, specifier, "Scope"), Names()

    def add(self, name: str, kind: str, *schemas: str) -> Sdf.PrimSpec:
        child = add_prim(self.prim, self._names.of(name), kind, *schemas)
        child.SetInfo("displayName", name)
        return child


def add_prim(parent: Sdf.PrimSpec, name: str, kind: str, *schemas: str) -> Sdf.PrimSpec:
    prim = Sdf.PrimSpec(parent, name, Sdf.SpecifierDef, kind)
    if schemas:
        prim.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=schemas))
    return prim


def refer(prim: Sdf.PrimSpec, path: Sdf.Path) -> None:
    prim.referenceList.Prepend(Sdf.Reference(primPath=path))


def relate(prim: Sdf.PrimSpec, name: str, target: Sdf.Path) -> None:
    Sdf.RelationshipSpec(prim, name, custom=False).targetPathList.explicitItems = [target]


def put(prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, value: Any = None, **info: Any) -> Sdf.AttributeSpec:
    attribute = Sdf.AttributeSpec(prim, name, kind)
    if value is not None:
        attribute.default = value
    for key, entry in info.items():
        attribute.SetInfo(key, entry)
    return attribute


def put_uniform(prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, value: Any) -> None:
    Sdf.AttributeSpec(prim, name, kind, Sdf.VariabilityUniform).default = value


def put_array(prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, array: np.ndarray, **info: Any) -> None:
    put(prim, name, kind, kind.type.pythonClass.FromNumpy(array), **info)


def put_keys(prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, frames: Iterable[float], values: Iterable) -> None:
    deque(map(prim.layer.SetTimeSample, repeat(put(prim, name, kind).path), frames, values), maxlen=0)


def put_rows(prim: Sdf.PrimSpec, name: str, kind: Sdf.ValueTypeName, first: int, rows: np.ndarray) -> None:
    """One row is a constant. More are samples, one a frame, and the first is the default as well."""
    flat = kind.arrayType.type.pythonClass.FromNumpy(rows.reshape(-1, rows.shape[-1]))
    values = list(map(flat.__getitem__, _slices(*rows.shape[:2]) if kind.isArray else range(len(rows))))
    if len(rows) == 1:
        put(prim, name, kind, values[0])
    else:
        put_keys(prim, name, kind, range(first, first + len(rows)), values)
        prim.attributes[name].default = values[0]


@lru_cache(16)
def _slices(count: int, step: int) -> list[slice]:
    return [slice(at, at + step) for at in range(0, count * step, step)]
