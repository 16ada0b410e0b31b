"""Draws the simulation as simple figures, in a few instanced calls."""

import functools
from collections.abc import Callable, Sequence
from typing import TypeAlias
from weakref import WeakKeyDictionary

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ..scene.promoting.changes import Person
from ..scene.promoting.listing import rows_for
from ..sim.editing.edited import Edited, Troupe
from ..sim.inspection.picking import Bodies
from ..sim.livestock import COW, SHEEP
from .figures import beast, bird, figure, mark, marks, placements
from .shading import shader_of, texture_of

Shape: TypeAlias = Callable[[], tuple[np.ndarray, np.ndarray]]
Placed: TypeAlias = dict[Shape, tuple[gpu.types.GPUTexture, int]]  # with the number of people in each texture

_BEASTS = (SHEEP, COW)
_PEOPLE_A_ROW = 512  # of the texture, which holds three texels for each

_VERTEX = f"""
void main() {{
    ivec2 texel = ivec2(gl_InstanceID % {_PEOPLE_A_ROW} * 3, gl_InstanceID / {_PEOPLE_A_ROW});
    vec4 place = texelFetch(people, texel, 0);
    vec3 color = mix(texelFetch(people, texel + ivec2(1, 0), 0).rgb, vec3(1.0), white);
    vec4 measures = texelFetch(people, texel + ivec2(2, 0), 0);
    vec3 size = measures.xzy;
    vec3 lift = vec3(0.0, 0.0, measures.w * corner.y * corner.y);
    vec2 ahead = vec2(cos(place.w), sin(place.w));
    mat3 turn = mat3(vec3(ahead, 0.0), vec3(-ahead.y, ahead.x, 0.0), vec3(0.0, 0.0, 1.0));
    gl_Position = transform * vec4(place.xyz + turn * (corner * size + lift), 1.0);
    float light = 0.72 + 0.28 * dot(normalize(turn * (normal / size)), vec3(0.36, -0.48, 0.8));
    shade = pow(color * light, vec3(2.2));
}}
"""
_FRAGMENT = "void main() { result = vec4(shade, 1.0); }"

_placed: WeakKeyDictionary[Troupe, tuple[object, Placed]] = WeakKeyDictionary()  # at the time that was drawn last


def draw_preview(troupes: Sequence[Troupe], time: float, heroes: frozenset[Person] = frozenset()) -> None:
    """Draw in metres from the recording's origin. Those who are hero rigs are left out."""
    for troupe in troupes:
        if troupe not in _placed or _placed[troupe][0] != (time, heroes):
            left_out = list(rows_for(troupe.recording, heroes).values()) if heroes else []
            _placed[troupe] = (time, heroes), _people(troupe, time, left_out)
        for shape, rows in _placed[troupe][1].items():
            _draw(shape, *rows)


def draw_some(troupes: Sequence[Troupe], time: float, rows: np.ndarray) -> None:
    for troupe in troupes:
        for shape, placed in _people(troupe, time, np.flatnonzero(~np.isin(troupe.rows, rows))).items():
            _draw(shape, *placed)


def draw_marks(edited: Edited, bodies: Bodies, is_marked: np.ndarray, color: tuple[float, ...]) -> None:
    """`is_marked` is by row."""
    rows = marks(_only(bodies, is_marked[bodies.rows]), edited.simulated.origin, color)
    if len(rows):
        _draw(mark, texture_of(rows, 3 * _PEOPLE_A_ROW), len(rows))


def release() -> None:
    _placed.clear()
    _figure.cache_clear()


def _draw(shape: Shape, texture: gpu.types.GPUTexture, count: int) -> None:
    shader, batch = _figure(shape)
    shader.bind()
    shader.uniform_float("transform", gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix())
    shader.uniform_sampler("people", texture)
    gpu.state.depth_mask_set(True)
    batch.draw_instanced(shader, instance_count=count)
    gpu.state.depth_mask_set(False)


def _people(troupe: Troupe, time: float, left_out: Sequence[int] | np.ndarray) -> Placed:
    """`left_out` are rows of the troupe's Recording."""
    recording, bodies = troupe.recording, troupe.bodies_at(time)
    if len(left_out):
        bodies = _only(bodies, ~np.isin(bodies.rows, left_out))
    flies, is_beast = (
        recording.agents["flies"][bodies.rows],
        np.isin(recording.agents["character"][bodies.rows], _BEASTS),
    )
    kinds = {bird: flies, beast: is_beast, figure: ~flies & ~is_beast}
    shapes = {
        shape: placements(recording, time, shape is bird, _only(bodies, has))
        for shape, has in kinds.items()
        if has.any()
    }
    return {shape: (texture_of(rows, 3 * _PEOPLE_A_ROW), len(rows)) for shape, rows in shapes.items()}


def _only(bodies: Bodies, is_kept: np.ndarray) -> Bodies:
    return bodies if is_kept.all() else Bodies(*(part[is_kept] for part in bodies))


@functools.cache
def _figure(shape: Shape) -> tuple[gpu.types.GPUShader, gpu.types.GPUBatch]:
    between = gpu.types.GPUStageInterfaceInfo("footfall_figure")
    between.flat("VEC3", "shade")
    info = gpu.types.GPUShaderCreateInfo()
    info.sampler(0, "FLOAT_2D", "people")
    info.vertex_in(0, "VEC3", "corner")
    info.vertex_in(1, "VEC3", "normal")
    info.vertex_in(2, "FLOAT", "white")
    shader = shader_of(info, between, _VERTEX, _FRAGMENT)

    triangles, white = shape()
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    corners = {
        "corner": triangles.reshape(-1, 3),
        "normal": np.repeat(normals, 3, axis=0),
        "white": np.repeat(white, 3).astype(np.float32),
    }
    return shader, batch_for_shader(shader, "TRIS", corners)
