"""How much more memory this process can take."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

PROC, CGROUPS = Path("/proc"), Path("/sys/fs/cgroup")
# The folder under CGROUPS, the files with the cap and the use, and the figure for what can be reclaimed.
CGROUP_V2 = ("", "memory.max", "memory.current", "inactive_file")
CGROUP_V1 = ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")


def free_bytes() -> int:
    """The least that the machine, a container and a ulimit leave."""
    if sys.platform == "win32":
        return _windows()
    return max(min([_machine(), *_containers(), *_ulimits()]), 0)


def _machine() -> int:
    """Where the system does not say what is available, as on macOS, which compresses and swaps: all of it."""
    available = _figures(PROC / "meminfo").get("MemAvailable")
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if available is None else available


def _containers() -> Iterator[int]:
    for line in _text(PROC / "self" / "cgroup").splitlines():
        _, controllers, group = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        root, cap, use, reclaimable = CGROUP_V1 if controllers else CGROUP_V2
        own = Path(group.lstrip("/"))
        for folder in (CGROUPS / root / level for level in (own, *own.parents)):
            with suppress(ValueError):  # no such file, or a cap of "max"
                left = int(_text(folder / cap)) - int(_text(folder / use))
                yield left + _figures(folder / "memory.stat").get(reclaimable, 0)


def _ulimits() -> Iterator[int]:
    import resource  # Windows has none

    used = _figures(PROC / "self" / "status")
    for kind, figure in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
        cap, _ = resource.getrlimit(kind)
        if cap != resource.RLIM_INFINITY:
            yield cap - used.get(figure, 0)


def _windows() -> int:
    class Status(ctypes.Structure):  # MEMORYSTATUSEX
        _fields_ = (
            *((name, ctypes.c_uint32) for name in ("length", "load")),
            *((name, ctypes.c_uint64) for name in ("physical", "free_physical", "commit", "free_commit")),
            *((name, ctypes.c_uint64) for name in ("virtual", "free_virtual", "extended")),
        )

    status = Status(length=ctypes.sizeof(Status))
    if not ctypes.windll.kernel32.GlobalMemoryStatusEx(ctypes.byref(status)):  # type: ignore[attr-defined]
        return sys.maxsize
    return min(status.physical, status.free_commit)


def _figures(path: Path) -> dict[str, int]:
    """Bytes by name, from lines such as "MemAvailable: 12 kB" and "inactive_file 4096"."""
    lines = (line.split() for line in _text(path).splitlines())
    return {
        words[0].rstrip(":"): int(words[1]) * (1024 if words[-1] == "kB" else 1)
        for words in lines
        if len(words) > 1 and words[1].isdigit()
    }


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
