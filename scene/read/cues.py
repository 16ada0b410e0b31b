"""How long the clips are that a crowd's behaviors play. It imports numba."""

from collections.abc import Sequence

from ...sim.behavior.library import BUILT_IN, Library
from ...sim.behavior.syntax import BehaviorError, Where
from ...sim.characters import Character, reference_character
from ...sim.creatures import CREATURES
from ...sim.directing.plans import compile_behaviors
from ...sim.directions import Behavior
from ...sim.errors import FootfallError
from ..characters import read_character
from ..flocks import flies
from ..properties.cast import character_with
from ..properties.lists import Entry
from .clips import clips_for


def read_cues(
    crowd: Entry, library: Library, behaviors: Sequence[Behavior], offers: Sequence[Behavior]
) -> dict[str, float]:
    """Seconds of the longest clip that each cue may mean for the crowd's characters."""
    if flies(crowd):
        return {}
    played = [(one, *cue) for one in behaviors for cue in _cues_of(crowd, library, one, offers).items()]
    characters, seconds = _characters(crowd) if played else [], {}
    for behavior, cue, where in played:
        if not (clips := [clip for character in characters for clip in character.offered(cue)]):
            raise _unplayable(crowd, behavior, cue, where)
        seconds[cue] = max(clip.seconds for clip in clips)
    return seconds


def _cues_of(crowd: Entry, library: Library, behavior: Behavior, offers: Sequence[Behavior]) -> dict[str, Where]:
    try:
        return compile_behaviors(library, [behavior], offers).cues
    except BehaviorError:
        raise
    except FootfallError as mistake:
        raise FootfallError(f'In "{crowd.name}", {mistake}') from None


def _characters(crowd: Entry) -> list[Character]:
    scene, keys = crowd.id_data, {line.key for line in crowd.cast if line.weight > 0}
    creatures = [Character("", CREATURES[key].skeleton()) for key in keys & CREATURES.keys()]
    return creatures + [
        read_character(scene, entry) if entry else Character("", reference_character().skeleton, clips_for(scene, None))
        for entry in ({character_with(scene, key) for key in keys - CREATURES.keys()} if keys else {None})
    ]


def _unplayable(crowd: Entry, behavior: Behavior, cue: str, where: Where) -> FootfallError:
    """At the place that the artist can change: the line of the list, or their own text."""
    remedy = "pick another, or add such a clip under Clips and turn on its Shared or Given"
    cause = f'"{behavior.name}" of "{crowd.name}" plays "{cue}", and no character of the crowd has a clip for that'
    is_picked = any(isinstance(value, str) and value == cue for value in behavior.values.values())
    if is_picked or where.source.startswith(BUILT_IN):
        return FootfallError(f"{cause}: {remedy}")
    return BehaviorError(where, f"{cause}: {remedy}")
