"""The plots of a Study."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..survey.framing import between
from ..survey.palette import WHITE, Color, Key, crowd_color, distinct_colors
from ..words import people
from .canvas import INK
from .flow import Flow
from .herding import herd_plots
from .journeys import SHARES, Curve
from .levels import COLORS, SPACES, level_keys, level_of
from .plotting import Axes, Plot, Strokes, curve, ticks_of
from .regions import Occupancy
from .studies import Study
from .tracks import times_of

TIME = "Time (s)"
BLUE, ORANGE = (0.13, 0.42, 0.8), (0.93, 0.5, 0.1)
BINS = 24
LONGEST_NAME = 60
MARGIN = 1.0  # m round a map
MOST_DRAWN = 300_000  # lines of trails
DENSITIES = {"MEAN": "Mean density over the shot", "PEAK": "Peak density over the shot", "FRAME": "Density at {:.1f} s"}
WAYS = ((0, "Both ways", INK), (1, "Forward", BLUE), (-1, "Back", ORANGE))


def plots_of(study: Study, gauges: Sequence[Flow | Occupancy] = (), since: float = 0) -> dict[str, Callable[[], Plot]]:
    """What makes each plot, by a name that is safe for a file. `gauges` are measured lines and areas."""
    plots: dict[str, Callable[[], Plot]] = {
        "evacuation": partial(evacuation_plot, study, since),
        "travel": partial(travel_plot, study),
        "density_mean": partial(density_plot, study, "MEAN"),
        "density_peak": partial(density_plot, study, "PEAK"),
        "service": partial(service_plot, study),
        "trails": partial(trail_plot, study),
        "groups": partial(group_plot, study),
    }
    plots |= {f"bottleneck_{n}": partial(gauge_plot, study, flow) for n, flow in enumerate(study.bottlenecks, 1)}
    for number, gauge in enumerate(gauges, 1):
        kind, words = "line" if isinstance(gauge, Flow) else "area", re.findall("[a-z0-9]+", gauge.name.lower())
        plots["_".join([kind, str(number), *words])[:LONGEST_NAME]] = partial(gauge_plot, study, gauge)
    return plots | herd_plots(study.recording)


def density_plot(study: Study, mode: str, time: float = 0) -> Plot:
    densities, origin = study.density.shown(mode, time), study.recording.origin
    colors = np.r_[np.where(densities[:, None] > 0, COLORS[level_of(densities)], WHITE), [WHITE]]

    def paint(number: int, points: np.ndarray) -> np.ndarray:
        _, low, high = study.ground.storeys[number - 1]
        places = np.c_[points - origin[:2], np.full(len(points), (low + high) / 2)]
        return colors[study.density.tiles.under(places, (0.001, (high - low) / 2))]

    maps = [_map(study, n, [], level_keys(), partial(paint, n)) for n in range(1, len(study.ground.storeys) + 1)]
    note = f"The people in sight within {study.settings.radius:.3g} m, over the floor in sight."
    return Plot(DENSITIES[mode].format(time), maps, [f"{note} Highest: {densities.max(initial=0):.2f} people a m²"])


def trail_plot(study: Study, by: str = "SPEED") -> Plot:
    trails = study.trails
    shown = trails.agents % (len(trails.agents) // MOST_DRAWN + 1) == 0
    lines, colors = trails.lines[shown], trails.colors(by)[shown]
    storeys, plan = study.ground.storey_of(lines[:, 0, 2]), lines[..., :2] + study.recording.origin[:2]
    maps = [
        _map(study, number, [Strokes(plan[storeys == number], colors[storeys == number], 1)], trails.keys(by))
        for number in range(1, len(study.ground.storeys) + 1)
    ]
    notes = [f"The trails of {people(len(np.unique(trails.agents[shown])))}"]
    return Plot(f"Trails, by {by.lower()}", maps, notes)


def _map(study: Study, number: int, strokes: list[Strokes], keys: list[Key], paint: Callable | None = None) -> Axes:
    """All storeys span the same in X, and each only what is used of it in Y."""
    ground, origin = study.ground, study.recording.origin
    used = study.density.tiles.middles[study.density.peak > 0]
    used = used if len(used) else ground.triangles.reshape(-1, 3)
    own = used[ground.storey_of(used[:, 2]) == number]
    x, y = used[:, 0], (own if len(own) else used)[:, 1]
    low, high = np.array([x.min(), y.min()]) - MARGIN, np.array([x.max(), y.max()]) + MARGIN
    walls = between(ground.walls, *ground.heights_of(number))[..., :2]
    walls = walls[((walls.max(axis=1) > low) & (walls.min(axis=1) < high)).all(axis=1)] + origin[:2]
    title = f"Storey {number}, at {ground.storeys[number - 1].level + origin[2]:z.1f} m: Y (m)"
    bounds, strokes = np.array([low, high]) + origin[:2], [*strokes, Strokes(walls, INK, 1)]
    return Axes(title, "X (m)", strokes, keys, bounds=bounds, paint=paint, is_map=True)


def service_plot(study: Study) -> Plot:
    times, counts = times_of(study.recording), study.density.service
    strokes = [curve(times, column, tuple(color)) for column, color in zip(counts.T, COLORS, strict=True)]
    shares = 100 * counts.sum(axis=0) / max(counts.sum(), 1)
    note = ", ".join(f"{key.text[0]} {share:.0f}%" for key, share in zip(level_keys(), shares, strict=True))
    axes = Axes("People at each level", TIME, strokes, level_keys(), is_whole=(False, True))
    return Plot("Level of service", [axes], [f"Of all people's time: {note}"])


def gauge_plot(study: Study, gauge: Flow | Occupancy) -> Plot:
    return _flow_plot(study, gauge) if isinstance(gauge, Flow) else _area_plot(study, gauge)


def _flow_plot(study: Study, flow: Flow) -> Plot:
    times, window = times_of(study.recording), study.settings.window
    ways = WAYS if len(flow.times(1)) and len(flow.times(-1)) else WAYS[1:]
    keys = [Key(color, f"{name}: {len(flow.times(way)):,}", True) for way, name, color in ways]
    counts = [curve(times, flow.counts(times, way), color) for way, _, color in ways]
    rates = [curve(times, flow.rates(times, window, way), color) for way, _, color in ways]
    specific = [strokes._replace(lines=strokes.lines / (1, flow.width)) for strokes in rates]
    axes = [
        Axes("People who have passed", TIME, counts, keys, is_whole=(False, True)),
        Axes(f"People a second, over {window:.3g} s", TIME, rates),
        Axes("People a second for each metre of width", TIME, specific),
    ]
    x, y, z = flow.ends.mean(axis=0) + study.recording.origin
    return Plot(f"Flow: {flow.name}", axes, [f"At {x:z.1f}, {y:z.1f}, {z:z.1f} m. {flow.summary}"])


def _area_plot(study: Study, area: Occupancy) -> Plot:
    times, top = times_of(study.recording), max(1.1 * area.densities.max(), 0.5)
    limits, end = np.r_[0, 1 / SPACES, np.inf], max(times[-1], 1)
    bands = [(0, limits[n], end, limits[n + 1], tuple(0.65 + 0.35 * each)) for n, each in enumerate(COLORS)]
    keys = [Key(band[-1], key.text) for band, key in zip(bands, level_keys(), strict=True)][::-1]
    line, bounds = curve(times, area.densities, INK), np.array([(0, 0), (end, top)])
    speeds = np.array([(0, 0), (end, 1.1 * np.fmax.reduce(area.speeds, initial=1))])
    axes = [
        Axes("Density (people a m²)", TIME, [line], keys, bands, bounds=bounds),
        Axes("Mean speed (m/s)", TIME, [curve(times, area.speeds, BLUE)], bounds=speeds),
    ]
    return Plot(f"Area: {area.name}", axes, [area.summary])


def evacuation_plot(study: Study, since: float = 0) -> Plot:
    journeys, end = study.journeys, max(study.recording.seconds - since, 1)
    everyone, crowds, exits = journeys.everyone(since), journeys.by_crowd(since), journeys.by_exit(since)
    marks = [
        (time, float(np.searchsorted(everyone.times, time, side="right")), f"{share}%: {time:.1f} s", share == 100)
        for share in SHARES
        if np.isfinite(time := everyone.time_of(share))
    ]
    colors = [_darker(crowd_color(key)) for key in study.recording.crowds]
    strokes, keys = _curves([everyone, *crowds * (len(crowds) > 1)], [INK, *colors], end)
    across, counts = f"Time from {since:.1f} s into the shot (s)" if since else TIME, (False, True)
    bounds = np.array([(0, 0), (end, 1.12 * max(everyone.total, 1))])
    axes = [Axes("People out, by crowd", across, strokes, keys, marks=marks, bounds=bounds, is_whole=counts)]
    if exits:
        tints = [_darker(color) for color in distinct_colors(np.arange(len(exits)))]
        axes.append(Axes("People out, by exit", across, *_curves(exits, tints, end), is_whole=counts))
    named = [everyone, *crowds * (len(crowds) > 1), *exits]
    return Plot("Evacuation", axes, [f"{each.name}: {each.summary}" for each in named])


def _curves(curves: Sequence[Curve], colors: Sequence[Color], end: float) -> tuple[list[Strokes], list[Key]]:
    strokes, keys = [], []
    for (name, times, total), color in zip(curves, colors, strict=False):
        strokes.append(curve(np.r_[0, times.repeat(2), end], np.arange(len(times) + 1).repeat(2), color))
        keys.append(Key(color, f"{len(times):,}{f' of {total:,}' * (total > len(times))}   {name}", True))
    return strokes, keys


def _darker(color: Color | np.ndarray) -> Color:
    return tuple(0.85 * np.asarray(color))


def travel_plot(study: Study) -> Plot:
    journeys = study.journeys
    arrived = np.isfinite(journeys.seconds)
    axes = [
        _histogram(study, arrived, values[arrived], label)
        for values, label in ((journeys.seconds, "Travel time (s)"), (journeys.distances, "Distance (m)"))
    ]
    return Plot("Travel times and distances", axes, [journeys.summary])


def _histogram(study: Study, chosen: np.ndarray, values: np.ndarray, across: str) -> Axes:
    """Each crowd's bars stand on those of the one before."""
    step = ticks_of(0, values.max(initial=1), BINS)[1]
    bins, crowds = (values // step).astype(int), study.recording.agents["crowd"][chosen]
    tops, boxes, keys = np.zeros(bins.max(initial=0) + 1), [], list[Key]()
    for key, name in study.recording.crowds.items():
        counts, color = np.bincount(bins[crowds == key], minlength=len(tops)), _darker(crowd_color(key))
        boxes += [((n + 0.04) * step, tops[n], (n + 0.96) * step, tops[n] + counts[n], color) for n in range(len(tops))]
        tops, keys = tops + counts, [*keys, Key(color, name)]
    return Axes("People", across, keys=keys, boxes=boxes, is_whole=(False, True))


def group_plot(study: Study) -> Plot:
    groups, times = study.groups, times_of(study.recording)
    counts = np.bincount(groups.sizes, minlength=5)
    boxes = [(size - 0.4, 0, size + 0.4, count, BLUE) for size, count in enumerate(counts.tolist())]
    begun, ended = (np.searchsorted(np.sort(each), times, side="right") for each in groups.spans.T)
    axes = [
        Axes("Groups", "People in the group", boxes=boxes, is_whole=(True, True)),
        Axes("Pairs who are together", TIME, [curve(times[:-1], (begun - ended)[:-1], BLUE)], is_whole=(False, True)),
    ]
    return Plot("Groups", axes, [groups.summary])
