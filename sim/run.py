"""Runs a shot: deals its people, steps them through time and records them."""

import math
from typing import NamedTuple

import numpy as np

from .behavior.programs import Plan
from .behavior.runs import Clock
from .casting.cast import Cast
from .casting.crowds import deal_crowds
from .casting.places import OffFloorError
from .directing.director import Director
from .directing.flocking.flight import Flight
from .directing.flows.gates import Gates
from .directing.herding.herding import Herding
from .directing.heroes.heroes import Heroes
from .directing.legs import Legs
from .directing.locked.replay import Replay
from .directing.minds.blackboard import Blackboard
from .directing.objects.placed import OwnSeats
from .directing.plans import plans_for
from .directing.riding.riding import Riding, as_directed
from .draws import bits, uniform
from .entering import Entrances
from .errors import FootfallError
from .floor.cells import NONE
from .herd.grazed import Grazed, graze
from .jit import Rows, kernel
from .locks import check_locks
from .lookout import Lookout
from .merging import with_locked
from .moving.outlook import live_floors, outlooks_of
from .navigation import Floor
from .progress import Progress, Work, within
from .recording import AGENT, TRIP, Recording
from .settings import SteeringSettings
from .shot import Shot
from .steering.grid import order_by_square
from .steering.state import BODY, INTENT, MANNER, MIND, WALKING, People
from .steering.stepping import Stage, Steering
from .steering.traffic import wind_back
from .survey.check import explained
from .threads import filled
from .troubles import of_the_deal, sighted, with_places
from .words import people

MOST_SAMPLES = 250_000_000  # people times steps: 4 GB of Recording
LANE, RANK, FACING, LOOK = range(100, 104)  # what a draw is for


class Tape(NamedTuple):
    """A Recording's arrays, while they are written."""

    offsets: np.ndarray
    headings: np.ndarray
    agents: Rows
    columns: np.ndarray  # (N,) for each row of the state, its agent in the Recording


def simulate(shot: Shot, floors: dict[str, Floor]) -> Work[Recording]:
    """`floors` has the floor of each crowd's profile, by its name."""
    plans = plan(shot)
    cast = yield from within(deal(shot, floors), 0, 0.1)
    return (yield from within(Run(cast, plans, shot.seconds, shot.steering, shot).to_the_end(), 0.1, 1))


def plan(shot: Shot) -> dict[int, Plan]:
    """By the crowd's key."""
    if not (shot.crowds or shot.locks):
        raise FootfallError("There is nobody to simulate: add a crowd")
    check_locks(shot.locks)
    counted = (crowd for crowd in shot.crowds if crowd.placement.settings.is_counted)
    counts = [crowd.settings.count for crowd in counted if not crowd.entrance.settings.emits]
    _count_samples(sum(counts), shot.seconds, shot.steering.rate)
    return plans_for(shot)


def deal(shot: Shot, floors: dict[str, Floor]) -> Work[Cast]:
    still, share = floors, 0.1 if any(crowd.herd for crowd in shot.crowds) else 1.0
    if any(not mover.is_tread for mover in shot.movers):
        floors = yield from within(outlooks_of(floors, shot), 0, 0)
    try:
        cast = yield from within(deal_crowds(floors, shot), 0, share)
    except OffFloorError as mistake:
        raise FootfallError(explained(mistake)) from mistake
    if len(cast.members) == 0:
        raise FootfallError(cast.problems[0].message)
    return (yield from within(graze(cast, shot, still), share, 1))


def _count_samples(agents: int, seconds: float, rate: int) -> int:
    if not 0 <= seconds < math.inf:
        raise FootfallError(f"The shot lasts {seconds} seconds: end it after it starts")
    samples = math.ceil(seconds * rate - 1e-4) + 1
    if samples * max(agents, 1) > MOST_SAMPLES:
        raise FootfallError(
            f"{people(agents)} for {samples:,} steps is over the limit of {MOST_SAMPLES:,} in all: "
            "shorten the frame range, or use fewer people"
        )
    return samples


