"""Props as an engine gets them: each a node of its own, in the world."""

import functools
from collections.abc import Iterable

import bpy
import numpy as np

from ...sim.export.delivery import Item, Worn
from ...sim.export.tracks import trimmed
from ...sim.people.props import prop_mesh
from ...sim.poses import Carried
from ...sim.progress import Progress, Work
from ..read.stage import as_rendered
from ..write.company import Company, Life
from ..write.handings import handings, shared_props
from ..write.passages import Passages
from ..write.props import Original, built_in_original, read_originals
from ..write.staging import Staging
from .materials import Library
from .meshes import Surface, face_normals, fanned, mesh_of
from .pieces import read_pieces


class Items:
    """It holds no Blender data."""

    def __init__(self, company: Company, library: Library) -> None:
        self.company, self.library = company, library
        self.originals: dict[str, tuple[Original, tuple[Worn, ...]]] = {}  # the scene's, by name
        self.handed: list[tuple[Life, Carried]] = []  # the props that a slice takes from the whole
        self._built_in = functools.cache(self._built_in_worn)

    def read(self, staging: Staging) -> Work[None]:
        """The scene's props that someone takes or puts, but for those that heroes have."""
        recording = self.company.recording
        props = (recording.props[prop] for prop in np.unique(recording.handlings["prop"]).tolist())
        names = {prop.name for prop in props if prop.is_copy or prop.name not in self.company.hero_props}
        if not names:
            return
        if shared_props(self.company):
            self.handed = yield from handings(self.company, self.company.whole.without_heroes(), staging)
        yield from staging.paused(Progress(0, "Reading the props"))
        originals = read_originals(self.company.scene, staging, names)
        families = {name: _family(staging, original) for name, original in sorted(originals.items())}
        shown = {thing: name for name, things in families.items() for thing in things if not thing.hide_render}
        with as_rendered(self.company.scene, [thing for things in families.values() for thing in things]) as depsgraph:
            pieces = read_pieces(depsgraph, shown, self.library, np.eye(4))
        for name, things in families.items():
            worn = tuple(pieces[thing].worn(self.library) for thing in things if thing in pieces)
            self.originals[name] = originals[name], worn

    def of(self, carriers: Iterable[tuple[Life, str, Iterable[Carried]]]) -> tuple[Item, ...]:
        """From each person's name, and their props on their life's `frames`."""
        company, (start, end), items = self.company, self.company.span, []
        passages: Passages[None] = Passages(company.recording)
        for life, name, props in carriers:
            for carried in props:
                if own := passages.add(None, carried, life.frames, life.first > start, life.last < end):
                    original, worn = built_in_original(str(own.prop), []), self._built_in(own.prop)
                    items.append(self._item(f"{name} {original.name}", original, worn, own, life.frames))
        for prop in shared_props(company):
            passages.pop(prop, None)
        for life, carried in self.handed:
            passages.add(
                None, carried, life.frames, life.first > company.whole.span[0], life.last < company.whole.span[1]
            )
        passages.add_leftovers(None, start)
        for prop in passages:
            (_, frames, carried), name = passages.joined(prop), company.recording.props[prop].name
            items += [self._item(name, *self.originals[name], carried, frames)] if name in self.originals else []
        return tuple(item for item in items if item.worn and item.is_shown.any())

    def _item(
        self, name: str, original: Original, worn: tuple[Worn, ...], carried: Carried, frames: np.ndarray
    ) -> Item:
        """Between two of `frames` it rests."""
        first, last = np.clip(frames[[0, -1]], *self.company.span).tolist()
        rows = np.maximum(np.searchsorted(frames, np.arange(first, last + 1), "right") - 1, 0)
        places, turns = original.moves(carried)
        track = trimmed(places[rows], turns[rows], (original.scale * carried.size)[None])
        return Item(self.library.name("node", name), worn, first, track, carried.is_shown[rows])

    def _built_in_worn(self, name: str) -> tuple[Worn, ...]:
        (points, faces, colors), title = prop_mesh(name), name.title()
        (triangles, owners), (shades, slots) = fanned(faces), np.unique(colors, axis=0, return_inverse=True)
        normals = face_normals(points, triangles)[:, None].repeat(3, axis=1)
        mesh = mesh_of(self.library.name("mesh", title), Surface(points, triangles, slots.ravel()[owners], normals))
        numbered = enumerate(map(tuple, shades.tolist()), 1)
        return (Worn(mesh, tuple(self.library.plain(f"Footfall {title} {at}", "prop", one) for at, one in numbered)),)


def _family(staging: Staging, original: Original) -> list[bpy.types.Object]:
    """Its templates, joined as they are in the scene."""
    root, *others = (staging.live[template] for template in original.templates)
    for child in others:
        place = child.matrix_parent_inverse.copy()
        child.parent, child.matrix_parent_inverse = root, place
    return [root, *others]
