"""The built-in sheep and cow. They play the plain gaits of `sim/clips/four_legs.py`.

`sim/creatures.py` lists them by key, with their skeletons, skins and coats. `cast_animals` in `scene/animals.py` makes
one of them a crowd's cast.
"""

SHEEP, COW = 97, 98  # their keys as characters
