"""Files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import FootfallError


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends well."""
    draft = _beside(path, "part")
    with _writing(path):
        file = draft.open("wb")
        try:
            with file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


class FileSet:
    """The drafts of `whole_files`."""

    def __init__(self, undoing: ExitStack) -> None:
        self.drafts: dict[Path, Path] = {}
        self.stale: list[Path] = []  # earlier files, to be deleted when the drafts take their places
        self._undoing = undoing

    def make_folder(self, folder: Path) -> None:
        """In one that exists."""
        with _writing(folder):
            if not folder.is_dir():
                folder.mkdir()
                self._undoing.callback(_remove_if_empty, folder)

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        draft = _beside(path, "part")
        with _writing(path), draft.open("wb") as file:
            self.drafts[path] = draft
            self._undoing.callback(draft.unlink, missing_ok=True)
            yield file


@contextmanager
def whole_files() -> Iterator[FileSet]:
    """Files that all take their places, in the order in which they were opened, only when the block ends well."""
    with ExitStack() as undoing:
        files = FileSet(undoing)
        yield files
        earlier = [path for path in dict.fromkeys([*files.drafts, *files.stale]) if path.is_file()]
        for path in reversed(earlier):
            _move(path, _beside(path, "old"), undoing, path)
        for path, draft in files.drafts.items():
            _move(draft, path, undoing, path)
        undoing.pop_all()
    for path in earlier:
        _beside(path, "old").unlink()


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FootfallError(f'Cannot make the folder "{folder}" ({error.strerror}): choose another') from error


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.{ending}")


def _move(source: Path, target: Path, undoing: ExitStack, named: Path) -> None:
    with _writing(named):
        source.replace(target)
    undoing.callback(target.replace, source)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FootfallError(f'Cannot write "{path}" ({error.strerror}): choose another folder or name') from error
