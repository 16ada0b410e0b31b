"""Gestures and gaze: the acts that lie over walking and sitting, and change nobody's way."""

from typing import Any, Literal

import numpy as np

from ..acts import NOTHING, Deed, Mask, Side
from ..behavior.runs import Call
from ..behavior.vocabulary import NOBODY, Clip, Hand, Number, Target, Truth, action
from ..floor.cells import NONE
from ..people.library import human_clips
from .driver import Driver, World
from .handling.props import Props
from .slots import Slots
from .targets import Sort, each_value, parts_of

SIDES = {"": Side.EITHER, "left_hand": Side.LEFT, "right_hand": Side.RIGHT}
PARTS = {Mask.LEFT_ARM: Side.LEFT, Mask.RIGHT_ARM: Side.RIGHT, Mask.HEAD: len(Side)}  # lanes, where no hand is given
LANES = {Deed.PLAY: 0, Deed.LOOK: 4, Deed.REACH: 4, Deed.USE: 6, Deed.RISE: 9}  # with the Side added, an act's lane
LANE_COUNT = 10
LEAD_SECONDS = 3.0, 9.0  # for which an act that is under way has been so, at the least and the most
REACH_SECONDS = 2.0  # of a hand's way out and back
USE_SECONDS = 3.0  # of a prop's way to the mouth and back, with a sip
CLIP_SECONDS = 3.0  # of a clip whose length is not known
EYE_LEVEL = 0.93  # share of a person's height
EARLY = 1e-3  # s

Part = Literal["auto", "upper", "arms", "left_arm", "right_arm", "head"]


class Gestures(Driver):
    """An agent has one act at a time in each lane: a deed with a hand or a part of the body."""

    rank, bit = 30, 2

    def __init__(self, world: World) -> None:
        super().__init__(world)
        shape = LANE_COUNT, len(world.members)
        self._numbers, self._owners = np.full(shape, NONE), np.full(shape, NONE, np.int32)
        self._dues, self._loops = np.full(shape, np.inf), np.zeros(shape, bool)  # when each is done; whether it goes on
        self._soonest = np.full(LANE_COUNT, np.inf)  # no due of a lane is before it
        self._lanes: dict[int, set[int]] = {}  # that each owner has used
        self._tracks: dict[int, int] = {}  # for a thing's number, its index in the log's targets, or NOTHING

    def start(self, call: Call, deed: Deed, seconds: float, loops: Any = True, **fields: Any) -> None:
        """An act that is `done` after some seconds, which may be infinite, and ends then unless it `loops`."""
        rows, log = call.rows, self.world.log
        lane = LANES[deed] + (fields.get("side") or PARTS.get(fields.get("mask", Mask.AUTO), 0))
        old, owners = self._numbers[lane][rows], self._owners[lane][rows]
        if is_any_had := old.max() != NONE:
            log.close(old)
        numbers = log.open(deed, rows, call.time - self._leads(call, seconds, loops), **fields)
        dues = (
            call.time + seconds if loops is True else np.where(loops, call.time, log.acts["start"][numbers]) + seconds
        )
        if is_any_had:  # `during` may ask for one act on every step
            dues = np.where((numbers == old) & (owners == call.owner), self._dues[lane][rows], dues)
        self._numbers[lane][rows], self._owners[lane][rows] = numbers, call.owner
        self._dues[lane][rows], self._loops[lane][rows] = dues, loops
        self._lanes.setdefault(call.owner, set()).add(lane)
        if seconds < np.inf and (waiting := call.where(np.isfinite(dues))):
            self._soonest[lane] = min(self._soonest[lane], np.min(dues))
            self.begin(waiting)
        if is_any_had and (is_ousted := (owners != NONE) & (owners != call.owner)).any():
            self._settle(owners[is_ousted], rows[is_ousted])

    def aimed(self, call: Call, deed: Deed, target: np.ndarray, seconds: float, lag: Any = 0, **fields: Any) -> None:
        """The same, toward a target. It fails for those who have none, or only themselves."""
        target = self.world.targets.single(target, call.rows)
        sorts, indices = parts_of(target)
        is_good = (target != NOBODY) & ((sorts != Sort.AGENT) | (indices != call.rows))
        able, lost = call.split(is_good)
        if lost:
            self.world.failures[call.owner, lost.rows] = True
            self._stop(LANES[deed] + fields.get("side", 0), call.owner, lost.rows)
            self._settle(np.full(len(lost), call.owner), lost.rows)
        if able:
            lags = np.broadcast_to(lag, is_good.shape)[is_good]
            self.start(able, deed, seconds, lag=lags, **fields, **self._aims(target[is_good], able.rows))

    def halt(self, deed: Deed, side: int, rows: np.ndarray) -> None:
        """End what a hand does, whichever machine began it."""
        lane = LANES[deed] + side
        rows = rows[self._owners[lane, rows] != NONE]
        owners = self._owners[lane, rows]
        self._close(lane, rows)
        self._settle(owners, rows)

    def observe(self) -> None:
        time = self.world.time + EARLY
        for lane in (self._soonest <= time).nonzero()[0].tolist():
            dues = self._dues[lane]
            rows = (dues <= time).nonzero()[0]
            owners, over = self._owners[lane, rows], rows[~self._loops[lane, rows]]
            dues[rows] = np.inf
            self._soonest[lane] = dues.min()
            self._close(lane, over)
            self._settle(owners, rows)

    def end_state(self, owner: int, rows: np.ndarray) -> None:
        for lane in self._lanes.get(owner, ()):
            self._stop(lane, owner, rows)

    def _stop(self, lane: int, owner: int, rows: np.ndarray) -> None:
        self._close(lane, rows[self._owners[lane][rows] == owner])

    def _close(self, lane: int, rows: np.ndarray) -> None:
        if len(rows):
            self.world.log.close(self._numbers[lane][rows])
            self._numbers[lane][rows], self._owners[lane][rows], self._dues[lane][rows] = NONE, NONE, np.inf

    def _settle(self, owners: np.ndarray, rows: np.ndarray) -> None:
        """A state is done when it waits in no lane."""
        is_over = ~((self._owners[:, rows] == owners) & (self._dues[:, rows] < np.inf)).any(axis=0)
        self.complete(owners[is_over], rows[is_over])

    def _leads(self, call: Call, seconds: float, loops: Any) -> Any:
        """Seconds for which the act has been under way: none, but for those who are entering."""
        is_entering = self.world.entries[call.rows] == self.world.clock.step
        if not is_entering.any():
            return 0.0
        draws = call.draws()
        return is_entering * np.where(loops, np.interp(draws, (0, 1), LEAD_SECONDS), draws * seconds / 2)

    def _aims(self, targets: np.ndarray, rows: np.ndarray) -> dict[str, np.ndarray]:
        """The fields of acts that are aimed at single targets."""
        world, (sorts, indices) = self.world, parts_of(targets)
        points, tracks = np.zeros((len(rows), 3)), np.full(len(rows), NOTHING)
        partners = np.where(sorts == Sort.AGENT, indices, NOTHING)
        for sort, at in each_value(sorts):
            if sort == Sort.SLOT:
                points[at] = world.part(Slots).rows["point"][indices[at]]
            elif sort == Sort.THING:
                tracks[at] = self._tracks_of(indices[at])
                carriers = world.part(Props).carriers[indices[at]]  # a prop is followed with whoever has it
                partners[at] = np.where((carriers == NONE) | (carriers == rows[at]), NOTHING, carriers)
                is_fixed = (tracks[at] == NOTHING) & (partners[at] == NOTHING)
                points[at] = world.targets.places(targets[at], rows[at]) * is_fixed[:, None]
            elif sort != Sort.AGENT:
                points[at] = world.targets.places(targets[at], rows[at])
                points[at, 2] += EYE_LEVEL * world.members["height"][rows[at]]
        return {"point": points, "target": tracks, "partner": partners}

    def _tracks_of(self, numbers: np.ndarray) -> np.ndarray:
        distinct, inverse = np.unique(numbers, return_inverse=True)
        for number in sorted(set(distinct.tolist()) - self._tracks.keys()):
            self._tracks[number] = self.world.log.aim(self.world.targets.things[number]).get("target", NOTHING)
        return np.array([self._tracks[number] for number in distinct.tolist()])[inverse]


