"""A crowd as one FBX file. Readers find bones by name, so each person's are in a namespace."""

from pathlib import Path

import numpy as np

from ...files import whole_file
from ...progress import Progress, Work
from ...rigs.quaternions import IDENTITY, multiply, rotate
from ..delivery import Delivery, Motion, Person
from ..spaces import holder_in
from ..tracks import STILL, trimmed
from .document import Document, Take, document_in
from .figures import Figures, Patterns, Place
from .nodes import Presence, add_holder

TAKE = "Crowd"


def write_fbx(path: Path, delivery: Delivery) -> Work[None]:
    take = Take(TAKE, delivery.rate, delivery.first, delivery.last)
    with whole_file(path) as file, document_in(file, delivery.space, take) as document:
        figures = Figures(document, Patterns(delivery.space))
        for done, person in enumerate(delivery.people):
            yield Progress(done / len(delivery.people), "Writing the people")
            _add_person(document, figures, person)
        for item in delivery.items():
            yield Progress(1, "Writing the props")
            figures.add_item(item)


def _add_person(document: Document, figures: Figures, person: Person) -> None:
    take, motion = document.take, _turned_by_root(person.motion())
    changes = tuple(frame for frame in (person.first, person.last + 1) if take.first < frame <= take.last)
    presence, number = (
        Presence(person.first <= take.first, changes),
        ("footfall_agent", "int", "Integer", "U", int(person.number)),
    )
    holder = add_holder(document, person.name, person.first, holder_in(document.space, motion.node), presence, number)
    figures.add_figure(
        person.rig, person.worn, person.first, motion.bones, Place(holder, f"agent{person.number}:", presence)
    )


def _turned_by_root(motion: Motion) -> Motion:
    """Blender's importer wraps an object's angles, so that it spins backward between two frames, but not a bone's."""
    node, (root, *others) = motion
    if len(node.turns) == 1 or np.ptp(node.scales, axis=1).max() > STILL:
        return motion
    root = trimmed(rotate(node.turns, root.offsets), multiply(node.turns, root.turns), root.scales)
    return Motion(node._replace(turns=IDENTITY[None]), (root, *others))
