"""An animal's track and steps over a stretch of floor, and its body at any time of it."""

import numpy as np

from ..characters import Character
from ..draws import draw
from ..jit import Rows, kernel
from ..motion.blend import Trunk, blend
from ..motion.danglers import SPARSE, lifts_of
from ..motion.feet import place_feet
from ..motion.ground import Ground
from ..motion.moments import MOMENT, RATE, moments_at
from ..motion.swings import shape_swings
from ..motion.track import follow
from ..motion.walks import UNSEEN, Body, Walk
from ..rigs.bending import overreach
from ..rigs.curves import blurred, held, sampled
from ..rigs.legs import FOOT
from ..rigs.paws import FORE, HIND
from .footfalls import plan_footfalls
from .paces import paces_of
from .quarters import lengthen
from .strides import LIFTS
from .trunk import POSTURE, Frame, carry_trunk, measure_frame

CARRY, DIP, EASE_DOWN = 10, 4, 5  # moments: radii over which an end's support is smoothed, and its drop held and eased
STOOP = 0.25  # share of its height over the middle by which the upper end is lowered, so the trunk pitches less
FOLLOWING = 0.6  # share of one end's drop that the other takes at least
FOLD = 0.7  # the least mix whose shape a leg takes in the middle of a swing


def frame_of(character: Character) -> Frame:
    return character.kept(Frame, lambda: measure_frame(character.skeleton, character.limbs))


class Roam(Walk):
    """Its bodies have four feet, and legs that are posed as in the clips but not yet bent to those."""

    def _plan(self, look: int, places: np.ndarray, headings: np.ndarray, spacing: float, ground: Ground) -> None:
        character = self._character
        self._frame, self._paces = frame_of(character), paces_of(character, draw(look, "style"), self._manner.idle)
        self._track = track = follow(places, headings, spacing, self._paces.gaits, ground)
        carriage = lengthen(track, self._frame, ground, draw(look, "phase"))
        self._footfalls = plan_footfalls(track, carriage, self._paces.beats, character.legs, ground)
        for pair in (HIND, FORE):
            shape_swings(self._footfalls[pair], self._paces.curves, character.legs[pair], ground)
        self._posture = np.zeros(len(track), POSTURE)
        self._posture["bend"], self._posture["look"] = carriage.bend, carriage.look
        self._carry(track[UNSEEN:-UNSEEN], self._posture[UNSEEN:-UNSEEN], ground)

    def body_at(self, times: np.ndarray) -> Body:
        times = self._own(times)
        moments = moments_at(self._track, times)
        postures = sampled(self._posture.view(float).reshape(len(self._track), -1), times * RATE).ravel().view(POSTURE)
        rotations, shifts = self._pose(moments, postures)
        places = np.array([moments["x"], moments["y"], moments["support"]]).T * self._size
        return Body(places, moments["facing"], rotations, shifts, self._feet(moments))

    def _carry(self, moments: Rows, posture: Rows, ground: Ground) -> None:
        """Fill in the support of consecutive moments, and the heights of the ends, the tail and the neck."""
        feet = self._feet(moments)
        _stand_on(feet, moments, posture)
        rotations, shifts = self._pose(moments, posture)
        drops = drops_for(overreach(self._character.limbs, feet, rotations, shifts))
        for end in ("hind", "fore"):
            posture[end] += drops[end]
        pose = rotations[::SPARSE].copy(), shifts[::SPARSE].copy()
        carry_trunk(self._frame, drops[::SPARSE].copy(), *pose)
        lifts = lifts_of(self._character.skeleton, self._frame.tips, moments, pose, ground)
        posture["tail"], posture["neck"] = lifts.T

    def _feet(self, moments: Rows) -> Rows:
        curves, paws = self._paces.curves, self._character.legs
        feet = [place_feet(self._footfalls[pair], curves, paws[pair], moments) for pair in (HIND, FORE)]
        return np.hstack([pair.view(float) for pair in feet]).view(FOOT)

    def _pose(self, moments: Rows, posture: Rows) -> tuple[np.ndarray, np.ndarray]:
        """The trunk by the stride's phase, and each leg by its own."""
        count = len(self._character.skeleton.names)
        rotations, shifts = blend(self._paces.trunk, moments, self._manner, Trunk(), count)
        own, manner = np.zeros(len(moments), MOMENT), self._manner._replace(vigor=1.0)
        for steps, (bones, repertoire) in zip(self._footfalls, self._paces.legs, strict=True):
            _time_leg(steps, moments, own)
            _whole(rotations)[:, bones] = _whole(blend(repertoire, own, manner, Trunk(), len(bones))[0])
        carry_trunk(self._frame, posture, rotations, shifts)
        return rotations, shifts


def _stand_on(feet: Rows, moments: Rows, posture: Rows) -> None:
    """Put each end over its footprints, and the origin of character space between them."""
    hind, fore = (blurred(np.add(*feet["ground"][:, pair].T), CARRY) / 2 for pair in (HIND, FORE))
    moments["support"], rise = (hind + fore) / 2, (fore - hind) / 2
    posture["hind"], posture["fore"] = (half - STOOP * np.maximum(half, 0) for half in (-rise, rise))
    feet["z"] -= moments["support"][:, None]


def drops_for(excess: np.ndarray) -> Rows:
    """(M,) POSTURE that lowers each end smoothly, by at least the (M, 4) m that its legs fall short."""
    hind, fore = (blurred(held(np.maximum(*excess[:, pair].T), DIP), EASE_DOWN) for pair in (HIND, FORE))
    drops = np.zeros(len(excess), POSTURE)
    drops["hind"], drops["fore"] = -np.maximum(hind, FOLLOWING * fore), -np.maximum(fore, FOLLOWING * hind)
    return drops


def _whole(rotations: np.ndarray) -> np.ndarray:
    """(T, B): each float32 quaternion as one item, which numpy copies much faster."""
    return rotations.view(np.complex128)[..., 0]


@kernel
def _time_leg(steps: Rows, moments: Rows, own: Rows) -> None:
    """Fill in the moments at which a leg's loops are read. It folds in a step even while the body stands."""
    index = 0
    for frame in range(len(moments)):
        moment, aloft = moments[frame], 0.0
        while index > 0 and steps[index].swing > moment.time:
            index -= 1
        while index + 1 < len(steps) and steps[index + 1].swing <= moment.time:
            index += 1
        step = steps[index]
        if moment.time < step.settle:
            swing = (moment.time - step.swing) / (step.settle - step.swing)
            phase, aloft = LIFTS + (1 - LIFTS) * swing, (4 * swing * (1 - swing)) ** 2
        else:
            lift = steps[index + 1].swing if index + 1 < len(steps) else np.inf
            phase = LIFTS * (moment.time - step.settle) / (lift - step.settle)
        own[frame].time, own[frame].phase, own[frame].idle = moment.time, phase, moment.idle * (1 - aloft)
        own[frame].mix = moment.mix + aloft * max(FOLD - moment.mix, 0.0)