class Run:
    """A simulation under way. Between two steps, all its state is in its attributes."""

    def __init__(
        self, cast: Cast, plans: dict[int, Plan], seconds: float, settings: SteeringSettings, shot: Shot | None = None
    ) -> None:
        self.dealt, live = cast, live_floors(cast.floors)
        self.cast = cast = as_directed(cast, live) if live else cast
        count = len(cast.members)
        self.clock = Clock(settings.rate, seconds, lead=shot.lead if shot else 0)
        self.step, self.samples, self.is_over = 0, _count_samples(count, seconds, settings.rate), False
        self.first_sample = 0
        self.tape = _new_tape(self.samples, _agents_of(cast.members), order_by_square(cast.members["start"]))
        self.members = members = cast.members.take(self.tape.columns)
        self.steering = Steering(live or cast.floors, _people_of(members), members["length"], cast.tables, settings)
        wind_back(self.steering.traffic, self.clock.lead)
        self.director = Director(shot, plans, cast, members, self.steering, self.clock)
        if shot and any(crowd.mind for crowd in shot.crowds):
            self.director.part(Blackboard)
        if np.isfinite(members["seat"]).any():
            self.director.part(OwnSeats)
        if isinstance(cast, Grazed):
            self.director.part(Herding)
        self.director.part(Gates)  # which heeds all who walk, whatever their behaviors
        self.orders, self.entrances = self.director.part(Legs).orders, Entrances(self.director)
        self.riding = self.director.part(Riding) if live else None
        self.flight = self.director.part(Flight) if members["flies"].any() else None
        self.replay = self.director.part(Replay) if shot and shot.locks else None
        for lock in shot.locks if shot else ():
            self.tape.agents["flies"][cast.members["crowd"] == lock.key] = lock.recording.agents["flies"][lock.rows]
        self.lookout = Lookout(self.steering, self.director.part(Legs)) if shot else None

    @property
    def shot(self) -> Shot:
        assert self.director.shot, "a bare walk has none"
        return self.director.shot

    def skip_to(self, sample: int) -> None:
        """Begin there, with all who are due by then."""
        self.first_sample = sample
        self.step = self.steering.step = self.clock.lead + sample

    def revise(self, seconds: float) -> None:
        """Make a copy go on, on a tape of its own, with the shot, cast and plans that have been put into it."""
        self.clock.seconds, self.samples = seconds, _count_samples(len(self.members), seconds, self.clock.rate)
        old, done = self.tape, max(self.step - self.clock.lead, 0)
        self.tape = tape = _new_tape(self.samples, old.agents, old.columns)
        tape.offsets[:done], tape.headings[:done] = old.offsets[:done], old.headings[:done]
        self.members["due"] = self.cast.members["due"][tape.columns]
        self.entrances.revise()
        self.director.revise()

    def to_the_end(self) -> Work[Recording]:
        while not self.is_over:
            yield from self.advance()
        return self.recording()

    def advance(self) -> Work[None]:
        """Take one step."""
        steering, step, samples = self.steering, self.step, self.clock.lead + self.samples
        if self.riding:
            self.riding.move_things(step)
        if self.replay:
            self.replay.place(step)
        entering = self.entrances.let_in(step)
        self.director.direct(step, entering)
        if self.riding:
            yield from within(self.riding.route(), step / samples, step / samples)
        elif len(lost := steering.routing.lost()):
            yield from within(steering.routing.plan_steps(lost), step / samples, step / samples)
        yield from _perform(steering.thinking, step, samples)
        if self.riding:
            self.riding.restrain()
        if self.director.shot and self.director.shot.heroes:
            self.director.part(Heroes).clear_ways()
        if self.replay:
            self.replay.clear_ways()
        if self.riding:
            self.riding.keep_safe()
        _set_off(steering.people, self.members, entering)
        self.orders.fit_in(entering[~self.members["is_stranded"][entering]])
        self._record()
        if self.lookout and step % self.clock.rate == 0:
            self.lookout.look(self.clock.sample)
        is_empty = len(steering.present) == 0 and len(steering.carried) == 0 and self.entrances.is_done
        is_empty &= not (self.flight and self.flight.is_there.any()) and not self.replay
        if not is_empty:
            yield from _perform(steering.acting, step, samples)
        self.step += 1
        self.is_over = is_empty or self.step == samples

    def so_far(self) -> Recording:
        """Enough for a preview, of a run that goes on."""
        (offsets, headings, agents, columns), origin = self.tape, self.cast.floors[0].world.origin
        done = self.samples if self.is_over else self.step - self.clock.lead
        tracks = offsets[:done], headings[:done], agents.copy()
        recording = Recording(self.clock.rate, origin, *tracks, self.cast.crowds, trips=self._trips())
        return self.director.log.added_to(recording, columns, self.clock)

    def recording(self) -> Recording:
        """What has happened. The run cannot go on after this."""
        cast, (offsets, headings, agents, columns) = self.cast, self.tape
        problems = of_the_deal(cast, agents) + self.entrances.problems(columns)
        problems += sighted(cast, columns, self.lookout) if self.lookout else ()
        origin, trips = cast.floors[0].world.origin, self._trips()
        near = cast.members["neighbors"].copy()
        recording = Recording(
            self.clock.rate, origin, offsets, headings, agents, cast.crowds, problems, trips, neighbors=near
        )
        recording, shot = self.director.finished(recording, columns), self.director.shot
        return with_locked(with_places(recording, shot), shot.locks) if shot else recording

    def _record(self) -> None:
        tape, steering, sprawled = self.tape, self.steering, self.orders.sprawled
        if (sample := self.clock.sample) < 0:
            return
        steering.each(_record, steering.present, tape, steering.people.bodies, sample)
        if len(sprawled):
            tape.offsets[sample, tape.columns[sprawled]] = self.orders.holds["spot"][sprawled]
        if len(steering.carried):
            _record(steering.carried, tape, steering.people.bodies, sample)
        if self.flight:
            _record(self.flight.present, tape, steering.people.bodies, sample)
        if self.replay and len(self.replay.aloft):
            _record(self.replay.aloft, tape, steering.people.bodies, sample)

    def _trips(self) -> Rows:
        """One that is under way on the first frame begins there."""
        rides = np.concatenate(self.steering.rides)
        trips: Rows = np.zeros(len(rides), TRIP)
        trips["agent"], trips["kind"] = self.tape.columns[rides["row"]], rides["kind"]
        firsts = rides["first"] - self.clock.lead
        trips["first"], trips["last"] = np.maximum(firsts, 0), firsts + rides["steps"]
        return np.sort(trips[(firsts < self.samples) & (trips["last"] > 0)], order=("agent", "first"))


