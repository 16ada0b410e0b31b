"""Named bodies, for crowds, the probe, the check and the export."""

import math
from dataclasses import dataclass, field

from .settings import BodySettings


@dataclass(frozen=True)
class Profile:
    name: str
    body: BodySettings = field(default_factory=BodySettings)


ADULT = Profile("Adult")
CHILD = Profile("Child", BodySettings(0.18, 1.3, 0.25, 0.25, widest_gap=0.7, deepest_drop=0.8))
WHEELCHAIR = Profile(
    "Wheelchair",
    BodySettings(0.4, 1.45, 0.03, 0.03, math.radians(7), jump=False, drop=False, ladder=False, escalator=False),
)
HORSE = Profile(
    "Horse",
    BodySettings(
        0.5, 2.5, 0.4, 0.4, math.radians(30), ladder=False, lift=False, escalator=False, swim=True, widest_gap=2.5
    ),
)
PROFILES = (ADULT, CHILD, WHEELCHAIR, HORSE)
