"""What a long body makes of being held up: it tightens its arcs, backs, lets its ends give, or stops short."""

import math

from ...jit import Row, Rows, helper, inlined
from ...paths.sight import norm
from ...scalars import clamp
from ..state import NO_LINK, WALKING
from .arcs import BACKING, is_shuffling
from .limits import Motion, least_gap, to_own
from .spines import length_of

NEARLY = 15.0  # of its radii from its goal, within which it stops short rather than ask for room
LURCH = 0.3  # m/s by which its drive may be ahead of the speed that it is held to
SHORT = 0.3  # m from what leaves it no room at its goal, at which it stops
FREELY = 0.5  # share of the motion that it wants, above which nothing holds it up
GETTING_ON = 0.25  # share of its pace along its course
ON_COURSE = 0.9  # the cosine from its course to its wish, under which somebody is in its way
ROUNDABOUT = 0.25  # of a second that counts as futile while it moves freely but does not get on, at 1 m/s or more
FORGETTING = 2.0  # futile seconds that a second of getting on makes up for
MOST_FUTILE = 6.0  # seconds
ABAFT = -0.2  # the cosine from its heading to a wish that it backs toward, if it has no room to turn
BALKING = 1.0  # seconds before it does
WEDGED, TUCKING = 5.0, 4.0  # seconds: that walls alone hold it up before its ends give, and over which those do
ROOM = 0.1  # m that one leaves to another who goes first, who may take them: so no arch stands in a gate


@helper
def take_stock(body: Row, manner: Row, mind: Row, spine: Row, motions: tuple[Motion, Motion], seconds: float) -> None:
    """Note what has become of the motion that it wanted."""
    wanted, motion = motions
    spine.next_turn, held_back = motion.swing / spine.half, max(wanted.ahead - max(motion.ahead, 0.0) - LURCH, 0.0)
    mind.turning = spine.next_turn
    mind.drive_x, mind.drive_y = mind.drive_x - held_back * spine.way_x, mind.drive_y - held_back * spine.way_y
    wish, turns = norm(mind.wish_x, mind.wish_y), motion.swing * wanted.swing > FREELY * wanted.swing**2
    if body.status != WALKING:
        spine.balked = spine.balked + seconds if not (math.isnan(spine.facing) or turns) else 0.0
        spine.futile, spine.thwarted, spine.is_backing = 0, 0, False
        return
    if spine.retreat > 0:  # which it gives up in time if it is hemmed in
        spine.retreat, mind.stuck = spine.retreat - max(-motion.ahead, BACKING / 2) * seconds, 0
        return
    is_free = motion.ahead * wanted.ahead > FREELY * wanted.ahead**2 and wish > FREELY * mind.pace
    is_waiting = mind.sees_end and (mind.is_short or (mind.link != NO_LINK and mind.standoff >= 0))
    if mind.next_x * manner.course_x + mind.next_y * manner.course_y >= GETTING_ON * mind.pace or is_waiting:
        lost = -FORGETTING * seconds
    elif is_free and not is_shuffling(body, manner, mind):  # coming round is no jam
        lost = ROUNDABOUT * min(mind.pace, 1.0) * seconds
        mind.stuck = max(mind.stuck - (1 - ROUNDABOUT) * seconds, 0.0)
    else:
        lost = seconds
    spine.futile = clamp(spine.futile + lost, 0.0, MOST_FUTILE)
    is_turned_aside = mind.wish_x * manner.course_x + mind.wish_y * manner.course_y < ON_COURSE * wish
    _weigh_goal(body, mind, spine, lost if is_turned_aside or not is_free else 0.0, seconds)
    is_abaft = to_own(spine, mind.wish_x, mind.wish_y)[0] < ABAFT * wish and not is_shuffling(body, manner, mind)
    spine.balked = max(spine.balked + (-seconds / 2 if turns else seconds), 0.0) if is_abaft else 0.0
    spine.is_backing = is_abaft and (spine.is_backing or spine.balked >= BALKING)


@inlined
def _weigh_goal(body: Row, mind: Row, spine: Row, lost: float, seconds: float) -> None:
    """`lost` are the seconds of this step that others have cost it."""
    left = norm(mind.end_x - body.x, mind.end_y - body.y) if is_nearly_there(body, mind) else math.inf
    if lost > 0 and (spine.is_met or left < math.inf):
        spine.thwarted += lost
    elif left <= spine.nearest or left == math.inf:  # to come back from a detour makes up for nothing
        spine.thwarted = max(spine.thwarted - seconds, 0.0)
    spine.nearest = min(spine.nearest, left) if spine.thwarted and left < math.inf else math.inf


@helper
def heed_walls(walls: Rows, body: Row, mind: Row, spine: Row, seconds: float) -> None:
    """A route is planned for a body's width. So its ends give at a bend that is too tight, and at a link's brink."""
    left = norm(mind.end_x - body.x, mind.end_y - body.y) if mind.sees_end else math.inf
    is_wedged = spine.is_first and spine.futile >= MOST_FUTILE and not spine.is_backing and least_gap(walls) < ROOM
    is_at_link = mind.link != NO_LINK and left < length_of(body, spine)
    spine.wedged = clamp(spine.wedged + (seconds if is_wedged else -seconds), 0.0, WEDGED + TUCKING)
    spine.wedged = WEDGED + TUCKING if is_at_link else spine.wedged
    spine.tuck = 1.0 if spine.leans or spine.retreat > 0 else max(spine.wedged - WEDGED, 0.0) / TUCKING
    ahead, aside = to_own(spine, mind.end_x - body.x, mind.end_y - body.y)
    for wall in walls if left < spine.half + SHORT else walls[:0]:
        spine.is_barred |= wall.gap < SHORT / 2 and wall.ahead * ahead + wall.aside * aside > wall.gap


@inlined
def is_nearly_there(body: Row, mind: Row) -> bool:
    return mind.sees_end and norm(mind.end_x - body.x, mind.end_y - body.y) < NEARLY * body.radius
