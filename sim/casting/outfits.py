"""What each person wears, and how stout it is. It follows from a person's look and from its earlier neighbors."""

from collections.abc import Sequence

import numpy as np

from ..cast_settings import MOST_BUILD, Team
from ..draws import bell, bits, uniform
from ..people.looks import PARTS, Figure, all_colors, hexadecimal, tops_of
from .apart import CLOSENESS, deal_apart

BUILD, TRAIT, COLORS, TEAM = range(300, 304)  # what a draw is for
BUILD_STEP = 0.05  # of girth, between the builds that people share
UNLIKE = 0.25  # how much a neighbor still counts once it differs in something
TRIES = 8  # sets of colors among which a built-in figure finds one unlike its neighbors'
TOP, TRIM = PARTS.index("top"), PARTS.index("trim")  # people of one figure are told apart by the first
WEAR = (1.0, 0.78, 0.55)  # how bright a team's color is on different people's tops


def apart_sets(agents: np.ndarray, rows: np.ndarray) -> list[np.ndarray]:
    """Some rising rows of a Recording's agents, in the sets that are dealt each by itself: crowds, and singles."""
    crowds, is_single = agents["crowd"][rows], agents["is_single"][rows]
    return np.split(rows, np.flatnonzero((np.diff(crowds) != 0) | is_single[1:]) + 1) if len(rows) else []


def deal_builds(looks: np.ndarray, means: np.ndarray | float, spreads: np.ndarray | float) -> np.ndarray:
    """(N,) in whole steps of BUILD_STEP."""
    return np.round(np.clip(means + spreads * bell(looks, BUILD), -MOST_BUILD, MOST_BUILD) / BUILD_STEP).astype(int)


def deal_choices(traits: Sequence[Sequence[float]], looks: np.ndarray, rivals: np.ndarray) -> np.ndarray:
    """(N, T) a choice in each trait, by the weights that it lists. Each trait sets apart those who are still alike."""
    choices = np.zeros((len(looks), len(traits)), int)
    is_twin, closeness = np.ones(rivals.shape, bool), CLOSENESS[: rivals.shape[1]]
    for index, weights in enumerate(traits):
        heed = closeness * np.where(is_twin, 1, UNLIKE)
        choices[:, index] = dealt = deal_apart(np.array(weights), uniform(looks, TRAIT, index), rivals, heed)
        is_twin &= dealt[rivals] == dealt[:, None]
    return choices


def deal_colors(figure: Figure, looks: np.ndarray, rivals: np.ndarray) -> list[tuple[str, ...]]:
    """The colors of each person of a built-in figure."""
    tries = np.c_[looks, bits(looks[:, None], COLORS, np.arange(1, TRIES)) >> np.uint64(32)].astype(np.int64)
    worn, chosen = [""] * (len(looks) + 1), []  # the last is that of NOBODY
    for person, (tops, near) in enumerate(zip(tops_of(figure, tries).tolist(), rivals.tolist(), strict=True)):
        taken, attempt = [worn[rival] for rival in near], 0
        while attempt < TRIES - 1 and tops[attempt] in taken:
            attempt += 1
        worn[person] = tops[attempt]
        chosen.append(attempt)
    return list(map(tuple, all_colors(figure, tries[np.arange(len(looks)), chosen]).tolist()))


def in_team_colors(dealt: Sequence[Sequence[str]], looks: np.ndarray, team: Team) -> list[tuple[str, ...]]:
    """Those who wear them have a top in one of the two, and trim in the other. A higher share only adds people."""
    colors, rows = np.array(dealt, object), np.flatnonzero(uniform(looks, TEAM) < team.share)
    shades = np.array([[hexadecimal(np.multiply(one, shade)) for shade in WEAR] for one in team.colors], object)
    tops = (uniform(looks[rows], TEAM, 1) < team.reversed).astype(int)
    colors[rows, TOP] = shades[tops, (uniform(looks[rows], TEAM, 2) * len(WEAR)).astype(int)]
    colors[rows, TRIM] = shades[1 - tops, 0]
    return list(map(tuple, colors.tolist()))
