"""The three distances to the herd and the three to a leader (Portal 2003, annexes C and E)."""

import math

from ..floor.cells import NONE
from ..jit import Row, helper, inlined
from ..paths.sight import norm
from .activities import TRIES, Scratch, choose_activity, take_up
from .foraging import look_ahead
from .hexes import FAR_LEFT, FAR_RIGHT, cell_at, middle_of
from .moves import begin, catch_up, head_up, move_to, set_off
from .needs import SIPPING, TEMPTED, feel, motivation
from .places import clear_share, find_nearest, room_near
from .state import DRINK, FOLLOW, FOR_HERD, FOR_LEADER, JOIN, LONG_MOVE, LONG_REST, TRAIL_POINTS, Herds, note, roll

HURRY = 1.6  # times its speed, for one who is too far
IMITATION = 0.8  # the chance that a follower does what the leader came for
DROWSY = 1200.0  # s of rest that it must owe, to rest with the leader
BY_A_WALL = 1.5  # cells: a leader who is further than this beyond a wall is followed from any distance
ARRIVED = 0.5  # m from its place within which a follower stops


@helper
def distance_to_herd(world: Herds, index: int, scratch: Scratch) -> tuple[float, float, float, int]:
    """By the herd's measure, with the place to make for and the nearest of its herd. One who is alone is at ease."""
    animal = world.animals[index]
    few = int(world.herds[animal.herd].few)
    count = find_nearest(world, index, scratch.gaps[:few], scratch.others[:few])
    nearest, total, x, y = scratch.others[0] if count else NONE, 0.0, 0.0, 0.0
    if animal.companion != NONE and world.animals[animal.companion].square != NONE:
        other = world.animals[animal.companion]
        return norm(other.x - animal.x, other.y - animal.y), other.x, other.y, nearest
    for rank in range(count):
        other = world.animals[scratch.others[rank]]
        total, x, y = total + scratch.gaps[rank] / count, x + other.x / count, y + other.y / count
    return total, x, y, nearest


@helper
def watch_herd(world: Herds, index: int, scratch: Scratch) -> None:
    """One who lies or has a spot does not mind a neighbor, and one who is at the water stays."""
    animal = world.animals[index]
    herd, has_companion = world.herds[animal.herd], animal.companion != NONE
    animal.looks = world.age[0].now + (min(herd.aim_period, herd.herd_period) if has_companion else herd.herd_period)
    is_joining = animal.activity == JOIN
    if animal.activity == DRINK or (is_joining and not (has_companion and catch_up(world, index))):
        return
    distance, x, y, nearest = distance_to_herd(world, index, scratch)
    is_free = nearest != NONE and not (animal.lies or is_joining) and animal.spot == NONE
    if is_free and scratch.gaps[0] < herd.herd_near:
        if roll(animal) < motivation(scratch.gaps[0], herd.herd_near, 0.0):
            step_away(world, index, JOIN, (world.animals[nearest].x, world.animals[nearest].y), scratch)
    elif roll(animal) < motivation(distance, herd.herd_easy, herd.herd_far) or (
        is_joining and distance > herd.herd_easy
    ):
        gap = 0.0 if not has_companion and herd.few > 1 else herd.herd_near
        x, y = _short_of(world, index, (x, y), gap, herd.herd_near)
        if not math.isnan(x):
            begin(world, index, JOIN)
            set_off(world, animal, (x, y), _pace(animal, herd, has_companion or distance >= herd.herd_far), FOR_HERD)


@helper
def watch_leader(world: Herds, index: int, scratch: Scratch) -> None:
    """One who is on its way aims anew, ahead of the leader. One who is at the water drinks first."""
    animal, now = world.animals[index], world.age[0].now
    herd = world.herds[animal.herd]
    is_under_way = animal.activity == FOLLOW and animal.is_moving
    animal.looks = now + (herd.aim_period if is_under_way else herd.leader_period)
    if animal.activity == DRINK or (is_under_way and not catch_up(world, index)):
        return
    locate_leader(world, herd)
    distance = norm(herd.lead_x - animal.x, herd.lead_y - animal.y)
    here, there = (animal.x, animal.y), (herd.lead_x, herd.lead_y)
    easy, far = herd.leader_easy + herd.slack, herd.leader_far + herd.slack
    hidden = 0.0 if is_under_way or distance >= far else distance * (1 - clear_share(world, animal.herd, here, there))
    is_drawn = is_under_way or hidden > BY_A_WALL * world.lattice.pitch
    if distance < herd.leader_near and herd.leader != NONE:
        step_away(world, index, FOLLOW, there, scratch)
    elif herd.leader == NONE and distance <= easy and (herd.purpose == DRINK or not is_drawn):
        stop_following(world, index, scratch)  # at the water it does so early, and leaves room
    elif is_drawn or roll(animal) < motivation(distance, easy, far):
        _follow(world, index, distance >= far, scratch)


