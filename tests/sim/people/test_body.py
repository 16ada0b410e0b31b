from collections import Counter

import numpy as np
import pytest
from walks import RUNS, WALKS, skinned

from footfall.sim.characters import Character
from footfall.sim.people.body import human_skin
from footfall.sim.people.human import figure_skeleton, human_skeleton
from footfall.sim.people.looks import FIGURES, PARTS
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import ACROSS, IDENTITY, about, rotate
from footfall.sim.rigs.skeleton import BLINK, HIP_HEIGHT

NAMES = human_skeleton().names
everyone = pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.name)


def triangles(skin):
    """Their corners, and their parts' names."""
    fans = [(face[0], *face[k : k + 2], part) for face, part in zip(skin.faces, skin.parts, strict=True)
            for k in range(1, len(face) - 1)]  # fmt: skip
    return np.array(fans)[:, :3], np.array(PARTS)[np.array(fans)[:, 3]]


def bent(figure, degrees):
    """The vertices, with some bones turned about the axis across the body."""
    skeleton, skin = figure_skeleton(figure), human_skin(figure)
    rotations = np.tile(IDENTITY, (1, len(NAMES), 1))
    for name, angle in degrees.items():
        rotations[0, NAMES.index(name)] = about(ACROSS, np.radians(angle))
    joints, turns = forward_kinematics(skeleton, rotations, np.zeros((1, 3)))
    vertices, bones = np.nonzero(skin.weights)
    moved = joints[0, bones] + rotate(turns[0, bones], skin.vertices[vertices] - skeleton.joints[bones])
    points = np.zeros_like(skin.vertices)
    np.add.at(points, vertices, skin.weights[vertices, bones, None] * moved)
    return points


def first_hits(corners, places, axis=0):
    """The triangle (T, 3, 3) that a ray down an axis meets first at each of `places` on the other two, or -1."""
    flat = np.delete(corners, axis, axis=2)
    near = np.flatnonzero(((flat.max(axis=1) > places.min(axis=0)) & (flat.min(axis=1) < places.max(axis=0))).all(1))
    rays = flat[near] - places[:, None, None]
    after, last = np.roll(rays, -1, axis=2), np.roll(rays, -2, axis=2)
    areas = after[..., 0] * last[..., 1] - after[..., 1] * last[..., 0]
    inside = (areas > 0).all(axis=2) | (areas < 0).all(axis=2)
    depths = (areas * corners[near, :, axis]).sum(axis=2) / np.where(inside, areas.sum(axis=2), 1)
    return np.where(inside.any(axis=1), near[np.where(inside, depths, -np.inf).argmax(axis=1)], -1)


