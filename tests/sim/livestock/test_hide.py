"""The meshes of the sheep and the cow, and the patches that are cut into them."""

from collections import Counter

import numpy as np
import pytest

from footfall.sim.clips.feeding import jaw_of
from footfall.sim.creatures import CREATURES
from footfall.sim.livestock import COW, SHEEP
from footfall.sim.livestock.markings import Marking, mark
from footfall.sim.people.loft import Loft
from footfall.sim.rigs.paws import tail_of

PIECES = {f"{CREATURES[key].name} {piece.name}": piece for key in (SHEEP, COW) for piece in CREATURES[key].pieces}


def triangles_of(skin, faces):
    return skin.vertices[[(face[0], *face[index : index + 2]) for face in faces for index in range(1, len(face) - 1)]]


@pytest.mark.parametrize("name", PIECES)
def test_a_mesh_is_light_and_closed_and_faces_outward_and_has_all_its_parts(name):
    skin = PIECES[name].skin()
    edges = Counter(edge for face in skin.faces for edge in zip(face, np.roll(face, -1).tolist(), strict=True))
    assert len(skin.vertices) < 4000
    assert all(count == 1 and edges[end, start] == 1 for (start, end), count in edges.items())
    assert np.linalg.det(triangles_of(skin, skin.faces)).sum() > 0
    assert set(skin.parts) == set(range(len(PIECES[name].parts)))
    assert skin.weights.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("key", [SHEEP, COW])
def test_every_bone_moves_flesh_and_the_neck_is_long_enough_to_graze(key):
    skeleton, skin = CREATURES[key].skeleton(), CREATURES[key].pieces[0].skin()
    neck = np.vstack([skeleton.joints[[*skeleton.neck, skeleton.head]], skeleton.mouth])
    assert skin.weights.max(axis=0).min() >= 0.5
    assert np.linalg.norm(np.diff(neck, axis=0), axis=1).sum() > 1.1 * neck[0, 2]
    assert [skeleton.names[bone] for bone in (*jaw_of(skeleton), tail_of(skeleton)[0])] == ["Jaw", "Tail1"]


@pytest.mark.parametrize("key", CREATURES)
def test_coats_are_dealt_by_their_weights_and_color_every_part(key):
    creature = CREATURES[key]
    dealt, total = Counter(map(creature.coat_of, range(3000))), sum(weight for weight, _ in creature.coats.values())
    for coat, (weight, _) in creature.coats.items():
        assert dealt[coat] / 3000 == pytest.approx(weight / total, abs=0.03)
        assert set(creature.colors_of(coat)) == {part for piece in creature.pieces for part in piece.parts}


def test_a_round_marking_has_the_area_of_its_circle():
    loft, steps = Loft(("Bone",), ("plain", "spot")), np.linspace(-1, 1, 21)
    loft.sheet(np.stack(np.meshgrid(steps, steps, 0), axis=-1)[:, :, 0], lambda _: {"Bone": 1}, "plain", wrap=False)
    mark(loft, Marking(lambda points: 0.63 - np.linalg.norm(points, axis=1), {"plain": "spot"}))
    skin, areas = loft.skin(), []
    for part in range(2):
        corners = triangles_of(skin, [face for face, own in zip(skin.faces, skin.parts, strict=True) if own == part])
        areas.append(np.abs(np.linalg.det(np.diff(corners[..., :2], axis=1))).sum() / 2)
    assert sum(areas) == pytest.approx(4)
    assert areas[1] == pytest.approx(np.pi * 0.63**2, rel=0.02)
