import random
import re
import unicodedata

import pytest
from housing import CLASSES, WORLD, classes_of, grounded, steps_of, texts_of, world_of

from footfall.sim.bcool.classes import read_classes
from footfall.sim.bcool.worlds import World
from footfall.sim.behavior.syntax import BehaviorError
from footfall.sim.directions import Source
from footfall.sim.errors import FootfallError
from footfall.sim.planning.task import Fact

BASE = "object H { property empty; } object P { H hand; } relation near(P a, P b);\n"


def check_mistake(read, marked, source, cause):
    """§ marks the place."""
    before = marked[: marked.index("§")].split("\n")
    with pytest.raises(BehaviorError, match=re.escape(cause)) as caught:
        read(marked.replace("§", ""))
    assert str(caught.value).startswith(f'"{source}", line {len(before)}, column {len(before[-1]) + 1}: ')


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("object A { property x §}", "';'"),
        ("object A {} §}", "found '}'"),
        ("object A { property x;§", "the text ends"),
        ("object A {}\n§/* open", "no */"),
        ("object é inherits §Hh {}", 'no class "Hh"'),
        ("object §H {}", "rename one"),
        ("object A inherits B {} object B inherits §A {}", "A inherits B inherits A"),
        ("object A { B b; } object B { §A a; }", "A has B has A"),
        ("object A { property x; H §x; }", "rename one"),
        ("object A { action x {} action §x {} }", "rename one"),
        ("object A inherits P { property §hand; }", "is a member of class H"),
        ("object A inherits P { P §hand; }", "is a member of class H"),
        ("object A { property x; } object B { property x = true; } object §C inherits A, B {}", 'both "A" and "B"'),
        ("object A { action x { cost 2; } } object B { action x {} } object §C inherits A, B {}", "write it again"),
        ("relation §near(P c, P d);", "remove one"),
        ("relation r(P a, P §a);", "rename it"),
        ("relation r(P a, P b) { constraint a == §c }", 'no parameter "c"'),
        ("relation r(P a) { constraint §from(a); }", "where a truth is needed"),
        ("relation r(P a) { constraint a == (§a == a); }", "this is a truth"),
        ("object A { action x(P p, H h) { precondition near(p, §h); } }", "takes (P, P), but is given (P, H)"),
        ("object A { action x(P p) { precondition §near(p); } }", "takes (P, P)"),
        ("object A { action x(P p) { effect §naer(p, p); } }", 'did you mean "near"'),
        ("object A { action x(P p) { effect p.hand.§emty; } }", 'did you mean "empty"'),
        ("object A { action x(P p) { effect p.§hnd.empty; } }", 'did you mean "hand"'),
        ("object A { action x(P p) { effect §p.hand; } }", "where a fact is needed"),
        ("object A { action x(H h) { target h.§empty; } }", "where an instance is needed"),
        ("object A { action x { cost 1; §cost 2; } }", "write it once"),
        ("object A { action x { cost §1 - 1; } }", "from 0.001"),
        ("object A { action x { cost §0.0002; } }", "from 0.001"),
        ("object A { action x { cost { 1 +\n  travel(this, §q) } } }", 'no parameter "q"'),
        ('object A { action x { cost { 2 * §"a" } } }', "a number is needed"),
        ("object A { action x { context { 1 §$ 2 } } }", "invalid syntax"),
        ("object A { action x(P from) { cost §travel(from, this); } }", "rename the parameter"),
        ("object A { action x { action wave(a = §= 1); } }", "invalid syntax"),
        ("personality p { avoid me.x importance §2; }", "from 0 to 1"),
        ("personality p {} personality §p {}", "rename one"),
    ],
)
def test_a_mistake_in_classes_has_its_line_and_column(text, cause):
    check_mistake(classes_of, BASE + text, "classes", cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("§Rom attic", 'did you mean "Room"'),
        ("Room §hall", "another instance"),
        ("inside(zoé, §Hall)", 'did you mean "hall"'),
        ("inside(§hall, zoé)", "takes (Human, Room) or (Portable, Room)"),
        ("Human max §gripped(cup, zoé, max.leftHand)", "breaks the constraint"),
        ("§adjoin(hall, hall)", 'did you mean "adjoins"'),
        ("§adjoins(hall)", "has 2 arguments"),
        ("§taken(cup)", "write cup.taken true"),
        ("Human max { leftHand { §full true } }", "no property of Hand"),
        ("Cup mug { empty §3 }", "true, false"),
        ("§cup true", "whose property"),
    ],
)
def test_a_mistake_in_a_world_has_its_line_and_column(text, cause):
    check_mistake(lambda text: world_of(text=text), WORLD + text, "world", cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("§", "the text ends"),
        ("cup.empty,§", "the text ends"),
        ("!cup.empty §cup.taken", "','"),
        ("!§cupp.empty", 'did you mean "cup"'),
        ("cup.empty, §insde(cup, hall)", 'did you mean "inside"'),
        ("inside(Cup, §cup)", "takes"),
        ("K(cup.§full)", "no property of Cup"),
        ("§cup", "where a fact is needed"),
    ],
)
def test_a_mistake_in_a_goal_has_its_line_and_column(text, cause):
    check_mistake(grounded, text, "goal", cause)


