"""Long work is a generator that yields its progress and returns its result, so that a caller can pause or drop it."""

from collections.abc import Generator
from contextlib import closing
from typing import NamedTuple, TypeAlias, TypeVar

Result = TypeVar("Result")


class Progress(NamedTuple):
    share: float  # of the whole work that is done, 0 to 1
    label: str  # what runs next


Work: TypeAlias = Generator[Progress, None, Result]


def finish(work: Work[Result]) -> Result:
    """Run work to its end."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def within(work: Work[Result], low: float, high: float) -> Work[Result]:
    """Run work as the part from `low` to `high` of a longer one."""
    with closing(work):
        while True:
            try:
                share, label = next(work)
            except StopIteration as end:
                return end.value
            yield Progress(low + share * (high - low), label)
