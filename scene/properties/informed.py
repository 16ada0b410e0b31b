"""What an object is to behaviors: its kind, slots and offer, its weight as a goal, and its wait as a stop."""

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, PointerProperty

from ...sim.directions import OWN_NUMBERS, WAIT, WEIGHT
from .behavior import FootfallBehavior
from .fields import title_of

KINDS = (
    ("NONE", "None", "It offers nothing. Behaviors can still sit on it, queue at it or watch it"),
    ("SEAT", "Seat", "People sit on it"),
    ("COUNTER", "Counter", "People are served at it, and wait in a line behind each place"),
    ("EXHIBIT", "Exhibit", "People stand before it and look"),
    ("DOOR", "Door", "It does not block the floor. People who use it open it and go through, one at a time"),
    ("PROP", "Prop", "It does not block the floor. People pick it up"),
)
OFFERS = {"SEAT": "take_seat", "COUNTER": "be_served", "EXHIBIT": "admire", "DOOR": "go_through", "PROP": "pick_up"}
MOST_SLOTS = 1000
MOST_WEIGHT = 1e6
MOST_WAIT = 36_000  # s


def set_offer(thing: bpy.types.Object, machine: str) -> None:
    thing.footfall_offer.name, thing.footfall_offer.machine = title_of(machine), machine


def _kind_changed(thing: bpy.types.Object, context: bpy.types.Context) -> None:
    """An offer that the artist has picked stays."""
    thing.footfall_is_implied = False
    if thing.footfall_kind in OFFERS and thing.footfall_offer.machine in ("", *OFFERS.values()):
        set_offer(thing, OFFERS[thing.footfall_kind])
    _changed(thing, context)


def _changed(thing: bpy.types.Object, context: bpy.types.Context) -> None:
    thing.update_tag()


def register() -> None:
    bpy.types.Object.footfall_kind = EnumProperty(
        name="Kind", description="What people do at this object", items=KINDS, options=set(), update=_kind_changed
    )
    bpy.types.Object.footfall_is_implied = BoolProperty(description="Its class gave it its kind", options={"HIDDEN"})
    bpy.types.Object.footfall_slots = IntProperty(
        name="Slots",
        description="How many people use it at once. At 0, its shape decides",
        min=0,
        max=MOST_SLOTS,
        options=set(),
        update=_changed,
    )
    bpy.types.Object.footfall_offer = PointerProperty(type=FootfallBehavior)
    bpy.types.Object.footfall_weight = FloatProperty(
        name="Weight",
        description="As a goal, it gets people in proportion to this. At 0 nobody chooses it",
        default=OWN_NUMBERS[WEIGHT],
        min=0,
        max=MOST_WEIGHT,
        update=_changed,
    )
    bpy.types.Object.footfall_wait = FloatProperty(
        name="Wait",
        description="Time that people spend at this stop. At 0, the behavior's Duration",
        default=OWN_NUMBERS[WAIT],
        min=0,
        max=MOST_WAIT,
        subtype="TIME_ABSOLUTE",
        update=_changed,
    )


def unregister() -> None:
    del bpy.types.Object.footfall_kind, bpy.types.Object.footfall_slots, bpy.types.Object.footfall_offer
    del bpy.types.Object.footfall_weight, bpy.types.Object.footfall_wait, bpy.types.Object.footfall_is_implied
