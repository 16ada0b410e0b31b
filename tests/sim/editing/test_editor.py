"""Edits change their people and nobody else, by identity, and in time that does not grow with the crowd's tracks."""

import dataclasses
import time

import numpy as np
import pytest
from editing import edit, edited, floor_of, remarks
from staged import act, acted, person, standing
from walks import cross, level, together

from footfall.sim.acts import Deed, Prop
from footfall.sim.editing.changes import Bend, Deal, Duplicate, Edit, Gaze, Hide, Move, Recast, Retime
from footfall.sim.editing.editor import Editor
from footfall.sim.editing.identities import FIRST_COPY, codes_of, from_text, to_text
from footfall.sim.errors import FootfallError
from footfall.sim.people.looks import FIGURES
from footfall.sim.poses import pose_agent

WHO, TIMES = person(FIGURES[0].name), np.arange(0, 12, 0.25)


def company():
    """0 and 1 shake hands and pass a box, 2 looks at 0 and then at 3, who walks by."""
    people = [standing(WHO, 12, 0, 0), standing(WHO, 12, 0.9, 0, np.pi), standing(WHO, 12, 0, 3, -1.5)]
    acts = [act(Deed.PAIR, 0.5, 3, agent, partner=1 - agent) for agent in (0, 1)]
    acts += [
        act(Deed.TAKE, 3.5, 5, 0, prop=0, point=(0.4, -0.2, 0.9)),
        act(Deed.PUT, 5.5, 7, 0, prop=0, point=(0.4, 0.2, 0.9)),
    ]
    acts += [act(Deed.TAKE, 8, 9.5, 1, prop=0, point=(0.4, 0.2, 0.9))]
    acts += [act(Deed.LOOK, 0, 5, 2, partner=0), act(Deed.LOOK, 5, 12, 2, partner=3)]
    return acted(together([*people, cross(level(), -8, 0.05, 12)]), *acts, props=(Prop("Box", [0.3, 0.2, 0.2]),))


def everything(recording, row):
    poses = pose_agent(WHO.character, recording, floor_of("level").world, row, TIMES)
    arrays = (poses.places, poses.facings, poses.rotations, poses.shifts, *(a for one in poses.props for a in one[1:3]))
    return [one.prop for one in poses.props if one.prop == 0], [array.tobytes() for array in arrays]


def track(point):
    return np.tile(np.array(point, float), (len(company().offsets), 1)).tobytes()


CHANGES = [
    Hide(),
    Move((2, 1, 0), 0.7, (0, 0, 0)),
    Bend((0, 1, 0), 1, 11),
    Retime(1.0, 1.3),
    Gaze(1, 8, track((3, 3, 2))),
    Recast(1, 1.2, 0.2),
    Duplicate(Move((0, -2, 0)), 0),
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: type(change).__name__)
def test_nobody_else_changes_by_a_bit_though_they_watch_meet_or_share_with_the_edited(change):
    recording = company()
    before = [everything(recording, row) for row in range(4)]
    for chosen in (0, 3):
        after = edited(recording, edit(change, chosen)).posed
        for row in {0, 1, 2, 3} - {chosen}:
            assert everything(after, row) == before[row]
        if isinstance(change, Hide):
            assert after.agents["last"][chosen] < after.agents["first"][chosen]
        elif isinstance(change, Duplicate):
            assert (everything(after, chosen), after.agents["ordinal"][4]) == (before[chosen], FIRST_COPY)
        elif (chosen, type(change)) != (0, Bend):
            assert everything(after, chosen) != before[chosen]
    assert recording.offsets.tobytes() == company().offsets.tobytes()
    assert recording.acts.tobytes() == company().acts.tobytes()


def test_one_who_is_edited_does_not_change_with_the_edits_of_others():
    recording, own = company(), edit(Move((0.5, 0, 0)), 2)
    alone = everything(edited(recording, own).posed, 2)
    others = edit(Move((5, 5, 0)), 0), edit(Hide(), 3)
    assert everything(edited(recording, *others, own).posed, 2) == alone
    assert everything(edited(recording, own, *others).posed, 2) == alone


