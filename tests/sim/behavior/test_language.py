import random
import re
import unicodedata

import pytest
from machines import Stage

from footfall.sim.behavior.library import Library, built_in_sources
from footfall.sim.behavior.parsing import parse
from footfall.sim.behavior.syntax import BehaviorError, Machine
from footfall.sim.directing.plans import check_machine
from footfall.sim.directions import Behavior, Source
from footfall.sim.errors import FootfallError

FAMILY = """
pattern base {
    parameter level : share = 0.5 "How much"
    constant word : text = "base"
    variable twice { level * 2 }
    priority { 1 }
    state a { entry { note(word) } exit { note("exit") } }
    state b { entry { keep("twice", twice) } }
    transition go : a -> b { condition { given("go") } }
}
pattern loud : base { constant word = "loud" }
pattern calm : base { constant word = "calm"  parameter level = 0.25 }
machine heir : loud, calm {
    state a { entry {
        super()
        note("and more")
    } }
    transition go { condition { super() and time > 0 } }
}
"""


def check(text):
    library = Library([Source("Mine", text)])
    for name in library.own:
        check_machine(library, name)


def test_an_heir_overrides_field_by_field_and_its_first_parent_wins():
    stage = Stage(FAMILY, "heir", go=1).step(2)
    assert [note[:2] for note in stage.notes] == [(0, "loud"), (0, "and more"), (1, "exit")]
    assert stage.kept["twice"].tolist() == [0.5]


def test_a_variable_may_build_on_the_one_that_it_overrides():
    text = FAMILY + "machine m : base { variable twice { super() + 3 } }"
    assert Stage(text, "m", go=1).step().kept["twice"].tolist() == [4]


def test_an_heir_starts_where_its_first_parent_does():
    text = FAMILY + "pattern extra { state c {} } machine m : loud, extra { state d {} }"
    assert Stage(text, "m").step().states() == {"m": "a"}


def test_an_artists_value_is_checked_against_the_inherited_declaration():
    assert Stage(FAMILY, Behavior("Line", "heir", values={"level": 1.0}), go=1).step(2).kept["twice"].tolist() == [2]
    for values, message in (({"level": 2.0}, "must be from 0 to 1"), ({"word": "x"}, 'no parameter "word"')):
        with pytest.raises(FootfallError, match=message):
            Stage(FAMILY, Behavior("Line", "heir", values=values))
    with pytest.raises(FootfallError, match="a pattern, which can only be inherited"):
        Stage(FAMILY, "base")


def test_a_users_machine_hides_a_built_in_one_but_not_from_the_library():
    library = Library([Source("Mine", "pattern behavior { parameter mine = 1 } machine m : behavior { state s {} }")])
    assert list(check_machine(library, "m").programs[0].definition.parameters) == ["mine"]
    assert "importance" in check_machine(library, "walk").programs[0].definition.parameters


def test_a_machine_may_have_the_name_of_a_sense():
    text = "machine age { state a { entry { kill(age) } } transition t : a -> a { condition { age > 9 } } }"
    assert Stage(text, "age").step().states() == {}


def test_every_built_in_machine_compiles():
    library = Library()
    assert all(check_machine(library, name).programs for name in library.machines)


def many(count, part):
    return "\n".join(part.replace("%", str(number)) for number in range(count))


