"""The tables of a Study, and their CSV files."""

import csv
import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from ..files import whole_file
from ..floor.cells import NONE
from ..progress import Progress, Work
from .flow import Flow
from .herding import herd_tables
from .journeys import SHARES
from .levels import LETTERS, letter_of
from .regions import Occupancy
from .studies import Study
from .tracks import times_of

Table: TypeAlias = dict[str, Any]  # columns by their headings. One that is not an array or a list is the same all down

DECIMALS = 4
ROWS_AT_ONCE = 20_000
FORMULA_SIGNS = tuple("=+-@")
WAYS = {"forward": 1, "back": -1}


def tables_of(
    study: Study, gauges: Sequence[Flow | Occupancy] = (), since: float = 0
) -> dict[str, Callable[[], list[Table]]]:
    """What makes each table, by its name. A table comes in parts with the same columns."""
    flows = [*(gauge for gauge in gauges if isinstance(gauge, Flow)), *study.bottlenecks]
    areas = [gauge for gauge in gauges if isinstance(gauge, Occupancy)]
    times = times_of(study.recording)
    tables: dict[str, Callable[[], list[Table]]] = {
        "people": partial(_people, study),
        "evacuation": partial(_evacuation, study, since),
        "evacuation_curves": partial(_curves, study, since),
        "density": partial(_density, study),
        "service": lambda: [{"time": times} | dict(zip(LETTERS.tolist(), study.density.service.T, strict=True))],
        "trails": partial(_trails, study),
        "groups": partial(_groups, study),
    }
    if flows:
        tables["lines"] = lambda: [_line(study, flow) for flow in flows]
        tables["flow"] = lambda: [_flow(flow, times, study.settings.window) for flow in flows]
        tables["passes"] = lambda: [_passes(flow) for flow in flows]
    if areas:
        tables["areas"] = lambda: [_area(area, times) for area in areas]
    return tables | herd_tables(study.recording)


def write_csv(path: Path, parts: Sequence[Table]) -> Work[None]:
    with whole_file(path) as file:
        file.write(_text([list(parts[0])]))
        for part in parts:
            columns = np.broadcast_arrays(*(np.atleast_1d(column) for column in part.values()))
            for first in range(0, len(columns[0]), ROWS_AT_ONCE):
                yield Progress(first / len(columns[0]), "Writing tables")
                file.write(_text(zip(*(_cells(each[first : first + ROWS_AT_ONCE]) for each in columns), strict=True)))


def _text(rows: Any) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")


def _cells(values: np.ndarray) -> list:
    """NaN is left empty. A name that a spreadsheet would take for a formula gets an apostrophe before it."""
    if values.dtype.kind == "f":
        return np.where(np.isnan(values), "", (values.astype(float).round(DECIMALS) + 0.0).astype(object)).tolist()
    if values.dtype.kind == "U":
        return [f"'{text}" if text.lstrip().startswith(FORMULA_SIGNS) else text for text in values.tolist()]
    return values.tolist()


def _place(study: Study, points: np.ndarray) -> Table:
    world = points + study.recording.origin
    return dict(zip("xyz", world.T, strict=True)) | {"storey": study.ground.storey_of(points[..., 2])}


def _people(study: Study) -> list[Table]:
    journeys, crowds, labels = study.journeys, study.recording.crowds, study.groups.labels
    keys, homes = np.unique(study.recording.agents["crowd"], return_inverse=True)
    table = {"agent": np.arange(len(homes)), "crowd": np.array([crowds[key] for key in keys])[homes]}
    table |= {name: getattr(journeys, name) for name in ("appears", "sets_off", "arrives", "leaves")}
    table |= {"travel_time": journeys.seconds, "distance": journeys.distances}
    table["exit"] = np.array([*journeys.exit_names, ""])[journeys.exits]
    return [table | {"group": np.where(labels == NONE, "", labels.astype(str))}]


def _all_curves(study: Study, since: float) -> list[tuple[str, Any]]:
    journeys = study.journeys
    kinds = {"all": [journeys.everyone(since)], "crowd": journeys.by_crowd(since), "exit": journeys.by_exit(since)}
    return [(kind, curve) for kind, curves in kinds.items() for curve in curves]


def _evacuation(study: Study, since: float) -> list[Table]:
    return [
        {"kind": kind, "name": curve.name, "people": curve.total, "out": len(curve.times)}
        | {"never_out": curve.total - len(curve.times)}
        | {f"time_{share}": curve.time_of(share) for share in SHARES}
        for kind, curve in _all_curves(study, since)
    ]


def _curves(study: Study, since: float) -> list[Table]:
    return [
        {"kind": kind, "name": name, "time": times, "out": np.arange(len(times)) + 1}
        for kind, (name, times, _) in _all_curves(study, since)
    ]


def _density(study: Study) -> list[Table]:
    density, used = study.density, study.density.peak > 0
    table = _place(study, density.tiles.middles[used]) | {"floor_area": density.tiles.areas[used]}
    for name, values in (("mean", density.mean[used]), ("peak", density.peak[used])):
        table |= {f"{name}_density": values, f"{name}_level": letter_of(values)}
    return [table]


def _trails(study: Study) -> list[Table]:
    trails = study.trails
    order = np.argsort(trails.agents, kind="stable")
    table = {"agent": trails.agents[order], "time": trails.times[order, 1]}
    return [table | _place(study, trails.lines[order, 1]) | {"speed": trails.speeds[order]}]


def _groups(study: Study) -> list[Table]:
    groups = study.groups
    order = np.lexsort((*groups.pairs.T[::-1], groups.labels[groups.pairs[:, 0]]))
    (one, other), (start, end) = groups.pairs[order].T, groups.spans[order].T
    labels = groups.labels[one]
    return [{"group": labels, "size": groups.sizes[labels], "agent": one, "neighbor": other, "from": start, "to": end}]


def _line(study: Study, flow: Flow) -> Table:
    table = {"line": flow.name} | _place(study, flow.ends.mean(axis=0)) | {"width": flow.width}
    table |= {"people": len(flow.firsts)} | {name: len(flow.times(way)) for name, way in WAYS.items()}
    return table | {"per_second": flow.mean_rate(), "per_second_per_metre": flow.mean_rate() / flow.width}


def _flow(flow: Flow, times: np.ndarray, window: float) -> Table:
    table: Table = {"line": flow.name, "time": times}
    for name, way in WAYS.items():
        rates = flow.rates(times, window, way)
        table |= {name: flow.counts(times, way), f"{name}_per_second": rates}
        table[f"{name}_per_second_per_metre"] = rates / flow.width
    return table


def _passes(flow: Flow) -> Table:
    ways = np.where(flow.passes["is_forward"], *WAYS)
    return {"line": flow.name, "agent": flow.passes["agent"], "time": flow.passes["time"], "way": ways}


def _area(area: Occupancy, times: np.ndarray) -> Table:
    table = {"area": area.name, "floor_area": area.area, "time": times, "people": area.people}
    return table | {"density": area.densities, "speed": area.speeds, "level": area.levels}
