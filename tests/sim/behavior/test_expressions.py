import random

import numpy as np
import pytest
from machines import Stage

from footfall import sim
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.errors import FootfallError

X, Y = [0.0, 1.0, -2.0, 3.5, 2.0], [2.0, 0.0, -2.0, 1.0, 5.0]


def run(code, **given):
    text = f'machine m {{ variable x {{ given("x") }} variable y {{ given("y") }} state s {{ entry {{\n{code}\n}} }} }}'
    return Stage(text, "m", count=len(X), x=X, y=Y, **given).step()


def number(draw, depth):
    if depth == 0:
        return draw.choice(["x", "y", "x", "y", "2", "0", "0.5", "-3"])
    one, other, test = number(draw, depth - 1), number(draw, depth - 1), truth(draw, depth - 1)
    forms = "({0} + {1})", "({0} - {1})", "({0} * {1})", "-{0}", "({0} if {2} else {1})", "min({0}, {1})", "abs({0})"
    forms += "({0} % 3)", "({0} // 2)", "({0} / 4)", "({0}) ** 2", "({0} or {1})", "({0} and {1})", "({2} + {0})"
    forms += ("({0} or {2})",)
    return draw.choice(forms).format(one, other, test)


def truth(draw, depth):
    if depth == 0:
        return draw.choice(["(x > y)", "(x == 0)", "True", "False", "(0 < y <= 2)"])
    parts = truth(draw, depth - 1), truth(draw, depth - 1), number(draw, depth - 1), number(draw, depth - 1)
    return draw.choice(["({0} and {1})", "({0} or {1})", "(not {2})", "({2} < {3})", "({2} != {3})"]).format(*parts)


@pytest.mark.parametrize("seed", range(4))
def test_random_expressions_give_what_python_gives(seed):
    draw = random.Random(seed)
    for _ in range(100):
        code = draw.choice([number, truth])(draw, draw.randint(1, 3))
        expected = [float(eval(code, {"x": x, "y": y})) for x, y in zip(X, Y, strict=True)]
        assert run(f'keep("value", {code})').kept["value"].tolist() == pytest.approx(expected), code


def test_statements_branch_for_each_agent():
    code = "if x > 2:\n    y *= 10\nelif x > 0:\n    y = -1  # one and two\nelse:\n    pass\nkeep('y', y)"
    assert run(code).kept["y"].tolist() == [2, -1, -2, 10, -1]


def test_a_sense_is_asked_only_of_those_for_whom_it_matters():
    asked = run('keep("v", (x > 0 and given("a")) + (given("b") if x > 3 else 0) + (x or given("c")))').asked
    assert asked[2:] == [("a", [1, 3, 4]), ("b", [3]), ("c", [0])]


@pytest.mark.parametrize("code", ["x / 0", "0 / 0", "9 ** 9 ** 9 ** 9", "(-1) ** 0.5", "x % 0", "1e308 * 1e308 * x"])
def test_wild_arithmetic_ends_at_once_and_gives_an_action_a_finite_number(code):
    assert np.isfinite(run(f"keep('v', {code})").kept["v"]).all()


@pytest.mark.parametrize(
    "code",
    [
        "import os",
        "from os import path",
        "__import__('os')",
        "open('file', 'w')",
        "exec('1')",
        "eval('1')",
        "print(1)",
        "x = globals()",
        "x = __builtins__",
        "x = x.__class__",
        "x = (1).real",
        "x = keep.__globals__",
        "x = random()()",
        "x = (lambda: 1)()",
        "x = [1][0]",
        "x = (1, 2)",
        "x = sum(n for n in range(9))",
        "x = f'text'",
        "x = b'bytes'",
        "x = ...",
        "x = 1j",
        "x = 'a' * 10 ** 9",
        "x = 1 << 10 ** 9",
        "x = (y := 2)",
        "x = max(*y)",
        "x = max(**y)",
        "x = y = 1",
        "x.a = 1",
        "del x",
        "while True: pass",
        "for x in y: pass",
        "def f(): pass",
        "class A: pass",
        "with x: pass",
        "try: pass\nfinally: pass",
        "raise x",
        "assert x",
        "global x",
        "return",
        "yield x",
        "x = await y",
        "x = " + "9" * 400,
        "x = " + "(" * 500 + "1" + ")" * 500,
        "x = " + "-" * 3000 + "1",
        "x = 1" + " + 1" * 900,
        "x = 1\0",
        "x = '\ud800'",
    ],
    ids=lambda code: ascii(code[:24]),
)
def test_nothing_imports_opens_loops_or_reaches_python(code):
    with pytest.raises(BehaviorError) as caught:
        run(code)
    assert caught.value.where.line == 2


def test_a_script_adds_a_sense_and_an_action_that_get_whole_arrays(scripts):
    seen = []

    @sim.sense
    def double(call: sim.Call, value: sim.Number, more: sim.Number = 1) -> sim.Number:
        return 2 * value + more

    @sim.action
    def shout(call: sim.Call, word: sim.Text, level: sim.Number) -> None:
        seen.append((word, call.rows.tolist(), level.tolist()))
        call.do("keep", "echo", value=call.do("max", level, 6))

    stage = run("if x > 1:\n    shout('hey', level=double(x))")
    assert seen == [("hey", [3, 4], [8, 5])]
    assert stage.kept["echo"][3:].tolist() == [8, 6]


@pytest.mark.parametrize("result", [lambda call: 1 / 0, lambda call: np.zeros(len(call) + 1), lambda call: "text"])
def test_a_mistake_in_a_script_is_reported_at_the_call(scripts, result):
    @sim.sense
    def broken(call: sim.Call) -> sim.Number:
        return result(call)

    with pytest.raises(BehaviorError, match='line 2, column 9: the script\'s "broken" failed'):
        run("x = 1 + broken")


def test_a_script_must_annotate_its_words_and_leave_ours_alone(scripts):
    with pytest.raises(FootfallError, match="does not say what value is"):

        @sim.sense
        def vague(call, value) -> sim.Number:
            return value

    with pytest.raises(FootfallError, match="a tuple of resources"):

        @sim.action(needs="legs")
        def hop(call) -> None:
            pass

    with pytest.raises(FootfallError, match='has its own "elapsed"'):

        @sim.sense
        def elapsed(call) -> sim.Number:
            return 0


def test_a_chain_of_comparisons_draws_once():
    text = 'machine m { state s { entry { keep("hit", 0.4 < random() < 0.5) } } }'
    assert Stage(text, "m", count=2000).step().kept["hit"].mean() == pytest.approx(0.1, abs=0.03)


def test_what_comes_once_in_an_endless_time_never_comes():
    assert not run('keep("due", every(1 / 0))').kept["due"].any()


def test_a_script_may_draw_and_act_for_some_of_its_agents_or_for_none(scripts):
    @sim.sense
    def seven(call: sim.Call) -> sim.Number:
        return 7

    @sim.action
    def pick(call: sim.Call, mask: sim.Truth) -> None:
        some = call.subset(mask)
        some.do("keep", "picked", some.do("seven") + some.draws() + some.do("random"))
        some.do("keep", "tamed", np.nan)
        some.do("note", "done")

    stage = run("pick(x > 1)\npick(x > 100)")
    assert (stage.notes, stage.kept["tamed"][3]) == ([(0, "done", [3, 4])], 0)
    assert (np.abs(stage.kept["picked"][3:] - 8) < 1).all()
