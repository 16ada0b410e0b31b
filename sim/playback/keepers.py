"""The schedules of those who keep one seat for life, as most of a stadium does. They are planned in one batch."""

import numpy as np

from ..acting.layers import Timing
from ..acting.masks import looped
from ..acting.stances import Playback
from ..acts import Deed
from ..characters import Character
from ..floor import Piece
from ..recording import Recording
from ..rigs.quaternions import UP, about
from ..spectating.keepers import cue_of, keepers_of
from ..spectating.plans import plans_of
from ..spectating.postures import postures_of
from .acting import dealt_share, lay_gesture, lay_rises, seat_level, seated_spell, standing_spell
from .paths import Path
from .rehearsals import Gesture, sitting
from .spells import FOREVER, Spell, Timeline, timed


class Spectators:
    def __init__(self, character: Character, recording: Recording, piece: Piece, rows: np.ndarray) -> None:
        self._character, self._recording = character, recording
        self.indices: dict[int, int] = {}  # by row
        if not (keepers := keepers_of(character, recording, piece, rows)):
            return
        self.indices = {row: index for index, row in enumerate(rows[keepers.at].tolist())}
        sitters, self._rises, plays, _ = plans_of(character, recording, postures_of(character), keepers)
        self._sitters = sitters[["look", "size", "zero", "idle_zero", "second"]].tolist()
        self._spans = np.c_[sitters["rises"], sitters["plays"]].tolist()
        self._lives = np.c_[keepers.agents["first"], keepers.agents["last"]] / recording.rate
        self._places, self._turns = sitters["place"] + recording.origin, about(UP, sitters["facing"])
        self._heights = ((keepers.seats["point"][:, 2] - keepers.floors) / sitters["size"]).tolist()
        self._acts = keepers.acts[keepers.acts["deed"] == Deed.PLAY][["cue", "mask", "side"]].tolist()
        self._plays = plays[["zero", "second", "start", "half_life", "leave", "end"]].tolist()
        self._repeats = plays["tables"]["run"]["is_loop"].tolist()

    def played(self, row: int) -> tuple[Path, list[Spell]]:
        character, index = self._character, self.indices[row]
        (look, size, zero, idle_zero, second), spans = self._sitters[index], self._spans[index]
        height, share = seat_level(self._heights[index]), dealt_share(character, look, "SIT")
        clips = sitting(character, height, share)
        loop = timed(-FOREVER, FOREVER, lambda: clips.seated, zero, clips.seconds * second)
        timeline = Timeline(seated_spell(character, height, loop))
        lay_rises(timeline, standing_spell(character, idle_zero, second), self._rises[spans[0] : spans[1]].tolist())
        for play in range(*spans[2:]):
            self._lay_play(timeline, look, play)
        place = self._places[index] + size * (self._heights[index] - height) * UP
        path = Path(self._lives[index, :1], place[None], self._turns[index : index + 1], np.zeros(1))
        return path, timeline.played(*self._lives[index].tolist())

    def _lay_play(self, timeline: Timeline, look: int, play: int) -> None:
        (cue, mask, side), (zero, second, *timing) = self._acts[play], self._plays[play]
        share = dealt_share(self._character, look, cue := cue_of(self._recording, cue, "TALK"))
        clip = self._character.dealt(cue, share)
        assert clip is not None, "those who lack a clip are not keepers"
        clip = looped(clip) if self._repeats[play] else clip
        lay_gesture(timeline, Gesture(cue, clip, share, mask, side), Playback(clip, zero, second), Timing(*timing))
