"""USD's binary file, the crate. Values go to the disk as they come, and only the tree that names them is kept.

A value is known by a handle of 64 bits: its flags, its type's code, and its place in the file or the value itself.
"""

import struct
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

ARRAY, INLINE, CODE = 1 << 63, 1 << 62, 1 << 48  # in a handle: two flags, and the unit of its code
STRING, TOKEN, TOKEN_VECTOR, SAMPLES, DOUBLE_VECTOR = (code * CODE for code in (10, 11, 41, 46, 48))
ATTRIBUTE, PRIM, LAYER, RELATIONSHIP = 1, 6, 7, 8  # kinds of spec
SHARED_BYTES = 1024  # a value up to this size is written once, however many specs have it

_HEADER = struct.Struct("<8s8sq64x")
_OPENING, _VERSION = b"PXR-USDC", bytes([0, 8, 0])  # later ones only add types, and older readers refuse them
_WORD = 8  # bytes
_ONLY_SIBLING, _ONLY_CHILD, _LAST_LEAF = 0, -1, -2  # what follows a path. With both, it is how far on the sibling is


class Numbering(dict[Any, int]):
    """Numbers whatever it is asked for, in order."""

    def __missing__(self, key: Hashable) -> int:
        number = self[key] = len(self)
        return number


class Spec:
    """A prim or a property. Its number stands for its path."""

    __slots__ = "crate", "fields", "kind", "name", "number", "prims", "properties"

    def __init__(self, crate: "Crate", name: str, kind: int, fields: dict[str, int]) -> None:
        self.crate, self.name, self.kind, self.fields, self.number = crate, name, kind, fields, crate.spec_count
        self.prims: list[Spec] = []
        self.properties: list[Spec] = []
        crate.spec_count += 1


class Crate:
    def __init__(self, file: BinaryIO) -> None:
        self.tokens, self.strings = Numbering({"": 0}), Numbering()  # a string is a token's number
        self.spec_count, self.place = 0, file.write(bytes(_HEADER.size))
        self.root = Spec(self, "", LAYER, {})
        self._file = file
        self._shared: dict[bytes, int] = {}
        self._times: dict[Sequence[float], int] = {}

    def write(self, data: Any) -> int:
        """Bytes or an array, from the start of a word. Gives its place."""
        place, size = self.place, self._file.write(data)
        self.place += size + (size % _WORD and self._file.write(bytes(-size % _WORD)))
        return place

    def store(self, data: bytes) -> int:
        if len(data) > SHARED_BYTES:
            return self.write(data)
        return self._shared.get(data) or self._shared.setdefault(data, self.write(data))

    def token(self, text: str) -> int:
        return INLINE | TOKEN | self.tokens[text]

    def string(self, text: str) -> int:
        return INLINE | STRING | self.strings[self.tokens[text]]

    def listed(self, texts: Iterable[str]) -> bytes:
        numbers = [self.tokens[text] for text in texts]
        return struct.pack(f"<Q{len(numbers)}I", len(numbers), *numbers)

    def samples(self, times: range | tuple[float, ...], handles: np.ndarray) -> int:
        """With a value at each time. Both the times and the values come after a word that says how far on they are."""
        if times not in self._times:
            self._times[times] = DOUBLE_VECTOR | self.write(struct.pack(f"<Q{len(times)}d", len(times), *times))
        head = struct.pack("<4Q", _WORD, self._times[times], _WORD, len(handles))
        return SAMPLES | self.write(head + handles.tobytes())


@contextmanager
def crate_in(file: BinaryIO) -> Iterator[Crate]:
    crate = Crate(file)
    yield crate
    sections = _sections(crate)
    contents = [struct.pack("<16sqq", name, crate.write(data), len(data)) for name, data in sections.items()]
    place = crate.write(_counted(len(contents), *contents))
    file.seek(0)
    file.write(_HEADER.pack(_OPENING, _VERSION, place))


def _sections(crate: Crate) -> dict[bytes, bytes]:
    specs: list[Spec] = []
    jumps: list[int] = []
    _list_tree([crate.root], specs, jumps)
    sets, fields, tokens = Numbering(), Numbering(), crate.tokens
    chosen = [sets[tuple(spec.fields.items())] for spec in specs]
    members = [number for each in sets for number in (*map(fields.__getitem__, each), -1)]
    starts = np.cumsum([0, *(len(each) + 1 for each in sets)])[chosen]
    names = [tokens[spec.name] if spec.kind in (PRIM, LAYER) else -tokens[spec.name] for spec in specs]
    keys, handles = [tokens[key] for key, _ in fields], np.array([handle for _, handle in fields], "<u8")
    text, paths = "\0".join([*tokens, ""]).encode(), _integers([spec.number for spec in specs])
    return {
        b"TOKENS": _counted(len(tokens), _counted(len(text), _block(text))),
        b"STRINGS": _counted(len(crate.strings), np.array([*crate.strings], "<u4").tobytes()),
        b"FIELDS": _counted(len(fields), _integers(keys), _block(handles.tobytes())),
        b"FIELDSETS": _counted(len(members), _integers(members)),
        b"PATHS": _counted(len(specs), _counted(len(specs), paths, _integers(names), _integers(jumps))),
        b"SPECS": _counted(len(specs), paths, _integers(starts), _integers([spec.kind for spec in specs])),
    }


def _list_tree(siblings: list[Spec], specs: list[Spec], jumps: list[int]) -> None:
    """Depth first. Each spec is also given the names of its children."""
    for spec in siblings:
        at = len(specs)
        specs.append(spec)
        jumps.append(_ONLY_SIBLING)
        if spec.prims or spec.properties:
            for key, children in (("primChildren", spec.prims), ("properties", spec.properties)):
                if children:
                    spec.fields[key] = TOKEN_VECTOR | spec.crate.store(spec.crate.listed([c.name for c in children]))
            _list_tree(spec.prims + spec.properties, specs, jumps)
            jumps[at] = len(specs) - at
    jumps[at] = _ONLY_CHILD if jumps[at] else _LAST_LEAF


def _counted(count: int, *parts: bytes) -> bytes:
    return b"".join([struct.pack("<Q", count), *parts])


def _integers(values: Any) -> bytes:
    """The step to each from the last, after the commonest step and two bits for each that say: 32 bits wide."""
    steps = np.diff(values, prepend=0).astype("<i4")
    return _block(bytes(4) + b"\xff" * -(-len(steps) // 4) + steps.tobytes())


def _block(data: bytes) -> bytes:
    """One chunk of LZ4 that is all literals: the tables are too small a part of the file to be worth packing."""
    whole, rest = divmod(len(data) - 15, 255)
    length = bytes([len(data) << 4]) if whole < 0 else b"\xf0" + b"\xff" * whole + bytes([rest])
    return _counted(1 + len(length) + len(data), b"\0", length, data)
