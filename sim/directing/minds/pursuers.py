"""The people of one crowd as they pursue their goals: they choose, act, hear how it went, and choose again."""

import numpy as np

from ...bcool.grounding import Grounded
from ...draws import uniform
from ...jit import Rows
from ...journal import Mode
from ...minds import AT, ME
from ...planning.beliefs import ENOUGH, certainty
from ...planning.choosing import Chooser
from ...planning.task import CHOICE, FORMS, NONE, UNSURE, Form, Outlooks, Verdict
from ...thoughts import Event, Heard
from .agenda import Agenda
from .bans import Bans
from .bindings import Bindings
from .carriers import BREAK, FAILURE, SUCCESS, Carriers
from .contests import Referee
from .diary import Diary
from .knowers import Knowers

PERIOD = 0.4  # seconds from one of a person's turns to think to the next
RETRY = 2.0  # seconds after which a goal is tried again for which some action was ruled out
KEEPING = 0.9  # of its cost is counted for the action that is under way, so that nobody wavers between equals
TURN, TIE, CONTEST = 811, 812, 813  # what a draw is for
NEVER = np.iinfo(np.int32).max


class Pursuers:
    """People are numbered as in their crowd."""

    def __init__(self, grounded: Grounded, knowers: Knowers, bindings: Bindings) -> None:
        self.knowers, self.bindings, self.run, self.task = knowers, bindings, bindings.run, grounded.task
        self.clock, self.rows, count = self.run.clock, knowers.rows, len(knowers.rows)
        self.seeds, self.chooser = knowers.world.seeds[self.rows], Chooser(self.task, knowers.settings.planner)
        self.diary, self.carriers = Diary(self.clock), Carriers(self.run.company, bindings)
        self.agenda, self.bans = Agenda(grounded, self.seeds, self.diary), Bans(count, len(self.task.steps), self.clock)
        self.is_whereabouts = np.array([one.name == AT and one.arguments[:1] == (ME,) for one in self.task.facts], bool)
        self.referee = Referee(grounded, self.is_whereabouts)
        self.turns = (uniform(self.seeds, TURN) * self.clock.steps(PERIOD)).astype(np.int32)
        self.is_urgent = np.ones(count, bool)  # it thinks on the coming step, whoever's turn that is
        self.alarms = np.full(count, NEVER, np.int32)  # the step from which it thinks on its turn, news or not
        # Of the action that is under way, or else of the last
        self.goals = np.full(count, NONE, np.int32)
        self.ties, self.costs = np.zeros(count), np.zeros(count, np.float32)
        self.bases = np.zeros((count, len(self.task.facts)), np.float32)  # the beliefs on which it stands
        self.faced: list[tuple[Outlooks, np.ndarray]] | None = None  # if a list, it takes each choice, with its goals

    def has_plans(self, local: np.ndarray) -> np.ndarray:
        is_pending = (self.agenda.open_ones(local) & self.agenda.is_once).any(axis=1)
        return (is_pending | (self.carriers.actions[local] != NONE)) & (self.run.modes[local] == Mode.RUNNING)

    def want(self, local: np.ndarray, goal: int, importances: np.ndarray) -> None:
        stirred = local[self.agenda.want(local, goal, importances)]
        self.alarms[stirred] = self.clock.step

    def think(self) -> None:
        """Before the machines' step. One to whom nothing has happened has nothing to think of."""
        step, world = self.clock.step, self.knowers.world
        is_turn = self.turns == step % self.clock.steps(PERIOD)
        local = np.flatnonzero(self.is_urgent | (is_turn & (self.knowers.has_news[self.rows] | (self.alarms <= step))))
        is_running = (self.run.modes[local] == Mode.RUNNING) | (world.entries[self.rows[local]] == step)
        local = local[is_running & ~self.run.company.is_gone[local]]
        if len(local) and len(local := local[~self.carriers.is_grasping(local)]):
            dropped = self._think(local)
            if len(dropped):
                self._think(dropped)

    def _think(self, local: np.ndarray) -> np.ndarray:
        """Gives those who have dropped an action, and have yet to choose on what they believe now."""
        is_busy = self.carriers.actions[local] != NONE
        beliefs, has_news = self._outlook(local, is_busy)
        has_news |= self.agenda.review(local, beliefs) | (self.alarms[local] <= self.clock.step)
        self.knowers.has_news[self.rows[local]] = self.is_urgent[local] = False
        local, beliefs, is_busy = local[has_news], beliefs[has_news], is_busy[has_news]
        self.alarms[local], self.agenda.is_shelved[local] = NEVER, False
        self.ties[local[~is_busy]] = uniform(self.seeds[local[~is_busy]], TIE, self.clock.step)
        choices = self._choose(local, beliefs)
        is_same = choices["action"] == self.carriers.actions[local]
        if len(at := np.flatnonzero(is_busy & is_same)):
            self._keep(local[at], choices[at])
        if len(dropped := local[is_busy & ~is_same]):
            self._note(Event.DROPPED, dropped)
            self.carriers.stop(dropped)
        if len(at := np.flatnonzero(~is_busy & ~is_same)):
            self._begin(local[at], choices[at])
        return dropped

    def _outlook(self, local: np.ndarray, is_busy: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The beliefs on which each is to choose, and whether it has reason to.

        An action is not called into question by the way that it leads, nor by what is forgotten meanwhile.
        """
        beliefs, bases = self.knowers.beliefs.now((local, slice(len(self.task.facts)))), self.bases[local]
        is_fresh = (certainty(beliefs) >= ENOUGH) & ~self.is_whereabouts
        is_new = is_fresh & (((beliefs > UNSURE) != (bases > UNSURE)) | (certainty(bases) < ENOUGH))
        self.bases[local] = beliefs = np.where(is_fresh | ~is_busy[:, None], beliefs, bases)
        return beliefs, ~is_busy | is_new.any(axis=1)

    def _choose(self, local: np.ndarray, beliefs: np.ndarray) -> Rows:
        """(N,) CHOICE. A goal that fails makes way for the next."""
        choices: Rows = np.zeros(len(local), CHOICE)
        choices["action"] = NONE
        if len(asking := np.flatnonzero(self.agenda.open_ones(local).any(axis=1))) == 0:
            return choices
        own, left = local[asking], np.arange(len(asking))
        importances, costs = self.agenda.importances[own], self._costs(own)
        while len(left):
            outlooks = Outlooks(beliefs[asking[left]], importances[left], costs if len(costs) == 1 else costs[left])
            found = self.chooser.choose(outlooks, self.goals[own[left]], self.ties[own[left]])
            is_failed = found["verdict"] > Verdict.PLANNED
            choices[asking[left[~is_failed]]] = found[~is_failed]
            if self.faced is not None:
                is_new = (found["verdict"] != Verdict.CONTENT) & (self.carriers.actions[own[left]] == NONE)
                rows = (table[np.flatnonzero(is_new) % len(table)] for table in outlooks)
                self.faced.append((Outlooks(*rows), found["goal"][is_new]))
            left, found = left[is_failed], found[is_failed]
            if len(left):
                tables = outlooks.beliefs[is_failed], outlooks.costs[np.flatnonzero(is_failed) % len(outlooks.costs)]
                self.agenda.give_up(own[left], found, *tables)
                importances[left, found["goal"]] = 0
                may_change = np.isinf(outlooks.costs).any(axis=1).repeat(len(is_failed) // len(outlooks.costs))
                self.alarms[own[left[may_change[is_failed]]]] = self.clock.step + self.clock.steps(RETRY)
        at = np.flatnonzero((choices["action"][asking] != NONE) & (self.carriers.actions[own] == NONE))
        self.costs[own[at]] = costs[at % len(costs), choices["action"][asking[at]]]
        return choices

    def _costs(self, local: np.ndarray) -> np.ndarray:
        """What an action has begun, such as a claim, does not make it dearer or rule it out."""
        costs, actions = self.bans.laid_on(self.bindings.costs(local), local), self.carriers.actions[local]
        if len(at := np.flatnonzero(actions != NONE)):
            costs = np.broadcast_to(costs, (len(local), costs.shape[1])).copy()
            costs[at, actions[at]] = KEEPING * np.minimum(costs[at, actions[at]], self.costs[local[at]])
        return costs

    def _keep(self, local: np.ndarray, choices: Rows) -> None:
        is_new = choices["goal"] != self.goals[local]
        self._adopt(local[is_new], choices[is_new])
        self.carriers.weigh(local, self.agenda.importances[local, choices["goal"]])

    def _adopt(self, local: np.ndarray, choices: Rows) -> None:
        goals, fields = choices["goal"], {name: choices[name] for name in ("verdict", "action")}
        self.goals[local], self.agenda.standings["verdict"][local, goals] = goals, Verdict.CONTENT
        self.diary.note(Event.CHOSE, local, goals, value=choices["rank"], **fields)

    def _begin(self, local: np.ndarray, choices: Rows) -> None:
        actions = choices["action"]
        self._adopt(local, choices)
        causes = self.knowers.unmet(local, actions)
        if len(at := np.flatnonzero(causes != NONE)):
            self.diary.note(Event.FAILED, local[at], self.goals[local[at]], action=actions[at], cause=causes[at])
            self.is_urgent[local[at]] = True
            local, actions = local[causes == NONE], actions[causes == NONE]
        self.carriers.start(local, actions)
        self.carriers.weigh(local, self.agenda.importances[local, self.goals[local]])

    def settle(self) -> None:
        """After the machines' step."""
        if len(local := self.carriers.ended()) == 0:
            return
        outcomes, actions = self.carriers.outcomes[local], self.carriers.actions[local]
        failed, broken = local[outcomes == FAILURE], local[outcomes == BREAK]
        self._note(Event.FAILED, failed)
        self._blame(failed, actions[outcomes == FAILURE])
        self._note(Event.DROPPED, broken)
        self._judge(local[outcomes == SUCCESS])
        self.is_urgent[local] = True
        # One that is broken off as soon as it begins would be chosen on every step.
        hasty = broken[self.clock.step - self.carriers.began[broken] < self.clock.steps(PERIOD)]
        self.is_urgent[hasty], self.alarms[hasty] = False, self.clock.step
        self.carriers.release(local)

    def _judge(self, local: np.ndarray) -> None:
        local = local[np.argsort(uniform(self.seeds[local], CONTEST, self.clock.step))]
        while len(local):
            actions = self.carriers.actions[local]
            truths = self.knowers.truths(local[:, None], np.arange(len(self.task.facts)))
            causes, must_wait = self.referee.judge(truths, actions)
            if len(at := np.flatnonzero(causes != NONE)):
                facts, forms = np.divmod(causes[at], FORMS)
                self.knowers.learn(local[at], facts, forms == Form.FALSE, Heard.DONE)
                self._note(Event.FAILED, local[at], causes[at])
                self.carriers.stop(local[at])
            if len(at := np.flatnonzero((causes == NONE) & ~must_wait)):
                self.knowers.apply(local[at], actions[at])
                self._note(Event.SUCCEEDED, local[at])
                self.bans.forgive(local[at], actions[at])
                cleared = local[at][self.agenda.standings["blamed"][local[at], self.goals[local[at]]] == actions[at]]
                self.agenda.standings["blamed"][cleared, self.goals[cleared]] = NONE
            local = local[must_wait]

    def _blame(self, local: np.ndarray, actions: np.ndarray) -> None:
        if len(local):
            self.bans.add(local, actions)
            self.agenda.standings["blamed"][local, self.goals[local]] = actions

    def _note(self, event: Event, local: np.ndarray, causes: np.ndarray | int = NONE) -> None:
        self.diary.note(event, local, self.goals[local], action=self.carriers.actions[local], cause=causes)
