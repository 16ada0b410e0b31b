"""USD files. USD writes only to paths, so it does so in a scratch folder, from which the file is copied whole."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pxr import Sdf, Tf, UsdUtils

from ....sim.errors import FootfallError
from ....sim.export.delivery import Delivery, Texture
from ....sim.export.textures import add_texture
from ....sim.files import whole_files
from ....sim.progress import Progress, Work
from .stage import fill

PACKAGE = ".usdz"
COPIED = 2**20  # bytes at a time


def write_usd(path: Path, delivery: Delivery, instanceable: bool = False) -> Work[None]:
    """Textures go into a folder beside the file, or into a .usdz itself."""
    suffix, layer = path.suffix.lower(), Sdf.Layer.CreateAnonymous(".usdc")
    with whole_files() as files, files.open(path) as file, _scratch(path) as folder:
        place_of = partial(_put_in, folder) if suffix == PACKAGE else partial(add_texture, files, path)
        yield from fill(layer, delivery, place_of, instanceable)
        yield Progress(1, "Saving the file")
        draft = folder / f"crowd{suffix}"
        if suffix == PACKAGE:
            layer.Export(str(draft.with_suffix(".usdc")))
            UsdUtils.CreateNewUsdzPackage(str(draft.with_suffix(".usdc")), str(draft))
        else:
            layer.Export(str(draft))
        _copy(draft, file)


@contextmanager
def _scratch(path: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=".footfall", dir=path.parent) as folder:
            yield Path(folder)
    except Tf.ErrorException as error:
        cause = error.args[0].commentary
        raise FootfallError(f'Cannot write "{path}" ({cause}): choose another folder or name') from error


def _put_in(folder: Path, texture: Texture) -> str:
    (folder / texture.name).write_bytes(texture.data)
    return texture.name


def _copy(draft: Path, file: BinaryIO) -> None:
    with draft.open("rb") as source:
        shutil.copyfileobj(source, file, COPIED)
