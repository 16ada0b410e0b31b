"""USD files. USD writes only to paths, so it does so in a scratch folder, from which the file is moved."""

import shutil
import struct
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pxr import Sdf, Tf

from ....sim.errors import FootfallError
from ....sim.export.delivery import Delivery, Texture
from ....sim.export.textures import add_texture
from ....sim.files import whole_files
from ....sim.progress import Progress, Work
from .stage import fill

PACKAGE, PACKED = ".usdz", "crowd.usdc"
ALIGNMENT = 64  # bytes, of each file in a package
ENTRY_BYTES, PADDING = 34, 0x1986  # a zip entry's header with that of one extra field, and that field's code
MOST_PACKED = 2**31 - 2**20  # bytes: USD reads no Zip64, without which Python packs no more


def write_usd(path: Path, delivery: Delivery, instanceable: bool = False) -> Work[None]:
    """Textures go into a folder beside the file, or into a .usdz itself."""
    suffix, layer = path.suffix.lower(), Sdf.Layer.CreateAnonymous(".usdc")
    with _scratch(path) as folder, whole_files() as files:
        place_of = partial(_put_in, folder) if suffix == PACKAGE else partial(add_texture, files, path)
        yield from fill(layer, delivery, place_of, instanceable)
        yield Progress(1, "Saving the file")
        draft = folder / (PACKED if suffix == PACKAGE else f"crowd{suffix}")
        layer.Export(str(draft))
        if suffix == PACKAGE:
            with files.open(path) as file:
                _pack(file, [draft, *sorted(set(folder.iterdir()) - {draft})])
        else:
            files.drafts[path] = draft


def _pack(file: BinaryIO, paths: list[Path]) -> None:
    """USD's own packer says nothing of a full disk. The first file is the one that readers open."""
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
        with TemporaryDirectory(prefix=".footfall", dir=path.parent) as folder:
            yield Path(folder)
    except (OSError, Tf.ErrorException) as error:
        cause = error.strerror if isinstance(error, OSError) else error.args[0].commentary
        raise FootfallError(f'Cannot write "{path}" ({cause}): choose another folder or name') from error


def _put_in(folder: Path, texture: Texture) -> str:
    (folder / texture.name).write_bytes(texture.data)
    return texture.name
