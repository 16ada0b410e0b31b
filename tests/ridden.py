"""Decks that move by formula, Recordings of people whom they carry, and measures of a skin against them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from walks import RATE, TOUCH, Terrain, record, seconds, strips

from footfall.sim.movers import Mover
from footfall.sim.paths.links import Kind
from footfall.sim.poses import pose_agent
from footfall.sim.recording import TRIP, Recording
from footfall.sim.rigs.quaternions import ACROSS, AHEAD, UP, about, multiply, to_matrices

FPS, LENGTH = 24, 10
TIMES = np.arange(LENGTH * FPS + 1) / FPS
FAR_OFF = strips((900, 901, -50, -50))
FACES = np.array([(0, 2, 3, 1), (4, 5, 7, 6), (0, 1, 5, 4), (2, 6, 7, 3), (0, 4, 6, 2), (1, 3, 7, 5)])


class Shot(NamedTuple):
    terrain: Terrain
    movers: tuple[Mover, ...]
    recording: Recording

    def poses(self, character, times=TIMES, row=0):
        piece = self.terrain.floor(self.recording.origin).world
        return pose_agent(character, self.recording, piece, row, times, self.movers)


def deck(low, high, x=0.0, y=0.0, z=0.0, yaw=0.0, roll=0.0, pitch=0.0, **more):
    """A box between two corners, moved by values for each of TIMES."""
    x, y, z, yaw, roll, pitch, _ = np.broadcast_arrays(x, y, z, yaw, roll, pitch, TIMES)
    matrices = np.tile(np.eye(4), (len(TIMES), 1, 1))
    matrices[:, :3, :3] = to_matrices(multiply(about(UP, yaw), multiply(about(AHEAD, roll), about(ACROSS, pitch))))
    matrices[:, :3, 3] = np.column_stack([x, y, z])
    vertices = np.array([low, high], float)[np.arange(8)[:, None] >> np.arange(3) & 1, np.arange(3)]
    triangles = FACES[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3).astype(np.int32)
    shown = more.pop("is_shown", np.ones(len(TIMES), bool))
    return Mover("Deck", vertices, triangles, np.zeros(12, np.uint8), matrices, shown, FPS, **more)


def own_of(mover, times, points):
    """Points (T, ..., 3) of the world, in a mover's space."""
    inverses = np.linalg.inv(mover.at(times))
    flat = points.reshape(len(times), -1, 3)
    return (flat @ inverses[:, :3, :3].swapaxes(1, 2) + inverses[:, None, :3, 3]).reshape(points.shape)


def top_of(mover, time, place):
    """The height of a box's top over a place, or -inf."""
    matrix, (low, high) = mover.at(time), mover.vertices[[0, -1]]
    x, y = np.linalg.solve(matrix[:2, :2], place[:2] - matrix[:2, 3] - matrix[:2, 2] * high[2])
    is_over = low[0] <= x <= high[0] and low[1] <= y <= high[1] and mover.shows_at(time)
    return (matrix @ (x, y, high[2], 1))[2] if is_over else -np.inf


def carried(terrain, movers, start, speeds, heading=0.0, turning=0.0, **person):
    """One who walks ahead, and on each step is carried by the highest mover under the feet."""
    times = seconds(LENGTH)
    place, under, rows = np.array(start, float), None, []
    for time, speed, turn in zip(*np.broadcast_arrays(times, speeds, turning), strict=True):
        floors = [(top_of(mover, time, place) + 1e-6, mover) for mover in movers]
        floors.append((float(terrain.height(*place[:2])), None))
        if floors := [floor for floor in floors if abs(floor[0] - place[2]) < 0.4]:
            place[2], under = max(floors, key=lambda floor: floor[0])
        rows.append((*place, heading))
        if under:
            before, after = under.at(np.array([time, time + 1 / RATE]))
            place = (after @ np.linalg.solve(before, (*place, 1)))[:3]
            heading += np.angle(complex(*after[:2, 0]) / complex(*before[:2, 0]))
        heading += turn / RATE
        place[:2] += speed / RATE * np.array([np.cos(heading), np.sin(heading)])
    x, y, z, headings = np.array(rows).T
    return Shot(terrain, tuple(movers), record(Terrain(lambda *_: z, None), x, y, headings, **person))


