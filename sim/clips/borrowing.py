"""A retargeted quadruped's legs. Joints seldom match between breeds, so it is the way of each paw that is borrowed."""

from dataclasses import replace

import numpy as np

from ..jit import Rows
from ..rigs.bending import bend_limbs, overreach
from ..rigs.curves import ramp
from ..rigs.paws import FORE, HIND, Limbs, lower_ends, measure_limbs, measure_paws, own_bones, paws_of
from ..rigs.quaternions import ACROSS, AHEAD, IDENTITY, about, rotate
from ..rigs.skeleton import PELVIS, Skeleton
from .clip import Clip
from .planting import BEARING
from .signals import smoothed
from .trace import PLAN, Trace

LEVELING = 0.08  # s, over which the drop of each end is smoothed
CURLED = 0.4, 1.9  # radians of a paw's pitch, between which the joints above it fold with it
MOST_FOLD = 1.1  # radians


def borrow_paws(clip: Clip, given: Trace, source: Clip) -> Clip:
    """`clip` has the turns of `source` on another skeleton, and the same shifts. `given` is the trace of `source`."""
    ours, theirs = clip.skeleton, source.skeleton
    hips, other_hips = (each.joints[[leg.thigh for leg in each.legs[HIND]]].mean(axis=0) for each in (ours, theirs))
    shifts = clip.shifts + hips - other_hips + given.hips - Trace(clip).hips
    clip = replace(clip, rotations=clip.rotations.astype(np.float32), shifts=shifts)
    sag = (_shoulder_rise(Trace(clip)) - _shoulder_rise(given)) * (1 - given.lying)
    lower_ends(ours, [np.zeros_like(sag), sag], clip.rotations, shifts)
    limbs, feet = measure_limbs(ours), _feet(Trace(clip), given, source)
    _shape_legs(clip, limbs, source, feet)
    excess = overreach(limbs, feet, clip.rotations, shifts)
    drops = [smoothed(excess[:, pair].max(axis=1), LEVELING * clip.rate, clip.is_loop) for pair in (HIND, FORE)]
    lower_ends(ours, drops, clip.rotations, shifts)
    bend_limbs(limbs, feet, clip.rotations, shifts)
    return replace(clip, rotations=clip.rotations.astype(float))


def _shoulder_rise(trace: Trace) -> np.ndarray:
    """(F,) m over where the shoulders are in the neutral stand."""
    shoulders = [leg.thigh for leg in trace.skeleton.legs[FORE]]
    return (trace.joints[:, shoulders, 2] - trace.skeleton.joints[shoulders, 2]).mean(axis=1)


def _tips(skeleton: Skeleton, paws: Rows) -> np.ndarray:
    """(4, 3) m, in the neutral stand."""
    return skeleton.joints[paws["foot"]] * PLAN + np.outer(paws["tip"], AHEAD)


def _feet(trace: Trace, given: Trace, source: Clip) -> Rows:
    """(F, 4) FOOT. Each tip moves as the source's does: over the ground, or with the trunk once the body lies."""
    ours, theirs = trace.skeleton, given.skeleton
    paws, other_paws = measure_paws(ours), measure_paws(theirs)
    tips, other_tips = _tips(ours, paws), _tips(theirs, other_paws)
    turns = given.turns[:, other_paws["foot"]]
    moved = given.joints[:, other_paws["foot"]] + rotate(turns, other_tips - theirs.joints[other_paws["foot"]])
    standing = moved + tips - other_tips
    hanging = moved + trace.carried(np.array([PELVIS]), tips) - given.carried(np.array([PELVIS]), other_tips)
    lying, feet = given.lying[:, None], paws_of(theirs, other_paws, source.rotations, source.shifts)
    ankles = standing + lying[..., None] * (hanging - standing) + rotate(turns, ours.joints[paws["foot"]] - tips)
    feet["x"], feet["y"], feet["z"] = np.moveaxis(ankles, -1, 0)
    feet["load"] = (1 - ramp(moved[..., 2], *BEARING)) * (1 - lying)
    return feet


def _shape_legs(clip: Clip, limbs: Limbs, source: Clip, feet: Rows) -> None:
    """A leg with the joints of the source's takes its pose. Any other folds as its paw curls."""
    others = measure_limbs(source.skeleton)
    for limb in range(len(limbs.tops)):
        own, other = (slice(each.tops[limb], each.paws[limb]) for each in (limbs, others))
        bones, folds = limbs.bones[limb, own], limbs.folds[limb, own]
        clip.rotations[:, own_bones(clip.skeleton, limb)] = IDENTITY
        if np.array_equal(np.sign(folds), np.sign(others.folds[limb, other])):
            clip.rotations[:, bones] = source.rotations[:, others.bones[limb, other]]
        else:
            folded = MOST_FOLD * ramp(-feet["pitch"][:, limb], *CURLED) * (1 - feet["load"][:, limb])
            clip.rotations[:, bones] = about(ACROSS, -np.outer(folded, folds))
