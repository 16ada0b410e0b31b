"""The command line. Exit status: 0 when done, 1 for a problem with the scene or a file, 2 for wrong arguments."""

import argparse
import importlib.metadata
import importlib.util
import sys
from pathlib import Path

from .demos import NAMES
from .sim.errors import FootfallError
from .sim.settings import CrowdSettings

INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="footfall", description="Author and bake crowd animation")
    root.add_argument("--version", action="version", version=importlib.metadata.version("footfall"))
    commands = root.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="build, simulate, bake and render a demo scene")
    demo.add_argument("name", choices=NAMES)
    demo.add_argument("--out", type=Path, required=True, metavar="DIR", help="for NAME.blend, NAME.png and tracks.csv")
    seed = next(about for name, _, about in CrowdSettings.described() if name == "seed")
    demo.add_argument("--seed", type=int, default=CrowdSettings.seed, metavar="N", help=seed.description.lower())
    bake = commands.add_parser("bake", help="bake or export a file's crowds, simulating first if that is stale")
    bake.add_argument("shot", type=Path, metavar="SHOT.blend")
    bake.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .blend or a .csv")
    bake.add_argument("--scene", metavar="NAME", help="default: the scene that was open when the file was saved")
    bake.add_argument("--overwrite", action="store_true", help="allow --out to be SHOT.blend itself")
    return root


def main(arguments: list[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    if not (importlib.util.find_spec("bpy") and importlib.util.find_spec("rich")):
        print(
            'footfall: install the command line with pip install ".[blender]", on Python 3.11 or 3.13', file=sys.stderr
        )
        return 1
    from . import commands, register, unregister

    register()
    try:
        if options.command == "demo":
            commands.demo(options.name, options.out, options.seed)
        else:
            commands.bake(options.shot, options.out, options.scene, options.overwrite)
    except FootfallError as error:
        print(f"footfall: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        unregister()  # bpy 4.5 hangs at exit while an operator is registered
    return 0


if __name__ == "__main__":
    sys.exit(main())
