"""An errand is one call, made in a process of its own.

Blender wants a main thread, holds one file at a time, and may crash or hang at exit. So a worker never imports it.
"""

import _thread
import importlib
import io
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

from .. import register
from ..exiting import leave
from ..sim.errors import FootfallError

TRIES = 2  # for a process that dies, as when the system is short of memory
GRACE = 5  # s in which a process that has lost its worker may remove its drafts
_START = f"from {__name__} import serve; serve()"


class Errand(NamedTuple):
    module: str
    function: str
    arguments: tuple  # that a process can unpickle before it imports Blender


class Answer(NamedTuple):
    value: Any = None
    failure: str = ""
    output: str = ""  # what it printed
    errors: str = ""  # and what it printed to standard error


def perform(errand: Errand) -> Answer:
    for _ in range(TRIES):
        with tempfile.TemporaryFile() as log:
            command, pipe = [sys.executable, "-P", "-c", _START], subprocess.PIPE
            with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, bufsize=0) as child:
                assert child.stdin and child.stdout
                child.stdin.write(pickle.dumps(errand))
                answer = child.stdout.read()
            if answer and child.returncode == 0:
                return pickle.loads(answer)
            log.seek(0)
            last = log.read().decode(errors="replace").strip().rpartition("\n")[2]
    return Answer(failure=f"Blender ended with status {child.returncode}{last and f' ({last})'}")


def serve() -> None:
    """The process's whole life: the errand comes on standard input, and the answer leaves on standard output."""
    errand, reply = pickle.load(sys.stdin.buffer), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    status, is_done = 1, threading.Event()
    try:
        register()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=_follow_worker, args=(is_done,), daemon=True).start()
        answer = _answer(errand)
        is_done.set()
        with reply:
            pickle.dump(answer, reply)
        status = 0
    except Exception as error:
        print(f"{type(error).__name__}: {error}", file=sys.stderr)
    finally:
        leave(status)


def _answer(errand: Errand) -> Answer:
    value, failure = None, ""
    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            value = getattr(importlib.import_module(errand.module), errand.function)(*errand.arguments)
        except FootfallError as error:
            failure = str(error)
    return Answer(value, failure, output.getvalue(), errors.getvalue())


def _follow_worker(is_done: threading.Event) -> None:
    """Standard input closes when the worker ends, however it does."""
    os.read(0, 1)
    if not is_done.is_set():
        _thread.interrupt_main()
    time.sleep(GRACE)
    os._exit(1)