def test_partners_keep_their_handshake_only_if_they_are_edited_alike():
    for change in (Move((3, 1, 0), 1.0, (1, 1, 0)), Retime(1.0)):
        both, one = edited(company(), edit(change, 0, 1)), edited(company(), edit(change, 0))
        pairs = [result.posed.acts[result.posed.acts["deed"] == Deed.PAIR] for result in (both, one)]
        assert [own["agent"].tolist() for own in pairs] == [[0, 1], [1]]
        assert np.array_equal(both.posed.offsets[:, pairs[0]["partner"]], both.posed.offsets[:, [1, 0]])
        assert (remarks(both)[0].notes, "paired act is lost" in remarks(one)[0].notes[0]) == ((), True)


def test_a_duplicate_keeps_its_number_and_can_be_edited_whatever_other_edits_come_and_go():
    first, second = edit(Duplicate(Move((0, -2, 0)), 0), 2, 3), edit(Duplicate(Move((0, -4, 0)), 2), 3)
    later = edit(Retime(0.5), FIRST_COPY + 2)
    full, thin = edited(company(), first, second, later), edited(company(), second, later)
    assert everything(full.posed, 6) == everything(thin.posed, 6)
    assert thin.bodies_at(1.0).rows.tolist() == [0, 1, 2, 3, 6]
    assert thin.shown.sample(np.array([1.0])).present[0].tolist() == [True] * 4 + [False, False, True]
    assert "1 person no longer in the simulation" in remarks(edited(company(), later))[0].notes[0]


def test_the_viewports_parts_agree_with_the_whole_and_show_no_ghost():
    result = edited(company(), edit(Hide(), 0), edit(CHANGES[1], 1, 3), edit(CHANGES[-1], 1), edit(CHANGES[2], 3))
    bodies, (places, _, _, present) = result.bodies_at(6.0), result.shown.sample(np.array([6.0]))
    assert sorted(bodies.rows) == np.flatnonzero(present[0]).tolist() == [1, 2, 3, 4]
    assert np.array_equal(bodies.feet, places[0, bodies.rows])


def test_an_edit_follows_its_person_to_another_row_and_waits_for_one_who_is_gone():
    recording = company()
    recording.agents["ordinal"] = 7, 6_000_005, 9, 3  # as one who comes in a burst has
    result = edited(recording, edit(Hide(), 6_000_005, 6))
    assert result.appears.tolist() == [True, False, True, True]
    assert result.reports[0].gone == 1


def test_identities_come_back_from_their_text_and_other_text_is_refused():
    random = np.random.default_rng(0)
    codes = np.unique(codes_of(random.integers(0, 3, 500), random.integers(0, 300, 500)))
    assert np.array_equal(from_text(to_text(codes)), codes)
    assert to_text(codes_of(2, np.array([5, 3, 4, 9]))) == "2:3-5 2:9"
    for text in ("5", "0:9-3", "a:1", "0:0-99999999999"):
        with pytest.raises(FootfallError, match="names nobody"):
            from_text(text)


def test_a_drag_in_a_huge_crowd_works_out_only_the_edit_that_is_dragged():
    one, count = cross(level(), 0, 0, 4), 100_000
    agents = one.agents.repeat(count)
    agents["ordinal"] = np.arange(count)
    tracks = {
        name: np.broadcast_to(track := getattr(one, name), (len(track), count, *track.shape[2:]))
        for name in ("offsets", "headings")
    }
    editor, floors = Editor(dataclasses.replace(one, agents=agents, **tracks)), {0: floor_of("level")}
    fixed = [
        Edit("Hide", "0:50000-99999", Hide()),
        Edit("Deal", "0:0-999", Deal(1)),
        Edit("Late", "0:10-999", Retime(1)),
    ]
    before, start = editor.apply([*fixed, edit(Move((1, 0, 0)), 3)], floors), time.process_time()
    after = editor.apply([*fixed, edit(Move((2, 0, 0)), 3)], floors)
    assert time.process_time() - start < 0.1
    assert [old is new for old, new in zip(before.troupes, after.troupes, strict=True)] == [True, True, False]
