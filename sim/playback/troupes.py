"""A character as an engine gets it: the clips that its people play, and the meshes that they wear."""

from collections.abc import Callable
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np

from ..characters import Character
from ..clips.clip import Clip
from ..export.delivery import Mesh, Motion, Rig, Texture, Track, Worn
from ..export.gltf.animation import Animation
from ..export.gltf.document import Document
from ..export.gltf.figures import Figures
from ..export.gltf.surfaces import Surfaces
from ..export.tracks import UNSCALED
from ..poses import Poses
from ..rigs.quaternions import IDENTITY
from .sheets import frames_for, moves_of

HOLDER = "Character"  # Godot acts on some endings of nodes' names, so no name of the user's goes here
FRONT = -np.pi / 2  # the facing at which poses are in a rig's own space
FEET = {0: [], 2: ["left", "right"], 4: ["left hind", "right hind", "left fore", "right fore"]}


@dataclass(eq=False)
class Troupe:
    character: Character
    rig: Rig
    size: float  # metres in one of the body's own
    motion: Callable[[Poses], Motion]
    clips: dict[Clip, int] = field(default_factory=dict)  # with their indices, as people are found to play them
    worn: dict[Mesh, Worn] = field(default_factory=dict)  # as the first to wear each does

    def bones(self, clip: Clip, frames: int) -> list[Track]:
        """At even frames from the clip's start to its end."""
        rotations, shifts = clip.at(np.linspace(0, clip.seconds, frames) * (1 - 1e-9))
        poses = Poses(np.zeros((frames, 3)), np.full(frames, FRONT), self.size, rotations, shifts)
        node, (root, *others) = self.motion(poses)
        return [root._replace(offsets=root.offsets + node.offsets), *others]

    def seconds(self, clip: Clip) -> float:
        """At the character's own size."""
        return max(clip.seconds, 1 / clip.rate) * self.size**0.5

    def names(self) -> list[str]:
        """Of the clips, with none twice."""
        names: dict[str, None] = {}
        for clip in self.clips:
            names[clip.name if clip.name not in names else f"{clip.name} ({len(names)})"] = None
        return list(names)

    def frames(self, error: float) -> tuple[list[dict[str, Any]], np.ndarray]:
        """The clips as the JSON has them, but in metres; and the moves (F, B, 4, 4) of the rest and of them."""
        entries, moves, first = [], [np.tile(np.eye(4), (1, len(self.rig.names), 1, 1))], 1
        for clip, name in zip(self.clips, self.names(), strict=True):
            count = frames_for(clip, error * min(1 / self.size, 1))
            moves.append(moves_of(self.rig, self.bones(clip, count), count))
            entry = {"name": name, "role": clip.role.lower(), "seconds": round(self.seconds(clip), 4)}
            entry |= {"loop": clip.is_loop, "length": clip.speed * clip.seconds * self.size}
            entries.append(entry | {"first_frame": first, "frames": count})
            first += count
        return entries, np.concatenate(moves)

    def write_model(self, file: BinaryIO, worn: list[Worn], uri_of: Callable[[Texture], str]) -> None:
        """A .glb with the skeleton, all that anyone wears, and each clip as an animation."""
        document = Document(BytesIO())
        figures = Figures(document, Surfaces(document, uri_of))
        holder = figures.add_figure(HOLDER, self.rig, worn, Track(np.zeros((1, 3)), IDENTITY[None], UNSCALED), {})
        for clip, name in zip(self.clips, self.names(), strict=True):
            count = max(len(clip.shifts), 2)
            animation = Animation(document, (count - 1) / self.seconds(clip), 0, count - 1)
            animation.hold([holder], "rotation", IDENTITY[None])  # so that a clip in which nothing moves is there too
            figures.key_bones(animation, holder, self.rig, 0, tuple(self.bones(clip, count)))
            animation.close(name)
        document.write_binary(file)
