"""A crowd as glTF: a skeleton for each person, meshes that they share, and one animation."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import quote

import numpy as np

from ...errors import FootfallError
from ...files import whole_file, whole_files
from ...progress import Progress, Work
from ..delivery import Delivery, Person
from ..textures import add_texture
from .animation import Animation
from .document import MOST_BYTES, Document
from .figures import Figures, key_holder
from .surfaces import Surfaces

ANIMATION = "Crowd"
SAMPLE = 50  # people, by whose keys those of the rest are judged
DOUBT = 1.25  # a crowd is refused early when it seems to be over the limit by this factor


def write_gltf(path: Path, delivery: Delivery, unique_bones: bool = False) -> Work[None]:
    """A .glb is one file. A .gltf has a .bin of the same name, and a folder of textures."""
    write = _write_binary if path.suffix.lower() == ".glb" else _write_text
    return write(path, delivery, unique_bones)


def _write_binary(path: Path, delivery: Delivery, unique_bones: bool) -> Work[None]:
    with whole_file(path) as file, TemporaryFile(dir=path.parent) as buffer:
        document = Document(buffer)
        yield from _Crowd(document, Surfaces(document), delivery, unique_bones).add(MOST_BYTES)
        document.write_binary(file)


def _write_text(path: Path, delivery: Delivery, unique_bones: bool) -> Work[None]:
    with whole_files() as files:
        with files.open(path.with_suffix(".bin")) as buffer:
            document, beside = Document(buffer), partial(add_texture, files, path)
            surfaces = Surfaces(document, lambda texture: quote(beside(texture)))
            yield from _Crowd(document, surfaces, delivery, unique_bones).add(np.inf)
        with files.open(path) as file:
            document.write_text(file, quote(path.with_suffix(".bin").name))


class _Crowd:
    def __init__(self, document: Document, surfaces: Surfaces, delivery: Delivery, unique_bones: bool) -> None:
        self._document, self._delivery, self._unique_bones = document, delivery, unique_bones
        self._figures = Figures(document, surfaces)
        self._animation = Animation(document, delivery.rate, delivery.first, delivery.last)

    def add(self, most_bytes: float) -> Work[None]:
        document, delivery, key_bytes = self._document, self._delivery, 0
        frames = np.cumsum([person.last - person.first + 1 for person in delivery.people]).tolist()
        for done, person in enumerate(delivery.people):
            yield Progress(done / len(frames), "Writing the people")
            key_bytes += self._add_person(person)
            _check_size(document.size, most_bytes)
            if done >= SAMPLE:
                _check_size(key_bytes / frames[done] * frames[-1], most_bytes * DOUBT)
        for item in delivery.items():
            yield Progress(1, "Writing the props")
            node = self._figures.add_prop(item.name, item.worn, item.track)
            key_holder(self._animation, node, item.first, item.track, (item.first, item.is_shown))
        self._animation.close(ANIMATION)
        document.extras = {"footfall_rate": delivery.rate, "footfall_frame_at_time_0": int(self._animation.zero_frame)}
        document.extras |= _span(delivery)
        _check_size(document.binary_size(), most_bytes)

    def _add_person(self, person: Person) -> int:
        """Returns the bytes of their keys."""
        motion, frames = person.motion(), np.arange(self._delivery.first, self._delivery.last + 1)
        extras = {"footfall_agent": int(person.number), "footfall_crowd": person.crowd, **_span(person)}
        prefix = f"agent{person.number}:" if self._unique_bones else ""
        holder = self._figures.add_figure(person.name, person.rig, person.worn, motion.node, extras, prefix)
        size, is_shown = self._document.size, (frames >= person.first) & (frames <= person.last)
        key_holder(self._animation, holder, person.first, motion.node, (self._delivery.first, is_shown))
        self._figures.key_bones(self._animation, holder, person.rig, person.first, motion.bones)
        return self._document.size - size


def _span(lasting: Delivery | Person) -> dict[str, int]:
    return {"footfall_first_frame": int(lasting.first), "footfall_last_frame": int(lasting.last)}


def _check_size(size: float, most_bytes: float) -> None:
    if size > most_bytes:
        raise FootfallError(
            f"A .glb holds 4.3 GB, and this crowd needs about {size / 1e9:.1f} GB or more: "
            "export fewer people or frames, or choose .gltf or USD"
        )
