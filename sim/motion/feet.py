"""A foot at any time, from its steps: locked on the heel, the sole, the ball and the tip in turn, then swinging."""

import numpy as np

from ..jit import Row, Rows, helper, inlined, kernel
from ..rigs.algebra import Vector, ease, read, swivel
from ..rigs.legs import FOOT, MOST_FLEX, UNFLEXED
from ..scalars import clamp
from .repertoire import DONE, PUSH, SECTION, SETTLE, SWING
from .steps import HOP_KNOTS

LOADED = 0.25  # share of the swing at each end in which the leg must reach its foot
FLAT = 0.15  # share of the push and of the settle in which no added pitch lifts a sole off its tread
EARLY = 0.66  # the stage at which a heel that rises early is farthest ahead of its gait
UP_LIFT = 0.25  # m: the most of its gait's lift that a climbing foot keeps, or a runner's heel would meet the hip
# On a stair a foot goes up and then forward, or forward and then down. Shares of the swing:
UP_RISEN, UP_SETS_OFF, DOWN_SINKS, DOWN_ARRIVED = 0.66, 0.13, 0.15, 0.9


def place_feet(steps: tuple[Rows, Rows], curves: Rows, legs: Rows, moments: Rows) -> Rows:
    """(T, 2) FOOT in the space of the body at each moment."""
    feet = np.zeros((len(moments), 2), FOOT)
    _place(*steps, curves, legs, moments, feet)
    return feet


@kernel
def _place(left: Rows, right: Rows, curves: Rows, legs: Rows, moments: Rows, feet: Rows) -> None:
    for side in range(len(legs)):
        _place_foot(right if side else left, curves, legs[side], moments, feet[:, side])


@helper
def _place_foot(steps: Rows, curves: Rows, leg: Row, moments: Rows, feet: Rows) -> None:
    index = 0
    for frame in range(len(moments)):
        moment, foot = moments[frame], feet[frame]
        while index > 0 and steps[index].push > moment.time:
            index -= 1
        while index + 1 < len(steps) and steps[index + 1].push <= moment.time:
            index += 1
        stage = _stage(steps[index], moment.time)
        pose_foot(steps[max(index - 1, 0)], steps[index], curves, leg, stage, foot)
        foot.x, foot.y = swivel(foot.x - moment.x, foot.y - moment.y, -moment.facing)
        foot.z -= moment.support
        foot.yaw -= moment.facing


@inlined
def _stage(step: Row, time: float) -> float:
    if time >= step.done or step.done <= step.push:
        return DONE
    if time >= step.settle:
        return SETTLE + (time - step.settle) / (step.done - step.settle)
    if time >= step.swing:
        return SWING + (time - step.swing) / (step.settle - step.swing)
    return (time - step.push) / (step.swing - step.push)


@inlined
def pose_foot(last: Row, step: Row, curves: Rows, leg: Row, stage: float, foot: Row) -> None:
    """Set a FOOT, in the floor's space, at a stage of the step that follows `last`."""
    pitch, progress, lift = gait_curve(curves, step.mix, stage)
    pitch = (1 - step.damping) * pitch + added_pitch(step, stage)
    foot.strain = step.strain * (ease(stage, EARLY, SWING) - ease(stage, SETTLE, DONE))
    if SWING < stage < SETTLE:
        _swing(last, step, stage - SWING, (pitch, progress, (1 - step.damping) * lift), foot)
        return
    held = last if stage <= SWING else step
    foot.x, foot.y, foot.z = rolled(held, leg, pitch)
    foot.yaw, foot.pitch, foot.bank = held.yaw, held.slope + pitch, held.bank
    foot.flex, foot.ground, foot.load = clamp(-pitch, 0.0, MOST_FLEX), held.z, 1.0


