import numpy as np
import pytest

from footfall.sim.errors import FootfallError
from footfall.sim.slices import Share, Slice, parse_agents, parse_frames


@pytest.mark.parametrize("count", [1, 3, 7, 12])
def test_shares_hold_every_frame_and_person_once(count):
    parts = [Slice(share := Share(number + 1, count), share) for number in range(count)]
    assert [frame for part in parts for frame in part.frames_of(range(-3, 7))] == list(range(-3, 7))
    assert (np.sum([part.chosen(10) for part in parts], axis=0) == 1).all()


def test_ranges_have_both_ends_and_stay_in_the_shot():
    part = Slice(parse_frames("-5--2"), parse_agents("1-2,4,9-99"), handles=1)
    assert part.frames_of(range(-4, 50)) == range(-4, 0)
    assert np.flatnonzero(part.chosen(11)).tolist() == [1, 2, 4, 9, 10]
    with pytest.raises(FootfallError, match="some of 1 to 9"):
        part.frames_of(range(1, 10))


@pytest.mark.parametrize("text", ["", "9-3", "0/4", "5/4", "1/0", "1.5", "a-b", "1,,2"])
@pytest.mark.parametrize("parse", [parse_frames, parse_agents])
def test_other_text_is_refused(parse, text):
    with pytest.raises(FootfallError):
        parse(text)
