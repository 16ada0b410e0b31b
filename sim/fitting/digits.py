"""The thumb and fingers of a hand."""

import numpy as np

from ..rigs.rig import angle_between, length, square_to, unit
from .tree import Tree

PALM = 0.5  # a bone that starts within this share of the way from the wrist to the next joint lies in the palm
PROP = 1.8  # one bone that reaches this many times as far as any digit with joints is a thing that the hand holds
SPLAYED = np.radians(20)  # a thumb points at least this far from the fingers


def digits_of(tree: Tree, roots: list[int], wrist: np.ndarray) -> list[list[int]]:
    """The chains under `roots` that no other shares. A bone that only holds a prop or marks an end is no digit."""
    is_skinned = any(tree.is_skinned(bone) for root in roots for bone in tree.above(root))

    def is_flesh(bone: int) -> bool:
        if tree.rig.is_bare:
            return not tree.hinted([bone], "end")
        return tree.is_skinned(bone) or not is_skinned or bool(tree.children[bone]) or _is_joint_of_digit(tree, bone)

    chains, waiting = [], [[root] for root in roots if is_flesh(root)]
    for chain in waiting:
        while len(onward := [child for child in tree.children[chain[-1]] if is_flesh(child)]) == 1:
            chain.append(onward[0])
        waiting.extend([child] for child in onward)
        if not onward:
            chains.append(chain)
    reaches = [length(tree.end(chain[-1]) - wrist) for chain in chains]
    jointed = max((reach for chain, reach in zip(chains, reaches, strict=True) if chain[1:]), default=np.inf)
    most = max((reach for reach in reaches if reach <= PROP * jointed), default=0)
    return [chain for chain, reach in zip(chains, reaches, strict=True) if 0.25 * most < reach <= most]


def thumb_among(tree: Tree, digits: list[list[int]], wrist: np.ndarray) -> list[int]:
    """The digit that starts nearest the wrist and points farthest from the others, or none."""
    if len(digits) < 2:
        return next((digit for digit in digits if tree.hinted(digit, "thumb")), [])
    tips = np.array([tree.end(digit[-1]) for digit in digits]) - wrist

    def oddness(index: int) -> float:
        others = np.delete(tips, index, axis=0).mean(axis=0)
        own = tips[index] + wrist - tree.heads[digits[index][0]]
        shortness = 1 - tips[index] @ unit(others) / length(others)
        return angle_between(own, others) + shortness + SPLAYED * tree.hinted(digits[index], "thumb")

    odd = max(range(len(digits)), key=oddness)
    return digits[odd] if oddness(odd) > SPLAYED else []


def fingers_among(tree: Tree, digits: list[list[int]], thumb: list[int], wrist: np.ndarray) -> list[list[int]]:
    """From the thumb's side on, each from its knuckle. One bone alone is the rest of the hand."""
    fingers = [_from_knuckle(tree, digit, wrist) for digit in digits if digit != thumb]
    if not fingers or sum(map(len, digits)) == 1:
        return []
    if not thumb:
        return fingers
    knuckles = tree.heads[[finger[0] for finger in fingers]]
    side = square_to(tree.end(thumb[-1]) - knuckles.mean(axis=0), unit(knuckles.mean(axis=0) - wrist))
    return [fingers[index] for index in np.argsort(-knuckles @ side, kind="stable")]


def _from_knuckle(tree: Tree, digit: list[int], wrist: np.ndarray) -> list[int]:
    reaches = np.linalg.norm(tree.heads[digit] - wrist, axis=1)
    return digit[1:] if len(digit) > 3 or (len(digit) > 1 and reaches[0] < PALM * reaches[1]) else digit


def _is_joint_of_digit(tree: Tree, bone: int) -> bool:
    """Whether a bone with no child has a share in the skin, or is rigid as its parent is."""
    parent = tree.parents[bone]
    return not len(tree.flesh[bone]) or (len(tree.flesh[parent]) > 0 and not tree.is_skinned(parent))
