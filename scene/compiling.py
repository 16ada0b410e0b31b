"""Tells the artist that a job is slow because its kernels are being compiled."""

from contextlib import closing

from numba.core import event

from ..sim.progress import Progress, Result, Work

_WARM_STEPS = 5  # in a row without compiling, after which a job is taken to have its kernels

_compile_times: list[float] = []  # of this process
_finished: set[str] = set()


def noting_compilation(work: Work[Result]) -> Work[Result]:
    """The same work. A step cannot know that it will compile, but once one has, work that has not yet run will too."""
    kind, warm_steps = work.__qualname__, 0  # type: ignore[attr-defined]
    with closing(work):
        while True:
            compiled = len(_compile_times)
            try:
                with event.install_timer("numba:compile", _compile_times.append):
                    share, label = next(work)
            except StopIteration as end:
                _finished.add(kind)
                return end.value
            warm_steps = warm_steps + 1 if len(_compile_times) == compiled else 0
            is_compiling = _compile_times and kind not in _finished and warm_steps < _WARM_STEPS
            yield Progress(share, f"{label}: compiling, on first use only" if is_compiling else label)
