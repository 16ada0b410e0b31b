"""Links and pins as lines and names to draw, in piece space."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..jit import Rows, kernel
from ..layout import Link
from ..navigation import Floor
from ..paths.links import Kind, along_link
from .palette import AMBER, BLUE, CYAN, GRAY, GREEN, PINK, RED, VIOLET, WHITE, Color, Key

PARTS = 15  # of a link's course; odd, so that a dashed one begins and ends with a dash
HEAD = 0.22  # m, the length of an arrowhead
STEM = 0.8  # m, the height of a pin
_KIND_COLORS = np.array([AMBER, PINK, GREEN, VIOLET, CYAN, WHITE, BLUE, RED])  # in the order of Kind


class Name(NamedTuple):
    point: np.ndarray  # (3,)
    text: str
    color: Color


@dataclass(frozen=True, eq=False)
class Sketch:
    lines: np.ndarray  # (N, 2, 3)
    colors: np.ndarray  # (N, 3)
    names: tuple[Name, ...] = ()
    legend: tuple[Key, ...] = ()


def own_links(floor: Floor) -> Sketch:
    """The user's links that the body takes, solid and named."""
    rows = floor.links.rows[: len(floor.links.names)]
    courses, colors = _courses(rows), _KIND_COLORS[rows["kind"]]
    names = [
        Name(course[PARTS // 2], _with_kind(name, Kind(kind).name.title()), tuple(color))
        for course, name, kind, color in zip(courses, floor.links.names, rows["kind"], colors, strict=True)
    ]
    return Sketch(*arrows_of(courses, rows["two_way"], colors, 1), tuple(names))


def generated_links(floor: Floor) -> Sketch:
    """Dashed, and named only in the legend."""
    rows = floor.links.rows[len(floor.links.names) :]
    legend = tuple(
        Key(tuple(_KIND_COLORS[kind]), f"Generated {Kind(kind).name.lower()}s, dashed: {count:,}", True)
        for kind, count in enumerate(np.bincount(rows["kind"]).tolist())
        if count
    )
    return Sketch(*arrows_of(_courses(rows), rows["two_way"], _KIND_COLORS[rows["kind"]], 2), legend=legend)


def unused_links(floor: Floor) -> Sketch:
    """The user's other links, straight: red when broken, gray when the body lacks the ability."""
    used = set(floor.links.names)
    links = [link for link in floor.layout.links if link.name not in used]
    ends = np.array([(link.start, link.end) for link in links]).reshape(-1, 2, 3) - floor.world.origin
    shares = np.linspace(0, 1, PARTS + 1)
    names = tuple(Name(pair.mean(axis=0), *_fault(floor, link)) for link, pair in zip(links, ends, strict=True))
    colors = np.array([name.color for name in names]).reshape(-1, 3)
    two_way = np.array([link.settings.two_way for link in links], bool)
    return Sketch(*arrows_of(np.c_[1 - shares, shares] @ ends, two_way, colors, 1), names)


def pins(floor: Floor) -> Sketch:
    feet = floor.local(np.array([pin.point for pin in floor.layout.pins]))
    heads = feet + np.array([0, 0, STEM])
    names = tuple(
        Name(head, f"{pin.name}: {'keeps' if pin.keeps else 'drops'}", GREEN if pin.keeps else AMBER)
        for pin, head in zip(floor.layout.pins, heads, strict=True)
    )
    return Sketch(np.stack([feet, heads], axis=1), np.array([name.color for name in names]).reshape(-1, 3), names)


def _with_kind(name: str, kind: str) -> str:
    return name if kind.lower() in name.lower() else f"{name} ({kind})"


def _fault(floor: Floor, link: Link) -> tuple[str, Color]:
    if link.suits(floor.profile.body):
        return f"{link.name}: broken", RED
    return f"{link.name}: not for {floor.profile.name}", GRAY


@kernel
def _courses(rows: Rows) -> np.ndarray:
    points = np.empty((len(rows), PARTS + 1, 3))
    for link in range(len(rows)):
        for part in range(PARTS + 1):
            x, y, z = along_link(rows[link], part / PARTS)
            points[link, part, 0], points[link, part, 1], points[link, part, 2] = x, y, z
    return points


def arrows_of(
    courses: np.ndarray, two_way: np.ndarray, colors: np.ndarray, stride: int, head: float = HEAD
) -> tuple[np.ndarray, np.ndarray]:
    """The lines and colors of courses, with a head at each end that they lead to. A stride of 2 makes dashes."""
    parts = np.stack([courses[:, :-1], courses[:, 1:]], axis=2)[:, ::stride]
    pieces = (parts, colors), (_heads(courses, head), colors), (_heads(courses[two_way, ::-1], head), colors[two_way])
    return (
        np.concatenate([lines.reshape(-1, 2, 3) for lines, _ in pieces]),
        np.concatenate([tints.repeat(lines.shape[1], axis=0) for lines, tints in pieces]),
    )


def _heads(courses: np.ndarray, size: float) -> np.ndarray:
    """(N, 4, 2, 3) barbs all round the last point of each course, so that they show from any side."""
    tips, back = courses[:, -1], courses[:, -2] - courses[:, -1]
    back /= np.maximum(np.linalg.norm(back, axis=1, keepdims=True), 1e-9)
    heading = np.arctan2(back[:, 1], back[:, 0])
    side = np.c_[-np.sin(heading), np.cos(heading), np.zeros(len(tips))]
    spokes = np.stack([side, -side, np.cross(back, side), np.cross(side, back)], axis=1)
    sizes = np.minimum(size, np.linalg.norm(tips - courses[:, 0], axis=1) / 3)[:, None, None]
    barbs = tips[:, None] + sizes * (back[:, None] + 0.45 * spokes)
    return np.stack([np.broadcast_to(tips[:, None], barbs.shape), barbs], axis=2)
