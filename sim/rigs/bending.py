"""IK that corrects a quadruped's posed legs. Their joints all open or close together, so a pose keeps its shape.

A leg is worked on in the side view of its top bone, as complex numbers: ahead + up * 1j. Each joint's bend is held as
the tangent of half its angle, which takes no trigonometry and never passes half a turn. One number, the squeeze, scales
every bend: at -1 the leg is straight, and at 0 it is as posed. Above 0, each joint also folds its own way.
"""

import math
from typing import NamedTuple

import numpy as np

from ..jit import Row, Rows, helper, inlined, kernel
from .algebra import Turn, Vector, get_turn, multiply, rotate, set_turn, unit
from .legs import relative, sole_turn
from .paws import Limbs
from .skeleton import PELVIS

# Squeezes: the least that a leg takes at ease; from which it eases out; that it never reaches; and the most.
EASY, TAUT, STRAIGHT, TIGHTEST = -0.3, -0.5, -0.8, 5.0
EASY_SHARE, TAUT_SHARE = 0.993, 0.997  # of the longest that it gets: the first two limits, in a leg that has no bend
FOLDING = 0.3  # the bend that a squeeze of 1 gives to a straight joint
MOST_DEEPENED = 0.4  # share by which a posed bend grows. More would make a snap of a clip's quick straightening
PRECISION, ROUNDS = 2e-5, 16  # m; the most steps taken toward it
WIDEST = 0.75  # of a leg's length: the body does not sink after a foot that is farther off in plan


class Chain(NamedTuple):
    """One posed leg. Its rows are the columns of Limbs."""

    turns: np.ndarray  # (1, N, 4): each bone's whole turn; below the top bone, from that one's
    spans: np.ndarray  # (N,) complex, m: each bone, to the next joint
    bends: np.ndarray  # (N,)


@kernel
def bend_limbs(limbs: Limbs, feet: Rows, rotations: np.ndarray, shifts: np.ndarray) -> None:
    """Change the legs' rotations (T, B, 4) to put the paws at `feet`, (T, 4) FOOT in character space."""
    chain = _empty_chain(limbs)
    for frame in range(len(feet)):
        for limb in range(len(limbs.tops)):
            foot, top = feet[frame, limb], limbs.tops[limb]
            (x, y, z), aside = _lay_out(limbs, limb, rotations, shifts, frame, chain)
            target = rotate(_inverse(get_turn(chain.turns, 0, top)), (foot.x - x, foot.y - y, foot.z - z))
            length = math.sqrt(max(target[0] ** 2 + target[1] ** 2 + target[2] ** 2 - aside * aside, 0.0))
            squeeze, end = _squeeze_for(limbs, limb, chain, length)
            aim = _between((end.real, aside, end.imag), target)
            _write(limbs, limb, chain, squeeze, aim, foot, rotations, frame)


