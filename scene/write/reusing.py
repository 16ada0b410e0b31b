"""Lets a bake keep the people of the last one, when nothing has changed but the edits of others."""

import bpy
import numpy as np

from ..promoting.changes import baked_people
from ..properties.cast import is_built_in
from .baked import AGENT
from .company import Company


def reusable(company: Company, basis: str, ledger: str) -> np.ndarray:
    """(A,) whether each is in the scene's bake just as it would be made again.

    `basis` is a digest of all but the edits. With no change to those either, everyone is made afresh.
    So are the people of the user's characters, whose meshes, modifiers and materials may have changed in any way.
    """
    scene, rows = company.scene, company.lives.rows
    if not (basis and company.edited and scene.get(ledger, {}).get("basis") == basis and _is_own(scene, ledger)):
        return np.zeros(len(rows), bool)
    old, new = np.frombuffer(scene[ledger]["signatures"], np.uint64), company.edited.signatures
    old, new = (np.pad(one, (0, max(len(old), len(new)) - len(one))) for one in (old, new))
    there = [person.rig.get(AGENT, -1) for person in baked_people(scene, ledger)]
    # The scene's props are made anew with all who handle them. The last person has those that nobody does.
    is_kept = (old == new)[rows] & np.isin(rows, there[:-1]) & ~np.isin(rows, company.recording.handlings["agent"])
    is_kept &= np.array([*map(is_built_in, company.recording.agents["character"][rows].tolist())], bool)
    is_kept[-1:] &= not is_kept.all()  # and there is always a last
    return is_kept & (old != new).any()


def note_basis(company: Company, basis: str, ledger: str) -> None:
    if company.edited:
        signatures, identities = company.edited.signatures.tobytes(), company.edited.identities.tobytes()
        company.scene[ledger].update({"basis": basis, "signatures": signatures, "identities": identities})


def lift(scene: bpy.types.Scene, rows: np.ndarray, ledger: str) -> list[list[bpy.types.Object]]:
    """Take people out of the ledger, so that they outlast it. Gives the armature and then the other objects of each."""
    wanted = set(rows.tolist())
    people = [person for person in baked_people(scene, ledger) if person.rig.get(AGENT) in wanted] if wanted else []
    for person in people:
        del scene[ledger]["rigs"][person.number]
        for key in person.bodies:
            del scene[ledger]["bodies"][key]
    return [[person.rig, *person.bodies.values()] for person in people]


def _is_own(scene: bpy.types.Scene, ledger: str) -> bool:
    """Whether the bake's collection is in this scene and in no other."""
    home = scene[ledger].get("collection")
    return [one for one in bpy.data.scenes if home in one.collection.children_recursive] == [scene]
