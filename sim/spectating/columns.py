"""A posture is one row of numbers, so that postures are mixed as plain vectors. The bones' rotations come last."""

from ..rigs.legs import FOOT

SHIFT = 0  # 3 columns: the pelvis's
FEET = SHIFT + 3  # two of FOOT
FOOT_COLUMNS = len(FOOT.descr)
RESTS = FEET + 2 * FOOT_COLUMNS  # for each hand, 1 if it lies on something and so stays put as the spine twists
HEED = RESTS + 2  # 1 for a head that is free to turn
ROTATIONS = HEED + 1  # 4 for each bone, on the side of the middle of its range