# A ^ stands before the character that is to be marked.
MISTAKES = [
    ("machine m { state a { } ^stat b {} }", "found 'stat'"),
    ("machine m { state a { }^", "the text ends"),
    ("^machin m {}", "machine, pattern"),
    ("machine m { state a { entry ^{ note('x') \n state b { } }", "has no }"),
    ("machine m { state a { ^condition { 1 } } }", "a state has no condition"),
    ("machine m { state ^if {} }", "cannot be a name"),
    ("machine m { state a { entry {\n    note('x')\n    keep('é', ^1 2)\n} } }", "invalid syntax"),
    ("machine m { priority { 1 +^ } state a {} }", "invalid syntax"),
    ("machine m { priority {^} state a {} }", "one expression"),
    ("machine m { priority { ^1) + (2 } state a {} }", "one expression"),
    ("machine m { priority { ^elapsd } state a {} }", 'did you mean "elapsed"'),
    ("machine m { state a { entry { keep('café ☕', ^nope) } } }", 'no name "nope"'),
    ("machine m { state a { entry {\n\t\tif 1:\n\t\t\t^notte('x')\n} } }", 'did you mean "note"'),
    ("machine m { state a { entry { ^x = 1 } } }", 'no variable "x"'),
    ("machine m { parameter x = 1 state a { entry { ^x = 1 } } }", "is no variable"),
    ("machine m { variable x { None } state a { entry { x = ^1 } } }", "a number, where a target is needed"),
    ("machine m { priority { ^note('x') } state a {} }", "is an action"),
    ("machine m { priority { min(1, 2, ^3) } state a {} }", "one argument too many"),
    ("machine m { priority { ^min(1) } state a {} }", '"other" is missing'),
    ("machine m { priority { ^super() } state a {} }", "there is none"),
    ("machine m { priority { is_in(m, ^'b') } state a {} }", 'no state "b"'),
    ("machine m { state a { entry { start(^m) } } }", 'no child "m"'),
    ("machine m { state a { entry { ^go(goal) } } }", "needs legs"),
    ("machine m { state a {} state b { uses legs exit { ^go(goal) } } }", "lasts as long as a state"),
    ("machine m { state a {} state b { uses ^leg } }", 'did you mean "legs"'),
    ("machine m { state ^a { uses legs } }", "initial state"),
    ("machine m { state a {} transition t : a -> ^b {} }", 'no state "b"'),
    ("machine m { state a {} transition ^t {} }", "overrides no transition"),
    ("machine m { state a {}\nstate ^a {} }", "already given on line 1"),
    ("machine m { state a { runs ^kid } }", 'no child "kid"'),
    ("machine m { parameter x = 1 variable ^x { 1 } state a {} }", "names two things"),
    ("machine m { parameter x : ^colour = 1 state a {} }", "use one of number"),
    ("machine m { parameter ^x : share = 2 state a {} }", "from 0 to 1"),
    ("machine m { parameter ^x : seconds state a {} }", "has no default"),
    ("machine m { parameter x = ^1e999 state a {} }", "too large"),
    ('machine m ^"C:\\dir" {}', "must end with"),
    ("machine m { parameter ^on = True state a {} }", "on : switch"),
    ("machine m { priority { ^true } state a {} }", 'did you mean "True"'),
    ("machine m { state a { entry { ^leave } } }", "as in leave()"),
    ("machine m { state a { entry { play(^WAVE) } } }", 'as in "WAVE"'),
    ("machine m { state a { entry { kill(^'walk') } } }", "leave out the quotes"),
    ("machine m { state a { entry { if done:\n  ^laeve() } } }", 'did you mean "leave"'),
    ("machine m : walk { state ^goin { entry { leave() } } }", 'did you mean "going"'),
    ("machine ^m {}", "has no state"),
    ("machine m { state a {} }\nmachine ^m { state a {} }", "rename one"),
    ("machine m : ^wlak {}", 'did you mean "walk"'),
    ("machine m : ^m {}", "m inherits m, which is a cycle"),
    ("machine a : b {}\nmachine b : c {}\nmachine c : ^a {}", "a inherits b inherits c inherits a"),
    ("machine a { child x : b state s {} }\nmachine b { child y : ^a state s {} }", "a runs b runs a"),
    ("machine m { child x : walk { ^sped = 1 } state s {} }", "no parameter"),
    ("machine m { child x : walk state a {} state ^b { uses legs runs x } }", "which a child that it runs needs"),
    (f"machine m {{ {many(256, 'state s% {}')} state ^last {{}} }}", "limit of 256 states"),
    (f"machine m {{ state a {{}} {many(1024, 'transition t% : a -> a {}')} transition ^z : a -> a {{}} }}", "1,024"),
    (f"machine m {{ state a {{}} {many(64, 'resource r% state s% { uses r% }')} state z {{ uses ^legs }} }}", "of 64"),
    (f"machine m {{ priority {{ ^1{' ' * 4000} + 1 }} state a {{}} }}", "limit of 4,000 characters"),
]


