"""Copies a run's state. Unlike `copy.deepcopy`, it keeps views on their arrays, and closures on what they name."""

import collections
import enum
import functools
import types
from collections.abc import Mapping
from typing import Any

import numpy as np
from numba.core.dispatcher import Dispatcher

from ..bcool.grounding import Grounded
from ..bcool.worlds import World
from ..behavior.programs import Edge, Node, Plan, Program
from ..behavior.terms import Term
from ..casting.cast import Cast
from ..directing.minds.locating import Locator
from ..directing.minds.worlds import Premises
from ..floor import Piece
from ..floor.cells import Subdivision
from ..floor.surface import Surface
from ..links.courses import Solids
from ..moving.fleet import Fleet
from ..moving.inlays import Inlay
from ..moving.timetable import Timetable
from ..moving.yard import Yard
from ..navigation import Floor
from ..paths.network import Network
from ..paths.planner import Planner
from ..paths.reach import Reach
from ..planning.task import Fact, Task
from ..steering.calling import Caller
from ..steering.grounds import Grounds
from ..threads import FILL_BYTES, filled

_PLAIN = {type(None), bool, int, float, complex, str, bytes, range, slice}
_CODE = type, enum.Enum, np.dtype, np.ufunc, types.ModuleType, types.BuiltinFunctionType, Dispatcher, Caller
_GROUND = Floor, Piece, Planner, Network  # constant, unless they are of the subclasses for a set that moves
_STILL = Subdivision, Grounds, Locator  # constant where nothing moves
_BEHAVIOR = Plan, Program, Node, Edge, Term, World, Premises, Grounded, Task, Fact
_SHARED = np.number, np.bool_, *_CODE, *_BEHAVIOR, Surface, Solids, Reach, Cast, Fleet, Yard, Timetable, Inlay
OBJECT_BYTES = 200  # that each copied object is taken to need, besides an array's values


class Copier:
    def __init__(self, twins: Mapping[int, object], is_still: bool = True) -> None:
        """`twins` has what takes the place of some objects, by their ids."""
        self.made, self.bytes, self._shared = dict(twins), 0, _SHARED + _STILL * is_still

    def __call__(self, old: Any) -> Any:
        if type(old) in _PLAIN:
            return old
        if id(old) not in self.made:
            if isinstance(old, self._shared) or type(old) in _GROUND:
                return old
            self.made[id(old)] = self._copy(old)
            self.bytes += OBJECT_BYTES
        return self.made[id(old)]

    def _copy(self, old: Any) -> Any:
        match old:
            case np.ndarray():
                return self._array(old)
            case tuple() | frozenset():
                return getattr(old, "_make", type(old))([self(item) for item in old])
            case list() | set() | dict() | collections.deque():
                return self._collection(old)
            case types.FunctionType():
                return self._function(old)
            case types.MethodType():
                return types.MethodType(old.__func__, self(old.__self__))
            case functools.partial():
                return functools.partial(self(old.func), *self(old.args), **self(old.keywords))
            case functools._lru_cache_wrapper():
                return functools.lru_cache(**old.cache_parameters())(self(old.__wrapped__))
            case np.void():
                return old.copy()
        new = self.made[id(old)] = object.__new__(type(old))  # which refuses all that is not plain Python
        for name in getattr(old, "__slots__", None) or vars(old):
            object.__setattr__(new, name, self(getattr(old, name)))
        return new

    def _collection(self, old: Any) -> Any:
        new = self.made[id(old)] = old.copy()
        new.clear()
        if isinstance(old, dict):
            new.update({self(key): self(value) for key, value in old.items()})
        else:
            (new.update if isinstance(old, set) else new.extend)([self(item) for item in old])
        if isinstance(old, collections.defaultdict):
            new.default_factory = self(old.default_factory)
        return new

    def _function(self, old: types.FunctionType) -> types.FunctionType:
        if not (old.__closure__ or old.__defaults__):
            return old
        cells = tuple(types.CellType() for _ in old.__closure__ or ())
        new = self.made[id(old)] = types.FunctionType(old.__code__, old.__globals__, old.__name__, None, cells)
        new.__defaults__, new.__kwdefaults__ = self(old.__defaults__), self(old.__kwdefaults__)
        for cell, own in zip(cells, old.__closure__ or (), strict=True):
            cell.cell_contents = self(own.cell_contents)
        return new

    def _array(self, old: np.ndarray) -> np.ndarray:
        base = old.base
        if isinstance(base, np.ndarray) and old.size and _memory(base).flags.c_contiguous:
            offset = old.ctypes.data - base.ctypes.data
            new = np.ndarray.__new__(type(old), old.shape, old.dtype, _memory(self(base)), offset, old.strides)
        else:
            self.bytes += old.nbytes
            # As bytes, since numpy copies records field by field.
            plain = old.view(f"V{old.itemsize}") if old.dtype.names else old
            new = (filled(np.empty_like(plain), plain) if old.nbytes > FILL_BYTES else plain.copy("K")).view(old.dtype)
        new.flags.writeable = old.flags.writeable  # which kernels are compiled for
        return new


def _memory(array: np.ndarray) -> np.ndarray:
    """With its axes in the order that they have in memory."""
    return array if array.flags.c_contiguous else array.transpose(np.argsort(array.strides)[::-1])