def _new_tape(samples: int, agents: Rows, columns: np.ndarray) -> Tape:
    offsets, headings = (filled(np.empty((samples, len(agents), *each), np.float32), np.nan) for each in ((3,), ()))
    return Tape(offsets, headings, agents, columns)


def _perform(stages: tuple[Stage, ...], step: int, samples: int) -> Work[None]:
    """Pause before the stages, and on the first step before each: that is when they may have to compile."""
    for index, (label, stage) in enumerate(stages):
        if step == 0 or index == 0:
            yield Progress(step / samples, "Simulating" if step else label)
        stage()


def _people_of(members: np.ndarray) -> People:
    bodies, manners, minds, intents = (np.zeros(len(members), layout) for layout in (BODY, MANNER, MIND, INTENT))
    bodies["x"], bodies["y"], bodies["z"] = members["start"].T
    bodies["cell"], bodies["floor"], bodies["radius"] = members["start_cell"], members["floor"], members["radius"]
    intents["x"], intents["y"], intents["z"] = members["start"].T  # until a behavior sends them somewhere
    intents["cell"], intents["speed"], intents["stays"] = members["start_cell"], members["speed"], True
    minds["space"], minds["table"], minds["lost"] = members["space"], members["table"], True
    minds["lane"], minds["rank"] = uniform(members["seed"], LANE), uniform(members["seed"], RANK)
    anyhow, manners["gate"] = 2 * math.pi * uniform(members["seed"], FACING), NONE
    bodies["heading"] = np.where(np.isnan(members["facing"]), anyhow, members["facing"])
    return People(bodies, manners, minds, intents)


def _agents_of(members: np.ndarray) -> np.ndarray:
    agents = np.zeros(len(members), AGENT)
    for name in ("crowd", "ordinal", "character", "party", "height", "radius", "is_single", "is_stranded", "flies"):
        agents[name] = members[name]
    agents["look"], agents["last"] = bits(members["seed"], LOOK) >> np.uint64(32), -1
    return agents


def _set_off(people: People, members: np.ndarray, rows: np.ndarray) -> None:
    """Those who have just appeared face their way, and those who walk in are already at speed."""
    if len(rows):
        (bodies, manners, minds, _), moving = people, members["walks_in"][rows]
        walking = rows[bodies["status"][rows] == WALKING]
        bodies["heading"][walking] = np.arctan2(manners["course_y"][walking], manners["course_x"][walking])
        for axis in "xy":
            bodies[f"v{axis}"][rows] = minds[f"drive_{axis}"][rows] = minds[f"wish_{axis}"][rows] * moving


@kernel
def _record(present: np.ndarray, tape: Tape, bodies: Rows, step: int) -> None:
    for row in present:
        body, column = bodies[row], tape.columns[row]
        place, agent = tape.offsets[step, column], tape.agents[column]
        place[0], place[1], place[2], tape.headings[step, column] = body.x, body.y, body.z, body.heading
        agent.first, agent.last = step if agent.last < 0 else agent.first, step
