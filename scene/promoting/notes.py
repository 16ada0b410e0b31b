"""What a bake or an export has to say about hero rigs, and the numbers that a bake gives them."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...sim.words import people
from ..write.baked import AGENT
from .listing import Person, promoted

if TYPE_CHECKING:
    from ..write.company import Company

NOBODY = -1  # the number of a hero rig whose person is no longer in the simulation


def absent_notes(company: "Company") -> tuple[str, ...]:
    there = {company.heroes[row] for row in np.intersect1d(list(company.heroes), company.whole.lives.rows).tolist()}
    return tuple(
        f'The hero rig "{rig.name}" stands for someone who is not in the shot: it stays, and exports leave it out'
        for rig in promoted(company.scene).values()
        if rig.name not in there
    )


def promotion_notes(scene: bpy.types.Scene, before: Collection[Person]) -> tuple[str, ...]:
    """Of those who are hero rigs now, and were not `before` a bake was replaced or cleared."""
    names = [f'"{rig.name}"' for person, rig in promoted(scene).items() if person not in before]
    if len(names) > 1:
        return (f"{people(len(names))}, such as {names[0]}, had been changed by hand, and are now hero rigs",)
    return tuple(f"{name} had been changed by hand, and is now a hero rig" for name in names)


def renumber(company: "Company") -> None:
    """Give each hero rig the number that its person has in a new bake."""
    rows = {name: row for row, name in company.heroes.items()}
    for rig in promoted(company.scene).values():
        rig[AGENT] = rows.get(rig.name, NOBODY)
