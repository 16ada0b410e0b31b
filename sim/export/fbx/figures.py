"""Skeletons, what they wear, and props, in one FBX file."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..delivery import Item, Mesh, Rig, Space, Track, Worn
from ..kin import Kin
from ..spaces import binds_in, bones_in, holder_in, rest_of
from .binary import Long, Node, branch, leaf, leaves
from .document import SCENE, Document
from .nodes import ALWAYS, Presence, add_holder, add_mesh_model, add_model, channels_of
from .surfaces import Materials, clusters_of, geometry_of, matrix_leaf

_SKIN = leaves(Version=101, Link_DeformAcuracy=50.0)
_AT_ORIGIN = matrix_leaf("Matrix", np.eye(4))


class Rest(NamedTuple):
    tracks: list[Track]
    binds: np.ndarray  # (B, 4, 4) in the rig's space
    poses: list[Node]  # the same


class Patterns:
    """What is worked out once for a rig or a mesh, however many people have it."""

    def __init__(self, space: Space) -> None:
        self.rest = functools.cache(functools.partial(_rest, space))
        self.geometry = functools.cache(functools.partial(geometry_of, space))
        self._kin = Kin()
        self._clusters = functools.cache(lambda mesh, rig: clusters_of(mesh, self.rest(rig).binds))

    def clusters(self, mesh: Mesh, rig: Rig) -> dict[int, list[Node]]:
        return self._clusters(self._kin.eldest(mesh), rig)


def _rest(space: Space, rig: Rig) -> Rest:
    tracks, binds = bones_in(space, rest_of(rig)), binds_in(space, rig)
    return Rest(tracks, binds, [matrix_leaf("Matrix", bind) for bind in binds])


class Place(NamedTuple):
    """Where in a file a figure goes."""

    holder: Long = SCENE
    namespace: str = ""  # with its colon
    presence: Presence = ALWAYS


class Figures:
    def __init__(self, document: Document, patterns: Patterns) -> None:
        self._document, self._patterns, self._materials = document, patterns, Materials(document)
        self._shared: dict[tuple[Mesh, tuple[int, ...]], Long] = {}

    def add_figure(self, rig: Rig, worn: Iterable[Worn], first: int, tracks: tuple[Track, ...], place: Place) -> None:
        """A skin belongs to a geometry, so people cannot share one."""
        document, rest = self._document, self._patterns.rest(rig)
        bones: list[Long] = []
        moves = channels_of(document.take, first, bones_in(document.space, tracks), rest.tracks)
        for name, parent, channels in zip(rig.names, rig.parents, moves, strict=True):
            above = bones[parent] if bones else place.holder
            bones.append(add_model(document, place.namespace + name, "LimbNode", channels, above))
        bound = [] if place.holder == SCENE else [place.holder]
        for part in worn:
            model, geometry = self._add_part(part, place, is_shared=False)
            self._add_skin(part.mesh, rig, geometry, bones)
            bound.append(model)
        poses = [*((key, _AT_ORIGIN) for key in bound), *zip(bones, rest.poses, strict=True)]
        nodes = [branch("PoseNode", (), leaf("Node", key), matrix) for key, matrix in poses]
        head = leaves(Type="BindPose", Version=100, NbPoseNodes=len(nodes))
        document.add("Pose", place.namespace + rig.name, "BindPose", *head, *nodes)

    def add_item(self, item: Item) -> None:
        presence, track = Presence.of(item.first, item.is_shown), holder_in(self._document.space, item.track)
        place = Place(add_holder(self._document, item.name, item.first, track, presence), f"{item.name}:", presence)
        for part in item.worn:
            self._add_part(part, place, is_shared=True)

    def _add_part(self, part: Worn, place: Place, is_shared: bool) -> tuple[Long, Long]:
        """The node and its geometry. A node holds each material once, so slots that have the same one are merged."""
        document, materials = self._document, list(dict.fromkeys(part.materials))
        name, shape = place.namespace + part.mesh.name, (part.mesh, tuple(map(materials.index, part.materials)))
        model = add_mesh_model(document, name, place.holder, place.presence)
        if not is_shared or shape not in self._shared:
            self._shared[shape] = document.add("Geometry", name, "Mesh", *self._patterns.geometry(*shape))
        document.link(self._shared[shape], model)
        for material in materials:
            document.link(self._materials.key(material), model)
        return model, self._shared[shape]

    def _add_skin(self, mesh: Mesh, rig: Rig, geometry: Long, bones: list[Long]) -> None:
        document = self._document
        skin = document.add("Deformer", mesh.name, "Skin", *_SKIN)
        document.link(skin, geometry)
        for bone, parts in self._patterns.clusters(mesh, rig).items():
            cluster = document.add("Deformer", rig.names[bone], "Cluster", *parts)
            document.link(cluster, skin)
            document.link(bones[bone], cluster)
