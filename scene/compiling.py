"""Tells the artist that a job is slow because its kernels are being compiled."""

from contextlib import closing

from numba.core import event

from ..sim.progress import Progress, Result, Work

_compile_times: list[float] = []  # of this session
_finished: set[str] = set()


def noting_compilation(work: Work[Result]) -> Work[Result]:
    """The same work. A step cannot know that it will compile, but once one has, work that has not yet run will too."""
    kind = work.__qualname__  # type: ignore[attr-defined]
    with closing(work):
        while True:
            try:
                with event.install_timer("numba:compile", _compile_times.append):
                    share, label = next(work)
            except StopIteration as end:
                _finished.add(kind)
                return end.value
            is_compiling = _compile_times and kind not in _finished
            yield Progress(share, f"{label}: compiling, on first use only" if is_compiling else label)
