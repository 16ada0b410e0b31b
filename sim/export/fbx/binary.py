"""FBX's binary tree. A node knows its size and not its place, so one that is made once can be written many times."""

import struct
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

VERSION = 7500  # of 2016, the first whose files may pass 4 GB
OPENING = b"Kaydara FBX Binary  \x00\x1a\x00" + struct.pack("<I", VERSION)
END = bytes(25)  # of a list of nodes

# Autodesk's reader checks these three against each other, by a rule that is not published.
CREATION_TIME = "1970-01-01 10:00:00:000"
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
_FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
_LAST_BYTES = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")

_PLACE = struct.Struct("<Q")
_ARRAY_CODES = {"<f4": b"f", "<f8": b"d", "<i4": b"i", "<i8": b"l"}


class Long(int):
    """A whole number in 64 bits."""


class Encoded(bytes):
    """A value as it stands in the file."""


class Node(NamedTuple):
    head: bytes  # all that lies between its end's place and its children
    children: tuple["Node", ...] | None
    size: int  # bytes


def array(values: Any, kind: str, is_packed: bool = False) -> Encoded:
    flat = np.ascontiguousarray(values, kind)
    data = zlib.compress(flat.tobytes(), 1) if is_packed else flat.tobytes()
    return Encoded(_ARRAY_CODES[kind] + struct.pack("<3I", flat.size, is_packed, len(data)) + data)


def _counted(code: bytes, data: bytes) -> bytes:
    return code + struct.pack("<I", len(data)) + data


_ENCODERS: dict[type, Any] = {
    Encoded: lambda value: value,
    bool: lambda value: struct.pack("<c?", b"C", value),
    int: lambda value: struct.pack("<ci", b"I", value),
    Long: lambda value: struct.pack("<cq", b"L", value),
    float: lambda value: struct.pack("<cd", b"D", value),
    str: lambda value: _counted(b"S", value.encode()),
    bytes: lambda value: _counted(b"R", value),
}


def leaf(name: str, *values: Any) -> Node:
    data = b"".join([_ENCODERS[type(value)](value) for value in values])
    head = struct.pack("<QQB", len(values), len(data), len(name)) + name.encode() + data
    return Node(head, None, _PLACE.size + len(head))


def ending(node: Node, data: bytes) -> Node:
    """A leaf like another, with other bytes at its end: far quicker than making it anew."""
    return Node(node.head[: -len(data)] + data, None, node.size)


def branch(name: str, values: Iterable[Any], *children: Node) -> Node:
    head, _, size = leaf(name, *values)
    return Node(head, children, size + sum([child.size for child in children]) + len(END))


def leaves(**values: Any) -> list[Node]:
    return [leaf(name, value) for name, value in values.items()]


def properties(*rows: tuple[Any, ...], shared: Iterable[Node] = ()) -> Node:
    """Each row has a name, a type, a label, flags and the values."""
    return branch("Properties70", (), *[leaf("P", *row) for row in rows], *shared)


def encode(nodes: Iterable[Node], place: int) -> bytes:
    """As they stand from a place in the file."""
    parts: list[bytes] = []
    _gather(nodes, place, parts)
    return b"".join(parts)


def encode_object(head: tuple[bytes, bytes], key: int, children: Iterable[Node], place: int) -> bytes:
    """A branch whose first value, between the halves of its head, is a key."""
    parts = [b"", head[0], _PLACE.pack(key), head[1]]
    end = _gather(children, place + 2 * _PLACE.size + len(head[0]) + len(head[1]), parts) + len(END)
    parts[0] = _PLACE.pack(end)
    parts.append(END)
    return b"".join(parts)


def _gather(nodes: Iterable[Node], place: int, parts: list[bytes]) -> int:
    """Gives the place after them."""
    for head, children, size in nodes:
        parts += _PLACE.pack(place + size), head
        if children is not None:
            _gather(children, place + _PLACE.size + len(head), parts)
            parts.append(END)
        place += size
    return place


def opened(name: str, end: int) -> bytes:
    """The start of a branch whose children are written after it, and then END."""
    return _PLACE.pack(end) + leaf(name).head


def encode_links(name: str, pairs: np.ndarray, place: int) -> bytes:
    """Connections (N, 2) from child to parent or, given its name, to a property of the parent."""
    model = leaf("C", "OP", Long(), Long(), name) if name else leaf("C", "OO", Long(), Long())
    child = len(encode([leaf("C", "OO")], 0)) + 1
    layout = {"names": ["end", "child", "parent"], "formats": ["<i8"] * 3, "offsets": [0, child, child + 9]}
    data = bytearray(encode([model], 0) * len(pairs))
    rows = np.frombuffer(data, np.dtype({**layout, "itemsize": model.size}))  # type: ignore[call-overload]
    rows["end"] = place + model.size * np.arange(1, len(pairs) + 1)
    rows["child"], rows["parent"] = pairs.T
    return bytes(data)


def closing(place: int) -> bytes:
    """All that follows the last node."""
    start = END + _FOOTER_ID + bytes(4)
    return start + bytes(16 - (place + len(start)) % 16) + struct.pack("<I", VERSION) + bytes(120) + _LAST_BYTES
