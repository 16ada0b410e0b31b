"""Records are written as text that reads back the same, and a change to a text touches nothing else."""

import random
import re
from dataclasses import replace

import pytest
from authoring import random_document, random_machine, random_member

from footfall.sim.behavior import syntax
from footfall.sim.behavior.library import built_in_sources
from footfall.sim.behavior.parsing import parse
from footfall.sim.behavior.splicing import records_at, with_machine
from footfall.sim.behavior.writing import write

TIDY = """\
# Above.
machine sip : handle, timed "Say \\"when\\"" {
    parameter hand : hand = left_hand
    constant rise = 0.02 from 0 to 1 "Thirst"
    local child fetch : go_to { place = seat }

    # Why.
    state sipping at 10, -20.5 {
        uses hand, reserve hand
        entry {
            if done:
                wait()
        }
    }

    transition begin : a, b -> sipping {}
}
"""
UNTIDY = """\
machine first{state a{}}   # stays
machine   second  "A { brace" {
\tstate a { uses legs   entry {wait()} }   # beside a

\tstate b{}
\ttransition go:a->b { condition{ done } }
}
# the end"""


def test_tidy_text_is_written_as_it_was():
    assert write(parse(TIDY, "")) == TIDY


def test_random_documents_read_back_the_same():
    for seed in range(300):
        document = random_document(seed)
        assert parse(text := write(document), "") == document, seed
        assert write(parse(text, "")) == text  # which tells True from 1


@pytest.mark.parametrize("source", built_in_sources(), ids=lambda source: source.name)
def test_the_library_reads_back_the_same(source):
    document = parse(source.text, source.name)
    assert parse(write(document), "") == document


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("{wait()}", "{ leave() }"),
        ("condition{ done }", "condition { failed }"),
        ("state b{}", "state c {}"),
        ("go:a->b", "go : a -> a at 1, 2"),
        ("\n\n\tstate b{}", ""),
        ("\tstate b{}", "\tstate b{}\n\n\tstate c {}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_change_keeps_the_layout_of_all_else(old, new, line_end):
    wanted = UNTIDY.replace(old, new)
    changed = with_machine(UNTIDY.replace("\n", line_end), "second", parse(wanted, "")[2])
    assert changed.replace("\r", "") == wanted


def test_random_changes_to_squeezed_texts_give_the_changed_document():
    for seed in range(200):
        draws, document = random.Random(seed), list(random_document(seed))
        text = write(tuple(document))
        if seed % 2:
            text = re.sub(r"(?m)^([^#\n]*\})\n+ *", r"\1 ", text)
        old = document[-1]
        members = [one if draws.random() < 0.7 else random_member(draws) for one in old.members if draws.random() < 0.9]
        members.insert(draws.randint(0, len(members)), random_member(draws))
        document[-1] = replace(draws.choice((old, random_machine(draws, "other"))), members=tuple(members))
        assert with_machine(text, old.name, old) == text
        assert parse(with_machine(text, old.name, document[-1]), "") == tuple(document), seed


def test_a_machine_that_the_text_lacks_goes_at_its_end():
    assert with_machine(UNTIDY, "third", syntax.Machine("third")) == UNTIDY + "\n\nmachine third {}\n"


def test_a_place_leads_to_its_machine_and_member():
    span, index = records_at(UNTIDY, syntax.Where("", 6, 35))
    assert (span.record.name, span.record.members[index].name) == ("second", "go")
    assert records_at(UNTIDY, syntax.Where("", 2, 11))[1] is None
    assert records_at(UNTIDY, syntax.Where("", 8, 2)) is None
