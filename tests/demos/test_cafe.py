"""The cafe, measured on what the bake keyed: bones and props."""

import csv
import itertools
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix
from sets import simulated

from footfall.demos import cafe
from footfall.demos.modeling import add_area, add_solids, box, paint
from footfall.scene.write.baked import AGENT, CROWD, PART
from footfall.sim.acts import Deed
from footfall.sim.people.human import figure_skeleton
from footfall.sim.people.looks import FIGURES

KINDS = ("Cup", "Cigarette", "Pages")
AT_MOUTH, NEAR_MOUTH, IN_HAND = 0.015, 0.05, 0.08  # m


class Guest(NamedTuple):
    """By kind of prop, over the frames."""

    gaps: dict[str, np.ndarray]  # m from the mouth to its nearest vertex
    hands: dict[str, np.ndarray]  # the side that it is in; -1 while it is on the table
    slack: float  # the most m from a prop that is off the table to the nearer grip


def guests_of(scene, recording, step):
    things = [thing for thing in bpy.data.objects if PART in thing and thing.animation_data]
    props = [thing for thing in things if thing[PART].startswith(("Cup", "Cigarette", "Newspaper", "Book"))]
    rigs = [thing for thing in bpy.data.objects if thing.get(CROWD) == "Guests" and thing.type == "ARMATURE"]
    marks = [marks_of(rig, recording) for rig in rigs]
    matrices, points = [], []
    for frame in range(scene.frame_start, scene.frame_end + 1, step):
        scene.frame_set(frame)
        matrices.append([np.array(prop.matrix_world) for prop in props])
        points.append(
            [
                [rig.matrix_world @ bone.matrix @ mark for bone, mark in own]
                for rig, own in zip(rigs, marks, strict=True)
            ]
        )
    matrices, points = (
        np.array(matrices),
        np.array([[[one.translation for one in own] for own in frame] for frame in points]),
    )
    return [
        measured(
            [(prop, matrices[:, index]) for index, prop in enumerate(props) if prop.name.startswith(rig.name)],
            points[:, number],
        )
        for number, rig in enumerate(rigs)
    ]


def marks_of(rig, recording):
    """The mouth and the grips, each on its bone."""
    skeleton = figure_skeleton(FIGURES[recording.agents["character"][rig[AGENT]]])
    marks = []
    for index, point in ((skeleton.head, skeleton.mouth), *((arm.hand, arm.grip) for arm in skeleton.arms)):
        place = (point - skeleton.joints[index]) @ skeleton.axes[index]
        marks.append((rig.pose.bones[skeleton.names[index]], Matrix.Translation(place)))
    return marks


def measured(props, points):
    gaps, hands, slack = (
        {kind: np.full(len(points), np.inf) for kind in KINDS},
        {kind: np.full(len(points), -1) for kind in KINDS},
        0,
    )
    for prop, matrices in props:
        kind = next((kind for kind in KINDS if prop[PART].startswith(kind)), "Pages")
        vertices = np.array([(*vertex.co, 1) for vertex in prop.data.vertices])
        spans = np.linalg.norm((vertices @ matrices.swapaxes(1, 2))[:, None, :, :3] - points[:, :, None], axis=3).min(
            axis=2
        )
        is_up = matrices[:, 2, 3] > matrices[:, 2, 3].min() + 0.02
        gaps[kind] = np.minimum(gaps[kind], spans[:, 0])
        hands[kind][is_up] = spans[is_up, 1:].argmin(axis=1)
        slack = max(slack, spans[is_up, 1:].min(axis=1).max(initial=0))
    return Guest(gaps, hands, slack)


def takings_back(guest):
    """How often a hand holds one prop, then another, and then the first again."""
    count = 0
    for side in range(2):
        held = np.array([guest.hands[kind] == side for kind in KINDS])
        kinds = [kind for kind, _ in itertools.groupby(held.argmax(axis=0)[held.any(axis=0)])]
        count += len(kinds) - len(set(kinds))
    return count


def test_cup_and_cigarette_reach_the_mouth_in_turn_and_a_hand_is_given_up_and_taken_back(scene, tmp_path):
    scene.render.fps, scene.frame_end = 12, 12 * cafe.SECONDS
    add_solids("Ground", [box((-4, 4), (-3, 7), (-0.1, 0))], paint("Ground", (0.5, 0.5, 0.5)))
    cafe.add_guests(scene, (cafe.TABLES[1], cafe.TABLES[9]), add_area("Terrace", (-3, 3), (-2.8, -1)), 0)
    recording = simulated()
    assert recording.problems == ()
    bpy.ops.footfall.bake()
    guests = guests_of(scene, recording, 2)
    assert len(guests) == 4
    for gaps, hands, slack in guests:
        assert max(gaps["Cup"].min(), gaps["Cigarette"].min()) < AT_MOUTH
        assert np.maximum(gaps["Cup"], gaps["Cigarette"]).min() > NEAR_MOUTH
        assert slack < IN_HAND
        for one, other in itertools.combinations(hands.values(), 2):
            assert not ((one == other) & (one >= 0)).any()
    assert sum(map(takings_back, guests)) >= 2
    bpy.ops.footfall.export(filepath=str(tmp_path / "tracks.csv"))
    with (tmp_path / "tracks.csv").open() as file:
        assert {"read", "drink", "smoke"} <= {
            word for row in csv.DictReader(file) for word in row["activity"].split("+")
        }


def test_the_demo_has_no_problem_and_all_guests_sit_from_the_first_frame(scene):
    cafe.build(scene, 1)
    recording = simulated()
    assert recording.problems == ()
    seats = recording.acts[recording.acts["deed"] == Deed.SIT]
    assert len(seats) == 2 * len(cafe.TABLES)
    assert seats["start"].max() < -2 and seats["end"].min() > cafe.SECONDS
