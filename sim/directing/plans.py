"""Compiles behaviors with all the senses and actions that a shot has."""

from ..bcool.classes import read_classes
from ..behavior.compiling import Compiler, check_machine, compile_behaviors
from ..behavior.library import Library
from ..behavior.programs import Plan
from ..behavior.syntax import BehaviorError
from ..behavior.vocabulary import action, sense
from ..errors import FootfallError
from ..shot import Crowd, Shot
from . import gestures, lying, progress  # noqa: F401  (they fill the vocabulary)
from .flocking import ground  # noqa: F401
from .flocking.stand_ins import plan_for_fliers
from .flows import exits, gates, goals, guiding, zone_words  # noqa: F401
from .groups import panic, parties, troops  # noqa: F401
from .handling import words  # noqa: F401
from .herding import driving  # noqa: F401
from .herding import words as herd_words  # noqa: F401
from .minds import barriers, errands, goal_words  # noqa: F401
from .minds.deeds import repertoire_of
from .moves import falling, fleeing, following, going, manners, standing, timely, wandering  # noqa: F401
from .objects import placed, reserving, sitting, touring  # noqa: F401
from .pairs import charging  # noqa: F401
from .pairs import words as pair_words  # noqa: F401
from .ranks import drums, marching  # noqa: F401
from .senses import bodies, choosing, events, nearby, needs, values, zones  # noqa: F401

__all__ = ["action", "check_machine", "compile_behaviors", "plans_for", "sense"]


def plans_for(shot: Shot) -> dict[int, Plan]:
    """By the crowd's key."""
    library = Library(shot.sources)
    return {crowd.key: _plan(library, crowd, shot) for crowd in shot.crowds}


def _plan(library: Library, crowd: Crowd, shot: Shot) -> Plan:
    if crowd.mind and crowd.flies:
        raise FootfallError(f'"{crowd.name}" flies, and only those who walk can have goals: remove its goals')
    try:
        if crowd.flies:
            return plan_for_fliers(library, crowd.behaviors, shot.offers)
        compiler = Compiler(library, shot.offers)
        for behavior in crowd.behaviors:
            compiler.add(behavior)
        if crowd.mind:
            return repertoire_of(compiler, read_classes(shot.lore.sources), shot.lore, crowd.mind)
        return compiler.plan
    except BehaviorError:
        raise
    except FootfallError as mistake:
        raise FootfallError(f'In "{crowd.name}", {mistake}') from None
