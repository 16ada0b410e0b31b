"""All of one agent's acts as a stack of layers. From the bottom: seats, clips, stoops, gaze, hands, lying, a fall."""

import math
from collections.abc import Callable

import numpy as np

from ..acts import Deed
from ..jit import Row
from ..motion.locomotion import locomote
from ..motion.pacing import LOITER
from ..motion.passages import Mover
from ..motion.walks import Body
from ..paths.links import Kind
from ..recording import rows_of
from ..rigs.angles import shortest
from ..rigs.skeleton import LEFT, RIGHT
from .actor import Actor, fixed, hand_of, heading_of
from .blinks import blink
from .carrying import Carrying
from .falls import Falling, fall_mark
from .feeding import Chewing, Feeding, meals_of
from .gaze import FAR_SHIFT, Sight, add_gaze
from .gestures import BRISK, Busy, add_flourish, add_gestures, busy_sides, played_clip, unfold_arms, wanted_sides
from .holds import Handling, Hold, built_in_holds, plan_holds
from .layers import Layer, Solving, Stack, Timing
from .lying import Lying, rests_of
from .marks import eased_course, stands
from .masks import free_weights
from .pairs import Meeting, Touching, plan_meeting
from .reaches import Reach, Reaching, plan_reach
from .seats import Resting, Seat, Sitting, plan_seat
from .signs import settle_signs
from .squaring import STEP, Squaring
from .stances import Stance
from .stoops import Legs, Stoop
from .usages import USAGES, Landmark
from .uses import Nodding, plan_uses, use_sights
from .wielding import Wielding

Span = tuple[float, float]

SHUTTING = 0.9  # s into a fall at which the eyes shut
GLANCE = 0.4  # s by which the eyes are ahead of a hand
SQUATTING = 0.5  # the body's m above the floor, below which something is taken in a squat
BOWED = math.radians(28)  # the most that a head bows to what the hands do
HANDS_ON = (Kind.LADDER, Kind.SWIM)  # the links that take both hands


