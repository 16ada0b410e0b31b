"""Random documents in the behavior language. They use every construct, and parse, but need not make sense."""

import random

from footfall.sim.behavior import syntax
from footfall.sim.behavior.parameters import SORTS
from footfall.sim.behavior.syntax import Code, Name

NAMES = ("idle", "going", "café", "à_table", "_x", "s2", "état", "歩く", "state_", "entry_hall", "tomorrow", "legs")
TEXTS = ("Sip", 'Say "no"', "back\\slash\\", "l'été, déjà", "{ # }", " padded ", "None", "1", "right_hand", "a, b")
NUMBERS = (0.0, 1.0, -1.0, 0.1, 1 / 3, -250.0, 1e-7, 1e22, 36_000.0, 123456.789)
COMMENTS = ("", " plain", "# twice", " it's {open", ' "quoted" }', "   déjà vu", " state x {}")
CODES = (
    "",
    "1",
    "elapsed > 2 and done",
    'play("WAVE")',
    "signal('}')",
    'need("soif {é}")  # why { not',
    "# only a comment",
    "(done\n    or failed)",
    'if done:\n    wait()\n\nelse:\n\tplay("it\'s")',
    "    indented\nless",
    "x = 1\ny = super()",
)


def random_document(seed):
    draws = random.Random(seed)
    machines = [random_machine(draws, name) for name in draws.sample(NAMES, draws.randint(1, 3))]
    return tuple(item for machine in machines for item in (*_some(draws, _comment, 2), machine))


def random_machine(draws, name):
    members = _some(draws, random_member, 12)
    return syntax.Machine(name, _some(draws, _name, 2), draws.choice(("", *TEXTS)), members, draws.random() < 0.3)


def random_member(draws):
    name, code = draws.choice(NAMES), _code(draws)
    return draws.choice(
        (
            _comment(draws),
            _parameter(draws, name),
            syntax.Variable(name, code),
            syntax.Resource(name),
            syntax.Child(name, _name(draws), draws.choice((None, code)), draws.random() < 0.5),
            syntax.Initial(_name(draws)),
            syntax.Field(draws.choice(syntax.MACHINE_FIELDS), code),
            *(make(draws, name) for make in (_state, _transition) * 2),
        )
    )


def _some(draws, make, most, least=0):
    return tuple(make(draws) for _ in range(draws.randint(least, most)))


def _name(draws):
    return Name(draws.choice(NAMES))


def _code(draws):
    return Code(draws.choice(CODES))


def _comment(draws):
    return syntax.Comment(draws.choice(COMMENTS))


def _pair(draws):
    return draws.choice((None, (draws.choice(NUMBERS), draws.choice(NUMBERS))))


def _parameter(draws, name):
    kind = draws.choice((None, Name(draws.choice(list(SORTS))), _name(draws)))
    default = draws.choice((None, *((draws.choice(values),) for values in (NUMBERS, TEXTS, (True, False, None, "")))))
    choices = _some(draws, lambda draws: draws.choice(("", *TEXTS)), 2)
    return syntax.Parameter(
        name, kind, default, _pair(draws), choices, draws.choice(("", *TEXTS)), draws.random() < 0.3
    )


def _state_member(draws):
    uses = syntax.Uses(_some(draws, lambda draws: syntax.Use(draws.choice(NAMES), draws.random() < 0.3), 3))
    field = syntax.Field(draws.choice(syntax.STATE_FIELDS), _code(draws))
    return draws.choice((_comment(draws), uses, syntax.Runs(_some(draws, _name, 2)), field, field))


def _state(draws, name):
    return syntax.State(name, _some(draws, _state_member, 4), _pair(draws))


def _transition_member(draws):
    field = syntax.Field(draws.choice(syntax.TRANSITION_FIELDS), _code(draws))
    return draws.choice((_comment(draws), field, field))


def _transition(draws, name):
    ends = (_some(draws, _name, 3, 1), _name(draws)) if draws.random() < 0.8 else ((), None)
    return syntax.Transition(name, *ends, _some(draws, _transition_member, 3), _pair(draws))
