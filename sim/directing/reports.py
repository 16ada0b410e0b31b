"""Counts the people for whom a behavior went wrong, to be told after the run."""

import numpy as np

from ..behavior.programs import TOP
from ..recording import Problem
from ..words import people
from .driver import World


class Reports:
    def __init__(self, world: World) -> None:
        self.world = world
        self._noted: dict[tuple[int, str, str], np.ndarray] = {}  # by the owner of a crowd's line, kind and cause

    def note(self, owner: int, rows: np.ndarray, kind: str, cause: str) -> None:
        """`cause` follows '3 people of "Crowd" did not do "Sit", as', and ends in the remedy."""
        key = self._line_of(owner), kind, cause
        if key not in self._noted:
            self._noted[key] = np.zeros(len(self.world.members), bool)
        self._noted[key][rows] = True

    def clear(self, owner: int, rows: np.ndarray) -> None:
        """They have done it after all."""
        line = self._line_of(owner)
        for key, noted in self._noted.items():
            if key[0] == line:
                noted[rows] = False

    def problems(self) -> list[Problem]:
        found = []
        for (line, kind, cause), noted in sorted(self._noted.items()):
            if count := int(noted.sum()):
                crowd = self.world.cast.crowds[int(self.world.members["crowd"][noted.argmax()])]
                name = self.world.controller.runs[line].program.name
                found.append(
                    Problem(crowd, kind, count, f'{people(count)} of "{crowd}" did not do "{name}", as {cause}')
                )
        return found

    def _line_of(self, owner: int) -> int:
        run = self.world.controller.runs[owner]
        while run.program.parent != TOP:
            run = run.company.runs[run.program.parent]
        return run.owner