def windings(points, corners):
    """The solid angle of triangles (T, 3, 3) from each point, as a share of the sphere: 1 inside and 0 outside."""
    rays = corners[None] - points[:, None, None]
    a, b, c = np.moveaxis(rays / np.linalg.norm(rays, axis=3, keepdims=True), 2, 0)
    halves = np.arctan2((a * np.cross(b, c)).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    return halves.sum(axis=1) / (2 * np.pi)


def lattice(middle, half_sizes, count):
    steps = np.linspace(-1, 1, count) + 1e-3
    return middle + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * half_sizes


@everyone
def test_a_figure_is_a_light_mesh_of_the_stated_height_that_uses_every_part_and_bone(figure):
    skin, skeleton = human_skin(figure), figure_skeleton(figure)
    assert len(skin.vertices) < 4800
    assert (skin.vertices[:, 2].min(), skin.vertices[:, 2].max()) == pytest.approx((0, skeleton.height), abs=0.003)
    assert np.allclose(skin.weights.sum(axis=1), 1) and skin.weights.min() >= 0
    assert np.count_nonzero(skin.weights, axis=1).max() <= 4 and skin.weights.any(axis=0).all()
    assert set(skin.parts) == set(range(len(PARTS)))


@everyone
def test_no_back_of_a_face_shows_from_outside(figure):
    skin = human_skin(figure)
    edges = Counter((face[index - 1], corner) for face in skin.faces for index, corner in enumerate(face))
    assert max(edges.values()) == 1  # neighbors agree on which side is out
    for turn in ((1, 1, 1), (-1, -1, 1)):
        corners = (skin.vertices * turn)[triangles(skin)[0]]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        places = (lattice((0, z), (0.2, 0.05), 9) for z in np.arange(0.05, 1.8, 0.11))
        hits = np.concatenate([first_hits(corners, band) for band in places if band[:, 1].min() < 1.7])
        assert (hits >= 0).sum() > 500
        assert np.mean(normals[hits[hits >= 0], 0] < 0) < 0.004


@everyone
def test_a_skeleton_states_the_soles_the_mouth_and_the_bulk_of_its_skin(figure):
    skin, skeleton = human_skin(figure), figure_skeleton(figure)
    assert skeleton.names == NAMES
    leg, (corners, parts) = skeleton.legs[0], triangles(skin)
    assert skeleton.joints[leg.thigh, 2] == pytest.approx(HIP_HEIGHT)
    sole = skin.vertices[(skin.vertices[:, 2] < 1e-9) & (skin.vertices[:, 1] > 0)] - skeleton.joints[leg.foot]
    assert (sole[:, 0].min(), sole[:, 0].max(), np.ptp(sole[:, 1])) == pytest.approx(leg[-3:], abs=0.002)
    lips = skin.vertices[corners[parts == "lips"].ravel()]
    assert np.linalg.norm(lips[lips[:, 0].argmax()] - skeleton.mouth) < 0.01
    for bone in (0, *skeleton.spine[:2], leg.thigh, skeleton.arms[0].fore):
        flesh, (low, high) = skin.vertices[skin.weights[:, bone] > 0.7, :2], skeleton.bulk[bone, :, :2]
        assert np.abs([flesh[:, 0].min() - low[0], *(flesh.max(axis=0) - high)]).max() < 0.05, NAMES[bone]


def test_the_first_figure_has_the_joints_of_the_reference_human():
    assert figure_skeleton(FIGURES[0]).joints == pytest.approx(human_skeleton().joints)


@everyone
def test_eyes_show_until_the_lids_shut(figure):
    skeleton, skin = figure_skeleton(figure), human_skin(figure)
    corners, parts = triangles(skin)
    of_eye = skin.weights[corners[:, 0]][:, skeleton.eyes].any(axis=1)
    places = lattice(skeleton.joints[skeleton.eyes[0], 1:], (0.025, 0.025), 30)
    opened, shut = (first_hits(bent(figure, {"lids": turn})[corners], places) for turn in (0, np.degrees(BLINK)))
    assert set(parts[opened[of_eye[opened]]]) == {"white", "iris", "dark"}
    assert not of_eye[shut].any()


@pytest.mark.parametrize("figure", [figure for figure in FIGURES if figure.bottom.skirt], ids=lambda one: one.name)
@pytest.mark.parametrize(
    "pose",
    [(-28, 5, 18, 35), (-30, 60, 5, 10), (-62, 80, 10, 0), (-88, 90, -88, 90)],
    ids=["stride", "swing", "stair", "seated"],
)
def test_knees_stay_under_a_skirt(figure, pose):
    corners, parts = triangles(human_skin(figure))
    points = bent(figure, dict(zip(("thigh.L", "shin.L", "thigh.R", "shin.R"), pose, strict=True)))
    rest, legs = human_skin(figure).vertices, np.unique(corners[parts == "skin"])
    knees = legs[(rest[legs, 2] > figure.bottom.hem + 0.04) & (rest[legs, 2] < 0.6) & (rest[legs, 0] > 0.01)]
    assert len(knees) > 10
    of_leg = (parts == "skin") & (rest[corners, 2].max(axis=1) < 0.6)
    for axis in (0, 2):  # from ahead, and from above
        assert not of_leg[first_hits(points[corners], np.delete(points[knees], axis, 1) + 1e-5, axis)].any()


@everyone
def test_hands_stay_out_of_the_body(figure):
    skin, character = human_skin(figure), Character(figure.name, figure_skeleton(figure))
    bones, corners = (
        np.array([name.partition(".")[0] for name in NAMES])[skin.weights.argmax(axis=1)],
        triangles(skin)[0],
    )
    hands = np.flatnonzero(np.isin(bones, ("hand", "thumb", "fingertips")))[::23]
    body = corners[np.isin(bones, ("hips", "spine", "ribs", "chest", "thigh"))[corners].all(axis=1)]
    for name in ("stand", "1.34 m/s", "up stairs", "3.5 m/s"):
        terrain, walk = (WALKS | RUNS)[name]
        recording = walk(terrain, look=3, height=figure.height)
        poses = pose_agent(character, recording, terrain.floor().world, 0, np.arange(2, 3.2, 0.31))
        for points in skinned(poses, figure):
            assert windings(points[hands], points[body]).max() < 0.5, name
    assert windings(points[bones == "spine"].mean(axis=0)[None], points[body]) > 0.8
