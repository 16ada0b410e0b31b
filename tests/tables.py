"""Tables with props on them, and what must hold of any Recording in which props are handled."""

import numpy as np
from directed import acts_of, behavior, chair, overlapping, placed, thing, track_during
from soups import block

from footfall.sim.acts import Deed

TOP = 0.74


def cup(x, y, z=TOP):
    return thing(f"Cup {x:g} {y:g}", block(x - 0.04, y - 0.04, x + 0.04, y + 0.04, z, z + 0.1))


class Terrace:
    """Chairs that face +X, side by side, each at its own table with a cup, a cigarette and a book."""

    def __init__(self, count, pitch=1.3):
        self.ys = ys = pitch * (np.arange(count) - (count - 1) / 2)
        chairs = [placed(chair(), 0, y) for y in ys]
        self.furniture = chairs + [block(0.1, y - 0.3, 0.7, y + 0.3, TOP - 0.04, TOP) for y in ys]
        self.chairs = [thing(f"Chair {index}", one) for index, one in enumerate(chairs)]
        self.cups = [cup(0.3, y - 0.2) for y in ys]
        self.cigarettes = [thing("Cigarette", block(0.25, y + 0.2, 0.33, y + 0.21, TOP, TOP + 0.01)) for y in ys]
        self.books = [thing("Book", block(0.15, y - 0.08, 0.37, y + 0.08, TOP, TOP + 0.02)) for y in ys]

    def sit(self, **values):
        return behavior("sit", key=9, objects=self.chairs, **({"from_the_start": True, "to_the_end": True} | values))

    def habits(self, **values):
        kinds = {"read": self.books, "drink": self.cups, "smoke": self.cigarettes}
        return [behavior(name, key=key, props=props, **values) for key, (name, props) in enumerate(kinds.items(), 1)]


def uses_of(recording, cue):
    uses = acts_of(recording, Deed.USE)
    return uses[uses["cue"] == recording.cues.index(cue)] if cue in recording.cues else uses[:0]


def assert_coherent(recording):
    """A prop and a hand are taken and put in turn, by someone who is still, and a prop is taken where it was put."""
    acts = recording.acts[np.isin(recording.acts["deed"], (Deed.TAKE, Deed.PUT))]
    acts = acts[np.argsort(acts["start"], kind="stable")]
    for keys in (acts["prop"], 3 * acts["agent"] + acts["side"]):
        for own in (acts[keys == key] for key in set(keys.tolist())):
            takes, puts = own[::2], own[1::2]
            assert (takes["deed"] == Deed.TAKE).all()
            assert (puts["deed"] == Deed.PUT).all()
            assert (own["start"][1:] > own["end"][:-1] - 1e-3).all()
            assert puts[["agent", "side", "prop"]].tolist() == takes[["agent", "side", "prop"]][: len(puts)].tolist()
            if keys is acts["prop"] or len(set(own["prop"].tolist())) == 1:
                assert np.allclose(takes["point"][1:], puts["point"][: len(takes) - 1], atol=1e-4)
    for act in acts[acts["start"] >= 0]:
        places, _ = track_during(recording, act)
        assert np.ptp(places, axis=0).max() < 0.02
        assert np.linalg.norm((places[0] - act["point"])[:2]) < 1.2
        others = recording.acts[(recording.acts["agent"] == act["agent"]) & (recording.acts["side"] == act["side"])]
        assert not any(overlapping([act, other]) for other in others if other != act)
    assert "OSCILLATES" not in [problem.kind for problem in recording.problems]
