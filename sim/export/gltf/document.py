"""A glTF file as it is built. Arrays go straight to a stream and entries become text at once, so little is kept."""

import json
import shutil
import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, BinaryIO

import numpy as np

VERTICES, INDICES = 34962, 34963  # a view's targets
MOST_BYTES = 2**32 - 1  # of a .glb
_COPIED = 2**20  # bytes at a time
_HEADERS = 28  # bytes, of a .glb and its two chunks
_COMPONENTS = {"B": 5121, "H": 5123, "I": 5125, "f": 5126}  # by numpy's codes
_SHAPES = {(): "SCALAR", (2,): "VEC2", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}

text_of = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Document:
    def __init__(self, buffer: BinaryIO) -> None:
        self.roots: list[int] = []  # the scene's nodes
        self.extras: dict[str, Any] = {}  # the scene's
        self.extensions: set[str] = set()
        self._buffer, self._buffer_bytes, self._text_bytes = buffer, 0, 0
        self._entries: dict[str, list[str]] = defaultdict(list)

    @property
    def size(self) -> int:
        """About how many bytes so far."""
        return self._buffer_bytes + self._text_bytes

    def binary_size(self) -> int:
        """Exactly, of the .glb."""
        length = sum(map(len, self._pieces({})))
        return _HEADERS + length + -length % 4 + self._buffer_bytes

    def count(self, kind: str) -> int:
        return len(self._entries[kind])

    def add(self, kind: str, **entry: Any) -> int:
        """Returns its index among its kind, such as "nodes". Empty lists and None are left out, as glTF asks."""
        return self.add_text(kind, text_of({key: value for key, value in entry.items() if value not in (None, [])}))

    def add_text(self, kind: str, entry: str) -> int:
        return self.add_texts(kind, [entry])[0]

    def add_texts(self, kind: str, texts: list[str]) -> range:
        entries = self._entries[kind]
        entries += texts
        self._text_bytes += sum(map(len, texts)) + len(texts)
        return range(len(entries) - len(texts), len(entries))

    def view(self, data: bytes, target: int | None = None) -> int:
        place, padding = self._buffer_bytes, bytes(-len(data) % 4)
        self._buffer_bytes += self._buffer.write(data) + self._buffer.write(padding)
        more = f',"target":{target}' if target else ""
        return self.add_text("bufferViews", f'{{"buffer":0,"byteOffset":{place},"byteLength":{len(data)}{more}}}')

    def accessor(self, array: np.ndarray, target: int | None = None, is_bounded: bool = False) -> int:
        """Of float32 or an unsigned type. Positions and times must be bounded."""
        entry = {"componentType": _COMPONENTS[array.dtype.char], "type": _SHAPES[array.shape[1:]], "count": len(array)}
        if is_bounded:
            columns = array.reshape(len(array), -1).T.copy()  # numpy is slow along a short last axis
            entry |= {"min": columns.min(axis=1).tolist(), "max": columns.max(axis=1).tolist()}
        return self.add("accessors", bufferView=self.view(array.tobytes(), target), **entry)

    def accessors(self, arrays: np.ndarray) -> range:
        """One for each of a stack (N, T, 3 or 4) of float32, all in one view."""
        step = arrays[0].nbytes
        common = f'"componentType":{_COMPONENTS["f"]},"type":"{_SHAPES[arrays.shape[2:]]}","count":{arrays.shape[1]}'
        view = self.view(arrays.tobytes())
        places = range(0, arrays.nbytes, step)
        return self.add_texts("accessors", [f'{{"bufferView":{view},"byteOffset":{at},{common}}}' for at in places])

    def write_text(self, file: BinaryIO, uri: str) -> None:
        """A .gltf, whose buffer is at `uri`."""
        file.writelines(self._pieces({"uri": uri}))

    def write_binary(self, file: BinaryIO) -> None:
        """A .glb. The buffer must be open for reading too."""
        size = self.binary_size()
        length = size - _HEADERS - self._buffer_bytes
        file.write(struct.pack("<4sIII4s", b"glTF", 2, size, length, b"JSON"))
        padding = b" " * (length - sum(map(file.write, self._pieces({}))))
        file.write(padding + struct.pack("<I4s", self._buffer_bytes, b"BIN"))
        self._buffer.seek(0)
        shutil.copyfileobj(self._buffer, file, _COPIED)

    def _pieces(self, buffer: dict[str, str]) -> Iterator[bytes]:
        scene = {"nodes": self.roots, **({"extras": self.extras} if self.extras else {})}
        head = {"asset": {"version": "2.0", "generator": "Footfall"}, "scene": 0, "scenes": [scene]}
        head |= {"buffers": [{"byteLength": self._buffer_bytes, **buffer}]}
        head |= {"extensionsUsed": sorted(self.extensions)} if self.extensions else {}
        yield text_of(head)[:-1].encode()
        for kind, entries in self._entries.items():
            if entries:
                yield f',\n"{kind}":['.encode()
                yield ",".join(entries).encode()
                yield b"]"
        yield b"}"
