"""USD files. Text and packages are made from a binary file in a scratch folder."""

import shutil
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from ....sim.errors import FootfallError
from ....sim.export.delivery import Delivery, Texture
from ....sim.export.textures import add_texture
from ....sim.export.usd.crate import crate_in
from ....sim.export.usd.stage import fill
from ....sim.files import whole_file, whole_files
from ....sim.progress import Progress, Work

BINARY, TEXT = "crowd.usdc", "crowd.usda"
ALIGNMENT = 64  # bytes, of each file in a package
ENTRY_BYTES, PADDING = 34, 0x1986  # a zip entry's header with that of one extra field, and that field's code
MOST_PACKED = 2**31 - 2**20  # bytes: USD reads no Zip64, without which Python packs no more


def write_usd(path: Path, delivery: Delivery, instanceable: bool = False) -> Work[None]:
    """Textures go into a folder beside the file, or into a .usdz itself."""
    write = {".usda": _write_text, ".usdz": _write_package}.get(path.suffix.lower(), _write_binary)
    return write(path, delivery, instanceable)


def _write_binary(path: Path, delivery: Delivery, instanceable: bool) -> Work[None]:
    with whole_files() as files, files.open(path) as file, crate_in(file) as crate:
        yield from fill(crate, delivery, partial(add_texture, files, path), instanceable)


def _write_text(path: Path, delivery: Delivery, instanceable: bool) -> Work[None]:
    from .text import convert  # not every Blender has pxr

    with _scratch(path) as folder, whole_files() as files:
        with (folder / BINARY).open("wb") as file, crate_in(file) as crate:
            yield from fill(crate, delivery, partial(add_texture, files, path), instanceable)
        yield Progress(1, "Saving the file")
        convert(folder / BINARY, folder / TEXT)
        files.drafts[path] = folder / TEXT


def _write_package(path: Path, delivery: Delivery, instanceable: bool) -> Work[None]:
    with _scratch(path) as folder:
        with (folder / BINARY).open("wb") as file, crate_in(file) as crate:
            yield from fill(crate, delivery, partial(_put_in, folder), instanceable)
        yield Progress(1, "Saving the file")
        with whole_file(path) as package:
            _pack(package, [folder / BINARY, *sorted(set(folder.iterdir()) - {folder / BINARY})])


def _pack(file: BinaryIO, paths: list[Path]) -> None:
    """The first file is the one that readers open."""
    if sum(path.stat().st_size for path in paths) > MOST_PACKED:
        raise FootfallError("This crowd needs more than the 2.1 GB of a .usdz: export it as .usdc")
    with zipfile.ZipFile(file, "w", allowZip64=False) as package:
        for path in paths:
            entry = zipfile.ZipInfo(path.name)
            padding = -(file.tell() + ENTRY_BYTES + len(path.name.encode())) % ALIGNMENT
            entry.extra = struct.pack("<HH", PADDING, padding) + bytes(padding)
            with path.open("rb") as source, package.open(entry, "w") as target:
                shutil.copyfileobj(source, target)


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=f".{path.name}.", suffix=".part", dir=path.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise FootfallError(f'Cannot write "{path}" ({error.strerror}): choose another folder or name') from error


def _put_in(folder: Path, texture: Texture) -> str:
    (folder / texture.name).write_bytes(texture.data)
    return texture.name
