"""What holds for every machine of the library, alone and in any mix."""

import functools
from unittest.mock import patch

import numpy as np
import pytest
from crowding import area_place, least_distance, play, spot_place
from directed import acting, acts_of, behavior, empty, staged, thing
from lobby import EAST, NEEDS, OFFERS, WEST, guests, in_lobby, lines
from soups import block, plane

from footfall.sim import run
from footfall.sim.acts import Deed
from footfall.sim.behavior.library import Library
from footfall.sim.directing.director import Director
from footfall.sim.directing.slots import Slots
from footfall.sim.directions import Behavior
from footfall.sim.floor.cells import NONE
from footfall.sim.herd_settings import MACHINES
from footfall.sim.journal import Mode
from footfall.sim.layout import Link
from footfall.sim.profiles import CHILD
from footfall.sim.settings import LinkSettings
from footfall.sim.steering.state import ABSENT

SECONDS, WOUND_DOWN = 60, 40
FOR_GOOD = {"fall", "strike", "fight"}
MIXES = [names for seed in (0, 1) for names in np.array_split(np.random.default_rng(seed).permutation([*NEEDS]), 4)]


class Watched(Director):
    """Checks on every step that only a machine that is running, for someone who is there, has a slot."""

    def direct(self, step, entering):
        super().direct(step, entering)
        owners, rows = np.nonzero(self.part(Slots).held != NONE)
        assert (self.people.bodies["status"][rows] != ABSENT).all()
        for owner in set(owners.tolist()):
            own = self.controller.runs[owner]
            assert (own.modes[own.company.rows.searchsorted(rows[owners == owner])] == Mode.RUNNING).all()
        Watched.slots = len(rows)


