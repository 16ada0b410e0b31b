"""The model of an automatic door. Its root is in the middle of its threshold, and people pass along Y."""

from ...sim.device_settings import DoorSettings
from ..solids import Span, around, box
from .parts import Finish, Part, Shape

LEAVES = {"Left Leaf": -1, "Right Leaf": 1}  # with the way along X that each slides
_HEIGHT, _HEADER = 2.6, 0.22  # m
_STILE, _POST = 0.05, 0.1  # m: the width of a pane's frame, and of the posts at the ends


def door_parts(door: DoorSettings) -> list[Part]:
    """Each leaf slides behind a fixed pane of its own width."""
    half, outer = door.width / 2, door.width + _POST
    frame: Shape = {Finish.STEEL: [box((-outer, outer), (-0.1, 0.1), (_HEIGHT, _HEIGHT + _HEADER))], Finish.GLASS: []}
    frame[Finish.RUBBER] = [box(around(0, 0.25), (-0.12, 0.12), around(_HEIGHT + _HEADER / 2, 0.05))]
    for sense in LEAVES.values():
        frame[Finish.STEEL] += [box(around(sense * (outer - _POST / 2), _POST), (-0.1, 0.1), (0, _HEIGHT))]
        for finish, solids in _pane(around(sense * 1.5 * half, half), -0.03).items():
            frame[finish] += solids
    leaves = [Part(name, _pane(around(sense * half / 2, half), 0.03), "IGNORE") for name, sense in LEAVES.items()]
    return [Part("Frame", frame, "OBSTACLE"), *leaves]


def _pane(span: Span, y: float) -> Shape:
    inner, thick = (span[0] + _STILE, span[1] - _STILE), around(y, 0.04)
    stiles = [box(side, thick, (0, _HEIGHT)) for side in ((span[0], inner[0]), (inner[1], span[1]))]
    rails = [box(inner, thick, heights) for heights in ((0, 2 * _STILE), (_HEIGHT - _STILE, _HEIGHT))]
    return {Finish.STEEL: stiles + rails, Finish.GLASS: [box(inner, around(y, 0.01), (2 * _STILE, _HEIGHT - _STILE))]}
