"""The form that each person is baked in. It is the same for the whole shot, and in any slice of it."""

import numpy as np

from ...sim.bake_settings import AUTOMATIC, INSTANCES, KEYFRAMES, SKINNED, BakeSettings
from ...sim.errors import FootfallError
from ...sim.instancing.sizes import largest_sizes
from ...sim.progress import Progress, Work
from ..read.cameras import camera_gap, shot_cuts
from ..read.lenses import read_view
from ..read.stage import new_stage
from ..write.company import Company

LOOKS = 6  # a second, at the camera
LOOKS_AT_ONCE = 24


def forms_of(company: Company, settings: BakeSettings) -> Work[np.ndarray]:
    """(A,) the mode that each of a company is baked in."""
    if settings.mode != AUTOMATIC:
        return np.full(len(company), settings.mode, object)
    moments, sizes = _moments(company), np.zeros(len(company))
    for start in range(0, len(moments), LOOKS_AT_ONCE):
        yield Progress(start / len(moments), "Looking through the camera")
        frames = moments[start : start + LOOKS_AT_ONCE]
        seen = largest_sizes(
            company.recording, company.lives.rows, company.times(frames), _views(company, frames), 1 / LOOKS
        )
        sizes = np.maximum(sizes, seen)
    return np.select([sizes >= settings.rig_size, sizes >= settings.skin_size], [KEYFRAMES, SKINNED], INSTANCES).astype(
        object
    )


def _moments(company: Company) -> np.ndarray:
    """Frames, with those on each side of every cut."""
    if gap := camera_gap(company.scene):
        raise FootfallError(gap)
    (start, end), cuts = company.whole.span, [frame for frame, _ in shot_cuts(company.scene)]
    even = range(start, end, max(round(company.rate / LOOKS), 1))
    return np.unique(np.clip([*even, end, *cuts, *(frame - 1 for frame in cuts)], start, end))


def _views(company: Company, frames: np.ndarray) -> list[tuple[np.ndarray, bool]]:
    """On each frame the camera's view, as `read_view` gives it, and whether it sees all round."""
    scene, views = company.scene, []
    cuts = shot_cuts(scene)
    with new_stage() as (stage, _):
        stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
        for camera in {camera for _, camera in cuts}:
            stage.collection.objects.link(camera)
        stage.frame_set(scene.frame_current)
        for frame in frames.tolist():
            stage.frame_current = frame
            stage.view_layers[0].depsgraph.update()
            camera = next((camera for start, camera in reversed(cuts) if start <= frame), cuts[0][1])
            camera = camera.evaluated_get(stage.view_layers[0].depsgraph)
            matrix = np.array(camera.matrix_world)
            matrix[:3, 3] *= company.unit
            views.append((read_view(scene, camera, matrix, company.unit), camera.data.type not in ("PERSP", "ORTHO")))
    return views
