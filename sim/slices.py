"""A part of a shot's frames and people, as a render farm asks for it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .errors import FootfallError


class Share(NamedTuple):
    """One of some runs of nearly equal length, which together hold everything once."""

    number: int  # from 1
    of: int

    def among(self, whole: range) -> range:
        return whole[(self.number - 1) * len(whole) // self.of : self.number * len(whole) // self.of]


@dataclass(frozen=True)
class Slice:
    """None stands for all."""

    frames: range | Share | None = None
    agents: tuple[range, ...] | Share | None = None  # rows of the Recording
    handles: int = 0  # frames more at each end, where the shot has them

    def frames_of(self, whole: range) -> range:
        """There are none in some shares of a shot that has fewer frames than shares."""
        if self.frames is None:
            return whole
        asked = self.frames.among(whole) if isinstance(self.frames, Share) else self.frames
        if not asked:
            return asked
        if asked.stop <= whole.start or asked.start >= whole.stop:
            raise FootfallError(
                f"Frames {asked[0]} to {asked[-1]} are not in the shot: ask for some of {whole[0]} to {whole[-1]}"
            )
        return range(max(asked.start - self.handles, whole.start), min(asked.stop + self.handles, whole.stop))

    def chosen(self, count: int) -> np.ndarray:
        """(count,) whether each agent is in it."""
        is_chosen = np.full(count, self.agents is None)
        for run in (self.agents.among(range(count)),) if isinstance(self.agents, Share) else self.agents or ():
            is_chosen[run.start : run.stop] = True
        return is_chosen


WHOLE = Slice()


def parse_frames(text: str) -> range | Share:
    if found := _share(text) or _run(text):
        return found
    raise FootfallError(f'"{text.strip()}" is no range of frames: give one such as 1001-1050, or a share such as 2/8')


def parse_agents(text: str) -> tuple[range, ...] | Share:
    return _share(text) or parse_numbers(text)


def parse_numbers(text: str) -> tuple[range, ...]:
    runs = tuple(_run(word) for word in text.split(","))
    if not all(run and run.start >= 0 for run in runs):
        raise FootfallError(f'"{text.strip()}" is no list of numbers: give one such as 0-9,15')
    return runs


def _run(text: str) -> range:
    """Both ends count. Other text gives an empty range."""
    found = re.fullmatch(r"(-?\d{1,10})(?:-(-?\d{1,10}))?", text.strip())
    return range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)


def _share(text: str) -> Share | None:
    if not (found := re.fullmatch(r"(\d{1,10})/(\d{1,10})", text.strip())):
        return None
    share = Share(int(found[1]), int(found[2]))
    if not 1 <= share.number <= share.of:
        raise FootfallError(f"There is no share {found[0]}: count from 1/N to N/N")
    return share
