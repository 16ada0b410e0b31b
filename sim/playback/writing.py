"""The set of files that an engine plays: the JSON, a model and textures for each character, and Godot's player."""

import functools
import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from ..delivery_settings import DeliverySettings
from ..export.delivery import Delivery, Material, Mesh, Person, Space, Texture, Worn
from ..export.spaces import turned
from ..files import FileSet, whole_files
from ..pictures import png_of
from ..progress import Progress, Work, within
from . import godot
from .entries import SHARE, TIME, lengths, material_entry, path_entry, places, schedule_entry
from .schedules import Schedule
from .sheets import columns_of, kind_of, sheet_of, with_columns
from .troupes import FEET, HOLDER, Troupe

FORMAT, VERSION = "footfall-playback", 1
PICTURES = "coarse", "fine", "turns"
OURS = re.compile(r"\d+_[\w-]*\.(glb|(coarse|fine|turns)\.png(\.import)?)")  # of the files that an earlier export made

text_of = json.JSONEncoder(separators=(",", ":"), allow_nan=False, ensure_ascii=False).encode


class Player(NamedTuple):
    person: Person
    troupe: Troupe
    size: float  # metres in one of the body's own
    schedule: Callable[[int], Schedule]  # of a number


class Playback(NamedTuple):
    delivery: Delivery
    players: Sequence[Player]
    heroes: Mapping[int, str]  # the names of those who are left out, by number
    zero: float  # s: the file's time at the Recording's time 0
    origin: np.ndarray  # (3,) m, from which places are given


def write_playback(path: Path, playback: Playback, settings: DeliverySettings) -> Work[None]:
    with whole_files() as files:
        writer, count = _Writer(files, path, playback), len(playback.players)
        for done, player in enumerate(playback.players):
            yield Progress(0.7 * done / count, "Scheduling the people")
            writer.add_person(player)
        for done, troupe in enumerate(writer.troupes):
            share = 0.3 / len(writer.troupes)
            yield from within(
                writer.add_character(troupe, settings.clip_error), 0.7 + done * share, 0.7 + (done + 1) * share
            )
        writer.finish()


