"""Images in a folder beside the file that uses them."""

from pathlib import Path

from ..files import FileSet
from .delivery import Texture


def add_texture(files: FileSet, path: Path, texture: Texture) -> str:
    """Returns where it is, from the folder of `path`."""
    folder = path.with_name(f"{path.stem}_textures")
    files.make_folder(folder)
    with files.open(folder / texture.name) as file:
        file.write(texture.data)
    return f"{folder.name}/{texture.name}"
