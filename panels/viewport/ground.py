"""The floor's surface. Its triangles go to the graphics card once, and a view only sends a color for each cell."""

import functools
from typing import TYPE_CHECKING

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader

from ...sim.survey.palette import CLEARANCE_RAMP, DROPPED, RED, ROOMY
from ..shading import shader_of, texture_of

if TYPE_CHECKING:
    from ...scene.workbench.bench import Bench, Drawing
    from ...sim.floor import Piece
    from ...sim.survey.views import View

_ROW = 2048  # texels
_FARTHEST = 1e9  # m, in place of no limit

_VERTEX = f"""
void main() {{
    gl_Position = transform * vec4(corner, 1.0);
    place = corner;
    int number = int(cell);
    about = texelFetch(cells, ivec2(number % {_ROW}, number / {_ROW}), 0);
}}
"""
# `limits` has the lowest and the greatest height, the opacity and the body's radius. `about` is a cell's texel.
# Dropped islands, which are not opaque, are hatched.
_PAINT = """
void main() {
    if (place.z < limits.x || place.z > limits.y || about.a == 0.0) discard;
    if (about.a < 1.0 && mod(gl_FragCoord.x + gl_FragCoord.y, 9.0) > 2.5) discard;
    result = vec4(pow(about.rgb, vec3(2.2)), about.a * limits.z);
}
"""
# As `near_walls` does, each pixel walks through the portals that face it and are nearer than any wall found so far.
_CLEARANCE = f"""
vec4 edge_row(int row) {{ return texelFetch(edges, ivec2(row % {_ROW}, row / {_ROW}), 0); }}

float wall_distance() {{
    ivec2 waiting[12];
    waiting[0] = ivec2(about.xy);
    int count = 1;
    float nearest = {ROOMY};
    for (int visits = 0; visits < 48 && count > 0; visits++) {{
        ivec2 span = waiting[--count];
        for (int edge = span.x; edge < span.y; edge++) {{
            vec4 ends = edge_row(2 * edge);
            vec2 run = ends.zw - ends.xy, offset = place.xy - ends.xy;
            nearest = min(nearest, length(offset));
            if (visits > 0 && run.x * offset.y <= run.y * offset.x) continue;
            float away = length(offset - run * clamp(dot(offset, run) / max(dot(run, run), 1e-12), 0.0, 1.0));
            if (away >= min(nearest, length(offset - run))) continue;
            ivec2 beyond = ivec2(edge_row(2 * edge + 1).xy);
            if (beyond.y == 0) nearest = away;
            else if (count < 12) waiting[count++] = beyond;
        }}
    }}
    return nearest;
}}

void main() {{
    float room = wall_distance(), blur = max(fwidth(room), 1e-6);
    if (place.z < limits.x || place.z > limits.y || about.y == 0.0) discard;
    float share = 2.0 * (room - limits.w) / ({ROOMY} - limits.w);
    vec3 color = mix(vec3{CLEARANCE_RAMP[0]}, vec3{CLEARANCE_RAMP[1]}, clamp(share, 0.0, 1.0));
    color = mix(color, vec3{CLEARANCE_RAMP[2]}, clamp(share - 1.0, 0.0, 1.0));
    float contour = 1.0 - smoothstep(0.0, 1.2 * blur, abs(room - 0.5 * round(2.0 * room)));
    color *= 1.0 - 0.3 * contour * float(room < {ROOMY} - 0.25 && blur < 0.1);
    color = mix(vec3{RED}, color, smoothstep(-blur, blur, 2.0 * (room - limits.w)));
    result = vec4(pow(color, vec3(2.2)), limits.z);
}}
"""


def draw_view(drawing: "Drawing", view: "View", heights: tuple[float, float], opacity: float, dropped: float) -> None:
    """`heights` are in piece space, and `dropped` is how strongly dropped islands show beside the rest."""
    _draw(drawing, _shader(_PAINT), {"cells": _colors(drawing, view, dropped)}, (*heights, opacity, 0))


def draw_clearance(bench: "Bench", heights: tuple[float, float], opacity: float) -> None:
    _draw(bench, _shader(_CLEARANCE), _walls(bench), (*heights, opacity, bench.floor.planner.radius))


def release() -> None:
    for cached in (_batch, _patch, _colors, _walls, _shader):
        cached.cache_clear()


def _draw(drawing: "Drawing", shader: gpu.types.GPUShader, textures: dict, limits: tuple[float, ...]) -> None:
    shader.bind()
    shader.uniform_float("transform", gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix())
    shader.uniform_float("limits", np.clip(limits, -_FARTHEST, _FARTHEST).tolist())
    for name, texture in textures.items():
        shader.uniform_sampler(name, texture)
    _batch(drawing.still.floor.whole).draw(shader)
    if patch := _patch(drawing):
        patch.draw(shader)


@functools.lru_cache(maxsize=2)
def _batch(whole: "Piece") -> gpu.types.GPUBatch:
    from ...sim.survey.chart import outline_of  # a Drawing has made it already

    outline = outline_of(whole)
    return _batch_of(outline.triangles, outline.cells)


@functools.lru_cache(maxsize=1)
def _patch(drawing: "Drawing") -> gpu.types.GPUBatch | None:
    """Each triangle has a texel of its own, after those of the still cells."""
    if not (patch := drawing.chart.patch) or not len(patch.cells):
        return None
    return _batch_of(patch.triangles, len(drawing.chart.numbers) + np.arange(len(patch.cells)))


def _batch_of(triangles: np.ndarray, texels: np.ndarray) -> gpu.types.GPUBatch:
    order = np.argsort(triangles[:, 0, 2])  # an isolated storey is drawn with no depth, so its tops go last
    corners = np.ascontiguousarray(triangles[order].reshape(-1, 3), np.float32)
    cells = texels[order].repeat(3).astype(np.float32)
    return batch_for_shader(_shader(_PAINT), "TRIS", {"corner": corners, "cell": cells})


def _texel_cells(drawing: "Drawing") -> np.ndarray:
    """The floor's cell for each texel; -1 where it is dropped, and -2 where it is gone."""
    chart = drawing.chart
    return np.r_[chart.numbers, chart.patch.cells] if chart.patch else chart.numbers


@functools.lru_cache(maxsize=2)
def _colors(drawing: "Drawing", view: "View", dropped: float) -> gpu.types.GPUTexture:
    colors = np.r_[np.c_[view.colors, np.ones(len(view.colors))], [(*DROPPED, 0), (*DROPPED, dropped)]]
    return texture_of(colors[_texel_cells(drawing)], _ROW)


@functools.lru_cache(maxsize=2)
def _walls(bench: "Bench") -> dict[str, gpu.types.GPUTexture]:
    cells, edges = bench.wall_tables()
    return {
        "cells": texture_of(np.r_[cells, np.zeros((2, 4))][_texel_cells(bench)], _ROW),
        "edges": texture_of(edges, _ROW),
    }


@functools.cache
def _shader(fragment: str) -> gpu.types.GPUShader:
    between = gpu.types.GPUStageInterfaceInfo("footfall_ground")
    between.smooth("VEC3", "place")
    between.flat("VEC4", "about")
    info = gpu.types.GPUShaderCreateInfo()
    info.push_constant("VEC4", "limits")
    info.sampler(0, "FLOAT_2D", "cells")
    if fragment is _CLEARANCE:
        info.sampler(1, "FLOAT_2D", "edges")
    info.vertex_in(0, "VEC3", "corner")
    info.vertex_in(1, "FLOAT", "cell")
    return shader_of(info, between, _VERTEX, fragment)
