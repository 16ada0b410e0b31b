"""The settings with which Godot imports an export, in the file from which its Import dock reads them."""

from pathlib import Path

from ...sim.errors import FootfallError
from ...sim.files import whole_files

# By default Godot resamples at 30 frames a second and thins the keys, which puts feet centimetres off.
AS_KEYED = """[remap]

importer="scene"
importer_version=1
type="PackedScene"

[params]

animation/fps={rate}
animation/trimming=true
_subresources={{"nodes": {{"PATH:AnimationPlayer": {{"optimizer/enabled": false}}}}}}
"""
UFBX = "fbx/importer=0\n"


def write_godot_imports(place: Path, rate: float) -> tuple[str, ...]:
    """For a file, or the FBX files of a folder. One that exists has the user's choices, and stays. Gives warnings."""
    try:
        with whole_files() as files:
            for path in sorted(place.glob("*.fbx")) if place.is_dir() else [place]:
                if not (beside := path.with_name(f"{path.name}.import")).exists():
                    with files.open(beside) as file:
                        file.write((AS_KEYED.format(rate=rate) + UFBX * (path.suffix.lower() == ".fbx")).encode())
    except FootfallError as error:
        return (f"The export is whole, but lacks its import settings for Godot. {error}",)
    return ()
