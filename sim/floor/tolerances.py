"""The lengths, in metres, that the floor's stages must agree on.

Floors grow more than covers and less than blockers. So floors that link overlap in plan, and a wall or a ledge always
leaves a gap; no stage has to compare positions to decide what is connected.
"""

UNIT = 2.0**-15  # outlines are whole multiples of this (0.03 mm); a power of two keeps the conversion exact
COVER_GROWTH = 0.0002
FLOOR_GROWTH = 0.0005
BLOCKER_GROWTH = 0.0012
RIM = 0.0012  # a floor triangle gives a height this far beyond its edges, which is past any corner of its growth

FLAT = 0.001  # heights that differ by less are the same
FLUSH = 0.005  # a floor less than this above another does not cover it
CRACK = 0.045  # the widest gap that is bridged, and ledge that is no foothold; 5 cm is a thin wall's place in a plan
FOOTHOLD = 0.006  # m2; no crack is bridged to a smaller patch, such as a leaf, and no climb ends on one
STRAIGHT = 0.01  # a wall is straightened by at most this
SLACK = 0.012  # how far to look for the ground that a straightened wall has left
ANCHOR_DROP = 3.0  # an anchor names the floor at most this far under it
