"""Finds the parts of a body in a rig, from its shape."""

import math

import numpy as np

from ..rigs.rig import Rig, square_to, unit
from ..rigs.skeleton import NO_BONE
from .digits import digits_of, thumb_among
from .face import SKULL, eyes_in, head_in, lid_of
from .footing import legness, other_legs, start_of, tip_of, up_from, up_from_four
from .limbs import Limb, arm_bones, beast_leg_bones, leg_bones
from .mapping import ARM, FACE, FORELEG, LEG, SIDES, Mapping, mirrored, sided
from .pairs import Pair, find_pairs
from .tree import Tree


def detect(rig: Rig, is_quadruped: bool | None = None, is_reversed: bool = False) -> Mapping:
    """The mapping is empty if there are no legs.

    `is_quadruped` settles the kind of body to look for, and `is_reversed` gives a quadruped its less likely front.
    """
    tree = Tree(rig)
    pairs = [pair for pair in find_pairs(tree) if min(map(len, pair.chains)) > 1]
    scores = [legness(tree, pair, pairs[0].length) for pair in pairs]
    if not pairs or max(scores) <= 0:
        return Mapping(bool(is_quadruped), {})
    legs = pairs.pop(int(np.argmax(scores)))
    others = None if is_quadruped is False else other_legs(tree, legs, pairs, bool(is_quadruped))
    bones = _quadruped(tree, legs, others, is_reversed) if others else _biped(tree, legs, pairs)
    named = {part: rig.names[bone] for part, bone in bones.items() if bone != NO_BONE}
    return Mapping(bool(is_quadruped or others), named)


def turned(rig: Rig, mapping: Mapping) -> Mapping:
    """The mapping of the same body, taken to face the other way."""
    bones = mirrored(mapping).bones
    for found in (detect(rig, True, is_reversed).bones for is_reversed in (False, True) if mapping.is_quadruped):
        if found.get("thigh_left") == bones.get("thigh_left"):
            bones |= {part: name for part, name in found.items() if part in FACE}
    return mapping._replace(bones=bones)


def _sides(parts: tuple[str, ...], bones: list[tuple[int, ...]]) -> dict[str, int]:
    return {
        part: bone
        for side, limb in zip(SIDES, bones, strict=True)
        for part, bone in zip(sided(parts, side), limb, strict=True)
    }


def _leftness(tree: Tree, pair: Pair) -> float:
    """From -1 to 1: whether the names put the first chain on the left."""
    first, second = (tree.hinted(chain, "left") - tree.hinted(chain, "right") for chain in pair.chains)
    return (first - second) / 2


def _biped(tree: Tree, legs: Pair, pairs: list[Pair]) -> dict[str, int]:
    up = up_from(tree, legs)
    if _forwardness(tree, legs, unit(np.cross(legs.across, up))) < 0:
        legs, pairs = legs.swapped(), [pair.swapped() for pair in pairs]
    ahead = unit(np.cross(legs.across, up))
    frame, hips = np.array([ahead, np.cross(up, ahead), up]), tree.parents[legs.chains[0][0]]
    bones = {"hips": hips, **_sides(LEG, leg_bones(tree, legs))}
    trunks = (frame @ (start_of(tree, pair) - start_of(tree, legs)) / legs.length for pair in pairs)
    raised = [pair for pair, (x, _, z) in zip(pairs, trunks, strict=True) if z > 0.15 or x > 0.3]  # upright, or level
    arms = max(raised, key=lambda pair: _armness(tree, pair, legs, frame), default=None)
    if arms is None:
        return bones | _head(tree, hips, [legs, *pairs], frame, up, None)
    for side, limb in zip(SIDES, arm_bones(tree, arms), strict=True):
        bones |= dict(zip(sided(ARM, side), limb, strict=True)) | {f"thumb_{side}": _thumb(tree, *limb[2:])}
    chest = tree.parents[arms.chains[0][0]]
    skull = tree.heads[[bones[f"upper_arm_{side}"] for side in SIDES]].mean(axis=0) + SKULL * legs.length * up
    return bones | {"chest": chest} | _head(tree, chest, [legs, *pairs], frame, up, skull)


def _forwardness(tree: Tree, legs: Pair, ahead: np.ndarray) -> float:
    """Feet point ahead, and knees mostly do. Importers can misplace a rigid foot, so it counts for less."""
    votes = 1.2 * _leftness(tree, legs) - 0.4 * float(tree.rig.view[1] @ ahead)
    for thigh, shin, foot, _ in leg_bones(tree, legs):
        ankle = tree.heads[foot] if foot != NO_BONE else tree.end(shin)
        sole = (tree.points(tree.below(shin if foot == NO_BONE else foot)) - ankle) @ ahead / legs.length
        knee = (tree.heads[shin] - (tree.heads[thigh] + ankle) / 2) @ ahead / legs.length
        trust = 0.9 if foot != NO_BONE and len(tree.flesh[foot]) and not tree.is_skinned(foot) else 1.5
        votes += trust * np.clip((sole.max() + sole.min()) / 0.08, -1, 1) + 0.35 * np.clip(knee / 0.02, -1, 1)
    return votes


