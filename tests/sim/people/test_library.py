"""The built-in clips, measured on the skeleton and the skin of the figure that has the reference human's joints."""

import numpy as np
import pytest

from footfall.sim.acts import ARM_GAP, PAIR_GAP
from footfall.sim.clips.trace import Trace
from footfall.sim.people.body import human_skin
from footfall.sim.people.human import figure_skeleton, human_skeleton
from footfall.sim.people.library import bank_clips, human_clips
from footfall.sim.people.looks import FIGURES
from footfall.sim.people.props import PROPS, prop_mesh
from footfall.sim.rigs.quaternions import UP, inverse, multiply, normalized, rotate, to_matrices, to_vectors
from footfall.sim.roles import ROLES

SKELETON = human_skeleton()
RIGHT_ARM = SKELETON.arms[1]
CLIPS = [clip for role, _, _ in ROLES for clip in human_clips(role)]


def each(clips):
    return pytest.mark.parametrize("clip", clips, ids=lambda clip: clip.name)


def skinned(clip, times):
    trace, skin = Trace(clip), human_skin(FIGURES[0])
    frames = np.round(np.array(times) * clip.rate).astype(int)
    matrices = to_matrices(trace.turns[frames])
    moves = trace.joints[frames] - np.einsum("fbij,bj->fbi", matrices, SKELETON.joints)
    blended = (skin.weights @ matrices.reshape(len(frames), -1, 9)).reshape(len(frames), -1, 3, 3)
    return np.einsum("fvij,vj->fvi", blended, skin.vertices) + skin.weights @ moves


def seen_from(trace, bone, points):
    """Points (F, P, 3), put back into the neutral stand along with a bone."""
    return rotate(inverse(trace.turns[:, bone, None]), points - trace.joints[:, bone, None]) + SKELETON.joints[bone]


def prop_of(trace, name):
    return np.stack([trace.carried(RIGHT_ARM.hand, RIGHT_ARM.grip + point) for point in prop_mesh(name)[0]], axis=1)


def test_every_role_of_a_person_has_clips_with_names_of_their_own():
    assert {role for role, _, _ in ROLES} - {clip.role for clip in CLIPS} == {"OTHER", "CHEW"}
    assert len({clip.name for clip in CLIPS}) == len(CLIPS)


def test_every_style_of_walk_comes_at_the_same_speeds_with_the_same_weight():
    table = np.array([(clip.speed, clip.weight) for clip in human_clips("WALK")]).reshape(-1, 3, 2)
    assert len(table) >= 4
    assert (table[..., 0] == table[0, :, 0]).all()
    assert (table[..., 1] == table[:, :1, 1]).all()


@each([clip for clip in CLIPS if clip.is_loop])
def test_a_loop_closes_with_no_jolt(clip):
    assert clip.rotations[-1] == pytest.approx(clip.rotations[0], abs=1e-5)
    joints = Trace(clip).joints
    assert joints[-1] == pytest.approx(joints[0], abs=1e-5)
    jolts = np.linalg.norm(np.diff([*joints, joints[1]], 2, axis=0), axis=2).max(axis=1)
    assert jolts[-1] < 1.2 * jolts[:-1].max()


@each(CLIPS)
def test_planted_feet_are_still_and_on_the_ground(clip):
    trace = Trace(clip)
    for leg, spans in enumerate(clip.contacts):
        for start, end in spans:
            frames = np.flatnonzero((trace.times >= start) & (trace.times <= end))
            soles = trace.soles[frames, leg] + np.outer(trace.times[frames], (clip.speed, 0, 0))[:, None]
            assert np.abs(soles[..., 2].min(axis=1)).max() < 0.015
            speeds = np.linalg.norm(np.diff(soles, axis=0), axis=2).min(axis=1) * clip.rate
            assert speeds.mean() < 0.02 + 0.01 * clip.speed
    assert all(clip.contacts) or clip.role in ("SWIM", "CLIMB")


@each([clip for clip in CLIPS if clip.role != "SWIM"])
def test_nothing_is_under_the_ground(clip):
    assert skinned(clip, np.linspace(0, clip.seconds, 40 if clip.role == "FALL" else 8))[..., 2].min() > -0.02


@each([*CLIPS, *bank_clips()])
def test_no_joint_pops_and_no_wrist_is_wrung_or_hand_flat(clip):
    steps = to_vectors(multiply(inverse(clip.rotations[:-1]), clip.rotations[1:]))
    assert np.linalg.norm(steps, axis=2).max() * clip.rate < 30
    for arm in SKELETON.arms:
        along = normalized(SKELETON.joints[arm.hand] - SKELETON.joints[arm.fore])
        wrists = clip.rotations[:, arm.hand]
        assert np.degrees(np.arccos(np.clip(rotate(wrists, along) @ along, -1, 1))).max() < 80
        assert np.degrees(np.abs(2 * np.arctan(wrists[:, 1:] @ along / wrists[:, 0]))).max() < 52
        assert np.degrees(np.linalg.norm(to_vectors(clip.rotations[:, arm.fingers[0][0]]), axis=1)).min() > 4


