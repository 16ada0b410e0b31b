"""Operations on index arrays that every stage uses."""

import numpy as np

from ..jit import helper, kernel
from .cells import NONE

SCRAMBLE = np.int64(0x2545F4914F6CDD1D)  # an odd multiplier that spreads keys over a hash table


def spans(firsts: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The runs of indices that start at `firsts`, one after another."""
    return np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())


def owners_of(counts: np.ndarray) -> np.ndarray:
    """For runs of these lengths, the run that each element is in."""
    return np.repeat(np.arange(len(counts)), counts)


def bounds_of(counts: np.ndarray) -> np.ndarray:
    """(N + 1,) where runs of these lengths start, and where the last ends."""
    return np.r_[0, np.cumsum(counts)].astype(np.int64)


def ranks_of(labels: np.ndarray) -> np.ndarray:
    """How many equal labels come before each."""
    order, ranks = np.argsort(labels, kind="stable"), np.empty(len(labels), np.int64)
    ranks[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    return ranks


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The dot product in plan."""
    return a[..., 0] * b[..., 0] + a[..., 1] * b[..., 1]


def least(labels: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The least of the (N,) or (N, K) values with each label; infinite for a label with none."""
    if values.ndim == 2:
        return np.column_stack([least(labels, column, count) for column in values.T])
    result = np.full(count, np.inf)
    np.minimum.at(result, labels, values.astype(float))
    return result


def most(labels: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    return -least(labels, -values, count)


def any_of(labels: np.ndarray, count: int) -> np.ndarray:
    """(count,) whether each label occurs."""
    result = np.zeros(count, bool)
    result[labels] = True
    return result


def weighted_picks(labels: np.ndarray, weights: np.ndarray, picks: int) -> np.ndarray:
    """For each label that has any weight, `picks` elements spread evenly over it."""
    order = np.flatnonzero(weights > 0)
    order = order[np.argsort(labels[order], kind="stable")]
    totals = np.bincount(labels[order], weights[order])
    running = np.cumsum(weights[order] / totals[labels[order]])
    marks = np.arange(np.count_nonzero(totals))[:, None] + (np.arange(picks) + 0.5) / picks
    return order[np.searchsorted(running, marks.ravel())]


def distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number equal rows of integers alike, in order of appearance. Gives each row's number and each number's row."""
    rows = np.empty((len(columns), len(columns[0])), np.int64)
    for index, column in enumerate(columns):
        rows[index] = column
    numbers, firsts = np.empty((2, rows.shape[1]), np.int64)
    table = np.full(1 << (2 * len(numbers)).bit_length(), NONE, np.int32)
    return numbers, firsts[: _number_rows(rows, table, numbers, firsts)]


def matches(keys: tuple[np.ndarray, ...], wanted: tuple[np.ndarray, ...]) -> np.ndarray:
    """For each wanted row, the first equal row of `keys`, or NONE."""
    count = len(keys[0])
    numbers, firsts = distinct(*(np.concatenate(pair) for pair in zip(keys, wanted, strict=True)))
    found = firsts[numbers[count:]]
    return np.where(found < count, found, NONE)


def components(count: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Number the connected components of a graph from 0, in order of their first node."""
    labels = np.arange(count, dtype=np.int64)
    _label_components(labels, np.ascontiguousarray(a, np.int64), np.ascontiguousarray(b, np.int64))
    return labels


def cycles(following: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The elements of a permutation, cycle by cycle, and each cycle's length. NONE marks an element to leave out."""
    order, counts = np.zeros((2, len(following)), np.int64)
    counts = counts[: _trace_cycles(following.astype(np.int64), order, counts)]
    return order[: counts.sum()], counts


@kernel
def _number_rows(rows: np.ndarray, table: np.ndarray, numbers: np.ndarray, firsts: np.ndarray) -> int:
    count, mask = 0, len(table) - 1
    for row in range(rows.shape[1]):
        slot = 0
        for column in range(len(rows)):
            slot = (slot + rows[column, row]) * SCRAMBLE
            slot ^= slot >> 32
        slot &= mask
        while table[slot] != NONE:
            column, other = 0, firsts[table[slot]]
            while column < len(rows) and rows[column, row] == rows[column, other]:
                column += 1
            if column == len(rows):
                break
            slot = (slot + 1) & mask
        if table[slot] == NONE:
            table[slot], firsts[count] = count, row
            count += 1
        numbers[row] = table[slot]
    return count


@helper
def root_of(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _label_components(parents: np.ndarray, a: np.ndarray, b: np.ndarray) -> None:
    for link in range(len(a)):
        first, second = root_of(parents, a[link]), root_of(parents, b[link])
        if first < second:
            parents[second] = first
        else:
            parents[first] = second
    count = 0
    for node in range(len(parents)):  # a parent comes before its child, so it already holds its label
        if parents[node] == node:
            parents[node] = count
            count += 1
        else:
            parents[node] = parents[parents[node]]


@kernel
def _trace_cycles(following: np.ndarray, order: np.ndarray, counts: np.ndarray) -> int:
    traced = cycle = 0
    for start in range(len(following)):
        element = start
        while following[element] != NONE:
            order[traced] = element
            element = following[element]
            following[order[traced]] = NONE
            traced += 1
            counts[cycle] += 1
        if counts[cycle]:
            cycle += 1
    return cycle
