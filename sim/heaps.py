"""A binary heap for kernels, in an array that the caller keeps the length of."""

import numpy as np

from .jit import Rows, inlined

QUEUED = np.dtype([("total", np.float64), ("order", np.int64)])  # the least total comes first; `order` breaks ties


@inlined
def _precedes(total: float, order: int, other_total: float, other_order: int) -> bool:
    return (total < other_total) | ((total == other_total) & (order < other_order))


@inlined
def push(heap: Rows, place: int, total: float, order: int) -> None:
    """Into a heap whose free place is `place`."""
    while place > 0:
        above = heap[(place - 1) >> 1]
        if not _precedes(total, order, above.total, above.order):
            break
        heap[place].total, heap[place].order = above.total, above.order
        place = (place - 1) >> 1
    heap[place].total, heap[place].order = total, order


@inlined
def pop(heap: Rows, left: int) -> int:
    """The first entry's order, from a heap that has `left` entries afterward."""
    first, place = heap[0].order, 0
    while 2 * place + 1 < left:
        child = 2 * place + 1
        if child + 1 < left:
            child += _precedes(heap[child + 1].total, heap[child + 1].order, heap[child].total, heap[child].order)
        heap[place].total, heap[place].order = heap[child].total, heap[child].order
        place = child
    push(heap, place, heap[left].total, heap[left].order)
    return first
