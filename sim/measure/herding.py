"""The plots and the tables of herds: the day's activities, the grazing, and each move (Portal 2003, Annexe B)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..grazing import DAY, HOUR, NO_GRASS, NO_MOVE, ROW_PITCH, WATER, Activity, Grazing
from ..herd.hexes import cells_at
from ..recording import Recording
from ..survey.palette import WHITE, Key
from ..survey.swards import KIND_COLORS, MARKS, shares_of
from .plotting import Axes, Plot

HOURS = 24
WORDS = np.array([activity.name.lower() for activity in Activity])
COLORS = {
    Activity.GRAZE: (0.36, 0.66, 0.25),
    Activity.DRINK: (0.13, 0.5, 0.9),
    Activity.RUMINATE: (0.93, 0.72, 0.2),
    Activity.SHORT_REST: (0.72, 0.66, 0.86),
    Activity.LONG_REST: (0.38, 0.3, 0.6),
    Activity.JOIN: (0.6, 0.62, 0.64),
    Activity.FOLLOW: (0.95, 0.58, 0.45),
    Activity.LEAD: (0.8, 0.12, 0.12),
}
UNTOUCHED, EATEN, BARE = np.array([(0.88, 0.93, 0.82), (0.5, 0.2, 0.03), (0.8, 0.79, 0.77)])
STEPS = (0.25, 0.5, 1.0)  # of the most, in the legend of a map
TINT = 0.45  # of a place's color over the grass
GRAMS = 1000  # in a kg


def herd_plots(recording: Recording) -> dict[str, Callable[[], Plot]]:
    """What makes each, by its name; none if there is no herd."""
    if (grazing := recording.grazing) is None:
        return {}
    return {
        "activities": partial(activity_plot, recording, grazing),
        "grazing": partial(grazing_plot, recording, grazing),
    }


def herd_tables(recording: Recording) -> dict[str, Callable[[], list[dict[str, Any]]]]:
    """The same for the tables."""
    if (grazing := recording.grazing) is None:
        return {}
    return {"trajectories": partial(_moves, recording, grazing), "activities": partial(_hours, recording, grazing)}


def shares_by_hour(grazing: Grazing, crowd: int, end: float) -> np.ndarray:
    """(24, activities) of a herd's time in each hour of the clock, until `end` s into the shot. 0 where none is known.

    An animal keeps to an entry's activity until its next entry.
    """
    entries = grazing.entries[grazing.animals["crowd"][grazing.entries["animal"]] == crowd]
    entries = entries[np.argsort(entries["animal"], kind="stable")]
    starts = grazing.start + np.minimum(entries["time"].astype(float), end)
    is_last = np.diff(entries["animal"], append=-1) != 0
    ends, seconds = np.where(is_last, grazing.start + end, np.roll(starts, -1)), np.zeros((HOURS, len(Activity)))
    for hour in range(int(starts.min() // HOUR), int(ends.max() // HOUR) + 1) if len(entries) else ():
        within = np.clip(ends, hour * HOUR, (hour + 1) * HOUR) - np.clip(starts, hour * HOUR, (hour + 1) * HOUR)
        seconds[hour % HOURS] += np.bincount(entries["activity"], within, len(Activity))
    totals = seconds.sum(axis=1, keepdims=True)
    return seconds / np.where(totals > 0, totals, 1)


def _shares_by_herd(recording: Recording, grazing: Grazing) -> list[tuple[str, np.ndarray]]:
    keys = np.unique(grazing.animals["crowd"]).tolist()
    return [(recording.crowds[key], shares_by_hour(grazing, key, recording.seconds)) for key in keys]


def activity_plot(recording: Recording, grazing: Grazing) -> Plot:
    keys = [Key(COLORS[activity], _title_of(activity)) for activity in reversed(Activity)]
    axes, notes, bounds = [], [], np.array([(0, 0), (HOURS, 100)])
    for name, shares in _shares_by_herd(recording, grazing):
        tops = 100 * shares.cumsum(axis=1)
        boxes = [
            (hour + 0.04, tops[hour, one] - 100 * shares[hour, one], hour + 0.96, tops[hour, one], COLORS[one])
            for hour in range(HOURS)
            for one in Activity
        ]
        axes.append(Axes(f"{name}: share of the herd (%)", "Hour of the day", keys=keys, boxes=boxes, bounds=bounds))
        notes.append(
            f"{name}, in hours: " + ", ".join(f"{_title_of(one)} {shares[:, one].sum():.1f}" for one in Activity)
        )
    first = f"Of the shot, which begins at {_clocks(np.array([grazing.start]))[0]}, and up to 24 hours before it"
    return Plot("The day's activities", axes, [first, *notes])


def _title_of(activity: Activity) -> str:
    return activity.name.replace("_", " ").capitalize()


def grazing_plot(recording: Recording, grazing: Grazing) -> Plot:
    """On the shot's last frame."""
    (standing, eaten), lattice = shares_of(grazing, recording.seconds), grazing.lattice
    most = eaten.max() or 1
    used = _blend(UNTOUCHED, EATEN, eaten / most)
    steps = [Key(tuple(_blend(UNTOUCHED, EATEN, np.array(step))), f"{step * most:.0%}") for step in (0, *STEPS)]
    grown = _blend(np.array(WHITE), KIND_COLORS[grazing.kinds], standing)
    for mark, (color, _) in MARKS.items():
        grown[grazing.marks & mark > 0] = _blend(grown[grazing.marks & mark > 0], np.array(color), np.array(TINT))
    kinds = [Key(tuple(color), name) for color, name in zip(KIND_COLORS, grazing.names, strict=False)]
    marks = [Key(*key) for mark, key in MARKS.items() if (grazing.marks & mark).any()]
    maps = [
        _map(grazing, "Eaten, as a share of full growth", used, steps),
        _map(grazing, "Standing grass, paler where it is short", grown, kinds + marks),
    ]
    total = (grazing.eaten.sum(dtype=float) + (grazing.grass - grazing.grass_at(recording.seconds)).sum()) / GRAMS
    cells = f"{np.count_nonzero(eaten):,} of the {np.count_nonzero(grazing.kinds != NO_GRASS):,} cells of grass"
    return Plot(
        "Grazing", maps, [f"{total:,.1f} kg of dry grass eaten, from {cells}, each {lattice.pitch:.3g} m across"]
    )


