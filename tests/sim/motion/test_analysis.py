import dataclasses

import numpy as np
import pytest
from walks import cross, joints_of, level, seconds

from footfall.sim.errors import FootfallError
from footfall.sim.motion.analysis import analyze, build_repertoire
from footfall.sim.motion.clips import human_clips, stand_clip, travel_clip
from footfall.sim.motion.gaits import GAITS
from footfall.sim.motion.human import human_skeleton
from footfall.sim.motion.poses import human_repertoire, pose_agent
from footfall.sim.motion.quaternions import IDENTITY

WALK = GAITS[1]


def walk_with(repertoire, times):
    terrain = level()
    return pose_agent(repertoire, cross(terrain, 0, 0, 4, WALK.speed), terrain.floor().world, 0, times)


@pytest.mark.parametrize("figures", GAITS, ids=lambda figures: figures.name)
def test_analysis_finds_the_figures_that_a_clip_was_drawn_from(figures):
    gait = analyze(human_skeleton(), travel_clip(figures)).gait
    assert gait["speed"] == pytest.approx(figures.speed, rel=0.01)
    assert gait["stride"] == pytest.approx(figures.stride, rel=0.01)
    assert gait["duty"] == pytest.approx(figures.footwork.duty, abs=0.03)
    assert gait["width"] == pytest.approx(figures.footwork.width, abs=0.002)


def test_a_clip_in_place_and_with_flipped_signs_gives_the_same_loop():
    clip = travel_clip(WALK)
    shifts = clip.shifts - np.outer(np.arange(len(clip.shifts)) / clip.rate, (WALK.speed, 0, 0))
    signs = np.random.default_rng(0).choice([-1, 1], (*clip.rotations.shape[:2], 1))
    other = dataclasses.replace(clip, shifts=shifts, rotations=clip.rotations * signs)
    first, second = (analyze(human_skeleton(), one) for one in (clip, other))
    assert np.allclose(first.rotations, second.rotations, atol=1e-3)
    assert np.allclose(first.shifts, second.shifts, atol=1e-3)
    assert np.allclose(first.rotations[0], first.rotations[-1])


def test_a_30_fps_clip_keeps_its_cadence_at_23_976():
    repertoire = build_repertoire(human_skeleton(), [travel_clip(WALK, rate=30), stand_clip()])
    assert repertoire.gaits["seconds"][1] == pytest.approx(WALK.stride / WALK.speed, rel=0.01)
    times = np.arange(90) * 1.001 / 24
    ankle = joints_of(walk_with(repertoire, times))[:, human_skeleton().legs[0].foot]
    planted = np.unique(ankle[1:, 0][np.linalg.norm(np.diff(ankle, axis=0), axis=1) < 1e-5].round(3))
    assert np.diff(planted) == pytest.approx(WALK.stride, rel=0.04)


def test_names_axes_and_twist_bones_make_no_difference():
    """The same body with nameless bones, other axes, and one more bone between the pelvis and all the rest."""
    human = human_skeleton()
    moved = np.array([0, *range(2, len(human.names) + 1)])
    source = [0, *range(len(human.names))]
    skeleton = dataclasses.replace(
        human,
        names=("",) * len(source),
        parents=(-1, 0, *(parent + 1 for parent in human.parents[1:])),
        joints=human.joints[source],
        ends=human.ends[source],
        axes=human.axes[source][:, :, [1, 2, 0]],
        legs=tuple(leg._replace(**{bone: moved[getattr(leg, bone)] for bone in leg._fields[:4]}) for leg in human.legs),
        head=moved[human.head],
    )
    clips = [
        dataclasses.replace(clip, rotations=np.insert(clip.rotations, 1, IDENTITY, axis=1)) for clip in human_clips()
    ]
    ours, theirs = (walk_with(one, seconds(4)) for one in (human_repertoire(), build_repertoire(skeleton, clips)))
    assert np.allclose(theirs.rotations[:, moved], ours.rotations, atol=1e-4)


def test_a_clip_with_no_whole_stride_is_named():
    clip = travel_clip(WALK)
    short = dataclasses.replace(clip, name="Stub", rotations=clip.rotations[:80], shifts=clip.shifts[:80])
    with pytest.raises(FootfallError, match='"Stub" holds no whole stride'):
        analyze(human_skeleton(), short)


def test_a_character_needs_a_stand_and_a_walk():
    for clips in ([], [stand_clip()], [travel_clip(WALK)]):
        with pytest.raises(FootfallError, match="one clip in which it stands"):
            build_repertoire(human_skeleton(), clips)
