from collections import Counter

import numpy as np
import pytest
from walks import RUNS, WALKS, posed, skinned

from footfall.sim.people.body import human_skin
from footfall.sim.people.human import human_skeleton
from footfall.sim.people.looks import FIGURES, PALETTES, PARTS, deal


def triangles(skin):
    return np.array([(face[0], *face[k : k + 2]) for face in skin.faces for k in range(1, len(face) - 1)])


def windings(points, corners):
    """The solid angle of triangles (T, 3, 3) from each point, as a share of the sphere: 1 inside and 0 outside."""
    rays = corners[None] - points[:, None, None]
    a, b, c = np.moveaxis(rays / np.linalg.norm(rays, axis=3, keepdims=True), 2, 0)
    halves = np.arctan2((a * np.cross(b, c)).sum(axis=2), 1 + (a * b + b * c + c * a).sum(axis=2))
    return halves.sum(axis=1) / (2 * np.pi)


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.name)
def test_a_figure_is_a_light_mesh_of_the_stated_height_that_faces_outward(figure):
    skin = human_skin(figure)
    assert len(skin.vertices) < 2000
    assert (skin.vertices[:, 2].min(), skin.vertices[:, 2].max()) == pytest.approx((0, human_skeleton().height))
    assert np.allclose(skin.weights.sum(axis=1), 1) and skin.weights.min() >= 0
    assert set(skin.parts) == set(range(len(PARTS)))
    edges = Counter((face[index - 1], corner) for face in skin.faces for index, corner in enumerate(face))
    assert max(edges.values()) == 1  # neighbors agree on which side is out
    fans = skin.vertices[triangles(skin)]
    assert 55 < 1000 * np.linalg.det(fans - (0, 0, 1.58)).sum() / 6 < 85  # litres


@pytest.mark.parametrize("name", ["stand", "0.7 m/s", "1.34 m/s", "up stairs", "sidestep", "3.5 m/s"])
def test_hands_stay_out_of_the_body(name):
    terrain, walk = (WALKS | RUNS)[name]
    for look in {deal(look).figure: look for look in range(20)}.values():
        skin = human_skin(deal(look).figure)
        bones = np.array(human_skeleton().names)[skin.weights.argmax(axis=1)]
        hands, arms = (np.char.find(bones, word) >= 0 for word in ("hand", "arm"))
        rest = triangles(skin)[~(hands | arms)[triangles(skin)].any(axis=1)]
        for points in skinned(posed(walk(terrain, look=look, height=1.75), terrain, np.arange(0, 6, 0.37)), look):
            assert windings(points[hands][::2], points[rest]).max() < 0.5
        assert windings(points[bones == "spine"].mean(axis=0)[None], points[rest]) > 0.9


def test_looks_use_every_figure_and_color_and_few_are_alike():
    looks = [deal(look) for look in range(500)]
    assert {look.figure for look in looks} == set(FIGURES)
    assert [set(names) for names in zip(*(look.colors for look in looks), strict=True)] == [
        set(palette) for palette in PALETTES.values()
    ]
    assert len(set(looks)) > 480
