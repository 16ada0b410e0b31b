"""The command line. Exit status: 0 when done, 1 for a problem with the scene or a file, 2 for wrong arguments.

For `check`, 1 means that the level fails, so every other problem is 2.
"""

import argparse
import importlib.metadata
import importlib.util
import re
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .demos import ABOUT
from .exiting import leave
from .scene.export.floor_file import FORMATS
from .sim.bake_settings import MODES
from .sim.crowd_settings import CrowdSettings
from .sim.delivery_settings import DeliverySettings
from .sim.errors import FootfallError
from .sim.measure_settings import CAUTION
from .sim.mind_settings import PLANNERS, SELECT
from .sim.slices import Slice, parse_agents, parse_frames, parse_numbers

INTERRUPTED = 130
MOST_PARTS = 10_000  # slices or workers
_TAKE = "use this take, with its edits; default: what was shown when the file was saved"


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(prog="footfall", description="Author and bake crowd animation")
    root.add_argument("--version", action="version", version=importlib.metadata.version("footfall"))
    commands = root.add_subparsers(dest="command", required=True)
    demo = commands.add_parser("demo", help="build, simulate, bake and render a demo scene")
    demo.add_argument("name", choices=list(ABOUT))
    demo.add_argument("--out", type=Path, required=True, metavar="DIR", help="for NAME.blend, NAME.png and tracks.csv")
    seed = next(about for name, _, about in CrowdSettings.described() if name == "seed")
    demo.add_argument("--seed", type=int, default=CrowdSettings.seed, metavar="N", help=seed.description.lower())
    demo.add_argument("--character", type=Path, metavar="FILE", help="for pasture: a .glb or .fbx of your quadruped")
    _add_bake(commands.add_parser("bake", help="bake or export a file's crowds, simulating first if that is stale"))
    _add_sweep(commands.add_parser("sweep", help="try seeds and settings, with a table and a contact sheet"))
    _add_measure(commands.add_parser("measure", help="plot and tabulate a file's crowds, simulating first if stale"))
    _add_check(commands.add_parser("check", help="try every source against every goal, for each body profile"))
    _add_floor(commands.add_parser("floor", help="export a level's floor as a navigation mesh"))
    _add_plan(commands.add_parser("plan", help="print the actions that reach a goal in a BCOOL world"))
    return root


def _add_bake(bake: argparse.ArgumentParser) -> None:
    bake.add_argument("shot", type=Path, metavar="SHOT.blend")
    bake.add_argument("--out", type=Path, required=True, metavar="FILE", help="a .blend, a .csv or an engine's file")
    bake.add_argument("--scene", metavar="NAME", help="default: the scene that was open when the file was saved")
    bake.add_argument("--take", metavar="NAME", help=_TAKE)
    bake.add_argument("--overwrite", action="store_true", help="allow --out to be SHOT.blend itself")
    modes = [mode for mode, *_ in MODES]
    bake.add_argument("--mode", type=str.upper, choices=modes, help="the form of a .blend; default: the scene's own")
    frames, agents = _typed(parse_frames), _typed(parse_agents)
    bake.add_argument("--frames", type=frames, metavar="A-B|K/N", help="only these frames, or share K of N, from 1")
    bake.add_argument("--agents", type=agents, metavar="A-B,C|K/N", help="only these people, or share K of N")
    bake.add_argument("--split", type=_count, metavar="N", help="write N numbered slices side by side; a CSV is joined")
    bake.add_argument("--split-by", choices=("frames", "agents"), help="default: frames")
    _add_workers(bake)
    _add_delivery(bake.add_argument_group("an engine's file", "Each default is the scene's own."))


def _add_delivery(group: Any) -> None:
    for name, default, about in DeliverySettings.described():
        kind: dict[str, Any] = {"type": type(default), "metavar": "METRES" if about.unit else "N"}
        if about.choices:
            kind = {"type": lambda text: text.upper().replace("-", "_"), "choices": [key for key, *_ in about.choices]}
        elif isinstance(default, bool):
            kind = {"action": argparse.BooleanOptionalAction}
        group.add_argument(f"--{name.replace('_', '-')}", help=about.description, **kind)


