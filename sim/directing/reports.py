"""Counts the people for whom a behavior went wrong, to be told after the run."""

import numpy as np

from ..behavior.programs import TOP
from ..recording import Problem, cases_of
from ..steering.state import ABSENT
from ..words import people
from .driver import World

NEVER = -1
NO_FLOOR = "no floor leads from their seats: leave a body's width before them, lower Radius, or have them stay seated"


class Reports:
    def __init__(self, world: World) -> None:
        self.world = world
        # By the owner of a crowd's line, kind and cause: the step on which it was first noted of each agent
        self._noted: dict[tuple[int, str, str], np.ndarray] = {}
        self._cleared: dict[tuple[int, str, str], np.ndarray] = {}  # and whether it has been taken back

    def note(self, owner: int, rows: np.ndarray, kind: str, cause: str) -> None:
        """`cause` follows '3 people of "Crowd" did not do "Sit", as', and ends in the remedy."""
        key = self._line_of(owner), kind, cause
        if key not in self._noted:
            self._noted[key] = np.full(len(self.world.members), NEVER, np.int32)
            self._cleared[key] = np.zeros(len(self.world.members), bool)
        steps = self._noted[key]
        steps[rows] = np.where(steps[rows] == NEVER, max(self.world.clock.sample, 0), steps[rows])

    def clear(self, owner: int, rows: np.ndarray) -> None:
        """They have done it after all."""
        line = self._line_of(owner)
        for key, noted in self._noted.items():
            if key[0] == line:
                self._cleared[key][rows] |= noted[rows] != NEVER
                noted[rows] = NEVER

    def problems(self, columns: np.ndarray, is_shown: np.ndarray) -> list[Problem]:
        """`columns` has each row's agent in the Recording. Those who are gone before the first frame are not shown."""
        found, is_passing = [], self.is_passing()
        for (line, kind, cause), steps in sorted(self._noted.items()):
            root = self._noted.get((line, "NO_WAY", NO_FLOOR)) if cause != NO_FLOOR else None  # it explains the rest
            is_told = (steps != NEVER) & is_shown & (root is None or root == NEVER)
            has_done = self._cleared[line, kind, cause] & (steps == NEVER)
            if kind == "NOT_DONE" and has_done.any():
                is_told &= ~is_passing
            if len(rows := np.flatnonzero(is_told)):
                crowd = self.world.cast.crowds[int(self.world.crowds[rows[0]])]
                run = self.world.controller.runs[line]
                able = f" ({np.count_nonzero(has_done & is_shown):,} can)" * (kind == "NOT_DONE" and run.is_cued)
                message = f'{people(len(rows))} of "{crowd}" did not do "{run.program.name}"{able}, as {cause}'
                found.append(Problem(crowd, kind, len(rows), message, cases_of(columns[rows], steps[rows])))
        return found

    def is_passing(self) -> np.ndarray:
        """Whether each is of a stream that the shot's end cuts off, and so may yet do what those before it did."""
        world = self.world
        streams = [crowd.key for crowd in world.shot.crowds if crowd.entrance.settings.emits] if world.shot else []
        return np.isin(world.crowds, streams) & (world.people.bodies["status"] != ABSENT)

    def _line_of(self, owner: int) -> int:
        run = self.world.controller.runs[owner]
        while run.program.parent != TOP:
            run = run.company.runs[run.program.parent]
        return run.owner
