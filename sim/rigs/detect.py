"""Finds the parts of a body in a rig, from its shape."""

import math

import numpy as np

from .digits import digits_of, thumb_among
from .face import SKULL, eyes_in, head_in, lid_of
from .limbs import Limb, arm_bones, beast_leg_bones, leg_bones
from .mapping import ARM, FACE, FORELEG, LEG, SIDES, Mapping, mirrored, sided
from .pairs import Pair, find_pairs
from .rig import Rig, angle_between, length, square_to, unit
from .skeleton import NO_BONE
from .tree import Tree

PLUMB = math.cos(math.radians(25))  # legs that are this near an axis of the armature stand along it
LEVEL = 0.12  # sine: the most that a line between hips, or between feet, slopes
ANKLE = math.radians(40)  # a limb whose last bone turns this far from straight down ends in a foot
USUAL_UPS = np.array([[0, 0, 1], [0, 1, 0]])  # of an armature


def detect(rig: Rig, is_quadruped: bool | None = None, is_reversed: bool = False) -> Mapping:
    """The mapping is empty if there are no legs.

    `is_quadruped` settles the kind of body to look for, and `is_reversed` gives a quadruped its less likely front.
    """
    tree = Tree(rig)
    pairs = [pair for pair in find_pairs(tree) if min(map(len, pair.chains)) > 1]
    scores = [_legness(tree, pair, pairs[0].length) for pair in pairs]
    if not pairs or max(scores) <= 0:
        return Mapping(bool(is_quadruped), {})
    legs = pairs.pop(int(np.argmax(scores)))
    others = None if is_quadruped is False else _other_legs(tree, legs, pairs, bool(is_quadruped))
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


def plumbed(rough: np.ndarray, across: np.ndarray) -> np.ndarray:
    """Up: the axis that a rough direction is near, if the body lies square to that, or else that direction."""
    up = unit(square_to(rough, across))
    nearest = np.eye(3)[np.abs(up).argmax()] * np.sign(up[np.abs(up).argmax()])
    return nearest if nearest @ up > PLUMB and abs(nearest @ across) < LEVEL else up


def over_feet(rough: np.ndarray, across: np.ndarray, between: np.ndarray) -> np.ndarray:
    """Up for a quadruped, which has `between` from one pair of feet to the other."""
    up = unit(square_to(square_to(rough, across), unit(square_to(between, across))))
    return plumbed(up, across) if abs(plumbed(up, across) @ unit(between)) < LEVEL else up


def _start(tree: Tree, pair: Pair) -> np.ndarray:
    return tree.heads[[chain[0] for chain in pair.chains]].mean(axis=0)


def _tip(tree: Tree, pair: Pair) -> np.ndarray:
    return np.mean([tree.end(chain[-1]) for chain in pair.chains], axis=0)


def _up(tree: Tree, pair: Pair) -> np.ndarray:
    """If the pair were legs."""
    last = tree.heads[[chain[-1] for chain in pair.chains]].mean(axis=0)
    return plumbed(_start(tree, pair) - last, pair.across)


def _lowest(tree: Tree, pair: Pair, up: np.ndarray) -> float:
    return float((tree.points(bone for chain in pair.chains for bone in tree.below(chain[0])) @ up).min())


def _legness(tree: Tree, pair: Pair, longest: float) -> float:
    """Legs are long, reach lower than any other joint, carry the rest of the body above them, and end in feet."""
    up = _up(tree, pair)
    ground, heights = _lowest(tree, pair, up), tree.heads[list(tree.parents)] @ up
    drop = _start(tree, pair) @ up - ground
    if drop < 0.45 * pair.length or drop < 0.08 * tree.size:
        return 0
    fleshy = [bone for bone in tree.parents if tree.rig.is_bare or len(tree.flesh[bone])]
    under = max(ground - (tree.heads[fleshy] @ up).min(), 0) / drop
    sole = tree.points(bone for chain in pair.chains for bone in chain)
    sole = square_to(square_to(sole[sole @ up < ground + 0.12 * drop], up), pair.across)
    return math.sqrt(drop / longest) * math.exp(
        -3 * under
        + 0.3 * float((USUAL_UPS @ up).max() > PLUMB)
        + 0.4 * float(tree.rig.view[2] @ up > PLUMB)
        + 0.2 * float(heights.max() > _start(tree, pair) @ up)
        + 2 * min(length(np.ptp(sole, axis=0)) / drop, 0.2)
        - 0.08 * min(len(list(tree.above(pair.chains[0][0]))), 8)
        - 0.15 * pair.gap / drop
        - max(length(np.subtract(*(tree.end(chain[-1]) for chain in pair.chains))) / drop - 1, 0)
        + 0.3 * float(angle_between(tree.end(pair.chains[0][-1]) - tree.heads[pair.chains[0][-1]], -up) > ANKLE)
        + 0.2 * (tree.hinted(pair.bones, "leg") - tree.hinted(pair.chains[0][:1], "extra"))
    )