@each([*CLIPS, *bank_clips()])
def test_hands_and_forearms_stay_out_of_the_body(clip):
    trace, bulk = Trace(clip), figure_skeleton(FIGURES[0]).bulk
    points = []
    for arm in SKELETON.arms:
        tip = arm.fingers[0][-1]
        points += [trace.joints[:, [arm.fore, arm.hand]].mean(axis=1), trace.carried(tip, SKELETON.ends[tip])]
        points += [trace.joints[:, bone] for bone in (arm.fore, arm.hand, *arm.fingers[0])]
    for bone in (0, *SKELETON.spine, SKELETON.head, *(leg.thigh for leg in SKELETON.legs)):
        low, high = bulk[bone]
        shares = (seen_from(trace, bone, np.stack(points, axis=1)) - (low + high) / 2) / (high - low) * 2
        if bone in [leg.thigh for leg in SKELETON.legs]:  # it tapers to the knee
            shares[..., :2] /= np.interp(shares[..., 2:], (-1, 1), (0.58, 1))
        is_round = bone == SKELETON.head
        radii = np.linalg.norm(shares if is_round else shares[..., :2], axis=2)[np.abs(shares[..., 2]) < 1]
        assert radii.min(initial=1) > 0.9, SKELETON.names[bone]


@each([*human_clips("DRINK"), *human_clips("SMOKE"), *human_clips("EAT")])
def test_a_cup_a_cigarette_and_food_stay_at_the_lips_for_a_while(clip):
    trace = Trace(clip)
    prop = seen_from(trace, SKELETON.head, prop_of(trace, clip.prop))
    assert 0.8 < (np.linalg.norm(prop - SKELETON.mouth, axis=2).min(axis=1) < 0.012).sum() / clip.rate < 2


def test_a_cup_is_upright_away_from_the_mouth():
    trace = Trace(human_clips("DRINK")[0])
    cup = prop_of(trace, "cup")
    axes = normalized(cup[:, 42:56].mean(axis=1) - cup[:, :14].mean(axis=1))
    is_away = np.linalg.norm(cup.mean(axis=1) - trace.carried(SKELETON.head, SKELETON.mouth), axis=1) > 0.25
    assert is_away.mean() > 0.4
    assert np.degrees(np.arccos(axes[is_away] @ UP)).max() < 20


def test_a_phone_lies_on_the_ear():
    trace, skin = Trace(human_clips("PHONE")[0]), human_skin(FIGURES[0])
    head = skin.vertices[skin.weights[:, SKELETON.head] > 0.9]
    ear = head[head[:, 1].argmin()]
    glass = seen_from(trace, SKELETON.head, prop_of(trace, "phone"))[:, 8:]
    normals = normalized(np.cross(glass[:, 2] - glass[:, 0], glass[:, 5] - glass[:, 0]))
    assert np.abs(((ear - glass[:, 0]) * normals).sum(axis=1)).max() < 0.015
    assert np.linalg.norm(glass.mean(axis=1) - ear, axis=1).max() < 0.08


@pytest.mark.parametrize("name", PROPS)
def test_a_prop_is_closed_faces_outward_and_is_held_by_a_clip(name):
    vertices, faces, colors = prop_mesh(name)
    edges = [(face[index - 1], corner) for face in faces for index, corner in enumerate(face)]
    assert sorted(edges) == sorted((end, start) for start, end in edges)
    assert (
        sum(np.linalg.det(vertices[[face[0], *face[k : k + 2]]]) for face in faces for k in range(1, len(face) - 1)) > 0
    )
    assert colors.shape == (len(faces), 3)
    assert any(clip.prop == name for clip in CLIPS)


@pytest.mark.parametrize(
    ("role", "place"),
    [("PICK_UP", (ARM_GAP, -0.05, 0.05)), ("HANDSHAKE", (PAIR_GAP / 2, 0, 1.05)), ("BLOW", (PAIR_GAP - 0.12, 0, 1.53))],
)
def test_the_right_hand_is_there_at_the_peak(role, place):
    (clip,) = human_clips(role)
    trace = Trace(clip)
    assert trace.at(trace.grips[:, 1], clip.peak)[0] == pytest.approx(place, abs=0.05)


def test_a_hit_throws_the_head_back_from_its_peak_on():
    (clip,) = human_clips("HIT")
    trace = Trace(clip)
    start, struck, after = trace.at(trace.joints[:, SKELETON.head, 0], 0, clip.peak, clip.peak + 0.2)
    assert abs(struck - start) < 0.02 and after < struck - 0.15


@each(human_clips("SIT"))
def test_a_sitter_rests_on_the_seat(clip):
    points = skinned(clip, np.linspace(0, clip.seconds, 5))
    over_seat = np.abs(points[..., :2]).max(axis=2) < 0.2
    assert np.where(over_seat, points[..., 2], 9).min(axis=1) == pytest.approx(0.45, abs=0.03)


def test_falls_end_at_rest_on_the_ground_one_each_way():
    heads = []
    for clip in human_clips("FALL"):
        before, last = skinned(clip, [clip.seconds - 0.1, clip.seconds])
        bones = human_skin(FIGURES[0]).weights.argmax(axis=1)
        assert np.abs(last - before).max() < 1e-3
        assert last[:, 2].max() < 0.35
        assert max(last[bones == bone, 2].min() for bone in (0, SKELETON.spine[-1], SKELETON.head)) < 0.03
        heads.append(Trace(clip).joints[-1, SKELETON.head, 0])
    assert min(heads) < -1 and max(heads) > 1
