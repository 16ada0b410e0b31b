"""A day of a herd on rolling ground with ponds, shade and hedges, at sizes that double. There is no peer.

Times are of the processor, from laying out the pasture to the first frame, with the floor built and the kernels
compiled. Exits with 1 when 1,000 animals on a million cells take 30 s, or time grows much faster than size.
"""

import argparse
import dataclasses
import math
import sys
import time

import numpy as np

from footfall import sim
from footfall.sim.creatures import creature_actor
from footfall.sim.crowd_settings import CrowdSettings
from footfall.sim.directions import Behavior
from footfall.sim.grazing import NO_MOVE, ROW_PITCH, Activity
from footfall.sim.herd.grazed import Grazed
from footfall.sim.herd_settings import MACHINES, PastureSettings
from footfall.sim.layout import Place
from footfall.sim.livestock import SHEEP
from footfall.sim.pastures import Herd, Pasture, Patch
from footfall.sim.progress import finish
from footfall.sim.run import deal, simulate
from footfall.sim.shot import Crowd, Shot

ANIMALS, CELLS, MOST_SECONDS = 1000, 1_000_000, 30
MOST_GROWTH = 1.5  # of the time for each animal, from the least size to the greatest
PLOT, FACET = 230.0, 10.0  # m: each plot has a pond, a shade and a hedge; the side of the ground's faces
SHOT = 20  # s


def sheet(west: float, south: float, east: float, north: float, lift: float = 0) -> np.ndarray:
    """(T, 3, 3) that follow the ground."""
    xs, ys = (
        np.linspace(low, high, math.ceil((high - low) / FACET) + 1) for low, high in ((west, east), (south, north))
    )
    x, y = np.meshgrid(xs, ys, indexing="ij")
    points = np.dstack([x, y, 4 * np.sin(x / 60) * np.cos(y / 45) + lift])
    a, b, c, d = points[:-1, :-1], points[1:, :-1], points[1:, 1:], points[:-1, 1:]
    return np.concatenate([np.stack(corners, axis=2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))])


def pasture_shot(share: float) -> tuple[Shot, sim.Floor]:
    side = math.sqrt(CELLS * share * ROW_PITCH)
    ground, count = sheet(0, 0, side, side), max(round(side / PLOT), 1)
    plots = [((i + 0.5) * side / count, (j + 0.5) * side / count) for i in range(count) for j in range(count)]
    ponds = [sheet(x + 75, y - 15, x + 105, y + 15, 0.6) for x, y in plots]
    hedges = [sheet(x - 73, y - 50, x - 72, y + 50, 1) for x, y in plots]
    shades = [sheet(x - 112, y + 20, x - 76, y + 60) for x, y in plots]
    corners = np.concatenate([ground, *ponds, *hedges]).reshape(-1, 3)
    floor = sim.build_floor(corners, np.arange(len(corners)).reshape(-1, 3))
    waters, rests = (tuple(Patch("Patch", one) for one in patches) for patches in (ponds, shades))
    pasture = Pasture(Patch("Ground", ground), PastureSettings(days=0, hour=24), waters=waters, rests=rests)
    half, (x, y) = 1.5 * math.sqrt(ANIMALS * share), plots[0]
    start = sheet(x - half, y - half, x + half, y + half)
    source, lines = (
        Place("Start", start.mean(axis=(0, 1)), start),
        [Behavior(name, name, key) for key, name in enumerate(MACHINES)],
    )
    flock = Crowd("Flock", 0, source, source, CrowdSettings(count=round(ANIMALS * share)), herd=Herd())
    flock = dataclasses.replace(flock, behaviors=tuple(lines), cast=(creature_actor(SHEEP),))
    return Shot(floor.layout, (flock,), SHOT, pasture=pasture), floor


def measure(share: float) -> float:
    shot, floor = pasture_shot(share)
    floors, began = {floor.profile.name: floor}, time.process_time()
    cast = finish(deal(shot, floors))
    assert isinstance(cast, Grazed)
    life = cast.life
    seconds, entries = time.process_time() - began, life.entries
    leads = np.count_nonzero((entries["choice"] == NO_MOVE) & (entries["activity"] == Activity.LEAD))
    print(
        f"{len(life.world.animals):,} animals on {np.isfinite(life.land.heights).sum():,} cells: {seconds:.1f} s for "
        f"a day of {np.count_nonzero(entries['choice']):,} moves and {leads} leaders"
    )
    return seconds


def step_time() -> float:
    """Of the whole herd in a morning's shot."""
    shot, floor = pasture_shot(1)
    assert shot.pasture
    pasture, times = dataclasses.replace(shot.pasture, settings=PastureSettings(days=0, hour=7)), []
    for seconds in (SHOT, SHOT, 4 * SHOT):
        began = time.process_time()
        finish(simulate(dataclasses.replace(shot, pasture=pasture, seconds=seconds), {floor.profile.name: floor}))
        times.append(time.process_time() - began)
    return (times[2] - times[1]) / (3 * SHOT * shot.steering.rate)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", type=float, nargs="+", default=[0.25, 0.5, 1, 2], help="of the animals and cells")
    shares = parser.parse_args().shares
    shot, floor = pasture_shot(0.05)
    finish(deal(shot, {floor.profile.name: floor}))
    each = [measure(share) / share for share in shares]
    print(f"In the shot, a step of {ANIMALS:,} animals takes {1000 * step_time():.1f} ms")
    return 0 if max(each) < MOST_SECONDS and each[-1] < MOST_GROWTH * each[0] else 1


if __name__ == "__main__":
    sys.exit(main())