def _armness(tree: Tree, pair: Pair, legs: Pair, frame: np.ndarray) -> float:
    """Unlike wings, ears and capes, arms are about as long as legs, start beside the trunk, and may have fingers."""
    limb = Limb(tree, pair, 0)
    parent = tree.parents[limb.chain[0]]
    behind = max((tree.heads[parent] - tree.heads[pair.bones].mean(axis=0)) @ frame[0], 0) / legs.length
    return (
        -abs(math.log(pair.length / (0.8 * legs.length)))
        - 4 * behind
        - 0.1 * len(list(tree.above(parent)))
        - 1.5 * max(unit(tip_of(tree, pair) - start_of(tree, pair)) @ frame[2] - 0.5, 0)
        + 2 * min(limb.gaps.max() * limb.total / legs.length, 0.4)
        + 0.7 * any(limb.is_fork(place) for place in range(2, limb.count))
        + 0.3 * (tree.hinted(pair.bones, "arm") - tree.hinted(limb.chain[:1], "extra"))
    )


def _thumb(tree: Tree, forearm: int, hand: int) -> int:
    roots = tree.children[forearm if hand == NO_BONE else hand]
    if not roots:
        return NO_BONE
    wrist = tree.heads[hand] if hand != NO_BONE else tree.heads[min(roots, key=lambda bone: tree.span(bone, forearm))]
    thumb = thumb_among(tree, digits_of(tree, roots, wrist), wrist)
    return thumb[0] if thumb else NO_BONE


def _quadruped(tree: Tree, hind: Pair, fore: Pair, is_reversed: bool) -> dict[str, int]:
    up = up_from_four(tree, hind, fore)
    ahead = unit(square_to(start_of(tree, fore) - start_of(tree, hind), up))
    if (_frontness(tree, fore, hind, ahead, up) < _frontness(tree, hind, fore, -ahead, up)) != is_reversed:
        hind, fore, ahead = fore, hind, -ahead
    frame = np.array([ahead, np.cross(up, ahead), up])
    if hind.across @ frame[1] < 0:
        hind, fore = hind.swapped(), fore.swapped()
    hips, chest = (tree.parents[pair.chains[0][0]] for pair in (hind, fore))
    legs = _sides(LEG, beast_leg_bones(tree, hind, up)) | _sides(FORELEG, beast_leg_bones(tree, fore, up))
    return {"hips": hips, "chest": chest} | legs | _head(tree, chest, [hind, fore], frame, ahead + up / 2, None)


def _frontness(tree: Tree, pair: Pair, other: Pair, ahead: np.ndarray, up: np.ndarray) -> float:
    """Beyond the forelegs is a neck that rises to a head with ears or a jaw, where a tail is one thin chain."""
    parent = tree.parents[pair.chains[0][0]]
    beyond = [
        bone
        for bone in tree.parents
        if (tree.heads[bone] - start_of(tree, pair)) @ ahead > 0 and pair.chains[0][0] not in tree.above(bone)
        if pair.chains[1][0] not in tree.above(bone)
    ]
    rise = (tree.points(beyond) @ up).max() - start_of(tree, pair) @ up if beyond else 0
    last = tree.heads[[chain[-1] for chain in pair.chains]].mean(axis=0)
    return (
        np.clip(3 * rise / pair.length, -1, 1.5)
        + np.clip(20 * (tip_of(tree, pair) - last) @ ahead / pair.length, -0.5, 0.5)
        + 0.7 * any(len(tree.children[bone]) > 1 for bone in beyond if bone != parent)
        + 0.7 * (tree.parents[other.chains[0][0]] in tree.above(parent))
        + 0.4 * (tree.hinted(beyond, "head") - tree.hinted(beyond, "tail") + tree.hinted(pair.bones, "front"))
    )


def _head(
    tree: Tree, chest: int, limbs: list[Pair], frame: np.ndarray, way: np.ndarray, expected: np.ndarray | None
) -> dict[str, int]:
    """The head, eyes and lids, on the chain in the middle that leads farthest from the chest along `way`."""
    taken = {bone for pair in limbs for chain in pair.chains for bone in tree.below(chain[0])}
    ways = {bone: tree.way(chest, bone)[1:] for bone in tree.parents if bone not in taken and bone != chest}
    offsets = {bone: tree.heads[bone] - tree.heads[chest] for bone in ways}

    def reach(bone: int) -> float:
        """What is off to the side or on the back, as a pack is, counts for less."""
        ahead, aside, _ = frame @ offsets[bone]
        far = ((tree.points([bone]) - tree.heads[chest]) @ way).max()
        return float(
            far - 3 * abs(aside) + 3 * min(ahead, 0) + 0.15 * limbs[0].length * tree.hinted(ways[bone], "head")
        )

    reaches = {
        bone: reach(bone) for bone in ways if offsets[bone] @ way >= 0 and tree.parents[bone] in (chest, *ways[bone])
    }
    if not reaches:
        return {}
    chain = ways[max(reaches, key=reaches.__getitem__)]
    goal = tree.heads[chain[-1]] if expected is None else expected
    head = head_in(tree, chain, goal, limbs[0].length, is_quadruped=way @ frame[0] > 0.5)
    eyes = eyes_in(tree, head, frame)
    lids = [lid_of(tree, head, eye, frame) if eye != NO_BONE else NO_BONE for eye in eyes]
    return {"head": head} | _sides(("eye", "lid"), list(zip(eyes, lids, strict=True)))