@pytest.mark.parametrize(("marked", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_has_its_line_and_column(marked, cause):
    lines = marked.partition("^")[0].split("\n")
    with pytest.raises(BehaviorError, match=re.escape(cause)) as caught:
        check(marked.replace("^", ""))
    assert caught.value.where == ("Mine", len(lines), len(lines[-1]) + 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * 600_000, "500,000 characters"),
        ("machine m0 { state a {} }" + "".join(f"machine m{n + 1} : m{n} {{}}" for n in range(900)), "32 ancestors"),
        (
            "machine m0 { priority { 1 } state a {} }"
            + "".join(f"machine m{n + 1} : m{n} {{ priority {{ super() + super() }} }}" for n in range(30)),
            "2,000 terms",
        ),
        (
            "machine m0 { state a {} }"
            + "".join(f"machine m{n + 1} {{ child a : m{n} child b : m{n} state s {{}} }}" for n in range(15)),
            "256 machines",
        ),
        (
            "machine m0 { state a {} }"
            + "".join(f"machine m{n + 1} {{ child a : m{n} state s {{}} }}" for n in range(99)),
            "16 generations",
        ),
        (
            "machine m0 { priority { 1 } state a {} }"
            + "".join(f"machine m{n + 1} : m{n} {{ priority {{ {'-' * 35}super() }} }}" for n in range(30)),
            "nested over 128 deep",
        ),
        (
            f"machine m0 {{ state a {{ entry {{ {'pass;' * 700} }} }} }}"
            f"machine m {{ {many(200, 'child c% : m0')} state a {{}} }}",
            "100,000 terms",
        ),
    ],
    ids=["text", "ancestors", "terms", "machines", "generations", "nesting", "crowd terms"],
)
def test_what_grows_without_bound_is_refused(text, cause):
    with pytest.raises(BehaviorError, match=cause):
        check(text)


ACCENTED = FAMILY.replace("twice", "déjà").replace("How much", "Très ☕")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + ACCENTED,
        ACCENTED.replace("\n", "\r\n"),
        ACCENTED.replace("\n", "\r"),
        ACCENTED.replace("    ", "\t"),
        ACCENTED.replace("\n", "  \n").strip(),
        ACCENTED.replace("  ", "\xa0 ").replace(" * ", "\xa0* "),
    ],
    ids=["mark", "windows", "old mac", "tabs", "spaces", "web page"],
)
def test_a_text_as_editors_save_it_reads_as_the_clean_one(saved):
    assert parse(saved, "Mine") == parse(ACCENTED, "Mine")


def test_a_name_is_the_same_however_its_accents_are_composed():
    text = ACCENTED.replace("variable déjà", unicodedata.normalize("NFD", "variable déjà"))
    assert Stage(text, "heir", go=1).step(2).kept["déjà"].tolist() == [0.5]


def mutated(draw, text):
    tokens = re.findall(r"\w+|\s+|.", text, re.DOTALL)
    for _ in range(draw.choice([1, 1, 1, 2, 5])):
        at, wild = draw.randrange(len(tokens)), chr(draw.choice([draw.randrange(128), draw.randrange(0x3000)]))
        words = [token for token in tokens if token.isidentifier() == tokens[at].isidentifier()]
        tokens[at] = draw.choice(["", wild, tokens[at] * 2, draw.choice(tokens), *[draw.choice(words)] * 4])
    return "".join(tokens)


@pytest.mark.parametrize("seed", range(4))
def test_mutated_texts_compile_or_give_a_place_in_the_text(seed):
    draw, outcomes = random.Random(seed), []
    texts = [FAMILY, *(source.text for source in built_in_sources())]
    for _ in range(150):
        text = mutated(draw, draw.choice(texts))
        try:
            check(text)
            outcomes.append(any(isinstance(item, Machine) for item in parse(text, "Mine")))
        except BehaviorError as mistake:
            outcomes.append(False)
            if mistake.where.source == "Mine":
                assert 1 <= mistake.where.column <= len(re.split(r"\r\n?|\n", text)[mistake.where.line - 1]) + 1, text
    assert 10 < sum(outcomes) < 140