@inlined
def added_pitch(step: Row, stage: float) -> float:
    handover = ease(stage, SWING + LOADED, SETTLE)
    leaving, landing = ease(stage, PUSH + FLAT, SWING + LOADED) - handover, handover - ease(stage, SETTLE, DONE - FLAT)
    early = ease(stage, PUSH + FLAT, EARLY) - ease(stage, EARLY, SWING + LOADED / 2)
    tiptoe = step.last_tiptoe + ease(stage, SWING, SETTLE) * (step.tiptoe - step.last_tiptoe)
    return step.leaving_pitch * leaving + step.landing_pitch * landing + step.early_pitch * early + tiptoe


@inlined
def gait_curve(curves: Rows, mix: float, stage: float) -> Vector:
    """The pitch, progress and lift of a mix of gaits."""
    gait, sample = min(int(mix), len(curves) - 2), min(int(stage * SECTION), curves.shape[1] - 2)
    faster, later = mix - gait, stage * SECTION - sample
    pitch = progress = lift = 0.0
    for row in range(2):
        for column in range(2):
            point = curves[gait + row, sample + column]
            weight = (faster if row else 1 - faster) * (later if column else 1 - later)
            pitch += weight * point.pitch
            progress += weight * point.progress
            lift += weight * point.lift
    return pitch, progress, lift


@helper
def rolled(step: Row, leg: Row, pitch: float) -> Vector:
    """The ankle of a foot that is pitched on a footprint, with the part that touches held still."""
    if pitch >= 0:
        ahead, up = swivel(-leg.heel, leg.ankle_height, pitch)
        ahead += leg.heel
    elif step.overhang > 0:
        ahead, up = swivel(step.overhang - leg.ball, leg.ankle_height, pitch)
        ahead += leg.ball - step.overhang
    else:
        ball_ahead, ball_up = swivel(leg.ball - leg.tip, leg.ball_height, min(pitch + MOST_FLEX, 0.0))
        ahead, up = swivel(-leg.ball, leg.ankle_height - leg.ball_height, pitch)
        ahead, up = ahead + ball_ahead + leg.tip, up + ball_up
    aside = 0.0
    if step.slope != 0 or step.bank != 0:
        ahead, up = swivel(ahead, up, step.slope)
        aside, up = swivel(0.0, up, step.bank)
    x, y = swivel(ahead, aside, step.yaw)
    return step.x + x, step.y + y, step.z + up


@inlined
def _swing(last: Row, step: Row, swing: float, curve: Vector, foot: Row) -> None:
    pitch, progress, lift = curve
    turned, risen = ease(swing, 0.0, 1.0), progress
    if step.stair > 0:
        lift /= 1 + step.stair * abs(lift) / UP_LIFT
        risen += step.stair * (ease(swing, 0.0, UP_RISEN) - progress)
        progress += step.stair * (ease(swing, UP_SETS_OFF * (1 + step.high), 1.0) - progress)
    elif step.stair < 0:
        risen -= step.stair * (ease(swing, DOWN_SINKS, 1.0) - progress)
        progress -= step.stair * (ease(swing, 0.0, DOWN_ARRIVED) - progress)
    bow = 4 * (progress * (1 - progress) * (1 - step.high) + turned * (1 - turned) * step.high)
    foot.x = step.from_x + progress * (step.to_x - step.from_x) + bow * step.bow_x
    foot.y = step.from_y + progress * (step.to_y - step.from_y) + bow * step.bow_y
    foot.z = step.from_z + progress * (step.to_z - step.from_z) + (risen - progress) * (step.z - last.z)
    foot.z += lift * (1 + abs(step.slope) / 2) + read(step.hop, swing * (HOP_KNOTS - 1))
    foot.yaw = last.yaw + turned * (step.yaw - last.yaw)
    foot.pitch = last.slope + turned * (step.slope - last.slope) + pitch
    foot.bank = last.bank + turned * (step.bank - last.bank)
    foot.flex = clamp(-pitch, 0.0, MOST_FLEX) * (1 - ease(swing, 0.0, UNFLEXED) + ease(swing, 1 - LOADED, 1.0))
    foot.ground = last.z + turned * (step.z - last.z)
    foot.load = 1 - ease(swing, 0.0, LOADED) + ease(swing, 1 - 2 * LOADED, 1 - LOADED / 2)