class Staging:
    def __init__(self, actor: Actor, mover: Mover, footing: Callable[[Stack], Layer] | None = None) -> None:
        """`footing` makes a layer that has the last word on the feet."""
        self.actor = actor
        self._seats = [seat for act in actor.acts(Deed.SIT) if (seat := plan_seat(actor, act))]
        self._seated = [(seat.keys[0], seat.keys[-1]) for seat in self._seats]
        self._uses = plan_uses(actor)
        self._holds = self._plan_holds()
        self._busy = [hold.busy for hold in self._holds] + self._on_links()
        self._meetings = [self._meet(act) for act in actor.acts(Deed.PAIR)]
        self._reaches = self._plan_reaches()
        handlings = [one for hold in self._holds for one in hold.handlings]
        plans: list[Seat | Handling | Meeting | Reach] = [*self._seats, *handlings, *self._meetings, *self._reaches]
        falls = next((actor.character.offered(actor.cue(act, "FALL")) for act in actor.acts(Deed.FALL)), ())
        marks = [*(plan.mark for plan in plans), fall_mark(actor, falls) if falls else None]
        course = eased_course(actor, [mark for mark in marks if mark])
        stack = Stack(actor, locomote(actor.character, actor.recording, actor.piece, actor.row, course, mover))
        engaged = [span[:2] for span in (*self._busy, *self._wanted_hands())] + self._seated
        unfold_arms(stack, stands(course, LOITER, math.inf), engaged)
        handy = [actor.span(act) for act in actor.acts(Deed.PLAY, Deed.USE)] + [span[:2] for span in self._busy]
        for seat in self._seats:
            stack.add(Squaring(stack, seat.keys[0] + STEP, seat.keys[-1] - STEP))
            stack.add(Sitting(stack, seat, handy))
        rests = rests_of(actor)
        lying = [(rest.start, rest.end) for rest in rests]
        self.gestures = add_gestures(stack, _less(stands(course), self._seated + lying), self._busy)
        self._add_meals(stack, lying)
        self._add_bodies(stack)
        self._looks = [Sight(*actor.span(act), actor.aim(act)) for act in actor.acts(Deed.LOOK)]
        add_gaze(stack, self._glances() + self._looks)
        for use in (use for hold in self._holds for use in hold.uses if use.role in USAGES):
            if USAGES[use.role].landmark != Landmark.CHEST:
                stack.add(Nodding(stack, use))
        for seat in self._seats if actor.skeleton.arms else ():
            stack.add(Resting(stack, seat, self.gestures))
        self.carryings = self._add_hands(stack)
        if footing:
            stack.add(footing(stack))
        unsolved = stack.top()
        stack.add(Solving(stack, -math.inf, math.inf))
        for rest in rests:
            stack.add(Lying(stack, rest))
        if falls:
            stack.add(Falling(stack, unsolved, falls))
        self._posed, self._spins = stack.top(), stack.spins()

    def body_at(self, times: np.ndarray) -> Body:
        """With its legs solved."""
        actor, body = self.actor, self._posed(times)
        settle_signs(actor, body.rotations, times, self._posed, self._spins)
        blink(actor.skeleton, actor.look, times, body.rotations, self._shifts(), actor.fallen + SHUTTING)
        return body

    def _wanted_hands(self) -> list[Busy]:
        """A handshake and a clip's own prop are for the right hand, unless they ask for the left."""
        actor = self.actor
        acts = [act for act in actor.acts(Deed.PLAY) if (clip := played_clip(actor, act)) and clip.prop]
        acts += actor.acts(Deed.PAIR)
        return [Busy(*actor.span(act), frozenset([LEFT if hand_of(act) == LEFT else RIGHT])) for act in acts]

    def _plan_holds(self) -> list[Hold]:
        """Those of the scene's props, and then those of built-in ones."""
        actor, both = self.actor, frozenset([LEFT, RIGHT])
        holds = plan_holds(actor, self._uses, self._wanted_hands(), self._seated)
        served = {use for hold in holds for use in hold.uses}
        if not (left := [use for use in self._uses if use not in served and use.role in USAGES]):
            return holds
        busy = [hold.busy for hold in holds] + self._on_links()
        plays = ((act, clip) for act in actor.acts(Deed.PLAY) if (clip := played_clip(actor, act)))
        busy += [Busy(*actor.span(act), wanted_sides(act, clip)) for act, clip in plays]
        for act in actor.acts(Deed.REACH, Deed.PAIR):
            busy.append(Busy(*actor.span(act), both if (side := hand_of(act)) is None else frozenset([side])))
        return holds + built_in_holds(actor, left, busy)

    def _on_links(self) -> list[Busy]:
        recording, both = self.actor.recording, frozenset([LEFT, RIGHT])
        trips = [trip for trip in rows_of(recording.trips, self.actor.row) if int(trip["kind"]) in HANDS_ON]
        return [Busy(trip["first"] / recording.rate - GLANCE, trip["last"] / recording.rate, both) for trip in trips]

    def _meet(self, act: Row) -> Meeting:
        return plan_meeting(self.actor, act, busy_sides(self._busy, *self.actor.span(act)))

    def _plan_reaches(self) -> list[Reach]:
        actor, reaches = self.actor, []
        for act in actor.acts(Deed.REACH) if actor.skeleton.arms else ():
            start, end = actor.span(act)
            is_still = any(first <= start + GLANCE and end - GLANCE <= last for first, last in stands(actor.course))
            legs = Legs.STANDING if is_still and not self._is_seated(start, end) else Legs.OCCUPIED
            if reach := plan_reach(actor, act, self._busy, legs):
                reaches.append(reach)
                self._busy.append(Busy(start, end, frozenset([reach.side])))
            elif reach := self._hold_out(act, legs):
                reaches.append(reach)
        return reaches

    def _hold_out(self, act: Row, legs: Legs) -> Reach | None:
        """A hand that is asked to reach while it has one of the scene's small props takes that along."""
        start, end = self.actor.span(act)
        for index, hold in enumerate(self._holds):
            is_in_hand = hold.take and hold.keys[1] < start and end < hold.keys[2]
            if is_in_hand and hold.grip.usage and hold.grip.sides == (hand_of(act),):
                if reach := plan_reach(self.actor, act, [], legs):
                    self._holds[index] = hold._replace(reaches=(*hold.reaches, reach))
                return reach
        return None

    def _is_seated(self, start: float, end: float) -> bool:
        return any(first < end and last > start for first, last in self._seated)

    def _add_meals(self, stack: Stack, lying: list[Span]) -> None:
        """One who lies can only chew."""
        meals = meals_of(self.actor)
        for playback, start, end, level in (meal for meal in meals if meal[0].clip.role != "CHEW"):
            for span in _less([(start, end)], lying):
                stack.add(Feeding(stack, playback, *span, level))
        for meal in (meal for meal in meals if meal[0].clip.role == "CHEW"):
            stack.add(Chewing(stack, *meal[:3]))

    def _add_bodies(self, stack: Stack) -> None:
        for _, playback, timing, touch in self._meetings:
            if playback and timing:
                weights = free_weights(self.actor.skeleton, busy_sides(self._busy, timing.start, timing.end))
                stack.add(Stance(stack, timing, playback, weights))
            if touch and touch.is_clasp:
                stack.add(Stoop(stack, touch.keys, fixed(touch.point), (touch.side,), Legs.STANDING, is_bound=True))
        for hold in self._holds:
            self._add_stoops(stack, hold)
        for keys, aim, side, legs, _ in self._reaches:
            stack.add(Stoop(stack, keys, aim, (side,), legs, is_bound=False))

    def _add_stoops(self, stack: Stack, hold: Hold) -> None:
        for handling in hold.handlings:
            if hold.grip.sides:
                legs = Legs.OCCUPIED if self._is_seated(handling.keys[0], handling.keys[-1]) else Legs.STANDING
                aim = fixed(hold.gripped(handling, self.actor.size))
                if handling.playback:
                    first, _, _, end = handling.keys
                    others = busy_sides(self._busy, first, end) - set(hold.grip.sides)
                    timing = Timing(first, BRISK, end - (end - first) / 4, end)
                    stack.add(Stance(stack, timing, handling.playback, free_weights(self.actor.skeleton, others)))
                elif handling.mark and aim(np.zeros(1))[0, 2] < handling.mark.place[2] + SQUATTING * self.actor.size:
                    stack.add(Squaring(stack, handling.keys[0] + STEP, handling.keys[-1] - STEP))
                stack.add(Stoop(stack, handling.keys, aim, hold.grip.sides, legs, is_bound=True))

    def _add_hands(self, stack: Stack) -> list[Carrying]:
        with_props = {id(reach) for hold in self._holds for reach in hold.reaches}
        for reach in self._reaches:
            if id(reach) not in with_props:
                stack.add(Reaching(stack, reach))
        for meeting in self._meetings:
            if meeting.touch:
                stack.add(Touching(stack, meeting.touch))
        carryings = []
        for hold in self._holds:
            carryings.append((Wielding if hold.grip.usage else Carrying)(stack, hold, self._seats))
            stack.add(carryings[-1])
        holders = {use: hold.grip.sides[-1] for hold in self._holds for use in hold.uses}
        acts = self.actor.acts(Deed.USE)
        for use in (use for use in self._uses if use.role not in USAGES):
            add_flourish(stack, acts[use.number], holders.get(use, RIGHT if use.side is None else use.side))
        return carryings

    def _glances(self) -> list[Sight]:
        """People look at whom they meet and at what they handle."""
        actor = self.actor
        pairs = [
            act for act in actor.acts(Deed.PAIR) if not (clip := actor.clip(act, "HANDSHAKE")) or clip.role != "HIT"
        ]
        sights = [Sight(*actor.span(act), actor.aim(act)) for act in pairs]
        sights += [sight for hold in self._holds for sight in use_sights(actor, hold.uses, hold.grip.sides)]
        for keys, point, *_ in (one for hold in self._holds for one in hold.handlings):
            sights.append(Sight(keys[0] - GLANCE / 2, keys[3] - GLANCE / 2, fixed(point), BOWED))
        return sights + [Sight(keys[0], keys[-1], aim, BOWED) for keys, aim, *_ in self._reaches]

    def _shifts(self) -> np.ndarray:
        """When a LOOK starts or ends with its target far aside."""
        shifts = []
        for start, end, aim, *_ in self._looks if self.actor.skeleton.lids else ():
            moments = np.array([start, end - GLANCE])
            for time, point in zip(moments, aim(moments), strict=True):
                place, heading = self.actor.recorded(time)
                if abs(shortest(heading_of(point - place) - heading)) > FAR_SHIFT:
                    shifts.append(time)
        return np.sort(np.array(shifts, float))


def _less(spans: list[Span], others: list[Span]) -> list[Span]:
    for first, last in others:
        parts = (part for start, end in spans for part in ((start, min(end, first)), (max(start, last), end)))
        spans = [(start, end) for start, end in parts if start < end]
    return spans