def _other_legs(tree: Tree, legs: Pair, pairs: list[Pair], is_sure: bool) -> Pair | None:
    """A pair that stands on the same ground, under the other end of a level trunk."""

    def stands(pair: Pair) -> bool:
        up, trunk = _up_of_four(tree, legs, pair), _start(tree, pair) - _start(tree, legs)
        drops = [_start(tree, each) - _tip(tree, each) for each in (legs, pair)]
        is_level = length(square_to(trunk, up)) > max(0.4 * drops[0] @ up, abs(trunk @ up))
        is_plumb = all(unit(drop) @ up > 0.85 for drop in drops) and _up(tree, legs) @ up > PLUMB
        return is_level and is_plumb and drops[1] @ up > 0.5 * drops[0] @ up

    up = _up(tree, legs)
    return min(pairs if is_sure else filter(stands, pairs), key=lambda pair: _lowest(tree, pair, up), default=None)


def _up_of_four(tree: Tree, one: Pair, other: Pair) -> np.ndarray:
    rough = sum(_start(tree, pair) - _tip(tree, pair) for pair in (one, other))
    return over_feet(np.array(rough), one.across, _tip(tree, one) - _tip(tree, other))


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
    up = _up(tree, legs)
    if _forwardness(tree, legs, unit(np.cross(legs.across, up))) < 0:
        legs, pairs = legs.swapped(), [pair.swapped() for pair in pairs]
    ahead = unit(np.cross(legs.across, up))
    frame, hips = np.array([ahead, np.cross(up, ahead), up]), tree.parents[legs.chains[0][0]]
    bones = {"hips": hips, **_sides(LEG, leg_bones(tree, legs))}
    raised = [pair for pair in pairs if (_start(tree, pair) - _start(tree, legs)) @ up > 0.15 * legs.length]
    arms = max(raised, key=lambda pair: _armness(tree, pair, legs, frame), default=None)
    if arms is None:
        return bones | _head(tree, hips, [legs, *pairs], frame, up, None)
    for side, limb in zip(SIDES, arm_bones(tree, arms), strict=True):
        bones |= dict(zip(sided(ARM, side), limb, strict=True)) | {f"thumb_{side}": _thumb(tree, *limb[2:])}
    chest, shoulders = tree.parents[arms.chains[0][0]], tree.heads[list(map(bones.get, _UPPER_ARMS))].mean(axis=0)
    return (
        bones | {"chest": chest} | _head(tree, chest, [legs, *pairs], frame, up, shoulders + SKULL * legs.length * up)
    )


_UPPER_ARMS = ("upper_arm_left", "upper_arm_right")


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
    up = _up_of_four(tree, hind, fore)
    ahead = unit(square_to(_start(tree, fore) - _start(tree, hind), up))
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
        if (tree.heads[bone] - _start(tree, pair)) @ ahead > 0 and pair.chains[0][0] not in tree.above(bone)
        if pair.chains[1][0] not in tree.above(bone)
    ]
    rise = (tree.points(beyond) @ up).max() - _start(tree, pair) @ up if beyond else 0
    last = tree.heads[[chain[-1] for chain in pair.chains]].mean(axis=0)
    return (
        np.clip(3 * rise / pair.length, -1, 1.5)
        + np.clip(20 * (_tip(tree, pair) - last) @ ahead / pair.length, -0.5, 0.5)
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
    ends = {bone: tree.points([bone]) - tree.heads[chest] for bone in ways}
    reaches = {
        bone: (ends[bone] @ way).max() - 3 * abs((tree.heads[bone] - tree.heads[chest]) @ frame[1])
        for bone, chain in ways.items()
        if (tree.heads[bone] - tree.heads[chest]) @ way >= 0 and tree.parents[chain[-1]] in (chest, *chain)
    }
    if not reaches:
        return {}
    chain = ways[max(reaches, key=reaches.__getitem__)]
    goal = tree.heads[chain[-1]] if expected is None else expected
    head = head_in(tree, chain, goal, limbs[0].length, is_quadruped=way @ frame[0] > 0.5)
    eyes = eyes_in(tree, head, frame)
    lids = [lid_of(tree, head, eye, frame) if eye != NO_BONE else NO_BONE for eye in eyes]
    return {"head": head} | _sides(("eye", "lid"), list(zip(eyes, lids, strict=True)))
