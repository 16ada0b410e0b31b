"""Where a foot belongs: under the body, and clear of the other foot."""

from ..jit import Row, Rows, helper
from ..rigs.algebra import ease, read, swivel
from ..scalars import clamp
from .moments import RATE

MOST_OPEN, MOST_CLOSED = 1.35, -0.3  # radians between the feet
GAP = 0.115  # m between the ankles of an adult who stands with feet together
ROOM, PASSING_ROOM, MOST_BOW = 0.021, 0.046, 0.16  # m between the soles: side by side, in passing; the widest detour
USUAL_FOOT = 0.3  # of a leg's length: the most that a human foot reaches from its ankle
UPHILL_REACH = 0.7  # m that stubby legs reach ahead for each m/s of ascent, lest a foot land against its hip
HIGH_BOW = 0.3  # of a leg's length
BESIDE, APART = 0.28, 0.7  # m ahead of the other foot, between which the gap stops mattering
DOWNHILL_TUCK, TUCKED = 0.16, 0.4  # m that feet land farther under the body for each m/s of descent, up to so many


@helper
def nimbleness(leg: Row) -> float:
    """1 for a human leg, and less for a stubby one, whose foot lifts it as much with less pitch."""
    return min(USUAL_FOOT * (leg.upper + leg.lower) / max(leg.tip, -leg.heel), 1.0)


@helper
def aim(track: Rows, gaits: Rows, leg: Row, time: float, side: int, step: Row) -> None:
    """Put a footprint under the body as it will be at a time. Sidesteps take a wider stance, lest the feet cross."""
    index, sign = time * RATE, 1 - 2 * side
    facing, mix = read(track.facing, index), read(track.mix, index)
    cadence = max(read(track.clock, index) - read(track.clock, index - 1), 0.5 / RATE) * RATE
    width = read(gaits.width, mix) + min(abs(read(track.aside, index)) / cadence / 5, GAP)
    ahead = sign * read(gaits.stagger, mix) + DOWNHILL_TUCK * clamp(read(track.climb, index), -TUCKED, 0.0)
    ahead += UPHILL_REACH * (1 - nimbleness(leg)) * clamp(read(track.climb, index), 0.0, TUCKED)
    x, y = swivel(ahead, sign * width, facing)
    step.x, step.y, step.z = read(track.x, index) + x, read(track.y, index) + y, read(track.floor, index)
    step.asked_x, step.asked_y, step.yaw = step.x, step.y, facing + sign * read(gaits.splay, mix)
    step.yaw += read(gaits.turn, mix)


@helper
def keep_apart(step: Row, other: Row, leg: Row, side: int) -> None:
    """Keep a footprint on its own side of the other foot, and within the hips' range of it."""
    sign = 1 - 2 * side
    opening = clamp(sign * (step.yaw - other.yaw), MOST_CLOSED, MOST_OPEN)
    step.yaw = other.yaw + sign * opening
    between = other.yaw + sign * opening / 2
    along, aside = swivel(step.x - other.x, step.y - other.y, -between)
    gap = leg.width + ROOM + GAP * abs(opening) / 2 - BESIDE * ease(abs(along), BESIDE, APART)
    x, y = swivel(0.0, sign * max(gap - sign * aside, 0.0), between)
    step.x, step.y = step.x + x, step.y + y


@helper
def bow_swing(last: Row, step: Row, other: Row, leg: Row, side: int) -> None:
    """Bend the swing outward by as much as it would brush the other leg, or round its own hip in a high step."""
    x, y, sign = step.x - last.x, step.y - last.y, 1 - 2 * side
    nearest = clamp(((other.x - last.x) * x + (other.y - last.y) * y) / (x * x + y * y + 1e-9), 0.25, 0.75)
    along, aside = swivel(last.x + nearest * x - other.x, last.y + nearest * y - other.y, -other.yaw)
    bow = clamp(leg.width + PASSING_ROOM - sign * aside, 0.0, MOST_BOW) * (1 - ease(abs(along), BESIDE / 2, BESIDE))
    bow = max(bow, HIGH_BOW * (leg.upper + leg.lower) * step.high)
    step.bow_x, step.bow_y = swivel(0.0, sign * bow, other.yaw)
