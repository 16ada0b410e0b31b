"""The one way to compile: `kernel` for what Python calls, `helper` or `inlined` for what only kernels call."""

from collections.abc import Callable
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
    usual = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder_for(function.__module__, Path(function.__code__.co_filename)))
    try:
        return numba.njit(function, cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True)
    finally:
        numba.config.CACHE_DIR = usual


def helper(function: Function) -> Function:
    """Compile for kernels alone. A helper neither allocates nor returns an array, so it counts no references."""
    return numba.njit(function, **_HELPER)


def inlined(function: Function) -> Function:
    """A helper for the hottest loops, where passing its records would cost more than its work."""
    return numba.njit(function, forceinline=True, **_HELPER)
