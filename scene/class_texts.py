"""Starts the user's own texts of classes and of facts."""

import bpy

from .read.classes import classes
from .read.sources import CLASS_SUFFIX, WORLD_SUFFIX
from .texts import add_text, free_among

CLASSES = """// Give an object this class under Crowds > Classes and Places. Check, in the sidebar here, finds mistakes.

object KIND inherits Thing "Something that people switch on" {
    // Each property is a checkbox in the sidebar.
    property lit = false;

    action switch_on(Person p, Place l) {
        // People see to these in this order.
        precondition at(this, l), !this.lit, at(p, l);
        effect this.lit;
        target p;
        // About the seconds that it takes. Plans are the cheapest that there are.
        cost 3;
        // The machine that acts it out, with its parameters.
        action touch(objects = this);
    }
}

// A set of goals. It is in the Add Goal menu.
personality PERSONALITY "Cannot leave a lamp off" {
    maintain KIND.lit importance 0.6;
}
"""
FACTS = """// What is so on the first frame, beside what the objects say. It holds in every scene of this file.
// A name that is more than one word goes in quotes.

// An instance that has no object:
//     Thing weather;
// A property:
//     "Front Door".locked = true;
// A relation:
//     fits("Key.001", "Front Door");
"""


def new_classes() -> bpy.types.Text:
    known = classes()
    words = CLASSES.replace("KIND", free_among("Lamp", known.kinds))
    return add_text(
        "my_classes", words.replace("PERSONALITY", free_among("lamplighter", known.personalities)), CLASS_SUFFIX
    )


def new_facts() -> bpy.types.Text:
    return add_text("my_facts", FACTS, WORLD_SUFFIX)
