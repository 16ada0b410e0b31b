"""The slots and lines of informed objects: the active one's boldly, and the others' faintly."""

import functools

import numpy as np

from ...scene.slots import Survey
from ...sim.survey.palette import AMBER, CYAN, GRAY
from . import strokes

_FAINT = 0.55


def draw_slots(survey: Survey, active: int, is_stale: bool) -> None:
    """`active` is an object's session_uid."""
    own, others = _strokes(survey, active)
    strokes.draw(others, 1.5, _FAINT, GRAY if is_stale else None)
    strokes.draw_boldly([(batch, GRAY) for batch, _ in own] if is_stale else own, 2)


@functools.lru_cache(maxsize=1)
def _strokes(survey: Survey, active: int) -> tuple[strokes.Strokes, strokes.Strokes]:
    def of(is_active: bool) -> strokes.Strokes:
        outlines = [outline for uid, outline in survey.outlines.items() if (uid == active) == is_active]
        nothing = np.zeros((0, 2, 3))
        lines = strokes.strokes_of(np.concatenate([nothing, *(outline.lines for outline in outlines)]), AMBER)
        return lines + strokes.strokes_of(np.concatenate([nothing, *(outline.slots for outline in outlines)]), CYAN)

    return of(True), of(False)


def release() -> None:
    _strokes.cache_clear()
