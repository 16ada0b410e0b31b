"""Arithmetic that the kernels of several stages share."""

from .jit import inlined


@inlined
def clamp(value: float, low: float, high: float) -> float:
    """`high` wins over `low`. It keeps its arguments' precision, and does not branch."""
    value = value if value > low else low
    return value if value < high else high
