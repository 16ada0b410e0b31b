"""What one agent believes on any step, as the simulation held it."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..planning.beliefs import ENOUGH, certainty
from ..planning.task import UNSURE
from ..recording import Recording, rows_of
from ..thoughts import BELIEF, Heard, Topics, faded
from .phrases import opening, statement

_NEVER = np.iinfo(np.int32).min  # in place of the step of a change


class Belief(NamedTuple):
    fact: str  # as the language of classes writes it
    text: str  # what is believed of it
    truth: bool | None  # None if it is unknown
    sureness: float  # from 0 to 1
    heard: Heard
    time: float  # s from the shot's first frame, at which it was last formed
    is_in_sight: bool
    is_forgotten: bool  # it is unknown, as it has faded away

    @property
    def is_known(self) -> bool:
        """It is sure enough for K."""
        return self.sureness >= ENOUGH


class Beliefs:
    def __init__(self, recording: Recording, agent: int, topics: Topics) -> None:
        self.topics, self._rate = topics, recording.rate
        usual = np.zeros(len(topics.facts), BELIEF)
        usual["fact"], usual["value"] = np.arange(len(usual)), topics.beliefs
        usual["step"], usual["heard"] = max(recording.agents["first"][agent], 0), Heard.START
        usual["is_watched"][list(topics.lasting)] = True
        self._lasts = usual["is_watched"]
        rows = np.concatenate([usual, rows_of(recording.thoughts.beliefs, agent)])
        order = np.argsort(rows["fact"], kind="stable")
        self._rows, is_usual = rows[order], order < len(usual)  # by fact, and then by time
        self._firsts = np.flatnonzero(is_usual)
        self._froms = np.where(is_usual, _NEVER, self._rows["step"])
        # Seeing again what one believed already is no change
        sides = np.sign(self._rows["value"] - UNSURE)
        is_change = (np.diff(sides, prepend=0) != 0) & (self._rows["heard"] != Heard.START)
        changes = np.maximum.accumulate(np.arange(len(rows)) * (is_change | is_usual))
        self._changes = self._froms[changes].astype(np.int64)

    def values(self, step: int) -> np.ndarray:
        """(F,) float32 at the end of a step: 0 is surely false, 1 surely true, and 0.5 unknown."""
        return self._faded(self._rows[self._standing(step)], step)

    def listed(self, step: int, firsts: Sequence[int], words: str, most: int | None) -> tuple[list[Belief], int]:
        """Those that have all of some words, and how many more do.

        After the facts `firsts` come those that changed last, and then the true, the unknown and the false.
        """
        standing = self._standing(step)
        rows, ranks = self._rows[standing], np.full(len(standing), len(firsts))
        values = self._faded(rows, step)
        np.minimum.at(ranks, np.array(firsts, int), np.arange(len(firsts)))
        order = np.lexsort((-np.sign(values - UNSURE), -self._changes[standing], ranks))
        order = order[_matches(self.topics.facts, words)[order]] if words else order
        shown = order[:most].tolist()
        return [self._belief(rows[fact], values[fact]) for fact in shown], len(order) - len(shown)

    def _standing(self, step: int) -> np.ndarray:
        """(F,) each fact's latest row."""
        if not len(self._firsts):
            return self._firsts
        return self._firsts + np.add.reduceat(self._froms <= step, self._firsts, dtype=np.int64) - 1

    def _faded(self, rows: np.ndarray, step: int) -> np.ndarray:
        seconds = (step - rows["step"]).astype(np.float32) / np.float32(self._rate)
        return np.where(rows["is_watched"], rows["value"], faded(rows["value"], seconds, self.topics.memory))

    def _belief(self, row: np.ndarray, value: np.ndarray) -> Belief:
        fact, truth = self.topics.facts[row["fact"]], None if value == UNSURE else bool(value > UNSURE)
        return Belief(
            fact,
            f"Whether {statement(fact)}" if truth is None else opening(statement(fact, truth)),
            truth,
            float(certainty(value)),
            Heard(int(row["heard"])),
            int(row["step"]) / self._rate,
            bool(row["is_watched"] and not self._lasts[row["fact"]]),
            bool(truth is None and row["value"] != UNSURE),
        )


@functools.lru_cache(maxsize=1)
def _matches(facts: tuple[str, ...], words: str) -> np.ndarray:
    wanted = words.casefold().split()
    return np.array([all(word in text for word in wanted) for text in _searched(facts)], bool)


@functools.lru_cache(maxsize=1)
def _searched(facts: tuple[str, ...]) -> list[str]:
    return [f"{fact} {statement(fact)}".casefold() for fact in facts]
