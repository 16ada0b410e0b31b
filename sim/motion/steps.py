"""A step: one foot's move from its last footprint to the next."""

import numpy as np

HOP_KNOTS = 17

STEP = np.dtype(
    [
        ("push", float),  # s: the heel may start to rise
        ("swing", float),  # the foot leaves the ground
        ("settle", float),  # it lands
        ("done", float),  # it lies flat
        *[(axis, float) for axis in "xyz"],  # m: the footprint, as the ground under the ankle
        ("yaw", float),  # radians
        ("slope", float),  # radians, toes up, about the banked sole's own axis
        ("bank", float),  # radians, left side up
        ("asked_x", float),  # m: where the body wanted it, before the ground had its say
        ("asked_y", float),
        ("lowest", float),  # m: the heights between which the foot gets with ease from its last footprint
        ("highest", float),  # they count only where this one is the greater
        ("mix", float),  # of gaits
        ("high", float),  # 1 for a step up that is high for the leg
        ("trail", float),  # m that the body is past the last footprint as the foot leaves it
        ("bow_x", float),  # m: the swing's detour round the other foot
        ("bow_y", float),
        ("stair", float),  # 1 up a stair, -1 down one, 0 on even ground; this and the rest come from `shape_swings`
        ("strain", float),  # 1 for a step to another level, on a stair or on a slope
        ("overhang", float),  # m that the ball is past a tread's edge, on which the foot then rolls
        ("damping", float),  # share of the gait's pitch that is left out
        ("leaving_pitch", float),  # radians added to the gait's
        ("landing_pitch", float),
        ("early_pitch", float),  # radians added in the middle of the push
        ("last_tiptoe", float),  # radians added throughout on the last footprint: a steep slope is climbed on the balls
        ("tiptoe", float),  # and on this one
        *[(f"from_{axis}", float) for axis in "xyz"],  # m: the ankle as it leaves
        *[(f"to_{axis}", float) for axis in "xyz"],  # and as it lands
        ("hop", float, HOP_KNOTS),  # m added to the gait's lift, through the swing
    ]
)
