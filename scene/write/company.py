"""Who is delivered, on which frames, and how they move. Every bake and export reads this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.characters import Character
from ...sim.editing.edited import Edited
from ...sim.editing.identities import FIRST_COPY
from ...sim.errors import FootfallError
from ...sim.movers import Mover
from ...sim.navigation import Floor
from ...sim.poses import Poses, pose_agent
from ...sim.progress import Progress, Work
from ...sim.recording import Recording
from ...sim.slices import WHOLE, Slice
from ...sim.thinning import blocks_round
from ..editing.results import movers_from
from ..promoting.listing import spared_in
from ..units import frame_rate, metres_per_unit
from .baked import AGENT, BLUR_FRAMES, CROWD, CROWD_KEY, ORDINAL, Lives, lives_in
from .costumes import costumes_of
from .models import Model, Outfit
from .staging import Staging
from .troupe import model_of, outfits_of


class Life(NamedTuple):
    row: int  # in the Recording
    first: int  # frame
    last: int

    @property
    def frames(self) -> np.ndarray:
        """With those beyond each end that an open shutter sees."""
        return np.arange(self.first - BLUR_FRAMES, self.last + BLUR_FRAMES + 1)


@dataclass(frozen=True)
class Company:
    """It holds no Blender data, so it lasts while a job is paused."""

    scene_id: int
    recording: Recording
    floors: dict[int, Floor]  # by the crowd's key
    first_frame: int  # the Recording's time 0
    rate: float  # frames a second
    unit: float  # m in one of the scene's units
    span: tuple[int, int]  # the first and last frame that are delivered
    lives: Lives
    # By row, the name of each promoted person's armature. They are in `lives`, and bakes skip them
    heroes: dict[int, str] = field(default_factory=dict)
    hero_props: frozenset[str] = frozenset()  # the names of the scene's props that they have, which bakes skip too
    source: "Company | None" = None  # that it is a slice of
    part: Slice = WHOLE
    reduction: float = 0  # m by which dropping keys may move a vertex
    edited: Edited | None = None  # that `recording` is the `posed` of: its last rows may be ghosts, who have no lives
    movers: tuple[Mover, ...] = ()  # in the Recording's time

    @classmethod
    def of(cls, scene: bpy.types.Scene, recording: Recording, floors: dict[int, Floor], first_frame: int) -> "Company":
        """All who are present in the scene's frames."""
        timing = first_frame, frame_rate(scene), metres_per_unit(scene), (scene.frame_start, scene.frame_end)
        lives = lives_in(scene, recording, first_frame)
        spared, reduction = spared_in(scene, recording), scene.footfall.bake.reduction
        return cls(scene.session_uid, recording, floors, *timing, lives, *spared, reduction=reduction)

    @classmethod
    def with_edits(
        cls,
        scene: bpy.types.Scene,
        edited: Edited,
        floors: dict[int, Floor],
        first_frame: int,
        movers: Sequence[Mover] = (),
    ) -> "Company":
        """`movers` are as read from the scene."""
        company = cls.of(scene, edited.posed, floors, first_frame)
        lives, movers = lives_in(scene, edited.roll, first_frame), movers_from(scene, first_frame, tuple(movers))
        return replace(company, lives=lives, edited=edited, movers=movers)

    def sliced(self, part: Slice) -> "Company":
        """Some of its people on some of its frames, or nobody."""
        if part.frames is None and part.agents is None:
            return self
        frames, (rows, firsts, lasts) = part.frames_of(range(self.span[0], self.span[1] + 1)), self.lives
        span = frames.start, frames.stop - 1
        firsts, lasts = np.maximum(firsts, span[0]), np.minimum(lasts, span[1])
        is_in = (firsts <= lasts) & part.chosen(len((self.edited or self.recording).agents))[rows]
        return replace(self, span=span, lives=Lives(rows[is_in], firsts[is_in], lasts[is_in]), source=self, part=part)

    @property
    def whole(self) -> "Company":
        """Everyone on every frame. Whatever all slices must agree on is decided from this."""
        return self if self.source is None else self.source

    def without_heroes(self) -> "Company":
        """Those whom a bake makes."""
        return self.only(~np.isin(self.lives.rows, list(self.heroes)))

    def for_export(self) -> "Company":
        """Heroes who are skinned have no bones to read, so they go as they were simulated."""
        heroes, props = spared_in(self.scene, self.recording, skinned_too=False)
        return replace(self, heroes=heroes, hero_props=props, source=self.source and self.source.for_export())

    def only(self, chosen: np.ndarray) -> "Company":
        return replace(self, lives=Lives(*(column[chosen] for column in self.lives)))

    @property
    def scene(self) -> bpy.types.Scene:
        return scene_with(self.scene_id)

    def __iter__(self) -> Iterator[Life]:
        return map(Life, *(column.tolist() for column in self.lives))

    def __len__(self) -> int:
        return len(self.lives.rows)

    def life_of(self, row: int) -> Life:
        index = np.searchsorted(self.lives.rows, row)
        return Life(*(int(column[index]) for column in self.lives))

    def keyed_frames(self, life: Life) -> np.ndarray:
        """A life's frames, and in a slice those round them on which the choice of its keys depends."""
        if self.source is None or not self.reduction:
            return life.frames
        own, whole = (
            range(first - BLUR_FRAMES, last + BLUR_FRAMES + 1)
            for _, first, last in (life, self.source.life_of(life.row))
        )
        frames = blocks_round(own, whole)
        return np.arange(frames.start, frames.stop)

    def home(self, row: int) -> np.ndarray:
        """(3,) m: where someone first is."""
        return np.array(self.recording.place_of((row, 0)))

    def times(self, frames: np.ndarray) -> np.ndarray:
        return (frames - self.first_frame) / self.rate

    def poses(self, character: Character, row: int, frames: np.ndarray) -> Poses:
        floor = self.floors[int(self.recording.agents["crowd"][row])]
        return pose_agent(character, self.recording, floor.world, row, self.times(frames), self.movers)

    def name(self, row: int) -> str:
        agent = self.recording.agents[row]
        is_copy, number = divmod(int(agent["ordinal"]), FIRST_COPY)
        return f"{self._stems[int(agent['crowd'])]} {'Copy ' * is_copy}{number:04}"

    @cached_property
    def _stems(self) -> dict[int, str]:
        """By key. Crowds that are called alike are told apart here, so that a person has one name in every slice."""
        counts, stems = Counter[str](), {}
        for key, name in sorted(self.recording.crowds.items()):
            counts[stem := name[:30]] += 1
            stems[key] = stem if counts[stem] == 1 else f"{stem} ({counts[stem]})"
        return stems

    def label(self, rig: bpy.types.Object, row: int) -> None:
        key, ordinal = self.recording.agents[["crowd", "ordinal"]][row].tolist()
        rig[AGENT], rig[CROWD], rig[CROWD_KEY], rig[ORDINAL] = row, self.recording.crowds[key], key, ordinal

    def prepare(self, staging: Staging) -> Work[tuple[dict[int, Model], dict[int, Outfit]]]:
        """A model for each character, by its key, and the outfits by row."""
        recording, simulated = self.recording, self.edited.simulated if self.edited else self.recording
        models: dict[int, Model] = {}
        outfits: dict[int, Outfit] = {}
        redressed: dict[int, Outfit] = {}
        for key in np.unique(recording.agents["character"][self.lives.rows]).tolist():
            yield from staging.paused(Progress(0, "Preparing the characters"))
            models[key] = model_of(self.scene, staging, key)
            models[key].reduction = self.reduction
            dealt = outfits_of(self.scene, models[key], simulated.agents, simulated.neighbors, key)
            redressed |= costumes_of(self.scene, models[key], self.edited, key, dealt) if self.edited else {}
            outfits |= dealt
        yield from staging.paused(Progress(0, "Preparing motion, which is compiled on first use"))
        return models, outfits | redressed


def scene_with(scene_id: int) -> bpy.types.Scene:
    for scene in bpy.data.scenes:
        if scene.session_uid == scene_id:
            return scene
    raise FootfallError("The scene was deleted during the bake: bake again")