def _blend(one: np.ndarray, other: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return one + (other - one) * shares[..., None]


def _map(grazing: Grazing, title: str, colors: np.ndarray, keys: list[Key]) -> Axes:
    """`colors` are (C, 3)."""
    lattice, colors = grazing.lattice, np.where((grazing.kinds == NO_GRASS)[:, None], BARE, colors)
    colors[grazing.marks & WATER > 0] = MARKS[WATER][0]
    colors = np.where(np.isfinite(grazing.heights)[:, None], colors, WHITE)  # as is the margin, and so all beyond it
    size = np.array([lattice.columns + 1, lattice.rows * ROW_PITCH + 1]) * lattice.pitch
    bounds = np.array([lattice.x, lattice.y]) - lattice.pitch + np.outer((0, 1), size)
    return Axes(
        f"{title}: Y (m)",
        "X (m)",
        keys=[*keys, Key(tuple(BARE), "No grass")],
        bounds=bounds,
        paint=lambda points: colors[cells_at(lattice, points)],
        is_map=True,
    )


def _moves(recording: Recording, grazing: Grazing) -> list[dict[str, Any]]:
    """By animal, and then in order of time. An animal has its number in the other tables and in the inspector."""
    numbers = {who: row for row, who in enumerate(recording.agents[["crowd", "ordinal"]].tolist())}
    agents = np.array([numbers.get(who, -1) for who in grazing.animals.tolist()], int)
    names = np.array([recording.crowds[key] for key in grazing.animals["crowd"].tolist()], str)
    moves = grazing.entries[grazing.entries["choice"] != NO_MOVE]
    moves = moves[np.argsort(agents[moves["animal"]], kind="stable")]
    dates, (rows, columns) = grazing.start + moves["time"].astype(float), divmod(moves["cell"], grazing.lattice.columns)
    table = {"animal": agents[moves["animal"]], "herd": names[moves["animal"]], "date": dates.round(2)}
    table |= {"clock": _clocks(dates), "column": columns, "row": rows, "direction": moves["direction"]}
    table |= {"choice": moves["choice"], "reason": WORDS[moves["activity"]]}
    return [table | {"leader": moves["leads"].astype(int), "collision": moves["collides"].astype(int)}]


def _clocks(dates: np.ndarray) -> np.ndarray:
    """Such as "09:41:07"."""
    seconds, which = np.unique((dates % DAY).astype(int), return_inverse=True)
    return np.array([f"{one // 3600:02}:{one // 60 % 60:02}:{one % 60:02}" for one in seconds.tolist()], str)[which]


def _hours(recording: Recording, grazing: Grazing) -> list[dict[str, Any]]:
    return [
        {"herd": name, "hour": np.arange(HOURS)} | dict(zip(WORDS.tolist(), shares.T, strict=True))
        for name, shares in _shares_by_herd(recording, grazing)
    ]