def clip_seconds(call: Call, clip: str) -> float:
    """Of the longest clip that a cue may mean for a Call's crowd."""
    key = call.world.members["crowd"][call.rows[0]]
    own = next(crowd for crowd in call.world.shot.crowds if crowd.key == key).cues.get(clip)
    return own or max((one.seconds for one in human_clips(clip)), default=CLIP_SECONDS)


@action(lasts=True)
def play(call: Call, clip: Clip, hand: Hand = "", part: Part = "auto", loop: Truth = False) -> None:
    """Play a role or a named clip, with a hand or on a part of the body: once, or over and over.

    It is done after one play. Begun as the agent appears, it is already under way.
    """
    fields = {"cue": call.world.log.cue(clip), "side": SIDES[hand], "mask": Mask[part.upper()]}
    call.world.part(Gestures).start(call, Deed.PLAY, clip_seconds(call, clip), loop, **fields)


@action(needs=("eyes",))
def look(call: Call, target: Target, lag: Number = 0) -> None:
    """Look at someone's face, an object, a slot or a place, and follow it so many seconds late.

    Of several, it is the nearest.
    """
    call.world.part(Gestures).aimed(call, Deed.LOOK, target, np.inf, lag)


@action
def rise(call: Call) -> None:
    """Spring up before one's seat, and be down on it again as the state ends. One who is not seated does nothing."""
    call.world.part(Gestures).start(call, Deed.RISE, np.inf)


@action
def reach(call: Call, target: Target, hand: Hand) -> None:
    """Hold a hand to a target, or point at one that is out of reach. It is done after 2 seconds.

    A hand that has a small prop holds the top of that to it.
    """
    call.world.part(Gestures).aimed(call, Deed.REACH, target, REACH_SECONDS, side=SIDES[hand] or Side.RIGHT)


@action
def use(call: Call, clip: Clip, hand: Hand) -> None:
    """Hold a hand's prop where a clip has it: at the mouth, at the ear or before the eyes. It is done after 3 seconds.

    An empty hand uses the clip's built-in cup, cigarette, phone or book.
    """
    fields = {"cue": call.world.log.cue(clip), "side": SIDES[hand] or Side.RIGHT}
    call.world.part(Gestures).start(call, Deed.USE, USE_SECONDS, **fields)