class _Writer:
    def __init__(self, files: FileSet, path: Path, playback: Playback) -> None:
        self.troupes: dict[Troupe, int] = {}
        self._files, self._path, self._playback, self._space = files, path, playback, playback.delivery.space
        self._folder, self._map = f"{path.stem}_files", functools.cache(self._add_map)
        self._meshes: dict[Mesh, int] = {}
        self._materials: dict[Material, int] = {}
        self._slots = functools.cache(lambda mesh: np.unique(mesh.slots).tolist())
        self._mesh_entries: dict[int, dict[str, Any]] = {}
        self._lists: dict[str, list[str]] = {"characters": [], "sheets": [], "people": []}
        self._steps, self._places = [np.zeros((0, 6))], [np.zeros((0, 3))]
        files.make_folder(folder := path.with_name(self._folder))
        files.stale += [file for file in folder.iterdir() if OURS.fullmatch(file.name)]

    def add_person(self, player: Player) -> None:
        (person, troupe, size, schedule), (delivery, *_, zero, origin) = player, self._playback
        life, space = [(person.first - 0.5) / delivery.rate, (person.last + 0.5) / delivery.rate], self._space
        path, spells, steps = schedule(person.number).cut(life[0] - zero, life[1] - zero)
        entry = {"number": person.number, "name": person.name, "crowd": person.crowd}
        entry |= {"character": self.troupes.setdefault(troupe, len(self.troupes))}
        entry |= {"scale": round(size / troupe.size, SHARE), "life": [round(time, TIME) for time in life]}
        entry |= {"wears": [self._wear(troupe, worn) for worn in person.worn if len(worn.mesh.triangles)]}
        entry |= {
            "path": path_entry(path, zero, origin, space),
            "schedule": schedule_entry(spells, troupe, zero, space),
        }
        self._lists["people"].append(text_of(entry))
        self._places.append(path.places)
        if len(steps):
            times, numbers = (steps["time"] + zero).round(TIME), np.full(len(steps), person.number)
            self._steps.append(np.column_stack([times, numbers, steps["foot"], places(space, steps["place"] - origin)]))

    def add_character(self, troupe: Troupe, error: float) -> Work[None]:
        yield Progress(0, "Writing the clips")
        (clips, moves), kinds, worn = troupe.frames(error), dict[bytes, tuple[int, np.ndarray]](), []
        for done, (mesh, materials) in enumerate(troupe.worn.values()):
            if (kind := kind_of(mesh)) not in kinds:
                yield Progress(done / len(troupe.worn), "Writing the textures")
                vertices, columns = columns_of(mesh)
                kinds[kind] = self._add_sheet(troupe, mesh, vertices, moves), columns
            (sheet, columns), index = kinds[kind], self._meshes[mesh]
            worn.append(Worn(with_columns(mesh, f"Mesh {index}", columns), materials))
            entry = {"name": mesh.name, "character": self.troupes[troupe], "node": f"{HOLDER} Mesh {index}"}
            self._mesh_entries[index] = entry | {"sheet": sheet}
        model = self._name(self.troupes[troupe], troupe.rig.name, "glb")
        with self._files.open(self._path.parent / model) as file:
            troupe.write_model(file, worn, lambda texture: quote(self._map(texture).removeprefix(f"{self._folder}/")))
        clips = [clip | {"length": float(lengths(self._space, clip["length"]))} for clip in clips]
        feet = FEET[len(troupe.character.skeleton.legs)]
        self._lists["characters"].append(
            text_of({"name": troupe.rig.name, "model": model, "feet": feet, "clips": clips})
        )

    def finish(self) -> None:
        path, points = self._path, turned(Space("Y"), np.vstack(self._places))
        points = points if len(points) else np.zeros((1, 3))  # a slice may have nobody
        text, corners = self._text(), np.array([points.min(axis=0), points.max(axis=0)])
        for name, data in godot.player_files(f"../{path.name}", corners).items():
            if name != godot.SCENE or not (path.parent / self._folder / name).is_file():  # users set it up in Godot
                self._write(f"{self._folder}/{name}", data.encode())
        self._write(path.name, text.encode())

    def _text(self) -> str:
        """With an entry of each list on a line."""
        (delivery, _, heroes, _, origin), space, steps = self._playback, self._space, np.vstack(self._steps)
        head = {"format": FORMAT, "version": VERSION, "up": space.up, "unit": space.unit}
        head |= {"origin": places(space, origin).tolist(), "rate": delivery.rate}
        head |= {"start": delivery.first / delivery.rate, "end": delivery.last / delivery.rate}
        head |= {"heroes": [{"number": number, "name": name} for number, name in sorted(heroes.items())]}
        lists = {"meshes": [text_of(entry) for _, entry in sorted(self._mesh_entries.items())]}
        lists |= {"materials": [text_of(material_entry(one, self._map)) for one in self._materials], **self._lists}
        steps = steps[np.argsort(steps[:, 0], kind="stable")].tolist()
        lists["footsteps"] = [f"[{time},{who:.0f},{foot:.0f},{x},{y},{z}]" for time, who, foot, x, y, z in steps]
        body = (f'"{name}":[\n' + ",\n".join(lines) + "\n]" for name, lines in lists.items())
        return ",\n".join([text_of(head)[:-1], *body]) + "}\n"

    def _wear(self, troupe: Troupe, worn: Worn) -> list[Any]:
        mesh, known = troupe.worn.setdefault(worn.mesh, worn).mesh, self._materials
        materials = [known.setdefault(worn.materials[slot], len(known)) for slot in self._slots(mesh)]
        return [self._meshes.setdefault(mesh, len(self._meshes)), materials]

    def _add_sheet(self, troupe: Troupe, mesh: Mesh, vertices: np.ndarray, moves: np.ndarray) -> int:
        sheets, size = self._lists["sheets"], troupe.size * troupe.character.skeleton.height
        sheet = sheet_of(mesh, vertices, moves, size, self._space)
        names = {kind: self._name(len(sheets), mesh.name, f"{kind}.png") for kind in PICTURES}
        for kind, name in names.items():
            self._write(name, png_of(getattr(sheet, kind)))
            self._write(f"{name}.import", godot.LOSSLESS.encode())
        entry = {"columns": len(vertices), "frames": len(moves), "lowest": sheet.lowest.tolist(), "step": sheet.step}
        sheets.append(text_of(names | entry))
        return len(sheets) - 1

    def _add_map(self, texture: Texture) -> str:
        self._files.make_folder(self._path.with_name(self._folder) / "maps")
        self._write(name := f"{self._folder}/maps/{texture.name}", texture.data)
        return name

    def _name(self, index: int, name: str, ending: str) -> str:
        return f"{self._folder}/{index}_{re.sub(r'[^A-Za-z0-9]+', '_', name)[:40]}.{ending}"

    def _write(self, name: str, data: bytes) -> None:
        with self._files.open(self._path.parent / name) as file:
            file.write(data)
