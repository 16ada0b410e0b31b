"""How a long body would follow its wish: forward along its heading, which comes round in an arc."""

import math

from ...jit import Row, helper, inlined
from ...paths.sight import norm
from ...scalars import clamp
from ..movement import RELAXATION
from ..state import NO_LINK, WALKING
from .limits import Motion, to_own
from .spines import length_of

TIGHTEST = 0.6  # of its length: the radius of its tightest arc where it has room
INSIDE = 0.7  # of the radius that would just lead to a near goal: the one that it takes
ARC_SPEED = 0.8  # m/s to which it slows for a turn of a right angle or more
RUNNING, WHEELING = 1.5, 0.6  # m/s, and the share of its wish beyond that which it keeps in such a turn instead
GRIP = 5.0  # m/s² toward the middle of a turn
PIVOT = 0.7  # m/s at which a pivot carries its nose and its tail round each other, over half its length
LEAST_TURNING = 0.15  # radians a second that it can turn at any speed
AIMING, TURN_EASE = 0.45, 0.12  # seconds over which the heading follows the wish, and the rate of turn its own
AXLE, HAUNCHES = 0.1, 0.3  # of its length behind its middle: the point that does not slip in an arc, and in a pivot
HALTING = 0.3  # m/s² by which it slows besides when it has no wish, so that it comes to a full stop
PULLING_UP = 0.3  # seconds over which it takes up the way that it would not coast to its goal
BACKING, SIDESTEP = 0.5, 0.2  # m/s at most, backward and sideways
RETREAT = 1.6  # of its length that it backs from a wall that it has leaned over; it turns in the second half
DROPPING_BACK = 0.4  # share of its speed at which it lets one go by who cuts it off, or they would go on abreast
ASTERN = 2.6  # radians from its heading beyond which it keeps to the side that it is turning to
CRAMPED = 1.5  # seconds without getting on, after which its arcs tighten


@helper
def stride(body: Row, manner: Row, mind: Row, intent: Row, spine: Row, seconds: float) -> Motion:
    """The velocity that it would have on this step, were nothing in its way, and but for its drift."""
    ahead, aside = to_own(spine, mind.wish_x, mind.wish_y)
    drive, sidestep = to_own(spine, mind.drive_x, mind.drive_y)
    if spine.retreat > 0 and body.status == WALKING:
        length = length_of(body, spine)
        most = most_turning(length, 0.0) * (spine.retreat < RETREAT / 2 * length)
        ahead, aside, turning = -BACKING, 0.0, clamp(_to_goal(body, mind, spine) / AIMING, -most, most)
    elif is_shuffling(body, manner, mind):
        ahead, aside, turning = max(ahead, -BACKING), clamp(aside, -SIDESTEP, SIDESTEP), _pivot(body, spine)
    else:
        (ahead, turning), aside = _arc(body, mind, spine, drive), 0.0
        if mind.sees_end and intent.stays and mind.link == NO_LINK:  # to run past its goal would cost it a whole loop
            ahead = min(
                ahead, max(norm(mind.end_x - body.x, mind.end_y - body.y) - drive * RELAXATION, 0.0) / PULLING_UP
            )
    ease = 1 - math.exp(-seconds / RELAXATION)
    drive, sidestep = _eased(drive, ahead, ease, seconds), _eased(sidestep, aside, ease, seconds)
    mind.drive_x, mind.drive_y = (
        drive * spine.way_x - sidestep * spine.way_y,
        drive * spine.way_y + sidestep * spine.way_x,
    )
    turning += (mind.turning - turning) * math.exp(-seconds / TURN_EASE)
    turning = turning if abs(turning) > 1e-3 else 0.0
    return Motion(drive, sidestep, turning * spine.half)


@inlined
def drift_of(body: Row, spine: Row, wanted: Motion) -> float:
    """How far its middle goes aside for each metre of swing, as it turns about a point behind that."""
    length = length_of(body, spine)
    pivoting = max(1 - abs(wanted.ahead) * spine.half / (abs(wanted.swing) * TIGHTEST * length + 1e-9), 0.0)
    return length * (AXLE + (HAUNCHES - AXLE) * pivoting) / spine.half


@inlined
def is_shuffling(body: Row, manner: Row, mind: Row) -> bool:
    """One who stands, gives way or shrinks back from its course steps back or aside, and does not turn for that."""
    is_shrinking = mind.wish_x * manner.course_x + mind.wish_y * manner.course_y < 0
    return body.status != WALKING or manner.giving_way > 0 or is_shrinking


@inlined
def most_turning(length: float, speed: float) -> float:
    return min(max(abs(speed) / (TIGHTEST * length), PIVOT / (length / 2)), GRIP / (abs(speed) + 1e-9))


@inlined
def turn_to(body: Row, facing: float) -> float:
    return (facing - body.heading + math.pi) % (2 * math.pi) - math.pi


@inlined
def _to_goal(body: Row, mind: Row, spine: Row) -> float:
    ahead, aside = to_own(spine, mind.end_x - body.x, mind.end_y - body.y)
    return math.atan2(aside, ahead)


@inlined
def _pivot(body: Row, spine: Row) -> float:
    most = most_turning(length_of(body, spine), 0.0)
    return 0.0 if math.isnan(spine.facing) else clamp(turn_to(body, spine.facing) / AIMING, -most, most)


@inlined
def _arc(body: Row, mind: Row, spine: Row, drive: float) -> tuple[float, float]:
    """The speed and the rate of turn that it makes for."""
    ahead, aside = to_own(spine, mind.wish_x, mind.wish_y)
    speed, error, length = norm(ahead, aside), math.atan2(aside, ahead), length_of(body, spine)
    if speed < 1e-6:
        return 0.0, 0.0
    if abs(error) > ASTERN and error * mind.turning < 0:
        error = -error
    radius = TIGHTEST * length / (1 + max(spine.futile - CRAMPED, 0.0))
    if mind.sees_end:
        sine = abs(aside) / speed if ahead > 0 else 1.0
        radius = min(radius, INSIDE * norm(mind.end_x - body.x, mind.end_y - body.y) / (2 * sine + 1e-9))
    most = min(max(abs(drive) / (radius + 1e-9), LEAST_TURNING), most_turning(length, drive))
    turning = clamp(error / AIMING, -most, most)
    if spine.is_backing:
        return -min(speed, BACKING), turning
    speed *= DROPPING_BACK if spine.is_cut_off else 1.0
    straight = max(math.cos(error), 0.0) ** 4
    slow = max(ARC_SPEED, WHEELING * (speed - RUNNING))
    slow = min(speed, slow, radius * most_turning(length, slow))
    return slow + (speed - slow) * straight, turning


@inlined
def _eased(speed: float, wanted: float, ease: float, seconds: float) -> float:
    speed += ease * (wanted - speed)
    return speed if wanted else math.copysign(max(abs(speed) - HALTING * seconds, 0.0), speed)
