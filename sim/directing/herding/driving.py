"""Flight as a herd: all make for one place, straight away from the threat and through any gate on that side."""

from typing import Any

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import NOBODY, Number, Target, action
from ...floor.cells import NONE
from ...paths import Ends, select
from ...steering.state import ABSENT
from ..footing import Footing, along, heading, lengths_of
from ..legs import Legs
from ..moves.fleeing import BEAT, RUN
from ..moves.move import Move
from ..moves.spots import Spots
from ..targets import each_value
from ..ways import route_lengths

AHEAD, AHEAD_SECONDS = 10.0, 2.0  # m beyond the herd's front at which it aims, and s of its speed more
SWERVES = np.array([0, 0.4, -0.4, 0.8, -0.8, 1.3, -1.3])  # radians off the way straight from the threat
DETOUR = 1.7  # times the straight line that the way through a gate may be
MOMENTUM = 1.5  # s of its own and the threat's velocity by which a herd keeps its way when that is in its midst
BUNCHING = 0.5  # the least share of its spread that it aims at
HUDDLE = 0.4  # the spread that it likes, in lengths of a body times the root of its number
OWN_PACE, CLOSING = 0.3, 0.3  # shares: of what its speed differs from the herd's; and by which the rear closes up
BERTH = 5.0  # m by which one passes a threat that is in its way
STEEP = 0.7  # m that the ground may rise or fall in a metre


class Drive(Move):
    def __init__(self, legs: Any) -> None:
        super().__init__(legs)
        self.pens = np.zeros(len(self.bodies))  # targets
        self._seen = np.full((len(self.bodies), 4), np.nan)  # where each last saw the threat, and when

    def steer(self, crowd: int, rows: np.ndarray) -> None:
        legs, targets = self.legs, self.world.targets
        threats = targets.single(legs.current["target"][rows], rows)
        if len(safe := rows[is_safe := np.isnan(targets.places(threats, rows)[:, 0])]):
            legs.end(safe, has_failed=True)
            self.halt(crowd, safe)
        self.later(rows := rows[~is_safe], BEAT)
        is_driven = (self.world.crowds == crowd) & (legs.current["move"] == legs.number_of(Drive))
        herd = np.flatnonzero(is_driven & (self.bodies["status"] > ABSENT))
        own = targets.single(legs.current["target"][herd], herd)
        for threat, at in each_value(threats[~is_safe]):
            self._drive(crowd, rows[at], np.union1d(herd[own == threat], rows[at]), threat)

    def _drive(self, crowd: int, rows: np.ndarray, herd: np.ndarray, threat: float) -> None:
        footing, all_here, here = self.world.footing_of(crowd), self.orders.places(herd), self.orders.places(rows)
        middle, danger = all_here.points.mean(axis=0), self.world.targets.places(np.array([threat]), rows[:1])[0]
        gaps = lengths_of(all_here.points - middle)
        velocity = np.array([self.bodies["vx"][herd].mean(), self.bodies["vy"][herd].mean(), 0])
        velocity += self._velocity_of(rows, herd, danger)
        way, central = heading(middle - danger + MOMENTUM * velocity), gaps.argmin(keepdims=True)
        pace = self.speeds(herd, RUN).mean()
        reach = AHEAD + gaps.mean() + AHEAD_SECONDS * pace
        end = self._pen(crowd, herd[central], select(all_here, central)) or _refuge(
            footing, select(all_here, central), way, reach
        )
        huddle = HUDDLE * max(self.world.members["length"][herd].mean(), 2 * footing.radius) * np.sqrt(len(herd))
        offsets = (here.points - middle) * (1, 1, 0) * np.clip(huddle / (gaps.mean() + 1e-9), BUNCHING, 1)
        ends = footing.toward(select(end, np.zeros(len(rows), int)), offsets)
        _pass_by(footing, here, ends, danger)
        is_led = footing.leads(here.cells, ends.cells)
        leads = np.clip((here.points - middle) @ along(way[None])[0] / (huddle + gaps.mean()), -1, 1)
        speeds = (pace + OWN_PACE * (self.speeds(rows, RUN) - pace)) * (1 - CLOSING * leads)
        self.orders.steer(rows[is_led], select(ends, is_led), speeds[is_led])
        self.halt(crowd, rows[~is_led])

    def _velocity_of(self, rows: np.ndarray, herd: np.ndarray, danger: np.ndarray) -> np.ndarray:
        """From where one of the herd saw it on the last beat."""
        ages = self.world.time - self._seen[herd, 3]
        at = np.flatnonzero((ages > BEAT / 2) & (ages < 2 * BEAT))[:1]
        velocity = ((danger - self._seen[herd[at], :3]) / ages[at, None]).sum(axis=0)
        self._seen[rows] = *danger, self.world.time
        return velocity

    def _pen(self, crowd: int, rows: np.ndarray, here: Ends) -> Ends | None:
        if (place := self.pens[rows])[0] == NOBODY:
            return None
        finder = self.world.part(Spots)
        found = finder.find(crowd, rows, finder.choose(crowd, rows, place, here), here)
        return found if found.cells[0] != NONE else None


def _refuge(footing: Footing, here: Ends, way: np.ndarray, reach: float) -> Ends:
    """The place at a reach that is nearest to a way and not far round; else the furthest that a straight walk gets."""
    starts, offsets = select(here, np.zeros(len(SWERVES), int)), reach * along(way + SWERVES)
    walked = footing.toward(starts, offsets)
    beyond = footing.under(starts.points + offsets + (0, 0, STEEP * reach), 0, 2 * STEEP * reach)
    is_open = lengths_of(walked.points - starts.points) > reach - 1
    is_good = is_open | (route_lengths(footing, starts, beyond) < DETOUR * reach)
    best = np.argmax(is_good if is_good.any() else lengths_of(walked.points - starts.points), keepdims=True)
    return select(beyond if is_good[best] and not is_open[best] else walked, best)


def _pass_by(footing: Footing, here: Ends, ends: Ends, danger: np.ndarray) -> None:
    """Those whose ways lead close by the threat first make for a place beside it."""
    ways, toward = along(heading(ends.points - here.points)), danger - here.points
    lefts = np.c_[-ways[:, 1], ways[:, 0], ways[:, 2]]
    ahead, aside = (np.einsum("ij,ij->i", toward, axis) for axis in (ways, lefts))
    if len(at := np.flatnonzero((ahead > 0) & (ahead < 3 * BERTH) & (np.abs(aside) < BERTH))):
        offsets = (
            ways[at] * ahead[at, None] - lefts[at] * np.copysign(1.5 * BERTH - np.abs(aside[at]), aside[at])[:, None]
        )
        ends.cells[at], ends.points[at] = footing.toward(select(here, at), offsets)


@action(needs=("legs",))
def flee_together(call: Call, threat: Target, speed: Number = 0, pen: Target = None) -> None:
    """Get away from a target in one bunch with the rest of the crowd who do: to a pen, or else straight away from it.

    They go through a gate that is about that way. At a speed of 0 they run. It fails when there is no threat.
    """
    legs = call.world.part(Legs)
    legs.ask(call, Drive, target=threat, speed=speed)
    legs.moves[legs.number_of(Drive)].pens[call.rows] = pen
