"""The keyframe bake: an armature, an Action and meshes for each agent, which play with no add-on."""

import time

import numpy as np

from ...sim.errors import FootfallError
from ...sim.progress import Progress, Work
from .baked import bake_bytes, note_keys, remove_bake
from .company import Company
from .memory import free_bytes
from .props import Props
from .staging import Staging

SLICE_SECONDS = 0.2
GIGABYTE = 1e9


def bake_keyframes(company: Company) -> Work[int]:
    """Replace the scene's bake, and return the number of armatures.

    Nothing that was in the file changes before the last step, so work that is dropped or fails leaves no trace.
    """
    company = company.without_heroes()
    _check_memory(company)
    recording, (start, end), staging = company.recording, company.span, Staging()
    try:
        models, outfits = yield from company.prepare(staging)
        props, deadline = Props(company.scene, staging, recording), time.monotonic() + SLICE_SECONDS
        for done, life in enumerate(company):
            if time.monotonic() > deadline:
                progress = Progress(done / len(company), f"Baking person {done + 1} of {len(company)}")
                yield from staging.paused(progress)
                deadline = time.monotonic() + SLICE_SECONDS
            (row, first, last), frames = life, company.keyed_frames(life)
            model, name = models[recording.agents["character"][row]], company.name(row)
            poses = company.poses(model.character, row, frames)
            company.label(model.add_person(name, outfits[row], poses, frames, company.unit, company.home(row)), row)
            if (first, last) != company.span:
                staging.limit_life(first if first > start else None, last if last < end else None)
            for carried in poses.props:
                props.add(name, carried, frames, comes=first > start, goes=last < end)
        if len(company):
            props.add_leftovers(name, start)
        for prop in props.passages:
            if time.monotonic() > deadline:
                yield from staging.paused(Progress(1, "Baking the props"))
                deadline = time.monotonic() + SLICE_SECONDS
            props.join(prop)
        if len(company):
            staging.commit(company.scene)
            props.hide_originals(company.scene)
            kept, dropped = np.sum([(model.keys_kept, model.keys_dropped) for model in models.values()], axis=0)
            note_keys(company.scene, int(kept), int(dropped))
        else:
            remove_bake(company.scene)
    finally:
        staging.discard()
    return len(company)


def _check_memory(company: Company) -> None:
    scene, free = company.scene, free_bytes()
    if (needed := bake_bytes(scene, company.recording, company.lives)) > free:
        frames = company.span[1] - company.span[0] + 1
        raise FootfallError(
            f'Baking {len(company):,} people over {frames:,} frames of "{scene.name}" needs {needed / GIGABYTE:.1f} GB '
            f"of memory, and {free / GIGABYTE:.1f} GB is free: use fewer people or a shorter frame range"
        )
