"""The folder of a split export. Its list names every file with a digest, by which the next export knows its own."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from ...errors import FootfallError
from ...files import FileSet

LIST = "placements.json"
FORMAT, VERSION = "footfall-placements", 1
LONGEST_NAME = 80  # bytes
_DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # Windows has no files of these names


class Folder:
    def __init__(self, path: Path, files: FileSet) -> None:
        files.make_folder(path)
        self._path, self._files, self._earlier = path, files, _listed(path / LIST)
        self._digests: dict[str, str] = {}
        self._uses: dict[str, int] = {}

    def stem(self, name: str) -> str:
        """Like the name, safe anywhere, and unlike any other in any case. Only those that had a twin have brackets."""
        safe = re.sub(r"[^\w\- ]", "_", name).encode()[:LONGEST_NAME].decode(errors="ignore").strip()
        safe += "_" if not safe or re.fullmatch(_DEVICES, safe, re.IGNORECASE) else ""
        use = self._uses[safe.casefold()] = self._uses.get(safe.casefold(), 0) + 1
        return safe if use == 1 else f"{safe} ({use})"

    def add(self, name: str, data: bytes) -> str:
        if name not in self._digests:
            with self._files.open(self._path / name) as file:
                if (self._path / name).exists() and not self._is_ours(name):
                    raise _in_the_way(self._path / name)
                file.write(data)
            self._digests[name] = _digest(data)
        return name

    def close(self, contents: dict[str, Any]) -> None:
        with self._files.open(self._path / LIST) as file:
            stale = self._earlier.keys() - self._digests.keys()
            self._files.stale += [self._path / name for name in stale if self._is_ours(name)]
            whole = {"format": FORMAT, "version": VERSION, **contents, "files": self._digests}
            file.write(json.dumps(whole, indent=1, ensure_ascii=False).encode())

    def _is_ours(self, name: str) -> bool:
        path = self._path / name
        return name in self._earlier and path.is_file() and _digest(path.read_bytes()) == self._earlier[name]


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _listed(path: Path) -> dict[str, str]:
    try:
        contents = json.loads(path.read_bytes())
        if contents["format"] == FORMAT:
            return {name: digest for name, digest in contents["files"].items() if Path(name).name == name}
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise FootfallError(f'Cannot read "{path}" ({error.strerror}): choose another folder or name') from error
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise _in_the_way(path)


def _in_the_way(path: Path) -> FootfallError:
    return FootfallError(
        f'"{path}" is not as an export left it, so it is not replaced: move it, or choose another name'
    )