def _add_sweep(sweep: argparse.ArgumentParser) -> None:
    sweep.add_argument("shot", type=Path, metavar="SHOT.blend")
    sweep.add_argument("--out", type=Path, metavar="DIR", help="for sweep.csv, sweep.png and a .blend of each run")
    sweep.add_argument("--scene", metavar="NAME", help="default: the scene that was open when the file was saved")
    sweep.add_argument("--seeds", type=_typed(parse_numbers), metavar="A-B,C", help="each is given to every crowd")
    sweep.add_argument("--set", type=_setting, action="append", default=[], metavar="NAME=V1,V2", help="(repeatable)")
    sweep.add_argument("--list", action="store_true", help="print the names and values of the shot's settings, and end")
    sweep.add_argument("--frame", type=int, metavar="N", help="the frame of the pictures; default: the middle one")
    sweep.add_argument("--camera", action="store_true", help="render through the scene's camera, in place of plans")
    sweep.add_argument("--overwrite", action="store_true", help="replace the runs of an earlier sweep in DIR")
    _add_workers(sweep)


def _add_workers(command: argparse.ArgumentParser) -> None:
    either = command.add_mutually_exclusive_group()
    either.add_argument("--workers", type=_count, metavar="N", help="local processes; default: one for each core")
    either.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster whose workers share this storage")


def _count(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_PARTS):
        raise argparse.ArgumentTypeError(f"use a whole number from 1 to {MOST_PARTS:,}")
    return int(text)


def _setting(text: str) -> tuple[str, list[str]]:
    name, _, values = text.rpartition("=")
    if not (name and values):
        raise argparse.ArgumentTypeError(f'"{text}" needs a name and values, such as count=50,100')
    return name.strip(), [value.strip() for value in values.split(",")]


def _typed(parse: Callable[[str], object]) -> Callable[[str], object]:
    def parsed(text: str) -> object:
        try:
            return parse(text)
        except FootfallError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parsed


def _add_measure(measure: argparse.ArgumentParser) -> None:
    measure.epilog = f"{CAUTION}."
    measure.add_argument("shot", type=Path, metavar="SHOT.blend")
    measure.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the PNG and CSV files")
    measure.add_argument("--scene", metavar="NAME", help="default: the scene that was open when the file was saved")
    measure.add_argument("--take", metavar="NAME", help=_TAKE)
    measure.add_argument("--no-pedpy", action="store_true", help="leave out the trajectories and areas in DIR/pedpy")


def _add_check(check: argparse.ArgumentParser) -> None:
    check.epilog = "Exit status: 0 when all routes pass, 1 when one fails or a link is broken, 2 for bad input."
    _add_level(check)
    _add_repeatable(
        check,
        "NAME",
        ("source", "an object's name, a pattern such as 'Door*', or x,y,z in metres with Z up"),
        ("goal", "as --source"),
        ("profile", "a profile of the file, or Adult, Child, Wheelchair or Horse; default: all of the file's"),
    )
    check.add_argument("--no-crowds", action="store_true", help="leave out the sources and goals of the file's crowds")
    check.add_argument("--report", type=Path, metavar="FILE", help="write a .json, or a JUnit .xml")


def _add_floor(floor: argparse.ArgumentParser) -> None:
    _add_level(floor)
    floor.add_argument("--out", type=Path, required=True, metavar="FILE", help=f"ends in {', '.join(FORMATS)}")
    floor.add_argument("--profile", nargs=1, metavar="NAME", help="default: the file's active one, or Adult")
    floor.add_argument("--radius", type=float, metavar="METRES", help="default: the profile's")
    floor.add_argument("--error", type=float, metavar="METRES", help="farthest that the mesh may be from even ground")
    floor.set_defaults(no_crowds=False)


