"""Skeletons with what they wear, and props, as nodes."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..delivery import Rig, Track, Worn
from ..spaces import SAME, binds_in, bones_in, holder_in, rest_of, stacked
from .animation import PATHS, SCALE, Animation, in_file
from .document import Document, text_of
from .surfaces import SPACE, Surfaces


class _Pattern(NamedTuple):
    rests: Track  # a row for each bone
    texts: list[str]  # of each bone's node, left open for its children
    children: list[list[int]]


class Figures:
    def __init__(self, document: Document, surfaces: Surfaces) -> None:
        self._document, self._surfaces = document, surfaces
        self._pattern, self._binds = cache(_pattern_of), cache(self._add_binds)

    def add_figure(
        self, name: str, rig: Rig, worn: Sequence[Worn], place: Track, extras: dict[str, Any], prefix: str = ""
    ) -> int:
        """Returns the node that holds the skeleton, at the start of `place`. Its bones, at rest, are the next nodes."""
        document, pattern = self._document, self._pattern(rig)
        root, opening = document.count("nodes") + 1, '{"name":' + text_of(prefix)[:-1]
        holder = self._add_holder(name, place, children=[root], extras=extras)
        texts = [
            f'{opening}{text},"children":{[root + child for child in children]}}}' if children else f"{opening}{text}}}"
            for text, children in zip(pattern.texts, pattern.children, strict=True)
        ]
        joints = list(document.add_texts("nodes", texts))
        skin = document.add("skins", name=name, skeleton=root, joints=joints, inverseBindMatrices=self._binds(rig))
        for part in worn:  # only its bones place a skinned mesh, so glTF wants it to have no parent
            node = document.add("nodes", name=f"{name} {part.mesh.name}", mesh=self._surfaces.mesh(part), skin=skin)
            document.roots.append(node)
        return holder

    def add_prop(self, name: str, worn: Sequence[Worn], place: Track) -> int:
        meshes = [self._surfaces.mesh(part) for part in worn]
        if len(meshes) == 1:
            return self._add_holder(name, place, mesh=meshes[0])
        names = [f"{name} {part.mesh.name}" for part in worn]
        children = [self._document.add("nodes", name=name, mesh=mesh) for name, mesh in zip(names, meshes, strict=True)]
        return self._add_holder(name, place, children=children)

    def key_bones(self, animation: Animation, holder: int, rig: Rig, first: int, bones: tuple[Track, ...]) -> None:
        columns = zip(*bones_in(SPACE, bones), strict=True)
        for path, column, rests in zip(PATHS, columns, self._pattern(rig).rests, strict=True):
            if moving := [bone for bone, rows in enumerate(column) if len(rows) > 1]:
                values = np.array([column[bone] for bone in moving])
                animation.key([holder + 1 + bone for bone in moving], path, first, values)
            still = [bone for bone, rows in enumerate(column) if len(rows) == 1]
            values = np.array([column[bone] for bone in still]).reshape(-1, rests.shape[1])
            if (is_held := (np.abs(values - rests[still]) > SAME).any(axis=1)).any():
                animation.hold((holder + 1 + np.array(still)[is_held]).tolist(), path, values[is_held])

    def _add_holder(self, name: str, place: Track, **more: Any) -> int:
        node = self._document.add(
            "nodes", name=name, **_transform(holder_in(SPACE, Track(*(r[:1] for r in place)))), **more
        )
        self._document.roots.append(node)
        return node

    def _add_binds(self, rig: Rig) -> int:
        inverses = np.linalg.inv(binds_in(SPACE, rig))
        inverses[:, 3] = 0, 0, 0, 1
        return self._document.accessor(inverses.transpose(0, 2, 1).astype(np.float32))


def key_holder(animation: Animation, node: int, first: int, track: Track, shown: tuple[int, np.ndarray]) -> None:
    """`shown` is a frame no later than `first`, and whether the node is shown on each from there."""
    track, (start, is_shown) = holder_in(SPACE, track), shown
    for path, rows in zip(PATHS, track, strict=True):
        if path == SCALE and not is_shown.all():
            animation.show(node, start, np.vstack([rows[:1].repeat(first - start, axis=0), rows]), is_shown)
        elif len(rows) > 1:
            animation.key([node], path, first, rows[None])


def _transform(track: Track) -> dict[str, list[float]]:
    return {path: in_file(path, rows[0]).tolist() for path, rows in zip(PATHS, track, strict=True)}


def _pattern_of(rig: Rig) -> _Pattern:
    rests = bones_in(SPACE, rest_of(rig))
    pattern = _Pattern(stacked(rests), [], [[] for _ in rig.names])
    for bone, (name, parent, rest) in enumerate(zip(rig.names, rig.parents, rests, strict=True)):
        transform = _transform(rest)
        del transform[SCALE]
        pattern.texts.append(f"{text_of(name)[1:]},{text_of(transform)[1:-1]}")
        if parent >= 0:
            pattern.children[parent].append(bone)
    return pattern
