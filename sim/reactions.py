"""A crowd's reaction table: which modules answer which type of collision (Lamarche 2003, section 2.5.2)."""

from typing import TypeAlias

# Identifier, label and description, in the order of a table's rows and columns.
MODULES = (
    ("RIGHT", "Right", "Turn right at the same speed"),
    ("LEFT", "Left", "Turn left at the same speed"),
    ("SLOW", "Slow", "Slow down on the same course"),
    ("HURRY", "Hurry", "Speed up on the same course"),
    ("ACCEPT", "Accept", "Keep going, and leave it to the other"),
)
COLLISIONS = (
    ("BEHIND", "Behind", "Someone is about to walk into me from behind"),
    ("FRONT", "Facing", "Someone comes toward me"),
    ("REAR", "Ahead", "I am about to walk into someone's back"),
    ("STATIC", "Still", "Someone stands in my way"),
)
RIGHT, LEFT, SLOW, HURRY, ACCEPT = range(len(MODULES))
BEHIND, FRONT, REAR, STATIC = range(len(COLLISIONS))

# table[module][collision] is the exponent of the module's quality: 0 switches it off, and the higher it is, the less
# the module is liked. For ACCEPT, any value above 0 switches it on.
Table: TypeAlias = tuple[tuple[float, ...], ...]
MOST_RELUCTANCE = 10.0

_SPEED_AND_ACCEPT = ((0, 1, 1, 0), (0, 5, 5, 0), (1, 0, 0, 0))
PRESETS: dict[str, tuple[str, str, Table]] = {
    "BLEND": (
        "Natural",
        "Favor one side when meeting someone, but take the other when it is a much smaller turn",
        ((0, 1, 1, 1), (0, 4, 1, 1), *_SPEED_AND_ACCEPT),
    ),
    "ROAD": (
        "Rules of the Road",
        "Always meet on one side and overtake on the other",
        ((0, 1, 0, 1), (0, 0, 1, 1), *_SPEED_AND_ACCEPT),
    ),
    "LEAST": ("Least Change", "Take whichever turn is smaller", ((0, 1, 1, 1), (0, 1, 1, 1), *_SPEED_AND_ACCEPT)),
}
DEFAULT_PRESET = "BLEND"
DEFAULT_TABLE = PRESETS[DEFAULT_PRESET][2]


def mirrored(table: Table) -> Table:
    """The same manners in a country that keeps to the other side."""
    return (table[LEFT], table[RIGHT], *table[SLOW:])
