"""The objects of an instanced bake: one that plays each track, and the tables that it reads."""

from functools import partial

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.instancing.dictionary import Dictionary, joined_samples
from ...sim.instancing.matching import Matcher, Strange
from ...sim.instancing.sections import Section
from ...sim.instancing.tracks import Track
from ...sim.rigs.quaternions import to_matrices
from ..write.baked import AGENT, BLUR_FRAMES
from ..write.company import Company
from ..write.props import Original
from ..write.staging import Staging
from .garments import Garment, faces_of
from .tints import matted
from .trees import wire_play, wire_poses, wire_prop, wire_strange
from .wiring import play_with, table_of


class Players:
    """They are parts of the Staging's latest person, which stands for all instances."""

    def __init__(self, staging: Staging, company: Company, has_matte: bool) -> None:
        self.staging, self.span, self.has_matte = staging, company.span, has_matte
        root = staging.new("objects", "Footfall Instances", None)
        root.location, root.scale = company.recording.origin / company.unit, (1 / company.unit,) * 3
        staging.add_person(root)
        self.root = root.session_uid

    def add_section(
        self, name: str, matcher: Matcher, section: Section, garments: list[Garment], rows: np.ndarray
    ) -> None:
        """`rows` are those of the people that the garments are for."""
        staging, name, strange = self.staging, f"{name[:30]} {section.name}", matcher.strange(section)
        track, dictionary = matcher.tracks.pop(section), matcher.dictionaries[section]
        slots, table, matrices = track.slots, self._table(name, track), self._matrices(name, dictionary, strange)
        members, bones = np.searchsorted(rows, slots["agent"]), len(matcher.skeleton.names) + 1
        schedule = strange and self._schedule(name, strange, len(dictionary))
        for garment in (garment for garment in garments if section in garment.values):
            count, is_worn, values = garment.influences, garment.is_worn[members], garment.values[section]
            flesh = {
                "parts": staging.live[garment.collection],
                "faces": faces_of(section),
                "table": matrices,
                "bones": bones,
            }
            if is_worn.any() and len(dictionary):
                posed, wire = self._store(f"{name} Poses"), partial(wire_poses, influences=count)
                play_with(staging, posed, f"Footfall Poses {count}", wire, entries=len(dictionary), **flesh)
                player = self._player(name, slots[is_worn], values, members[is_worn])
                play_with(staging, player, "Footfall Play", wire_play, track=table, poses=posed)
            if strange and (is_odd := is_worn & np.isin(slots["agent"], strange.rows)).any():
                player = self._player(f"{name} Strange", slots[is_odd], values, members[is_odd])
                inputs = {"track": table, "schedule": schedule, "first": self.span[0] - BLUR_FRAMES, **flesh}
                play_with(
                    staging, player, f"Footfall Strange {count}", partial(wire_strange, influences=count), **inputs
                )

    def add_prop(self, original: Original, track: Track) -> None:
        staging, name = self.staging, f"Footfall {original.name[:30]}"
        collection, place = staging.store(staging.new("collections", f"{name} Parts")), np.eye(4)
        place[:3, :3], place[:3, 3] = to_matrices(original.turn) * original.scale, original.offset
        for template in map(staging.live.__getitem__, original.templates):
            thing = staging.store(staging.keep(template.copy(), f"{name} Part"))
            thing.matrix_basis = Matrix(place) @ template.matrix_parent_inverse
            for slot in thing.material_slots if self.has_matte else ():
                material = matted(staging, slot.material)
                slot.link = "OBJECT"
                slot.material = material
            collection.objects.link(thing)
        play_with(staging, posed := self._store(f"{name} Poses"), "Footfall Prop", wire_prop, parts=collection)
        player = self._player(name, track.slots, {})
        play_with(staging, player, "Footfall Play", wire_play, track=self._table(name, track), poses=posed)

    def _store(self, name: str, **columns: np.ndarray) -> bpy.types.Object:
        return self.staging.store(table_of(self.staging, name, **(columns or {"position": np.zeros((0, 3))})))

    def _table(self, name: str, track: Track) -> bpy.types.Object:
        places, turns, entries = track.take()
        return self._store(f"{name} Track", position=places, turn=turns, entry=entries)

    def _matrices(self, name: str, dictionary: Dictionary, strange: Strange | None) -> bpy.types.Object:
        """Of its entries, and then of the strange poses."""
        samples = joined_samples([dictionary.entries, *([strange.samples] if strange else [])])
        matrices = dictionary.matrices(samples)
        builds = np.repeat(samples.builds, matrices.shape[1]).astype(float)
        return self._store(f"{name} Matrices", matrix=matrices.reshape(-1, 4, 4), build=builds)

    def _schedule(self, name: str, strange: Strange, first: int) -> bpy.types.Object:
        """Which of the strange poses each frame has."""
        starts = np.searchsorted(strange.frames, np.arange(self.span[0] - BLUR_FRAMES, self.span[1] + BLUR_FRAMES + 2))
        return self._store(f"{name} Schedule", start=first + starts[:-1], count=np.diff(starts))

    def _player(
        self, name: str, slots: np.ndarray, values: dict[str, np.ndarray], members: np.ndarray | None = None
    ) -> bpy.types.Object:
        """`members` are the rows of `values` that the slots have."""
        values = {attribute: column[members] for attribute, column in values.items()}
        columns = {column: slots[column] for column in ("first", "last", "start", "stride")}
        columns |= {
            AGENT: slots["agent"],
            "id": _ids(slots["agent"]),
            "size": np.repeat(slots["size"][:, None], 3, axis=1),
        }
        player = table_of(self.staging, name, **columns, **values)
        player.parent = self.staging.live[self.root]
        player.cycles.use_deform_motion = False  # it would blur a shared mesh toward one instance's next pose
        self.staging.attach(player, name)
        return player


def _ids(agents: np.ndarray) -> np.ndarray:
    """By which a renderer finds the same instance at another time. One person may have a prop in each hand."""
    is_again = np.r_[False, agents[1:] == agents[:-1]]
    return np.where(is_again, -1 - agents, agents)
