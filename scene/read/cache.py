"""Remembers what was read by its content, so that an edit of any kind is noticed. It holds no Blender data."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

Made = TypeVar("Made")


class Cache:
    """Keeps the `most` results that were last asked for."""

    def __init__(self, most: int) -> None:
        self._most, self._kept = most, OrderedDict[Hashable, Any]()

    def get(self, key: Hashable, make: Callable[[], Made]) -> Made:
        self._kept[key] = self._kept.pop(key) if key in self._kept else make()
        if len(self._kept) > self._most:
            self._kept.popitem(last=False)
        return self._kept[key]

    def clear(self) -> None:
        self._kept.clear()


def digest_of(said: object, *arrays: np.ndarray) -> str:
    return hashlib.sha1(b"".join([repr(said).encode(), *(array.tobytes() for array in arrays)])).hexdigest()[:16]