@helper
def _follow(world: Herds, index: int, is_far: bool, scratch: Scratch) -> None:
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    x, y = herd.lead_x + herd.lead_vx * herd.aim_period, herd.lead_y + herd.lead_vy * herd.aim_period
    if clear_share(world, animal.herd, (herd.lead_x, herd.lead_y), (x, y)) < 1:
        x, y = herd.lead_x, herd.lead_y
    left_x, left_y = -math.sin(herd.course) * animal.side * herd.slack, math.cos(herd.course) * animal.side * herd.slack
    share = clear_share(world, animal.herd, (x, y), (x + left_x, y + left_y))
    x, y = x + share * left_x, y + share * left_y
    gap = herd.leader_near + (herd.leader_easy + herd.slack - herd.leader_near) * animal.rank
    x, y = _short_of(world, index, (x, y), gap, herd.herd_near if herd.leader == NONE else 0.0)
    begin(world, index, FOLLOW)
    if norm(x - animal.x, y - animal.y) > ARRIVED:
        set_off(world, animal, (x, y), _pace(animal, herd, is_far), FOR_LEADER)
        animal.looks = world.age[0].now + herd.aim_period
    elif herd.leader == NONE:
        stop_following(world, index, scratch)


@helper
def stop_following(world: Herds, index: int, scratch: Scratch) -> None:
    """The leader has arrived, and so has this one. If it came along, it is likely to do as the leader does."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    feel(animal, world.age[0])
    animal.follows, animal.looks = False, world.age[0].now + herd.herd_period * roll(animal)
    if animal.activity == FOLLOW or (herd.purpose == DRINK and animal.thirst >= TEMPTED and not animal.lies):
        is_willing = animal.fatigue > DROWSY if herd.purpose == LONG_REST else animal.hunger > 0
        if animal.thirst >= SIPPING if herd.purpose == DRINK else is_willing and roll(animal) < IMITATION:
            take_up(world, index, herd.purpose, scratch)
        else:
            choose_activity(world, index, scratch)


@inlined
def _pace(animal: Row, herd: Row, is_far: bool) -> float:
    return head_up(animal, herd) * (HURRY if is_far else 1.0)


@helper
def _short_of(world: Herds, index: int, place: tuple[float, float], gap: float, room: float) -> tuple[float, float]:
    """A gap from a place toward an animal, but on the place's side of any wall, and with room round it; else NaN."""
    animal = world.animals[index]
    x, y = animal.x - place[0], animal.y - place[1]
    share = min(gap / (norm(x, y) + 1e-9), 1.0)
    share *= clear_share(world, animal.herd, place, (place[0] + share * x, place[1] + share * y))
    return room_near(world, index, place[0] + share * x, place[1] + share * y, room, TRIES)


@helper
def step_away(world: Herds, index: int, activity: int, place: tuple[float, float], scratch: Scratch) -> None:
    """To whichever far corner of its view is further from a place. With neither open, it turns round first."""
    animal, best, most = world.animals[index], NONE, -1.0
    for turn in (0, 3):
        if best == NONE:
            look_ahead(world, animal, (animal.direction + turn) % 6, scratch.seen)
            for corner in (scratch.seen[FAR_RIGHT], scratch.seen[FAR_LEFT]):
                x, y = middle_of(world.lattice, corner)
                if corner != NONE and norm(x - place[0], y - place[1]) > most:
                    best, most = corner, norm(x - place[0], y - place[1])
    if best != NONE:
        begin(world, index, activity)
        speed, choice = head_up(animal, world.herds[animal.herd]), FOR_HERD if activity == JOIN else FOR_LEADER
        set_off(world, animal, middle_of(world.lattice, best), speed, choice)


@helper
def locate_leader(world: Herds, herd: Row) -> None:
    """Its place and velocity now: on its trail before the shot, and in it those of its body."""
    age = world.age[0]
    if herd.leader != NONE and not age.is_shot:
        leader, last = world.animals[herd.leader], TRAIL_POINTS - 1
        along = max(1 - (leader.due - age.now) * leader.speed / herd.way, 0.0) * last
        before = min(int(along), last - 1)
        x, y = (herd.trail[before + 1, 0] - herd.trail[before, 0], herd.trail[before + 1, 1] - herd.trail[before, 1])
        herd.lead_x, herd.lead_y = (
            herd.trail[before, 0] + (along - before) * x,
            herd.trail[before, 1] + (along - before) * y,
        )
        herd.lead_vx, herd.lead_vy = x * last / herd.way * leader.speed, y * last / herd.way * leader.speed


@helper
def track_leader(world: Herds, index: int) -> None:
    """Note where a leader has got to."""
    animal = world.animals[index]
    herd = world.herds[animal.herd]
    locate_leader(world, herd)
    move_to(world, index, herd.lead_x, herd.lead_y)
    note(world, index, cell_at(world.lattice, animal.x, animal.y), LONG_MOVE)
    animal.looks = world.age[0].now + herd.aim_period


@helper
def stop_leading(world: Herds, animal: Row) -> None:
    herd = world.herds[animal.herd]
    herd.leader, herd.settled = NONE, world.age[0].now
    herd.lead_x, herd.lead_y, herd.lead_vx, herd.lead_vy = animal.x, animal.y, 0.0, 0.0