def paced(*keys):
    """Speeds from times and values by turns."""
    return np.interp(seconds(LENGTH), keys[::2], keys[1::2])


def eased(start, end, length):
    share = np.clip((TIMES - start) / (end - start), 0, 1)
    return length * share * share * (3 - 2 * share)


def escalator(speed=0.5, depth=0.4, length=4.8):
    """Along +X from 0. Its treads come out from under the floor, and jump back while they are hidden."""
    knots = np.linspace(-2 * depth, length + 2 * depth, 200)
    heights = 0.55 * np.cumsum(np.clip(np.minimum(knots - 0.5, length - 0.5 - knots) / 0.8, 0, 1)) * np.diff(knots)[0]
    treads = []
    for start in np.arange(round(np.ptp(knots) / depth)) * depth:
        x = (start + speed * TIMES) % np.ptp(knots) + knots[0]
        box = (-depth / 2, -0.6, -0.3), (depth / 2, 0.6, -0.005)
        shown = (x > -depth) & (x < length + depth)
        treads.append(deck(*box, x=x, z=np.interp(x, knots, heights), is_shown=shown, is_tread=True))
    terrain = strips((-100, 0, 0, 0), (0, length, -5, -5), (length, 100, heights[-1], heights[-1]))
    return terrain, treads, lambda x: np.interp(x, knots, heights)


def on_escalator(start, speeds, speed=0.5, **person):
    terrain, treads, profile = escalator(speed)
    shot = carried(terrain, treads, (start, 0, 0), speeds, **person)
    offsets = shot.recording.offsets
    offsets[..., 2] = profile(offsets[..., 0])
    on = np.flatnonzero((offsets[:, 0, 0] > 0) & (offsets[:, 0, 0] < 4.8))
    return shot._replace(recording=replace(shot.recording, trips=np.array([(0, Kind.BELT, on[0], on[-1])], TRIP)))


def falling(**person):
    """A trap 2 m up vanishes at 4 s."""
    trap = deck((-9, -2, -0.1), (9, 2, 0), z=2, is_shown=TIMES <= 4)
    z = 2 - 2 * np.clip((seconds(LENGTH) - 4) / 0.6, 0, 1) ** 2
    recording = record(Terrain(lambda *_: z, None), np.cumsum(paced(5.5, 0, 6, 1)) / RATE, 0, 0, **person)
    return Shot(strips((-100, 100, 0, 0)), (trap,), replace(recording, trips=np.array([(0, Kind.FALL, 40, 46)], TRIP)))


WIDE = (-15, -15, -0.3), (15, 15, 0)
ROCKING = 0.12 * np.sin(1.3 * TIMES), 0.06 * np.cos(TIMES)
DECKS = {
    "train": deck(*WIDE, x=20 * TIMES),
    "turntable": deck(*WIDE, yaw=0.5 * TIMES),
    "ferry": deck(*WIDE, 3 * TIMES, 0, 0.3 * np.sin(TIMES), 0.1 * TIMES, *ROCKING),
    "hoist": deck(*WIDE, z=eased(1, 9, 12)),
}
LEVEL = strips((-100, 100, 0, 0))
STAIR = [(-4.5 + 0.3 * k, -4.2 + 0.3 * k, 0.17 * (5 - k), 0.17 * (5 - k)) for k in range(5)]


def _aboard(mover, speeds, **person):
    return carried(FAR_OFF, [mover], (-4, 2, top_of(mover, 0, np.array([-4.0, 2]))), speeds, **person)


def _lift(**person):
    """In, up, round and out by the same side, where the upper landing has a stair over the way that one came."""
    lower, upper = strips((-100, -1.1, 0, 0)), strips((-100, -4.5, 0.85, 0.85), *STAIR, (-3, -1.1, 0, 0))
    cabin = deck((-1, -1, -0.2), (1, 1, 0), z=eased(4, 6, 4))
    speeds, turning = paced(3.2, 1.4, 3.6, 0, 6, 0, 6.4, 1.2, 8, 1.2, 8.4, 0.7), paced(4, 0, 4.1, 2.1, 5.5, 2.1, 5.6, 0)
    shot = carried(strips((-100, -1.1, 0, 0), (-1.1, 9, -9, -9)), [cabin], (-4.8, 0, 0), speeds, 0, turning, **person)
    offsets = shot.recording.offsets[60:, 0]
    offsets[:, 2] = 4 + np.where(offsets[:, 0] < -1.1, upper.height(offsets[:, 0], 0), 0)
    return shot._replace(terrain=Terrain(None, np.concatenate([lower.quads, upper.quads + np.array([0, 0, 4])])))


