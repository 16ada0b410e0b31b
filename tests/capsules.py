"""Long bodies under plain orders, and measures of a Recording that owe nothing to the steering's geometry."""

import dataclasses

import numpy as np
import shapely
from crowding import crowd, floor_of, level

from footfall.sim.behavior.library import Library
from footfall.sim.casting.cast import Cast, new_members
from footfall.sim.creatures import creature_actor
from footfall.sim.directing.legs import Legs
from footfall.sim.directing.plans import compile_behaviors
from footfall.sim.draws import bits
from footfall.sim.paths import Ends, stand
from footfall.sim.progress import finish
from footfall.sim.reactions import DEFAULT_TABLE
from footfall.sim.run import Run
from footfall.sim.settings import SteeringSettings

PERSON, SHEEP, COW = (0, 0.25), (1.2, 0.25), (2.3, 0.4)  # length and radius
FIELD = shapely.box(-80, -80, 80, 80)


class Drove:
    """Agents are in the order of their starts, and do only what they are told."""

    def __init__(self, sizes, starts, facings=0.0, area=FIELD, seconds=60, seed=0, rate=10):
        self.area, self.floor, count = area, floor_of(area), len(starts)
        self.lengths, self.radii = np.broadcast_to(sizes, (count, 2)).T
        members = new_members(self.spots(np.arange(count), starts))
        members["seed"], members["due"] = bits(seed, members["ordinal"]).view(np.int64), -1
        members["length"], members["radius"], members["facing"] = self.lengths, self.radii, facings
        members["height"], members["speed"], members["space"] = 1.5, 1.2, 0.4
        members["goal_cell"], members["goal"] = members["start_cell"], members["start"]
        cast = Cast(members, (self.floor,), (DEFAULT_TABLE,), {0: "Drove"}, ())
        self.run = Run(cast, {0: compile_behaviors(Library(), [])}, seconds, SteeringSettings(rate=rate))
        self.rows = np.argsort(self.run.tape.columns)
        self.run.director.part(Legs).lend(self.rows)
        finish(self.run.advance())

    def spots(self, agents, points):
        points = level(np.broadcast_to(points, (len(agents), 2))) - self.floor.world.origin
        return Ends(*stand(self.floor.world, points, self.radii[agents].copy()))

    def send(self, goals, speeds, agents=slice(None)):
        agents = np.arange(len(self.rows))[agents]
        self.run.orders.send(self.rows[agents], self.spots(agents, goals), np.full(len(agents), speeds), True)
        return self

    def hold(self, agents=slice(None), facings=None):
        rows, orders = self.rows[agents], self.run.orders
        orders.stop(rows, orders.places(rows), self.bodies["heading"][agents] if facings is None else facings)
        return self

    @property
    def bodies(self):
        return self.run.steering.people.bodies[self.rows]

    @property
    def places(self):
        return np.c_[self.bodies["x"], self.bodies["y"]] + self.floor.world.origin[:2]

    def go_on(self, seconds=np.inf):
        end = self.run.step + seconds * self.run.clock.rate
        while self.run.step < end and not self.run.is_over:
            finish(self.run.advance())
        return self

    def tracks(self):
        return Tracks(self.go_on().run.recording(), self.lengths, self.radii)


class Tracks:
    """Places are complex numbers, (samples, agents)."""

    def __init__(self, recording, lengths, radii):
        self.places = recording.positions[..., 0] + 1j * recording.positions[..., 1]
        self.headings, self.rate = recording.headings.astype(float), recording.rate
        self.lengths, self.radii = (np.broadcast_to(size, len(recording.agents)) for size in (lengths, radii))
        self.halves = np.maximum(self.lengths / 2 - self.radii, 1e-6)
        ends = self.places[..., None] + (self.halves * np.exp(1j * self.headings))[..., None] * [-1, 1]
        self.spines = np.full(self.places.shape, None)
        self.is_there = np.isfinite(self.places)
        self.spines[self.is_there] = shapely.linestrings(np.stack([ends.real, ends.imag], axis=-1)[self.is_there])
        midway = (self.headings[1:] + self.headings[:-1]) / 2
        self.velocities = np.diff(self.places, axis=0) * self.rate * np.exp(-1j * midway)  # ahead + 1j * left
        self.turning = np.diff(self.headings, axis=0) * self.rate

    def overlaps(self):
        """Metres, for each pair on each sample at which it is near enough to touch; below 0 for a gap."""
        first, second = np.triu_indices(len(self.radii), 1)
        extents = self.halves + self.radii
        at, pairs = np.nonzero(
            np.abs(self.places[:, first] - self.places[:, second]) < extents[first] + extents[second]
        )
        first, second = first[pairs], second[pairs]
        return (
            self.radii[first] + self.radii[second] - shapely.distance(self.spines[at, first], self.spines[at, second])
        )

    def deepest(self):
        return self.overlaps().max(initial=0)

    def deepest_in_walls(self, area):
        return np.nanmax(self.radii - shapely.distance(self.spines, area.boundary), initial=0)

    def slips(self, least=0.08):
        """Degrees between the way of travel and the body's axis, for the long ones while they move."""
        moving = self.velocities[(np.abs(self.velocities) > least) & (self.lengths > 0)]
        return np.degrees(np.arctan2(np.abs(moving.imag), np.abs(moving.real)))

    def arcs(self):
        """The radius of each turn, in body lengths."""
        is_turning = (np.abs(self.turning) > 0.1) & (self.lengths > 0)
        return np.abs(self.velocities[is_turning] / (self.turning * self.lengths)[is_turning])

    def shakes(self):
        """The share of samples on which a long body turns one way, back and again, by over half a degree each."""
        turns = self.turning[:, self.lengths > 0] / self.rate
        signs = np.sign(turns) * (np.abs(turns) > np.radians(0.5))
        return ((signs[:-2] * signs[1:-1] < 0) & (signs[1:-1] * signs[2:] < 0)).mean()


def herd(key, *arguments, **settings):
    """A crowd of one of the creatures, all of its own size."""
    return dataclasses.replace(crowd(*arguments, height_spread=0, **settings), cast=(creature_actor(key),))


def tracks_of(recording, key):
    """Of a shot in which those of one creature's key are the only long bodies."""
    agents = recording.agents
    return Tracks(recording, creature_actor(key).length * (agents["character"] == key), agents["radius"])


def bunch(size, count, middle, seed=0, spacing=1.15):
    """Starts in a loose square."""
    side, random = int(np.ceil(np.sqrt(count))), np.random.default_rng(seed)
    grid = np.c_[np.divmod(np.arange(count), side)] - (side - 1) / 2
    return middle + size[0] * (spacing * grid + random.uniform(-0.07, 0.07, (count, 2)))


def gated(width, length=0.2):
    """Two fields, and a way between them from x = 0."""
    west, east = shapely.box(-40, -15, 0, 15), shapely.box(length, -25, length + 60, 25)
    return shapely.union_all([west, east, shapely.box(-1, -width / 2, length + 1, width / 2)])
