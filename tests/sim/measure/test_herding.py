"""The plots and tables of a herd whose day is written by hand."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from handfed import hand_grazing, hand_recording

from footfall.sim.grazing import Activity
from footfall.sim.measure import herd_plots, herd_tables, write_csv
from footfall.sim.measure.herding import EATEN, UNTOUCHED, shares_by_hour
from footfall.sim.measure.plotting import draw
from footfall.sim.progress import finish


def rows_of(recording, name, folder):
    finish(write_csv(folder / "table.csv", herd_tables(recording)[name]()))
    return list(csv.reader((folder / "table.csv").read_text().splitlines()))


def test_the_trajectory_table_has_a_row_for_each_move_by_animal(tmp_path):
    assert [",".join(row) for row in rows_of(hand_recording("=Ewes"), "trajectories", tmp_path)] == [
        "animal,herd,date,clock,column,row,direction,choice,reason,leader,collision",
        "0,'=Ewes,118200.0,08:50:00,3,1,2,4,graze,0,1",
        "0,'=Ewes,118801.0,09:00:01,2,2,1,2,graze,0,0",
        "0,'=Ewes,118805.0,09:00:05,2,2,1,1,graze,0,0",
        "1,'=Ewes,118803.0,09:00:03,2,3,5,-3,lead,1,0",
        "1,'=Ewes,118806.0,09:00:06,3,4,0,3,graze,0,0",
    ]


def test_each_hour_is_shared_among_the_activities_by_their_time():
    shares = shares_by_hour(hand_grazing(), 3, 20)
    listed = [Activity.GRAZE, Activity.RUMINATE, Activity.LONG_REST, Activity.LEAD]
    expected = [(1 / 4, 1 / 4, 1 / 2, 0), (1 / 12, 1 / 2, 5 / 12, 0), (34 / 40, 3 / 40, 0, 3 / 40)]
    assert shares[7:10, listed] == pytest.approx(np.array(expected))
    assert shares.sum() == pytest.approx(3)


def test_a_map_shows_the_nearest_cell_and_what_has_been_eaten_of_it():
    lattice = hand_grazing().lattice
    plot = herd_plots(hand_recording())["grazing"]()
    assert plot.axes[0].paint(lattice.middles(np.array([14, 15]))) == pytest.approx(np.array([EATEN, UNTOUCHED]))
    assert "0.1 kg of dry grass eaten, from 3 of the 28 cells" in plot.notes[0]


def test_a_herd_that_has_done_nothing_has_empty_reports_and_people_have_none(tmp_path):
    recording = hand_recording()
    idle = replace(recording, grazing=replace(recording.grazing, entries=recording.grazing.entries[:0]))
    assert [len(rows_of(idle, name, tmp_path)) for name in ("trajectories", "activities")] == [1, 25]
    assert all(draw(plot()).png() for plot in herd_plots(idle).values())
    assert herd_plots(replace(recording, grazing=None)) == herd_tables(replace(recording, grazing=None)) == {}
