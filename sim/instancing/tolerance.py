"""How closely a character's dictionaries follow its poses.

Blender's time for a frame grows with the entries, and those as the inverse cube of their reach. So the entries of a
character that thousands share reach farther, and are learned from more poses, which keeps 99% within the error.
"""

from typing import NamedTuple

import numpy as np

SHARERS = 1000, 5000  # people of a character. Each pair below is for so few, and for so many
REACHES = 0.9, 1.08  # errors
LENIENCES = 1.8, 3  # errors
SEAM_GAINS = 1.6, 1.1
LEARNED = 0.004, 0.0012


class Tolerance(NamedTuple):
    error: float  # m in character space
    sharers: int

    @property
    def is_crowded(self) -> bool:
        return self.sharers > SHARERS[0]

    @property
    def reach(self) -> float:
        """m from an entry, past which a pose that is learned from gets its own."""
        return self.error * self._between(REACHES)

    @property
    def strictness(self) -> float:
        """m from its entry, past which an edited person's pose is skinned on its frame."""
        return self.error * REACHES[0]

    @property
    def lenience(self) -> float:
        """The same, for anyone else's."""
        return self.error * self._between(LENIENCES)

    @property
    def seam_gain(self) -> float:
        """By which an error counts more at a limb's cut, where it would open a gap."""
        return self._between(SEAM_GAINS)

    @property
    def learned(self) -> float:
        """New entries for each pose of a lesson, below which there is no more to learn of its kind."""
        return self._between(LEARNED)

    def _between(self, ends: tuple[float, float]) -> float:
        return float(np.interp(self.sharers, SHARERS, ends))
