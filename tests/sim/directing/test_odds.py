"""The short cut past the scheduler, against the search."""

from unittest.mock import patch

from lobby import guests, in_lobby, lines

from footfall.sim.behavior.odds import Odds
from footfall.sim.journal import OUTCLASSED


def test_sparing_the_search_changes_no_transition():
    crowd = guests(lines("wander", "chat", "glance", "read", "drink", "greet", "flee"), count=16)
    spared = in_lobby(crowd, seconds=30).journal
    with patch.object(Odds, "note_holder"):
        searched = in_lobby(crowd, seconds=30).journal
    assert (spared.refusals["cause"] == OUTCLASSED).any()
    assert not (searched.refusals["cause"] == OUTCLASSED).any()
    assert spared.changes.tolist() == searched.changes.tolist()
