"""A character's parts as meshes at rest, with the bones that move each vertex."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...sim.casting.girth import girth_offsets
from ...sim.casting.outfits import BUILD_STEP
from ...sim.instancing.skinning import Bound
from ...sim.rigs.skeleton import Skeleton
from ..export.binding import Binding
from ..export.meshes import ranked
from ..read.geometry import placed
from ..read.skin import coordinates
from ..read.stage import new_stage
from ..write.models import Model
from ..write.rig import TO_ARMATURE

MESHED = ("MESH", "CURVE", "SURFACE", "FONT")  # the types of object that give a mesh


class RestPart(NamedTuple):
    mesh: int  # its key in the Staging. It is in the part's own space
    place: np.ndarray  # (4, 4): from there to character space
    bound: Bound


@contextmanager
def stand_in(model: Model, build: int) -> Iterator[tuple[bpy.types.Object, dict[int, bpy.types.Object]]]:
    """The armature and all parts of one who is only there to be read or copied."""
    rig = model.add_rig("Footfall Stand-In")
    things = model.add_parts(rig, rig.name, build, range(len(model.parts)))
    yield rig, things
    model.staging.templates += model.staging.people.pop()


def read_rest(model: Model, rig: bpy.types.Object, things: dict[int, bpy.types.Object]) -> dict[int, RestPart]:
    """Of those that render and have faces, with the modifiers that are on in the viewport."""
    staging, skeleton, parts = model.staging, model.character.skeleton, {}
    with new_stage() as (stage, _):
        for thing in (rig, *things.values()):
            stage.collection.objects.link(thing)
        stage.view_layers[0].update()
        depsgraph = stage.view_layers[0].depsgraph
        binding = Binding(rig, depsgraph, {name: bone + 1 for bone, name in enumerate(skeleton.names)})
        for index, thing in things.items():
            if thing.hide_render or thing.type not in MESHED:
                continue
            evaluated = thing.evaluated_get(depsgraph)
            mesh = bpy.data.meshes.new_from_object(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph)
            staging.keep(mesh, f"Footfall {model.character.name[:20]} {model.parts[index].name[:20]} Rest")
            if mesh.polygons:
                parts[index] = _rest_part(skeleton, binding, thing, mesh, np.array(evaluated.matrix_world))
    return parts


def _rest_part(
    skeleton: Skeleton, binding: Binding, thing: bpy.types.Object, mesh: bpy.types.Mesh, in_armature: np.ndarray
) -> RestPart:
    place, held = (
        np.array(Matrix(TO_ARMATURE.T).to_4x4()) @ in_armature,
        binding.weights(thing, mesh, in_armature, True),
    )
    points, (bones, weights) = placed(coordinates(mesh.vertices), place), ranked(held, len(mesh.vertices))
    on_bones = type(held)(*(column[held.bones > 0] for column in held))
    swells = BUILD_STEP * girth_offsets(skeleton, points, on_bones._replace(bones=on_bones.bones - 1))
    bones = np.where(weights > 0, bones - 1, bones[:, :1] - 1) % (len(skeleton.names) + 1)
    return RestPart(mesh.session_uid, place, Bound(points, swells, bones, weights))