@kernel
def overreach(limbs: Limbs, feet: Rows, rotations: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """(T, 4) m by which the top of each leg must come down, to reach a foot that bears weight with ease."""
    chain, excess = _empty_chain(limbs), np.zeros(feet.shape)
    for frame in range(len(feet)):
        for limb in range(len(limbs.tops)):
            foot = feet[frame, limb]
            if foot.load > 0:
                (x, y, z), aside = _lay_out(limbs, limb, rotations, shifts, frame, chain)
                reach = _limit(limbs, limb, chain, EASY, EASY_SHARE)[0] ** 2 + aside * aside
                apart = min((x - foot.x) ** 2 + (y - foot.y) ** 2, WIDEST * WIDEST * reach)
                excess[frame, limb] = foot.load * max(z - foot.z - math.sqrt(reach - apart), 0.0)
    return excess


@kernel
def _empty_chain(limbs: Limbs) -> Chain:
    count = limbs.bones.shape[1]
    return Chain(np.empty((1, count, 4)), np.empty(count, np.complex128), np.empty(count))


@inlined
def _lay_out(
    limbs: Limbs, limb: int, rotations: np.ndarray, shifts: np.ndarray, frame: int, chain: Chain
) -> tuple[Vector, float]:
    """Fill in a chain. Returns where its top joint is, and how far the paw is to the left of the side view."""
    x, y, z = _offset(limbs, limb, 0)
    x, y, z = x + shifts[frame, 0], y + shifts[frame, 1], z + shifts[frame, 2]
    turn, top, aside = get_turn(rotations, frame, PELVIS), limbs.tops[limb], 0.0
    set_turn(chain.turns, 0, 0, turn)
    for column in range(1, limbs.paws[limb] + 1):
        ahead, across, up = rotate(turn, _offset(limbs, limb, column))
        turn = multiply(turn, get_turn(rotations, frame, limbs.bones[limb, column]))
        set_turn(chain.turns, 0, column, turn)
        if column <= top:
            x, y, z = x + ahead, y + across, z + up
            turn = turn if column < top else (1.0, 0.0, 0.0, 0.0)
        else:
            chain.spans[column - 1], aside = complex(ahead, up), aside + across
    for column in range(top + 1, limbs.paws[limb]):
        bend = chain.spans[column] * chain.spans[column - 1].conjugate()
        chain.bends[column] = bend.imag / (_length(bend) + bend.real + 1e-9)
    return (x, y, z), aside


@inlined
def _offset(limbs: Limbs, limb: int, column: int) -> Vector:
    return limbs.offsets[limb, column, 0], limbs.offsets[limb, column, 1], limbs.offsets[limb, column, 2]


@inlined
def _length(span: complex) -> float:
    return math.sqrt(span.real * span.real + span.imag * span.imag)


@inlined
def _inverse(turn: Turn) -> Turn:
    return turn[0], -turn[1], -turn[2], -turn[3]


@inlined
def _change(bend: float, fold: float, squeeze: float) -> tuple[complex, float]:
    """Half the turn that a squeeze gives a joint, not of unit length, and the radians of the whole for each more."""
    push, share = FOLDING * fold * max(squeeze, 0.0), 1 / (1 + max(squeeze, 0.0) / MOST_DEEPENED)
    bent = bend + squeeze * (share * bend + push)
    return complex(1 + bent * bend, bent - bend), 2 * (share * share * bend + 2 * push) / (1 + bent * bent)


@inlined
def _end(limbs: Limbs, limb: int, chain: Chain, squeeze: float) -> tuple[complex, complex]:
    """Where the paw is from the top joint, and how fast the squeeze moves it."""
    end, slope, turn, spin = chain.spans[limbs.tops[limb]], 0j, 1 + 0j, 0.0
    for column in range(limbs.tops[limb] + 1, limbs.paws[limb]):
        half, rate = _change(chain.bends[column], limbs.folds[limb, column], squeeze)
        turn, spin = turn * half * half * (1 / (half.real**2 + half.imag**2)), spin + rate
        span = turn * chain.spans[column]
        end, slope = end + span, slope + spin * span
    return end, 1j * slope


@inlined
def _limit(limbs: Limbs, limb: int, chain: Chain, squeeze: float, share: float) -> tuple[float, float]:
    """The leg's length at a squeeze but at most a share of its longest, and that longest."""
    longest = _length(_end(limbs, limb, chain, STRAIGHT)[0])
    return min(_length(_end(limbs, limb, chain, squeeze)[0]), share * longest), longest


@inlined
def _squeeze_for(limbs: Limbs, limb: int, chain: Chain, length: float) -> tuple[float, complex]:
    """Newton's method, kept within bounds. Near its full length a leg falls short smoothly, so it never snaps."""
    low, high, squeeze = STRAIGHT, TIGHTEST, 0.0
    end, slope = _end(limbs, limb, chain, squeeze)
    if length > TAUT_SHARE * _length(end):
        taut, longest = _limit(limbs, limb, chain, TAUT, TAUT_SHARE)
        if length > taut:
            length = taut + (longest - taut) * math.tanh((length - taut) / (longest - taut))
    for _ in range(ROUNDS):
        excess = _length(end) - length
        if abs(excess) < PRECISION:
            break
        low, high = (squeeze, high) if excess > 0 else (low, squeeze)
        squeeze -= max(min(excess * _length(end) / (end.real * slope.real + end.imag * slope.imag), 1.0), -1.0)
        squeeze = squeeze if low < squeeze < high else (low + min(high, low + 2)) / 2
        end, slope = _end(limbs, limb, chain, squeeze)
    return squeeze, end


@helper
def _between(start: Vector, end: Vector) -> Turn:
    (x, y, z), (to_x, to_y, to_z) = start, end
    both = math.sqrt((x * x + y * y + z * z) * (to_x * to_x + to_y * to_y + to_z * to_z)) + 1e-9
    return unit(both + x * to_x + y * to_y + z * to_z, y * to_z - z * to_y, z * to_x - x * to_z, x * to_y - y * to_x)


@inlined
def _write(
    limbs: Limbs, limb: int, chain: Chain, squeeze: float, aim: Turn, foot: Row, rotations: np.ndarray, frame: int
) -> None:
    top, paw = limbs.tops[limb], limbs.paws[limb]
    whole = multiply(get_turn(chain.turns, 0, top), aim)
    set_turn(rotations, frame, limbs.bones[limb, top], relative(get_turn(chain.turns, 0, top - 1), whole))
    above, half = (1.0, 0.0, 0.0, 0.0), 1 + 0j
    for column in range(top + 1, paw):
        half *= _change(chain.bends[column], limbs.folds[limb, column], squeeze)[0]
        turn = multiply(unit(half.real, 0.0, -half.imag, 0.0), get_turn(chain.turns, 0, column))
        set_turn(rotations, frame, limbs.bones[limb, column], relative(above, turn))
        above = turn
    set_turn(rotations, frame, limbs.bones[limb, paw], relative(multiply(whole, above), sole_turn(foot)))