def test_a_relation_that_nothing_states_is_false_unless_it_looks_like_a_slip():
    assert steps_of("inside(zoé, hall)", text="Human zoé Room hall Room lounge inside(zoé, lounge)") == []
    slip = CLASSES.replace("adjoins(start, end), inside", "adjoins(start, end), §insid")
    check_mistake(lambda text: grounded("cup.taken", text), slip, "classes", 'did you mean "inside"')


def test_the_liberties_of_written_examples_are_read():
    classes = """
        /* Clauses come in any order,
           or not at all. */
        relation dark; ;
        relation in(Pièce object, Pièce target) { constraint object != target };
        object Pièce {};
        object Lampe "Éclaire" {
            action open { effect open, !dark(); cost { 2 * 3 } action ... };
            property open;  # also the name of an action
            Pièce a, b;
            action move(Pièce from, Pièce to) {
                target this
                cost 2.5  // no semicolon
                effect in(from, to);;
                precondition this.open, !dark, K(!open);
                constraint from(from) = this and not (to == a);
                action carry(speed = (1 + 2) / 3);
            }
        }"""
    found = grounded("in(l.a, l.b)", classes, "dark(); Lampe l { open = false; };")
    task = found.task
    assert [str(step) for step in task.steps] == ["action(l.open)", "action(l.move, l.a, l.b)"]
    assert texts_of(task, task.preconditions) == [[], ["l.open", "!dark()", "K(l.open)"]]
    assert list(task.costs) == [6, 2.5]
    assert (found.schemas[1].machine.text, found.schemas[1].arguments.text) == ("carry", "speed = (1 + 2) / 3")


@pytest.mark.parametrize(
    ("constraint", "meaning"),
    [
        ("a == b xor b == c", lambda a, b, c: (a == b) != (b == c)),
        ("a = b or b = c and a != c", lambda a, b, c: a == b or (b == c and a != c)),
        ("a = b xor a = c or b = c", lambda a, b, c: (a == b) != (c in (a, b))),
        ("not(a = b) and not(b = c)", lambda a, b, c: a != b != c),
        ("(a = b) == (b = c)", lambda a, b, c: (a == b) == (b == c)),
        ("from(a) == from(b)", lambda a, b, c: "z" not in (a, b)),
        ("from(a) != from(c)", lambda a, b, c: "z" in (a, c)),
    ],
)
def test_constraints_mean_what_they_say(constraint, meaning):
    classes = f"object H {{}} object P {{ H x, y; }} relation r(H a, H b, H c) {{ constraint {constraint}; }}"
    world, hands = world_of(classes, "P p H z"), ("p.x", "p.y", "z")
    for three in ((a, b, c) for a in hands for b in hands for c in hands):
        assert world.allows(Fact("r", three)) == meaning(*three)


def test_in_a_diamond_the_override_wins_whichever_parent_comes_first():
    classes = classes_of("""
        object Top { property lit = false; action use {} action keep {} }
        object Left inherits Top {}
        object Right inherits Top { property lit = true; action use(Top other) {} }
        object Both inherits Left, Right {}
        object Turned inherits Right, Left {}""")
    for kind in (classes.kinds["Both"], classes.kinds["Turned"]):
        assert kind.properties == {"lit": True}
        assert {name: schema.kind for name, schema in kind.actions.items()} == {"use": "Right", "keep": "Top"}
        assert set(kind.ancestors) == {kind.name, "Left", "Right", "Top"}


def test_a_built_in_class_is_never_replaced_but_a_personality_may_be():
    check_mistake(lambda text: read_classes([Source("mine", text)]), "object §Person {}", "mine", "is a built-in class")
    own = read_classes([Source("mine", 'personality tidy "Mine" { avoid me.tired; }')]).personalities["tidy"]
    assert (own.description, [wish.facts for wish in own.wishes]) == ("Mine", ["me.tired"])