@functools.cache
def mixed(seed):
    """Two crowds cross the lobby with some machines, whose importances fall below 0 at WOUND_DOWN."""
    random, names = np.random.default_rng(seed), MIXES[seed].tolist()
    signs = np.where(np.arange(10 * SECONDS + 1) < 10 * WOUND_DOWN, 1.0, -1.0)
    own = [
        Behavior(line.name, line.machine, line.key, {**line.values, "importance": random.choice([2, 2, 3, 5]) * signs})
        for line in lines(*names)
    ]
    adults = guests(own, count=14, seed=seed, entry=10.0 * (seed % 2), arrival=("LEAVE", "STAY")[seed // 2 % 2])
    children = guests(own, EAST, WEST, key=1, count=4, profile=CHILD, height=1.2)
    with patch.object(run, "Director", Watched):
        return in_lobby(adults, children, seconds=SECONDS, rate=(5, 10, 12)[seed % 3]), Watched.slots


def holdings(recording):
    """The agent, machine, step and resources of each change."""
    outlines = recording.journal.outlines
    for agent, machine, step, state, _, mode in recording.journal.changes.tolist():
        yield agent, machine, step, set(outlines[machine].states[state].held if mode == Mode.RUNNING else ())


def test_the_lobby_has_something_for_every_machine():
    offered = {"walk", "be_served", "pick_up", *(offer.machine for offer in OFFERS)}
    pastoral = {*MACHINES, "lead_off"}  # which need a pasture
    assert {name for name, one in Library().machines.items() if not one.is_pattern} == NEEDS.keys() | offered | pastoral


@pytest.mark.parametrize("seed", range(len(MIXES)))
def test_a_hand_is_reserved_before_it_is_taken(seed):
    recording, before = mixed(seed)[0], {}
    for agent, machine, step, held in holdings(recording):
        for hand in {"left_hand", "right_hand"} & held:
            had = before.get((agent, machine), set())
            assert {hand, f"reserve {hand}"} & had, (recording.journal.outlines[machine].machine, step)
        before[agent, machine] = held


@pytest.mark.parametrize("seed", range(len(MIXES)))
def test_nothing_oscillates_and_all_winds_down_and_frees_its_slots(seed):
    recording, slots = mixed(seed)
    assert "OSCILLATES" not in [problem.kind for problem in recording.problems]
    lasts = {(agent, machine): held for agent, machine, _, held in holdings(recording)}
    busy = {recording.journal.outlines[machine].machine for (_, machine), held in lasts.items() if held}
    assert (busy - {"walk", "fall"}, slots) == (set(), 0)
    assert recording.acts["start"].max(initial=0) < WOUND_DOWN + 10


@pytest.mark.parametrize("seed", [seed for seed, names in enumerate(MIXES) if not FOR_GOOD & set(names)])
def test_nobody_stops_or_walks_through_another(seed):
    assert least_distance(mixed(seed)[0]) > 0.2


@pytest.mark.parametrize("machine", ["touch", "watch", "carry", "queue"])
def test_those_who_stop_in_a_throng_keep_apart_and_never_jerk(machine):
    recording = in_lobby(guests(lines(machine), count=30, seed=3), seconds=35)
    assert least_distance(recording) > 0.3
    assert np.nanmax(np.linalg.norm(np.diff(recording.offsets[..., :2], 2, axis=0), axis=2)) * recording.rate**2 < 14


@pytest.mark.parametrize("machine", ["glance", "read", "drink"])
def test_a_crowd_does_not_act_to_a_metronome(machine):
    acts = in_lobby(guests(lines(machine), count=60), seconds=10).acts
    starts = acts["start"][np.isin(acts["deed"], (Deed.LOOK, Deed.USE)) & (acts["start"] > 0)]
    assert len(starts) > 50
    assert np.histogram(starts % 0.5, 5, (0, 0.5))[0].max() < 0.4 * len(starts)


@pytest.mark.parametrize("errand", ["use_prop", "queue"])
def test_a_door_does_not_send_people_back_and_forth_between_an_errand_and_their_goal(errand):
    recording = in_lobby(guests(lines(errand, "open_doors"), EAST, EAST, count=1, arrival="STAY"), seconds=70)
    assert np.count_nonzero(np.diff(recording.positions[:, 0, 0] > 0)) == 2
    assert recording.problems == ()


def test_those_who_flee_in_a_closed_room_spread_along_its_walls():
    room = area_place(-4, -4, 4, 4)
    crowd = guests([behavior("flee", threat=empty("Fire", (0, 0, 0)))], room, room, count=60, arrival="STAY")
    places = np.abs(play(plane(-10, -8, 10, 8), crowd, seconds=15).positions[-1, :, :2])
    assert np.linalg.norm(places, axis=1).min() > 5
    assert (np.linalg.norm(places - (10, 8), axis=1) < 3).mean() < 0.5


def test_one_who_is_to_stop_while_on_a_ladder_clears_its_top_first():
    ladder = Link("Ladder", np.array([2.5, 0, 0]), np.array([3.5, 0, 3]), LinkSettings(kind="LADDER"))
    wave = behavior("gesture", stop=True, delay=6, spread=0)
    crowd = acting(wave, source=spot_place(1, 0), goal=spot_place(9, 0, 3), count=1)
    recording = staged(crowd, furniture=[block(3, -6, 10, 6)], layout={"links": (ladder,)}, seconds=25)
    assert recording.trips["first"][0] < 6 * recording.rate < recording.trips["last"][0]
    assert recording.sample(acts_of(recording, Deed.PLAY)["start"]).positions[0, 0, 0] > 4.5


def test_a_picture_is_touched_on_its_canvas():
    picture = thing("Picture", block(0, 5.9, 1.6, 6, 1.2, 2.4))
    crowd = acting(behavior("touch", objects=picture), source=spot_place(-6, 5), count=1)
    recording = staged(crowd, seconds=15)
    x, _, z = acts_of(recording, Deed.REACH)["point"][0] + recording.origin
    assert 0.3 < x < 1.3 and 1.4 < z < 2
