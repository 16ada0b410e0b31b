"""Where compiled kernels are kept between runs. Importing this does not import numba."""

import functools
import hashlib
import os
import re
import shutil
import time
from pathlib import Path

UNUSED_SECONDS = 14 * 24 * 3600

# Parsing the sources for their imports would add over a second to the first job of every process.
_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_root = Path(os.environ.get("FOOTFALL_CACHE") or Path.home() / ".cache" / "footfall") / "kernels"


def keep_under(folder: str) -> None:
    """Keep the kernels of modules imported from now on under this folder."""
    global _root
    _root = Path(folder) / "kernels"


@functools.cache
def folder_for(module: str, source: Path) -> Path:
    """A folder named by a module and every source that it imports.

    numba compares only the file that defines a kernel, so it would load stale code after a helper changed elsewhere.
    """
    digest = hashlib.sha256(module.encode())
    for path in sorted(sources_beneath(source)):
        digest.update(path.read_bytes())
    folder = _root / digest.hexdigest()[:16]
    if not folder.exists():
        _prune()
        folder.mkdir(parents=True, exist_ok=True)
    os.utime(folder)
    return folder


def sources_beneath(source: Path) -> set[Path]:
    """A file and all that it reaches through relative imports."""
    found, waiting = {source}, [source]
    while waiting:
        new = _imports(waiting.pop()) - found
        found |= new
        waiting += new
    return found


@functools.cache
def _imports(source: Path) -> set[Path]:
    candidates = []
    for dots, module, names in _IMPORT.findall(source.read_text("utf-8")):
        base = source.parents[len(dots) - 1].joinpath(*module.split("."))
        candidates += [base.with_suffix(".py"), base / "__init__.py"]
        candidates += [base / f"{name}.py" for name in re.findall(r"\w+", names) if base.is_dir()]
    return {path for path in candidates if path.is_file()}


def _prune() -> None:
    for folder in _root.glob("*"):
        if time.time() - folder.stat().st_mtime > UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
