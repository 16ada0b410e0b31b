"""What a bake or an export has to say about hero rigs, and the numbers that a bake gives them."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import bpy
import numpy as np

from ...sim.words import people
from ..write.baked import AGENT, ORDINAL
from .changes import Person, changed_people
from .listing import promoted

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


def boneless_notes(company: "Company", exported: "Company") -> tuple[str, ...]:
    rows = np.intersect1d(list(company.heroes.keys() - exported.heroes.keys()), company.lives.rows).tolist()
    return tuple(
        f'"{company.heroes[row]}" is skinned, and is exported as simulated: select it and press Promote to Hero Rig '
        "to export your keys"
        for row in rows
    )


def unkept_notes(scene: bpy.types.Scene) -> tuple[str, ...]:
    """Before a bake is replaced or cleared."""
    return tuple(
        f'"{holder.rig.name}", or an object that goes with it, had been changed by hand and is replaced. '
        "Its Actions stay in the file. To animate someone, press Promote to Hero Rig"
        for holder in changed_people(scene)
        if ORDINAL not in holder.rig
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
