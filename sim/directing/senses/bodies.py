"""What an agent knows of its own body, and whom it bumps into."""

import math

import numpy as np

from ...behavior.runs import Call
from ...behavior.vocabulary import Number, Target, Truth, sense
from ...jit import Rows
from ...steering.state import CARRIED
from ..driver import Driver, World
from ..targets import Sort, handles, parts_of
from .contacts import BUMP, find_bumps

CHECKS = 10  # a second, so that the step rate does not change what counts as a bump
FELT = 0.5  # seconds for which a bump is felt


class Bumps(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.rows: Rows = np.zeros(len(world.members), BUMP)
        self.rows["time"] = self.rows["knocked"] = self.rows["suffered"] = -math.inf

    def observe(self) -> None:
        if self.world.clock.is_on_beat(1 / CHECKS):
            find_bumps(self.world.people, self.world.steering.is_held, self.rows, self.world.time)


@sense
def bumped(call: Call) -> Target:
    """Whom the agent has walked into in the last half second, or None."""
    bumps, rows = call.world.part(Bumps).rows, call.rows
    return (bumps["other"][rows] + handles(Sort.AGENT, 0)) * (bumps["time"][rows] > call.time - FELT)


@sense
def bumped_by(call: Call) -> Target:
    """Who has walked into the agent in the last half second, or None."""
    bumps, rows = call.world.part(Bumps).rows, call.rows
    return (bumps["culprit"][rows] + handles(Sort.AGENT, 0)) * (bumps["suffered"][rows] > call.time - FELT)


@sense
def speed(call: Call) -> Number:
    """Metres a second at which the agent moves now."""
    return _speeds(call, call.rows)


@sense
def speed_of(call: Call, target: Target) -> Number:
    """Metres a second at which a person moves now; 0 for anything else."""
    sorts, indices = parts_of(call.world.targets.single(target, call.rows))
    return _speeds(call, indices * (sorts == Sort.AGENT)) * (sorts == Sort.AGENT)


@sense
def own_speed(call: Call) -> Number:
    """Metres a second at which the agent likes to walk."""
    return call.world.members["speed"][call.rows]


@sense
def height(call: Call) -> Number:
    """The agent's height in metres."""
    return call.world.members["height"][call.rows]


@sense
def altitude(call: Call) -> Number:
    """The height of the floor under the agent, in metres in the world. It tells storeys apart."""
    return call.world.people.bodies["z"][call.rows] + call.world.origin[2]


@sense
def ordinal(call: Call) -> Number:
    """The agent's number in its crowd, from 0."""
    return call.world.members["ordinal"][call.rows].astype(float)


@sense
def on_link(call: Call) -> Truth:
    """Whether the agent is on a link, such as a ladder or a jump."""
    return call.world.people.bodies["status"][call.rows] == CARRIED


def _speeds(call: Call, rows: np.ndarray) -> np.ndarray:
    bodies = call.world.people.bodies
    return np.hypot(bodies["vx"][rows], bodies["vy"][rows])