# By name: a function of a look and a height that gives a Shot.
RIDES = {
    **{f"stand on a {name}": lambda on=on, **person: _aboard(on, 0, **person) for name, on in DECKS.items()},
    **{f"walk on a {name}": lambda on=on, **person: _aboard(on, 1.2, **person) for name, on in DECKS.items()},
    "cross a flush turntable": lambda **person: carried(
        LEVEL, [deck((-2.5, -2.5, -0.2), (2.5, 2.5, 0), yaw=0.3 * TIMES)], (-6, 0, 0), 1.2, **person
    ),
    "cross a sliding crate": lambda **person: carried(
        LEVEL, [deck((-1, -6, 0), (1, 6, 0.3), y=0.4 * TIMES)], (-4, 0, 0), 0.9, **person
    ),
    "cross a barge, over gaps": lambda **person: carried(
        strips((-100, -2.3, 0, 0), (-2.3, 2.3, -5, -5), (2.3, 100, 0, 0)),
        [deck((-2, -9, -1), (2, 9, 0), y=0.6 * TIMES, roll=0.005 * np.sin(TIMES))], (-6, 0, 0), 1.2, **person,
    ),
    "board, and stop at the edge": lambda **person: carried(
        strips((-100, 0, 0, 0), (0, 100, -5, -5)),
        [deck((0, -3, -1), (6, 3, 0), x=eased(5, 12, 20))], (-3.05, 0, 0), paced(3, 1, 3.5, 0), **person,
    ),
    "take a lift": _lift,
    "stand on an escalator": lambda **person: on_escalator(-0.42, paced(0.5, 0.9, 0.8, 0, 7.6, 0, 8, 1), 0.6, **person),
    "walk up an escalator": lambda **person: on_escalator(-2, paced(1, 1.2, 2, 0.55, 6, 0.55, 7, 1.2), **person),
}  # fmt: skip


class Faults(NamedTuple):
    slide: float  # cm/s of the stillest vertex on a support, relative to that support: the mean
    slip: float  # cm/s that 95% of frames stay under
    floating: float  # % of frames with nothing on a support
    sunk: float  # % of frames with a vertex over 3 cm inside one
    pop: float  # cm per frame squared


def faults_of(points, shot, times=TIMES):
    """Of vertices (T, V, 3) at consecutive frames. The terrain's quads must be level and square to the axes."""
    pop = 100 * np.linalg.norm(np.diff(points, 2, axis=0), axis=2).max()
    points = points[:, np.argsort((points[..., 2] - points[..., 2].min(axis=1, keepdims=True)).mean(axis=0))[:400]]
    slowest, depth = np.full(len(times) - 1, np.inf), np.zeros(len(times))
    grounds = [(points, quad.min(axis=0), quad.max(axis=0), True) for quad in shot.terrain.quads]
    grounds += [(own_of(one, times, points), *one.vertices[[0, -1]], one.shows_at(times)) for one in shot.movers]
    for own, low, high, is_shown in grounds:
        inside = np.minimum(own[..., :2] - low[:2], high[:2] - own[..., :2]).min(axis=2)
        under = np.where(np.reshape(is_shown, (-1, 1)), high[2] - own[..., 2], -np.inf)
        touching = (inside > -0.02) & (np.abs(under) < TOUCH)
        speeds = np.linalg.norm(np.diff(own[..., :2], axis=0), axis=2) * FPS
        slowest = np.minimum(slowest, np.where(touching[1:] & touching[:-1], speeds, np.inf).min(axis=1))
        depth = np.maximum(depth, np.where((inside > 0.02) & (under < 0.4), under, 0).max(axis=1))
    held = 100 * slowest[np.isfinite(slowest)]
    return Faults(
        held.mean(), np.percentile(held, 95), 100 * np.isinf(slowest).mean(), 100 * (depth > 0.03).mean(), pop
    )
