"""What the builds of one body have in common, so that a file holds it once."""

import numpy as np

from .delivery import Mesh


class Kin:
    def __init__(self) -> None:
        self._eldest: dict[tuple[int, ...], Mesh] = {}

    def eldest(self, mesh: Mesh) -> Mesh:
        """The first mesh that was seen with these very arrays of faces, UVs and weights."""
        shared = mesh.triangles, mesh.slots, mesh.uvs, mesh.bones, mesh.weights
        return self._eldest.setdefault(tuple(map(id, shared)), mesh)


def faces_by_slot(mesh: Mesh) -> dict[int, range]:
    """Of the slots that have any."""
    slots, starts, counts = (part.tolist() for part in np.unique(mesh.slots, return_index=True, return_counts=True))
    return {slot: range(start, start + count) for slot, start, count in zip(slots, starts, counts, strict=True)}
