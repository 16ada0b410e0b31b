"""Each form of bake shows an animal that grazes and then lies."""

import bpy
import numpy as np
import pytest
from casts import add_street
from sets import add_behavior, add_text, simulated

from footfall.scene.animals import cast_animals

DAY = """machine day : behavior {
    parameter importance = 10
    state idle {}
    state grazing { uses legs entry { wait(); play("EAT", loop=True) } }
    state lying { uses legs entry { lie(); play("CHEW", part="head", loop=True) } }
    transition begin : idle -> grazing {}
    transition tire : grazing -> lying { condition { elapsed > 2 } }
    transition wake : lying -> idle { condition { elapsed > 60 } }
}"""


def shown_points(scene, frame):
    """Of all but the street."""
    scene.frame_set(frame)
    points = []
    for one in bpy.context.evaluated_depsgraph_get().object_instances:
        if one.object.type == "MESH" and one.object.name not in ("Street", "Start"):
            own, matrix = np.array([vertex.co for vertex in one.object.data.vertices]), np.array(one.matrix_world)
            points.append(own.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    points = np.concatenate(points)
    return points[points[:, 1] > 3]


@pytest.mark.parametrize("mode", ["KEYFRAMES", "SKINNED", "INSTANCES"])
def test_a_cow_is_baked_grazing_and_lying(scene, mode):
    cast_animals(scene, add_street(count=1, frames=170), "COW")
    add_text(DAY)
    add_behavior("day")
    scene.footfall.bake.mode = mode
    heading = float(simulated().headings[0, 0])
    assert bpy.ops.footfall.bake() == {"FINISHED"}
    grazing, lying = shown_points(scene, 1), shown_points(scene, 170)
    assert grazing[(grazing @ (np.cos(heading), np.sin(heading), 0)).argmax(), 2] < 0.7
    assert lying[:, 2].max() < grazing[:, 2].max() - 0.25
    assert -0.1 < lying[:, 2].min() < 0
