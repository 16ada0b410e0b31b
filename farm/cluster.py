"""Errands on Dask's workers: local processes, or those of a scheduler."""

import hashlib
import importlib.metadata
import importlib.util
import logging
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..sim.errors import FootfallError
from ..sim.files import make_folder
from ..sim.progress import Progress, Work
from .errands import Answer, Errand, perform

LOOPBACK = "127.0.0.1"
PATIENCE = 30  # s to wait for a scheduler, and then for its first worker
_SOURCES = ("*.py", "farm/*.py", "scene/**/*.py", "sim/**/*.py", "sim/**/*.hpts")


class Site(NamedTuple):
    """What a worker must have in common with the command."""

    version: str
    shot: Path
    size: int  # bytes of the shot
    scratch: Path  # a new folder among the results


def check_dask() -> None:
    if not importlib.util.find_spec("distributed"):
        raise FootfallError('Sweeps and split bakes need Dask: install it with pip install ".[blender,farm]"')


@cache
def version() -> str:
    """Slices agree only if the very same code makes them."""
    root, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted((path for pattern in _SOURCES for path in root.glob(pattern)), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())
    blender = next((found.version for found in importlib.metadata.distributions(name="bpy")), "missing")
    return f"Footfall {importlib.metadata.version('footfall')} ({digest.hexdigest()[:8]}) with bpy {blender}"


@contextmanager
def site_at(shot: Path, folder: Path) -> Iterator[Site]:
    make_folder(folder)
    try:
        scratch = tempfile.TemporaryDirectory(prefix=".footfall-", dir=folder.absolute(), ignore_cleanup_errors=True)
    except OSError as error:
        raise FootfallError(f'Cannot write in "{folder}" ({error.strerror}): choose another folder') from error
    with scratch as name:
        Path(name).chmod(folder.stat().st_mode)  # workers may run as another user
        yield Site(version(), shot.absolute(), shot.stat().st_size, Path(name))


def fault_at(site: Site) -> str:
    """On a worker: why it cannot take part, if it cannot."""
    if version() != site.version:
        return f"runs {version()}, and this command {site.version}: install the same on every machine"
    if not (site.shot.is_file() and site.shot.stat().st_size == site.size):
        return f'does not see "{site.shot}": put it on shared storage, at the same path on every machine'
    if not os.access(site.scratch, os.W_OK):
        return f'cannot write in "{site.scratch.parent}": use shared storage, at the same path on every machine'
    return ""


def spread(errands: Sequence[Errand], site: Site, scheduler: str | None, workers: int | None) -> Work[list[Answer]]:
    """An answer for each errand. Dask gives those of a worker that dies to another."""
    from distributed import KilledWorker, as_completed

    yield Progress(0, "Finding workers")
    answers: dict[int, Answer] = {}
    with _client(scheduler, min(workers or os.cpu_count() or 1, len(errands))) as client:
        _check_workers(client, site)
        futures = {client.submit(_perform_at, site, errand, pure=False): at for at, errand in enumerate(errands)}
        for future in as_completed(futures, loop=client.loop):
            try:
                answers[futures[future]] = future.result()
            except KilledWorker:
                answers[futures[future]] = Answer(failure="Every worker that tried it died")
            except Exception as error:  # whatever went wrong far away, the other answers count
                answers[futures[future]] = Answer(failure=f"Dask gave it up ({type(error).__name__}: {error})")
            yield Progress(len(answers) / len(errands), f"{len(answers)} of {len(errands)} are done")
    return [answers[index] for index in range(len(errands))]


def remove_drafts(outs: Sequence[Path]) -> None:
    """Those that a killed process left, of some files and of the files and folders that go with them."""
    stems = tuple(out.stem for out in outs)
    for path in outs[0].parent.iterdir():
        if path.name.removeprefix(".").startswith(stems):
            found = [path, *path.rglob(".*.part")] if path.is_dir() else [path]
            for draft in (each for each in found if each.name.startswith(".") and each.suffix in (".part", ".part@")):
                if draft.is_dir():
                    shutil.rmtree(draft, ignore_errors=True)
                else:
                    draft.unlink(missing_ok=True)


def _perform_at(site: Site, errand: Errand) -> Answer:
    """A worker may have joined since all were checked."""
    return Answer(failure=f"A worker {fault}") if (fault := fault_at(site)) else perform(errand)


def _check_workers(client: Any, site: Site) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError as error:
        raise FootfallError(f"The scheduler has had no worker for {PATIENCE} s: start some with dask worker") from error
    for address, fault in client.run(fault_at, site, on_error="return").items():
        if isinstance(fault, Exception) and not isinstance(fault, OSError):  # Dask itself deals with one that has died
            raise FootfallError(f"The worker {address} cannot run Footfall ({fault}): install {site.version} there")
        if fault and isinstance(fault, str):
            raise FootfallError(f"The worker {address} {fault}")


@contextmanager
def _client(scheduler: str | None, workers: int) -> Iterator[Any]:
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        if scheduler is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            status_port = f"{LOOPBACK}:0"  # Dask serves its state on one even with no dashboard
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host=LOOPBACK,
                dashboard_address=None,
                scheduler_kwargs={"dashboard": False, "dashboard_address": status_port},
                memory_limit=0,
                local_directory=folder,
                silence_logs=logging.CRITICAL,
            )
            scheduler = stack.enter_context(cluster).scheduler_address
        try:
            client = Client(scheduler, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            raise FootfallError(f'Cannot reach a scheduler at "{scheduler}" ({error}): check the address') from error
        yield stack.enter_context(client)
