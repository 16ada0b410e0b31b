"""Which of a character's stands, walks and runs one person uses."""

from ..characters import Character
from ..roles import GAIT_ROLES
from .analysis import build_repertoire
from .repertoire import Repertoire


def repertoire_of(character: Character, look: int) -> Repertoire:
    clips = [*character.offered("IDLE")[:1], *(clip for role in GAIT_ROLES for clip in character.offered(role))]
    return character.kept(tuple(clips), lambda: build_repertoire([character.fitted(clip) for clip in clips]))
