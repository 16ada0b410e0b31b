"""Graded truth, and knowledge of it (Lamarche 2003, section 4.3.1). Importing this does not import numba."""

import numpy as np

from .task import FORMS, UNSURE, Form

ENOUGH = 0.5  # the least truth at which a literal is taken to hold, so an unknown fact and its negation both do


def certainty(beliefs: np.ndarray) -> np.ndarray:
    """The truth of K."""
    return 2 * np.abs(beliefs - UNSURE)


def truth_of(beliefs: np.ndarray, literals: np.ndarray) -> np.ndarray:
    """(..., L), from 0 to 1, given beliefs (..., F) and literals (L,)."""
    facts, forms = np.divmod(literals, FORMS)
    values = beliefs[..., facts]
    values = np.where(forms >= Form.KNOWN, certainty(values), values)
    return np.where((forms == Form.FALSE) | (forms == Form.UNKNOWN), 1 - values, values)


def holds(beliefs: np.ndarray, literals: np.ndarray) -> np.ndarray:
    return truth_of(beliefs, literals) >= ENOUGH


def apply(effects: np.ndarray, beliefs: np.ndarray, world: np.ndarray) -> None:
    """Change the true world (F,) and the doer's beliefs (F,), in the written order."""
    for literal in effects:
        fact, form = divmod(literal, FORMS)
        if form in (Form.TRUE, Form.FALSE):
            world[fact] = form == Form.TRUE
        beliefs[fact] = UNSURE if form == Form.UNKNOWN else world[fact]
