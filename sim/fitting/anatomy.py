"""A rig's bones, arranged under its pelvis as a mapping says, with those added that every body needs."""

from itertools import pairwise

import numpy as np

from ..errors import FootfallError
from ..rigs.rig import Rig, length, unit
from ..rigs.skeleton import NO_BONE, Arm, Leg
from .digits import digits_of, fingers_among
from .limbs import WRIST
from .mapping import ARM, FORELEG, LEG, SIDES, Mapping, label_of, sided
from .tree import Tree, line_from


class Anatomy:
    """Bones have their indices in the rig, and added ones follow those. Places are in rig space."""

    def __init__(self, rig: Rig, mapping: Mapping) -> None:
        self.rig, self.parts = rig, _indices(rig, mapping)
        self.tree = Tree(rig, self.parts.values())
        self.names, self.pelvis = list(rig.names), self.parts["hips"]
        self.joints = dict(enumerate(rig.heads))
        self.ends = {bone: self._end(bone) for bone in self.tree.parents}
        self.parents = dict(self.tree.parents)
        self._root_at_pelvis()
        self.chest = self.parts.get("chest", self.pelvis)
        self._chain([self.pelvis, self.chest])
        kinds = (LEG, FORELEG) if mapping.is_quadruped else (LEG,)
        self.legs = [self._leg(sided(kind, side)) for kind in kinds for side in SIDES]
        has_arms = not mapping.is_quadruped and "upper_arm_left" in self.parts
        self.arms = [self._arm(side) for side in SIDES] if has_arms else []
        self.head = self.parts["head"] if "head" in self.parts else self._add_head()
        self._chain([self.chest, self.head])
        self.eyes, self.lids = (self._features(part) for part in ("eye", "lid"))
        trunk = self.above(self.head)
        self.ends |= {parent: self.joints[child] for child, parent in pairwise(trunk)}

    @property
    def limbs(self) -> list[tuple[int, int, int]]:
        """The three joints of each leg and arm."""
        return [*(leg[:3] for leg in self.legs), *(arm[1:4] for arm in self.arms)]

    def above(self, bone: int) -> list[int]:
        return list(line_from(self.parents, bone))

    def between(self, top: int, bottom: int) -> list[int]:
        """The bones from below `top` down to `bottom`."""
        line = self.above(bottom)
        return line[: line.index(top)][::-1]

    def below(self, bone: int) -> list[int]:
        return [other for other in self.parents if bone in line_from(self.parents, other)]

    def add(self, name: str, parent: int, joint: np.ndarray, end: np.ndarray) -> int:
        while name in self.names:
            name += "_"
        bone = len(self.names)
        self.names.append(name)
        self.parents[bone], self.joints[bone], self.ends[bone] = parent, joint, end
        return bone

    def _end(self, bone: int) -> np.ndarray:
        chain = self.tree.longest(bone)[1]
        return self.tree.heads[chain[1]] if chain[1:] else self.tree.end(bone)

    def _root_at_pelvis(self) -> None:
        """A bone that was above the pelvis now turns about the joint that it shares with its former child.

        A root that then moves nothing is left out.
        """
        line = self.above(self.pelvis)
        for child, parent in pairwise(line):
            self.parents[parent], self.joints[parent] = child, self.rig.heads[child]
        self.parents[self.pelvis] = NO_BONE
        for bone in line[:0:-1]:
            if not (self.rig.is_used[bone] or bone in self.parents.values() or bone in self.parts.values()):
                del self.parents[bone]

    def _chain(self, bones: list[int]) -> None:
        """Make each a descendant of the one before."""
        for top, bottom in pairwise(bone for bone in bones if bone != NO_BONE):
            if top != bottom and bottom in self.above(top):
                raise FootfallError(
                    f'In "{self.rig.name}", the bone "{self.names[top]}" hangs on "{self.names[bottom]}", but is set '
                    "as a part nearer the hips: correct them under Characters > Bones"
                )
            if top not in self.above(bottom):
                self.parents[bottom] = top

    def _leg(self, parts: tuple[str, ...]) -> Leg:
        """Its toe is NO_BONE if it has none. The sole is measured later."""
        thigh, shin, foot, toe = (self.parts.get(part, NO_BONE) for part in parts)
        self._chain([self.pelvis, thigh, shin, foot, toe])
        if foot == NO_BONE:
            end = self.tree.end(self.tree.longest(shin)[1][-1])
            foot = self.add(parts[2], shin, end, end)
            self._chain([foot, toe])
        return Leg(thigh, shin, foot, toe, 0, 0, 0)

    def _arm(self, side: str) -> Arm:
        shoulder, upper, fore, hand = (self.parts.get(part, NO_BONE) for part in sided(ARM, side))
        self._chain([self.pelvis, shoulder, upper, fore, hand])
        if hand == NO_BONE:
            hand = self._add_hand(fore, side)
        wrist = self.joints[hand]
        digits = digits_of(self.tree, [bone for bone, parent in self.parents.items() if parent == hand], wrist)
        first = self.parts.get(f"thumb_{side}")
        thumb = next((digit for digit in digits if first in digit), [])
        fingers = fingers_among(self.tree, digits, thumb, wrist)
        thumb = thumb[thumb.index(first) :] if first in thumb else []
        return Arm(shoulder, upper, fore, hand, tuple(thumb), tuple(map(tuple, fingers)), wrist)

    def _add_hand(self, fore: int, side: str) -> int:
        """Where the fingers start, or else most of the way along the forearm's flesh."""
        elbow, tip = self.joints[fore], self.tree.end(self.tree.longest(fore)[1][-1])
        way, reach = unit(self.ends[fore] - elbow), length(tip - elbow)
        starts = {child: (self.joints[child] - elbow) @ way for child in self.tree.children[fore]}
        digits = {child: start for child, start in starts.items() if start > reach / 2}
        wrist = elbow + way * min([WRIST * reach, *digits.values()])
        hand = self.add(f"hand_{side}", fore, wrist, elbow + way * reach)
        self.parents |= dict.fromkeys(digits, hand)
        return hand

    def _add_head(self) -> int:
        """High in the flesh of the chest, or on its end."""
        start, end = self.joints[self.chest], self.tree.end(self.chest)
        return self.add("head", self.chest, start + 0.7 * (end - start), end)

    def _features(self, part: str) -> list[int]:
        bones = list(dict.fromkeys(self.parts[name] for side in SIDES if (name := f"{part}_{side}") in self.parts))
        for bone in bones:
            self._chain([self.head, bone])
        return bones


