"""An engine plays an animal's rests and meals as the bake has them."""

import numpy as np
import pytest
from pastured import LEVEL, animal
from scheduled import Replay
from staged import act, acted, standing
from walks import seconds, steer

from footfall.sim.acts import Deed, Mask

SHEEP = animal("sheep")


@pytest.mark.parametrize("look", range(3))
def test_it_lies_down_chews_and_gets_up(look):
    acts = act(Deed.LIE, 1, 15), act(Deed.PLAY, 7, 11, cue="CHEW", mask=Mask.HEAD)
    replay = Replay(SHEEP.character, acted(standing(SHEEP, 17, look=look), *acts), LEVEL)
    assert {"Lie Down", "Lie", "Chew"} <= {name.split(",")[0] for name in replay.names}
    assert replay.misses[:, : replay.skeleton.neck[0]].max() < 0.05
    assert replay.jolt() < 0.02


def test_a_grazer_keeps_its_head_down_standing_and_walking():
    course = steer(LEVEL, np.interp(seconds(20), [8, 9], [0, 0.3]), 0, height=SHEEP.height)
    replay = Replay(SHEEP.character, acted(course, act(Deed.PLAY, -5, 99, cue="EAT")), LEVEL)
    polls = replay.played[:, replay.skeleton.head, 2]
    assert polls.max() < replay.baked[:, replay.skeleton.head, 2].min() + 0.08
