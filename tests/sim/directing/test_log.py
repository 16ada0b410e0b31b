import numpy as np
from directed import acting, staged

from footfall.sim.acts import Deed, Side
from footfall.sim.behavior.runs import Clock
from footfall.sim.directing.log import FOR_GOOD, ROOM, Log

ROWS = np.arange(3)


def new_log():
    return Log(np.zeros(3), 3, Clock(10, 20))


def test_an_act_that_is_closed_and_opened_alike_on_one_step_is_one_act():
    log = new_log()
    left, right = (log.open(Deed.USE, ROWS, 0, cue=0, side=side) for side in (Side.LEFT, Side.RIGHT))
    log.clock.step = 10
    log.close(left, 0.5)
    log.close(right, 0.5)
    again = log.open(Deed.USE, ROWS[::-1], 1, cue=np.array([0, 1, 0]), side=Side.RIGHT)
    assert again.tolist() == [right[2], 6, right[0]]
    assert log.acts["end"].tolist() == [1.5, 1.5, 1.5, np.inf, 1.5, np.inf, np.inf]
    log.clock.step = 11
    assert log.open(Deed.USE, ROWS, 1.1, cue=0, side=Side.LEFT).tolist() == [7, 8, 9]


def test_the_table_grows_and_keeps_its_acts():
    log = new_log()
    for start in range(ROOM):
        log.note(Deed.LOOK, ROWS, start, start + 1)
    assert np.array_equal(log.acts["start"], np.arange(ROOM).repeat(3))


def test_an_act_that_is_open_at_a_departure_or_the_end_lasts_and_an_empty_one_is_dropped():
    recording, log = staged(acting(count=3), seconds=20), new_log()
    assert recording.agents["last"].max() < 199
    numbers = log.open(Deed.PLAY, ROWS, 0)
    log.close(log.open(Deed.LOOK, ROWS, 0))
    log.clock.step = 20
    log.close(numbers[:1])
    log.clock.step = 200
    log.close(numbers[1:2])
    assert log.added_to(recording, ROWS, log.clock).acts["end"].tolist() == [2, 20 + FOR_GOOD, 20 + FOR_GOOD]
