import numpy as np
from directed import acting, acts_of, staged
from tables import Terrace

from footfall.sim.acts import Deed
from footfall.sim.seating import on_seats


def test_one_who_sits_at_a_table_is_over_the_seat_and_gets_there_and_back_smoothly():
    terrace, times = Terrace(1), np.arange(0, 20, 0.04)
    sit = terrace.sit(from_the_start=False, to_the_end=False, duration=4)
    recording = staged(acting(sit, count=1), furniture=terrace.furniture, seconds=20)
    (act,), samples = acts_of(recording, Deed.SIT), on_seats(recording, times)
    is_down, is_up = np.abs(times - (act["start"] + act["end"]) / 2) < 1, (times < act["start"]) | (times > act["end"])
    assert np.allclose(samples.positions[is_down, 0], (-0.2, 0, 0), atol=0.03)
    assert np.array_equal(samples.positions[is_up], recording.sample(times).positions[is_up])
    speeds = np.linalg.norm(np.gradient(samples.positions[:, 0], times, axis=0), axis=1)
    assert np.allclose(speeds[~is_up], samples.speeds[~is_up, 0], atol=0.05)