def _indices(rig: Rig, mapping: Mapping) -> dict[str, int]:
    """The bone of each part that this kind of body has, if the mapping makes sense."""
    unused = (*ARM, "thumb") if mapping.is_quadruped else FORELEG
    bones = {part: name for part, name in mapping.bones.items() if part.rpartition("_")[0] not in unused}
    for part, name in bones.items():
        if name not in rig.names:
            raise FootfallError(
                f'"{rig.name}" has no bone "{name}": set its {label_of(part)} under Characters > Bones, '
                "or press Detect Again"
            )
    _check_limbs(rig, bones, mapping.is_quadruped)
    seen: dict[str, str] = {}
    for part, name in bones.items():
        other = seen.setdefault(name, part)
        if other != part and {other, part} not in ({"hips", "chest"}, {"lid_left", "lid_right"}):
            raise FootfallError(
                f'In "{rig.name}", the bone "{name}" is both {label_of(other)} and {label_of(part)}: '
                "change one under Characters > Bones"
            )
    return {part: rig.names.index(name) for part, name in bones.items()}


def _check_limbs(rig: Rig, bones: dict[str, str], is_quadruped: bool) -> None:
    def of_both_sides(parts: tuple[str, ...]) -> list[str]:
        return [part for side in SIDES for part in sided(parts, side)]

    legs, arms = ["hips", *of_both_sides(LEG[:2] + (FORELEG[:2] if is_quadruped else ()))], of_both_sides(ARM[1:3])
    for limbs, needed in (("legs", legs), ("arms", arms if bones.keys() & arms else [])):
        if missing := [label_of(part) for part in needed if part not in bones]:
            raise FootfallError(
                f'The {limbs} of "{rig.name}" were not found: set {", ".join(missing)} under Characters > Bones'
            )
