"""The types of USD's attributes, and values as their handles in a crate."""

import struct
from typing import Any, NamedTuple

import numpy as np

from .crate import ARRAY, CODE, INLINE, Crate

_INLINE_BYTES = 4


class Type(NamedTuple):
    name: str
    code: int  # with ARRAY, as it stands in a handle
    number: str = ""  # numpy's type, unless it is text

    @property
    def array(self) -> "Type":
        return Type(f"{self.name}[]", self.code | ARRAY, self.number)


BOOL, INT = Type("bool", CODE, "?"), Type("int", 3 * CODE, "<i4")
FLOAT, DOUBLE = Type("float", 8 * CODE, "<f4"), Type("double", 9 * CODE, "<f8")
STRING, TOKEN, ASSET = Type("string", 10 * CODE), Type("token", 11 * CODE), Type("asset", 12 * CODE)
MATRIX, QUATERNION = Type("matrix4d", 15 * CODE, "<f8"), Type("quatf", 17 * CODE, "<f4")  # x, y, z, w
FLOAT2, FLOAT3, FLOAT4 = (Type(f"float{size}", code * CODE, "<f4") for size, code in ((2, 20), (3, 24), (4, 28)))
DOUBLE3, HALF3 = Type("double3", 23 * CODE, "<f8"), Type("half3", 25 * CODE, "<f2")
POINT, NORMAL, COLOR = (FLOAT3._replace(name=name) for name in ("point3f", "normal3f", "color3f"))
UV = FLOAT2._replace(name="texCoord2f")


def handle_of(crate: Crate, kind: Type, value: Any) -> int:
    if kind.code & ARRAY:
        if not kind.number:
            return kind.code | crate.store(crate.listed(value))
        return kind.code | crate.store(struct.pack("<Q", len(value)) + np.asarray(value, kind.number).tobytes())
    if not kind.number:
        return crate.string(value) if kind == STRING else INLINE | kind.code | crate.tokens[value]
    data = np.asarray(value, kind.number).tobytes()
    return kind.code | (INLINE | int.from_bytes(data, "little") if len(data) <= _INLINE_BYTES else crate.store(data))


def handles_of(crate: Crate, kind: Type, rows: np.ndarray) -> np.ndarray:
    """(T,) of vectors (T, N), or of arrays of them (T, B, N), all in one write."""
    if kind.code & ARRAY:
        table = np.empty(len(rows), [("count", "<u8"), ("row", kind.number, rows.shape[1:])])
        table["count"], table["row"] = rows.shape[1], rows
    else:
        table = np.ascontiguousarray(rows, kind.number)
    first = np.uint64(kind.code | crate.write(table.view(np.uint8)))
    return np.arange(0, table.nbytes, table.nbytes // len(table), np.uint64) + first
