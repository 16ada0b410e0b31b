"""`footfall bake --split`: a shot as numbered slices, made side by side."""

import argparse
import re
import shutil
import sys
from pathlib import Path

import bpy

from ..commands import check_output, delivery_given, simulate_if_stale
from ..scene.opening import open_shot, save_blend
from ..sim.errors import FootfallError
from ..sim.files import whole_file
from ..sim.slices import Share, Slice
from ..terminal import drain, warn
from .cluster import check_dask, remove_drafts, site_at, spread
from .errands import Answer, Errand

_MAIN = f"{__name__.rpartition('.farm')[0]}.__main__"


def bake_split(options: argparse.Namespace) -> None:
    check_dask()
    out, is_csv = options.out.absolute(), options.out.suffix.lower() == ".csv"
    check_output(options.shot, options.out, False, options.mode, delivery_given(options))
    scene = open_shot(options.shot, options.scene)
    parts = _parts(options, range(scene.frame_start, scene.frame_end + 1), is_csv)
    digits = max(len(str(len(parts))), 3)
    outs = [out.with_stem(f"{out.stem}_{number:0{digits}}") for number in range(1, len(parts) + 1)]
    for path in outs:
        check_output(options.shot, path, False, options.mode, delivery_given(options))
    with site_at(options.shot, out.parent) as site:
        shot = _simulated(scene, site.shot, site.scratch, options.take)
        outs = [site.scratch / path.name for path in outs] if is_csv else outs
        errands = [_errand(options, shot, path, part) for path, part in zip(outs, parts, strict=True)]
        try:
            answers = drain(spread(errands, site, options.scheduler, options.workers))
        finally:
            remove_drafts(outs)
        _tell(outs, answers, is_csv)
        if is_csv:
            _join(outs, out)
    print(f"Joined {len(outs)} slices in {options.out}" if is_csv else f"Wrote {len(outs)} slices to {out.parent}")
    if not is_csv:
        warn(_leftovers(out, outs))


def _parts(options: argparse.Namespace, whole: range, is_csv: bool) -> list[Slice]:
    """A CSV is in order of frames, so it is always split by them."""
    frames = Slice(options.frames).frames_of(whole)
    if options.split_by == "agents" and not is_csv:
        if options.agents is not None:
            raise FootfallError("--split-by agents chooses the people itself: leave out --agents")
        return [Slice(options.frames, Share(number + 1, options.split)) for number in range(options.split)]
    count = max(min(options.split, len(frames)), 1)
    shares = [Share(number + 1, count) for number in range(count)]
    return [Slice(share if options.frames is None else share.among(frames), options.agents) for share in shares]


def _simulated(scene: bpy.types.Scene, shot: Path, scratch: Path, take: str | None) -> Path:
    """The shot, or if that is stale a copy, so that it is simulated only once."""
    with bpy.context.temp_override(scene=scene):
        before = (text := scene.footfall.simulation) and text.session_uid
        print(drain(simulate_if_stale(scene, take)).summary, flush=True)  # the slices give its warnings
        if take is not None or scene.footfall.simulation.session_uid == before:
            return shot
        save_blend(scratch / shot.name)
    return scratch / shot.name


def _errand(options: argparse.Namespace, shot: Path, out: Path, part: Slice) -> Errand:
    own = {"shot": shot, "out": out, "frames": part.frames, "agents": part.agents}
    alone = dict.fromkeys(("split", "scheduler", "workers"))
    return Errand(_MAIN, "carry_out", (argparse.Namespace(**vars(options) | own | alone),))


def _tell(outs: list[Path], answers: list[Answer], is_csv: bool) -> None:
    for line in dict.fromkeys(line for answer in answers for line in answer.errors.splitlines()):
        print(line, file=sys.stderr)
    for out, answer in zip(outs, answers, strict=True):
        if not is_csv and not answer.failure:
            print(f"{out.name}: {'; '.join(answer.output.splitlines()[1:])}")
    if failed := [(number, answer) for number, answer in enumerate(answers, 1) if answer.failure]:
        numbers = ", ".join(f"{number}/{len(answers)}" for number, _ in failed)
        raise FootfallError(f"These slices failed: {numbers}. {failed[0][1].failure}")


def _leftovers(out: Path, outs: list[Path]) -> tuple[str, ...]:
    """A warning of those of an earlier split into more, which a render of all the files would take in."""
    numbered, stems = rf"{re.escape(out.stem)}_\d{{3,}}({re.escape(out.suffix)})?", {path.stem for path in outs}
    found = (path for path in out.parent.iterdir() if re.fullmatch(numbered, path.name))
    names = sorted(path.name for path in found if stems.isdisjoint((path.stem, path.name)))
    return (f"These are not slices of this bake, and were left as they are: {', '.join(names)}",) if names else ()


def _join(pieces: list[Path], out: Path) -> None:
    with whole_file(out) as file:
        for index, path in enumerate(filter(Path.exists, pieces)):
            with path.open("rb") as piece:
                if index:
                    piece.readline()
                shutil.copyfileobj(piece, file)
