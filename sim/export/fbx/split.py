"""A crowd as a folder: a skeletal mesh for each character, an animation for each person, and a placement list."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...files import whole_files
from ...progress import Progress, Work
from ...rigs.quaternions import UP, about, inverse, multiply, to_matrices
from ..delivery import Delivery, Material, Mesh, Motion, Person, Rig, Track, Worn
from ..spaces import holder_in, matrices_of, rest_of
from .document import Take, document_in
from .figures import Figures, Patterns, Place
from .folder import Folder
from .nodes import SAME
from .whole import TAKE


def write_split_fbx(path: Path, delivery: Delivery) -> Work[Path]:
    """Into a folder that has the path's name without its suffix, which it gives."""
    with whole_files() as files:
        parts = _Parts(Folder(path.with_suffix(""), files), delivery)
        characters = []
        people: list[dict[str, Any]] = []
        for rig, worn in _wardrobes(delivery).items():
            yield Progress(0, "Writing the characters")
            characters.append(parts.character(rig, worn))
        for person in delivery.people:
            yield Progress(len(people) / len(delivery.people), "Writing the people")
            people.append(parts.person(person))
        yield Progress(1, "Writing the props")
        used = dict.fromkeys(each for person in delivery.people for part in person.worn for each in part.materials)
        shot = {"rate": delivery.rate, "first": delivery.first, "last": delivery.last, **delivery.space._asdict()}
        lists = {"characters": characters, "materials": [parts.material(each) for each in used], "people": people}
        parts.folder.close({**shot, **lists, "props": parts.props()})
    return path.with_suffix("")


def _wardrobes(delivery: Delivery) -> dict[Rig, list[Worn]]:
    """Every part that anyone wears, in the materials of the first who does."""
    parts: dict[Rig, dict[Mesh, Worn]] = {person.rig: {} for person in delivery.people}
    for person in delivery.people:
        for part in person.worn:
            parts[person.rig].setdefault(part.mesh, part)
    return {rig: list(worn.values()) for rig, worn in parts.items()}


class _Parts:
    """Each method writes a thing's files, and gives its entry in the list."""

    def __init__(self, folder: Folder, delivery: Delivery) -> None:
        self.folder, self._delivery, self._patterns = folder, delivery, Patterns(delivery.space)
        self._shot = Take(TAKE, delivery.rate, delivery.first, delivery.last)
        self._props, self._stems = folder.stem("Props"), dict[Rig, str]()

    def character(self, rig: Rig, worn: list[Worn]) -> dict[str, Any]:
        stem = self._stems[rig] = self.folder.stem(rig.name)
        parts = [part._replace(materials=_apart(part.materials)) for part in worn]
        file = self._file(stem, self._shot, lambda figures: figures.add_figure(rig, parts, 0, rest_of(rig), Place()))
        return {"name": rig.name, "file": file, "parts": [part.mesh.name for part in worn]}

    def person(self, person: Person) -> dict[str, Any]:
        stem, (start, bones) = self.folder.stem(person.name), _from_start(person.rig, person.motion())
        take = Take(stem, self._delivery.rate, 0, person.last - person.first)
        name = f"{self._stems[person.rig]}@{stem}"  # as Unity pairs an animation with its model
        file = self._file(name, take, lambda figures: figures.add_figure(person.rig, (), 0, bones, Place()))
        position, (w, *axes), (size, _, _) = (values[0].tolist() for values in holder_in(self._delivery.space, start))
        return {
            "name": person.name,
            "agent": int(person.number),
            "character": person.rig.name,
            "parts": {part.mesh.name: [material.name for material in part.materials] for part in person.worn},
            "size": size,
            "position": position,
            "rotation": [*axes, w],
            "first": person.first,
            "last": person.last,
            "animation": file,
        }

    def material(self, material: Material) -> dict[str, Any]:
        return {
            "name": material.name,
            "color": list(map(float, material.color)),
            "roughness": float(material.roughness),
            "metallic": float(material.metallic),
            "emission": list(map(float, material.emission)),
            "transparent": bool(material.is_clear),
            "maps": {use: self.folder.add(texture.name, texture.data) for use, texture in material.maps.items()},
        }

    def props(self) -> str | None:
        items = self._delivery.items()
        return (
            self._file(self._props, self._shot, lambda figures: list(map(figures.add_item, items))) if items else None
        )

    def _file(self, stem: str, take: Take, fill: Callable[[Figures], object]) -> str:
        file = io.BytesIO()
        with document_in(file, self._delivery.space, take) as document:
            fill(Figures(document, self._patterns))
        return self.folder.add(f"{stem}.fbx", file.getvalue())


def _apart(materials: tuple[Material, ...]) -> tuple[Material, ...]:
    """With a copy in each slot that repeats another, since other people may have different materials there."""
    return tuple(
        replace(material, name=f"{material.name} ({slot + 1})") if material in materials[:slot] else material
        for slot, material in enumerate(materials)
    )


def _from_start(rig: Rig, motion: Motion) -> tuple[Track, tuple[Track, ...]]:
    """Where one stands at first, upright and at their size, and their bones with all travel from there in the root."""
    node, root = motion.node, motion.bones[0]
    world = matrices_of(node) @ matrices_of(root)
    w, _, _, z = multiply(multiply(node.turns[0], root.turns[0]), inverse(rig.turns[0]))
    size = np.full((1, 3), np.abs(node.scales).mean(axis=1).max())
    start = Track(world[:1, :3, 3], about(UP, [2 * np.arctan2(z, w)]), size)
    local = np.linalg.inv(matrices_of(start)) @ world
    turns = multiply(inverse(start.turns), multiply(node.turns, root.turns))
    scales = np.einsum("...ij,...ij->...j", to_matrices(turns), local[:, :3, :3])
    is_steady = np.ptp(scales, axis=0).max() < SAME
    return start, (Track(local[:, :3, 3], turns, scales[:1] if is_steady else scales), *motion.bones[1:])