def test_a_world_sets_nested_members_and_may_use_a_name_before_declaring_it():
    world = world_of(text='inside("Max.001", hall) Human "Max.001" { rightHand { empty false } } Room hall')
    assert world.holds(Fact("inside", ("Max.001", "hall")))
    assert [world.holds(Fact("empty", (f"Max.001.{hand}",), True)) for hand in ("leftHand", "rightHand")] == [1, 0]


@pytest.mark.parametrize("order", [1, -1])
def test_a_child_becomes_its_parents_member(order):
    world = World(classes_of(CLASSES))
    for name, kind, parent in [("galley", "Kitchen", ""), ("basin", "Sink", "galley")][::order]:
        world.add(name, kind, parent=parent)
    world.add("spare", "Sink", parent="galley")
    assert set(world.kinds) == {"galley", "basin", "spare"}
    assert (world.members["galley"], world.owners) == ({"sink": "basin"}, {"basin": "galley"})
    with pytest.raises(FootfallError, match=r"basin\.empty"):
        world.state(Fact("empty", ("basin",), True))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
def test_texts_read_the_same_however_they_were_saved(saved):
    texts = [text.replace("empty", "vidé") for text in ("!cup.empty, inside(zoé, hall)", CLASSES, WORLD)]
    assert steps_of(*map(saved, texts)) == steps_of(*texts) != []
    with pytest.raises(BehaviorError, match="line 2, column 13"):
        classes_of(saved("object é {}\nobject éé { ? }"))


@pytest.mark.parametrize(
    ("classes", "world", "cause"),
    [
        ("object A {} relation r(A a) { constraint " + "not(" * 3000 + "a = a" + ")" * 3000 + " }", "", "nested"),
        ("object A { action x { cost { " + "-" * 3000 + "1 } } }", "", "nested|simplify"),
        ("object A {}", "A a " + "{ b " * 3000 + "true" + "}" * 3000, "nested"),
        ("".join(f"object A{i} inherits A{i + 1} {{}}" for i in range(1500)) + "object A1500 {}", "", "ancestors"),
        ("".join(f"object A{i} {{ A{i + 1} m; }}" for i in range(1500)) + "object A1500 {}", "", "nested"),
        ("".join(f"object A{i} {{ A{i + 1} m, n; }}" for i in range(30)) + "object A30 {}", "A0 a", "50,000 instances"),
    ],
    ids=["constraint", "cost", "settings", "ancestors", "members", "instances"],
)
def test_what_is_too_deep_or_too_large_is_refused(classes, world, cause):
    with pytest.raises(BehaviorError, match=cause):
        world_of(classes, world)


TOKEN = re.compile(r"\w+|\S")
EXTRA = """object Tap inherits Sink, Portable "x" { action run(Room a, Room b) {
    constraint a != b xor not(from(this) = a);
    effect !K(this.taken); cost { 1 + travel(a, b) } context 2 > 1; action pour(at = a); } }
    personality neat { maintain Cup.empty importance 0.5; avoid inside(Human, hall); }"""
ODD = [*"\0\\\"'{}()é²٣#", "/*", "*/", "//", "K", "this", "me", "from", "1e999", "\n", "\ud800", "neat", "true", "..."]


def mutated(text, draw):
    """Most often a word takes another's place, which gets past the grammar to the checks behind it."""
    tokens = TOKEN.findall(re.sub("//.*", "", text).replace("0.5", "1"))
    for _ in range(draw.randint(1, 2)):
        at, other = draw.randrange(len(tokens)), draw.choice(tokens)
        if draw.random() < 0.6:
            at, other = draw.choices([index for index, token in enumerate(tokens) if token.isalpha()], k=2)
            tokens[at] = tokens[other]
        else:
            tokens[at : at + draw.randint(0, 2)] = draw.choice([[], [other], [draw.choice(ODD)]])
    return " ".join(tokens).replace("! =", "!=")


def fuzz(seeds):
    refused = 0
    for seed in seeds:
        texts = [
            "!cup.empty, K(inside(Cup, hall)), !zoé.leftHand.empty, Tap.taken",
            CLASSES + EXTRA,
            WORLD + "Tap t { taken true }",
        ]
        texts[seed % 3] = mutated(texts[seed % 3], random.Random(seed))
        try:
            grounded(*texts)
        except BehaviorError as error:
            refused += 1
            lines = texts[("goal", "classes", "world").index(error.where.source)].split("\n")
            assert 1 <= error.where.column <= len(lines[error.where.line - 1]) + 1, seed
    return refused


def test_mutated_texts_are_read_or_refused_with_a_place():
    assert 200 < fuzz(range(450)) < 440
