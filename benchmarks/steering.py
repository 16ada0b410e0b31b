"""Times the simulation beside RVO2 on open ground, and measures its speeds and flows beside those of real people."""

import time

import numpy as np
import pyrvo
import shapely
from rich.console import Console
from rich.table import Table

from footfall import sim

RATE, RADIUS, SECONDS = 10, 0.25, 10
SEEDS = 3
# Streams, people per square metre and m/s, from the Jülich corridor experiments.
MEASURED = ((1, 0.50, 1.34), (1, 1.14, 1.20), (1, 1.68, 0.96), (1, 2.06, 0.66), (2, 1.00, 1.03))


def paved(area: shapely.Geometry) -> sim.Floor:
    pieces = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(area)))
    corners = np.concatenate([piece.exterior.coords[:3] for piece in pieces])
    return sim.build_floor(on_ground(corners), np.arange(len(corners)).reshape(-1, 3))


def on_ground(points: np.ndarray) -> np.ndarray:
    return np.pad(points, ((0, 0), (0, 1)))


def standing(random: np.random.Generator, length: float, width: float, density: float) -> np.ndarray:
    """People in loose rows over a rectangle from the origin."""
    rows = round(width * density**0.5)
    columns = round(length * width * density / rows)
    spacing = np.array([length / columns, width / rows])
    squares = np.indices((columns, rows)).reshape(2, -1).T + 0.5
    return random.permutation(squares * spacing + random.uniform(-0.5, 0.5, squares.shape) * (spacing - 2 * RADIUS))


def paces(random: np.random.Generator, count: int) -> np.ndarray:
    """Weidmann's free speeds."""
    return np.clip(1.34 + 0.26 * random.standard_normal(count), 0.6, 2.1)


def race(count: int, density: float) -> tuple[float, float]:
    """Million agent-steps a second of CPU time: the whole of sim.walk, and RVO2's step alone."""
    random, side = np.random.default_rng(count), (count / density) ** 0.5
    starts = standing(random, side, side, density)
    angles, speeds = random.uniform(0, 2 * np.pi, len(starts)), paces(random, len(starts))
    courses = np.c_[np.cos(angles), np.sin(angles)]
    floor = paved(shapely.box(-40, -40, side + 40, side + 40))
    began = time.process_time()
    sim.walk(floor, on_ground(starts), on_ground(starts + 30 * courses), speeds, RADIUS, SECONDS, RATE)
    ours = time.process_time() - began

    peer = pyrvo.RVOSimulator(1 / RATE, 5.0, 10, 2.0, 0.5, RADIUS, 2.0)
    for start, velocity in zip(starts.tolist(), (courses * speeds[:, None]).tolist(), strict=True):
        peer.set_agent_pref_velocity(peer.add_agent(start), velocity)
    began = time.process_time()
    for _ in range(SECONDS * RATE):
        peer.do_step()
    steps = len(starts) * SECONDS * RATE / 1e6
    return steps / ours, steps / (time.process_time() - began)


def corridor_speed(streams: int, density: float, seed: int) -> float:
    """In the middle 40 m of a 4 m corridor, over the second half of a minute."""
    random = np.random.default_rng(seed)
    starts = standing(random, 240, 4, density)
    signs = 1 - 2 * (np.arange(len(starts)) % streams)
    goals = on_ground(starts + np.outer(signs, [150, 0]))
    floor = paved(shapely.box(-160, 0, 400, 4))
    x = sim.walk(floor, on_ground(starts), goals, paces(random, len(starts)), seed=seed).positions[30 * RATE :, :, 0]
    return float(np.mean(np.diff(x, axis=0) * signs * RATE, where=np.abs(x[1:] - 120) < 20))


def door_flow(width: float, seed: int) -> float:
    """People per metre and second, from the 20th to the 180th of about 200."""
    random = np.random.default_rng(seed)
    wall = shapely.box(12, -2, 12.3, 12) - shapely.box(11, 5 - width / 2, 13, 5 + width / 2)
    starts = on_ground(standing(random, 10, 10, 2))
    floor, goals = paved(shapely.box(-2, -2, 45, 12) - wall), starts + np.array([30, 0, 0])
    x = sim.walk(floor, starts, goals, paces(random, len(starts)), seconds=240, seed=seed).positions[..., 0]
    crossings = np.sort(np.argmax(x > 12, axis=0)) / RATE
    return 160 / (crossings[180] - crossings[20]) / width


def main() -> None:
    race(100, 0.3)  # compiles
    speed = Table("People", "Per m2", "Footfall", "pyrvo", "Ratio", title="Million agent-steps a second, one core")
    for count, density in ((1_000, 0.3), (10_000, 0.3), (100_000, 0.3), (10_000, 0.05), (10_000, 1.5)):
        ours, theirs = race(count, density)
        speed.add_row(f"{count:,}", f"{density}", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.1f}")
    likeness = Table("Case", "Footfall", "People", title=f"Mean of {SEEDS} seeds")
    for streams, density, measured in MEASURED:
        ours = float(np.mean([corridor_speed(streams, density, seed) for seed in range(SEEDS)]))
        likeness.add_row(f"{streams}-way corridor, {density} per m2, m/s", f"{ours:.2f}", f"{measured:.2f}")
    for width in (1, 2, 4):
        ours = float(np.mean([door_flow(width, seed) for seed in range(SEEDS)]))
        likeness.add_row(f"{width} m door, people/m/s", f"{ours:.2f}", "about 2.2")
    Console().print(speed, likeness)


if __name__ == "__main__":
    main()
