"""The one way to compile: `kernel` or `broadcasting` for Python to call, `helper` or `inlined` for kernels to."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np

from .cache import folder_for

Function = TypeVar("Function", bound=Callable[..., Any])
Row: TypeAlias = Any  # one element of a structured array; in compiled code its fields are attributes
Rows: TypeAlias = Any  # a structured array

# Casts for compiled code, where `int` and `float` keep a value's width and each width compiles a helper again.
int32: Any = np.int32
int64: Any = np.int64
float32: Any = np.float32
float64: Any = np.float64

_HELPER = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on the first call and keep the result on disk. A kernel may allocate."""
    with _cached(function):
        return numba.njit(function, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)


def broadcasting(layout: str) -> Callable[[Callable[..., None]], Callable[..., np.ndarray]]:
    """Compile a function that fills a vector from others, as a numpy function over the last axes of any arrays."""

    def compile_(function: Callable[..., None]) -> Callable[..., np.ndarray]:
        signatures = [(kind[:],) * layout.count("(") for kind in (numba.float32, numba.float64)]
        with _cached(function):
            return numba.guvectorize(signatures, layout, cache=True)(function).ufunc

    return compile_


@contextmanager
def _cached(function: Callable[..., Any]) -> Iterator[None]:
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder_for(function.__module__, Path(function.__code__.co_filename)))
    try:
        yield
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: Function) -> Function:
    """Compile for kernels alone. A helper neither allocates nor returns an array, so it counts no references."""
    return numba.njit(function, **_HELPER)


def inlined(function: Function) -> Function:
    """A helper for the hottest loops, where passing its records would cost more than its work."""
    return numba.njit(function, forceinline=True, **_HELPER)