def _add_plan(plan: argparse.ArgumentParser) -> None:
    plan.epilog = "FACTS is a list as in a precondition, such as 'at(ann, hall), !cup.empty'."
    plan.add_argument("classes", type=Path, metavar="CLASSES", help="a text of classes, relations and their actions")
    plan.add_argument("world", type=Path, metavar="WORLD", help="a text of instances, and of the facts that hold")
    plan.add_argument("--goal", required=True, metavar="FACTS", help="to bring about together, or a personality")
    planners = [key.lower() for key, *_ in PLANNERS]
    meaning = "ordered selection, with GOAP where it gives up (the default), or GOAP's plan of least cost"
    plan.add_argument("--planner", type=str.lower, choices=planners, default=SELECT.lower(), help=meaning)
    _add_repeatable(
        plan,
        "FACTS",
        ("avoid", "never to bring about together"),
        ("maintain", "to bring about first, and never undo"),
        ("unknown", "not known at the start; a class's name stands for each of its instances"),
    )
    plan.add_argument(
        "--ranks", action="store_true", help="add the goal's rank, or the cost that is left, to each line"
    )
    plan.add_argument(
        "--compare-costs",
        action="store_true",
        help="in place of a plan, report GOAP's plans in random situations, with the costs and with all at 1",
    )
    plan.add_argument("--me", metavar="INSTANCE", help="whom the name me stands for, as in a personality")
    plan.add_argument("--built-in", action="store_true", help="read the built-in classes before CLASSES")


def _add_level(command: argparse.ArgumentParser) -> None:
    """A level, and how it is read."""
    command.add_argument("file", type=Path, metavar="FILE", help="a .blend, .glb, .gltf, .fbx or .obj")
    _add_repeatable(
        command,
        "PATTERN",
        ("ignore", "objects or collections that people walk through"),
        ("obstacle", "those that are never walked on, however low"),
        ("floor", "those that are floor whichever way they face"),
    )
    command.add_argument("--drops", action="store_true", help="generate drop links at ledges")
    command.add_argument("--jumps", action="store_true", help="generate jump links over gaps")
    command.add_argument("--scale", type=float, metavar="METRES", help="length of one unit: 0.01 for centimetres")
    command.add_argument("--up", type=str.upper, choices=("Y", "Z"), help="the axis that is up in an .obj; default: Y")
    command.add_argument("--scene", metavar="NAME", help="default: the scene that was open when the file was saved")


def _add_repeatable(command: argparse.ArgumentParser, metavar: str, *options: tuple[str, str]) -> None:
    for name, meaning in options:
        command.add_argument(f"--{name}", action="append", default=[], metavar=metavar, help=f"{meaning} (repeatable)")


def main(arguments: list[str] | None = None) -> int:
    # argparse takes a point such as -3,0,0 or frames such as -5-20 for an option, unless it holds a space.
    words = [f" {word}" if re.match(r"-[\d.]+[,-]", word) else word for word in arguments or sys.argv[1:]]
    options = parser().parse_args(words)
    if options.command == "bake" and not options.split and (options.scheduler or options.workers or options.split_by):
        parser().error("--scheduler, --workers and --split-by are for a bake with --split N")
    if options.command == "demo" and options.character and options.name != "pasture":
        parser().error("--character is for the pasture demo")
    mistake = 2 if options.command == "check" else 1
    if options.command == "plan":
        from .plan_command import plan

        return _reporting(lambda: plan(options), mistake)
    if not (importlib.util.find_spec("bpy") and importlib.util.find_spec("rich")):
        print(
            'footfall: install the command line with pip install ".[blender]", on Python 3.11 or 3.13', file=sys.stderr
        )
        return mistake
    from . import register, unregister

    register()
    try:
        return _reporting(lambda: carry_out(options), mistake)
    finally:
        unregister()  # bpy 4.5 hangs at exit while an operator is registered


def _reporting(command: Callable[[], int | None], mistake: int) -> int:
    try:
        return command() or 0
    except FootfallError as error:
        print(f"footfall: {error}", file=sys.stderr)
        return mistake
    except KeyboardInterrupt:
        return INTERRUPTED


def carry_out(options: argparse.Namespace) -> int:
    from . import commands

    if options.command == "check":
        return 0 if commands.check(options) else 1
    if options.command == "demo":
        commands.demo(options.name, options.out, options.seed, options.character)
    elif options.command == "measure":
        commands.measure(options.shot, options.out, options.scene, not options.no_pedpy, options.take)
    elif options.command == "floor":
        commands.floor(options)
    elif options.command == "sweep":
        from .farm.sweeping import sweep

        sweep(options)
    elif options.split:
        from .farm.splitting import bake_split

        bake_split(options)
    else:
        part, given = Slice(options.frames, options.agents), commands.delivery_given(options)
        commands.bake(
            options.shot, options.out, options.scene, options.overwrite, part, options.mode, options.take, **given
        )
    return 0


def run() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a job that is stopped removes its drafts
    leave(main())


if __name__ == "__main__":
    run()
