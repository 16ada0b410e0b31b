"""Recordings with acts made by hand, people to play them, and measures of the result in the world."""

import dataclasses
import functools
from typing import NamedTuple

import numpy as np
from walks import in_world, level, record, seconds

from footfall.sim.acts import ACT, NOTHING
from footfall.sim.characters import Character
from footfall.sim.people.body import human_skin
from footfall.sim.people.human import figure_skeleton, human_skeleton
from footfall.sim.people.looks import FIGURES
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import AHEAD, UP, about, multiply, rotate, to_matrices
from footfall.sim.rigs.skeleton import NO_BONE

FPS = 24
LEVEL = level()


class Person(NamedTuple):
    character: Character
    height: float
    skin: object = None  # with vertices, faces and weights


@functools.cache
def person(name):
    figure = next(figure for figure in FIGURES if figure.name == name)
    return Person(Character(name, figure_skeleton(figure)), figure.height, human_skin(figure))


@functools.cache
def puppet(has_arms=True):
    """A short body with a huge head, one bone of spine, and no neck, shoulders, fingers, eyes or lids."""
    human = human_skeleton()
    limbs = [bone for leg in human.legs for bone in leg[:4]] + [
        bone for arm in human.arms for bone in arm[1:4] if has_arms
    ]
    kept = sorted([0, human.spine[0], human.head, *limbs])

    def nearest(bone):
        return kept.index(bone) if bone in kept else nearest(human.parents[bone])

    bulk = human.bulk[kept].copy()
    bulk[1, 1, 2], bulk[2] = 1.45, [(-0.25, -0.25, 1.55), (0.25, 0.25, 2.1)]
    skeleton = dataclasses.replace(
        human,
        names=tuple(human.names[bone] for bone in kept),
        parents=(NO_BONE, *(nearest(human.parents[bone]) for bone in kept[1:])),
        **{name: getattr(human, name)[kept] for name in ("joints", "ends", "axes", "rest")},
        legs=tuple(type(leg)(*map(nearest, leg[:4]), *leg[4:]) for leg in human.legs),
        arms=tuple(type(arm)(NO_BONE, *map(nearest, arm[1:4]), (), (), arm.grip) for arm in human.arms if has_arms),
        spine=(1,), neck=(), head=2, eyes=(), lids=(), height=2.1, bulk=bulk, mouth=np.array([0.25, 0, 1.65]),
    )  # fmt: skip
    return Person(Character("Puppet", skeleton), 1.5)


def standing(who, length=8, x=0, y=0, heading=0, terrain=LEVEL, look=0):
    return record(terrain, x + 0 * seconds(length), y, heading, look=look, height=who.height)


def act(deed, start, end, agent=0, cue=None, **fields):
    return {"deed": deed, "start": start, "end": end, "agent": agent, "cue": cue} | fields


def acted(recording, *acts, **more):
    """`more` are the Recording's props and targets."""
    cues = tuple(sorted({one["cue"] for one in acts} - {None}))
    table = np.zeros(len(acts), ACT)
    table["partner"] = table["target"] = table["prop"] = NOTHING
    for row, one in zip(table, sorted(acts, key=lambda one: (one["agent"], one["start"])), strict=True):
        for name, value in (one | {"cue": NOTHING if one["cue"] is None else cues.index(one["cue"])}).items():
            row[name] = value
    return dataclasses.replace(recording, acts=table, cues=cues, **more)


class Take:
    """One agent's poses at some times, in the world."""

    def __init__(self, who, recording, times=None, terrain=LEVEL, row=0):
        self.who, self.skeleton = who, who.character.skeleton
        self.times = np.arange(recording.seconds * FPS) / FPS if times is None else np.array(times, float, ndmin=1)
        self.poses = pose_agent(who.character, recording, terrain.floor(recording.origin).world, row, self.times)
        self._joints, self._turns = forward_kinematics(self.skeleton, self.poses.rotations, self.poses.shifts)
        self.joints = in_world(self.poses, self._joints)
        self.turns = multiply(about(UP, self.poses.facings)[:, None], self._turns)

    def during(self, start, end):
        return (self.times >= start) & (self.times <= end)

    def point(self, bone, point):
        """(T, 3): where a bone takes a point of the neutral stand."""
        return self.joints[:, bone] + self.poses.size * rotate(self.turns[:, bone], point - self.skeleton.joints[bone])

    def grip(self, side):
        return self.point(self.skeleton.arms[side].hand, self.skeleton.arms[side].grip)

    def skinned(self):
        skin, matrices = self.who.skin, to_matrices(self._turns).swapaxes(-1, -2)
        points = np.zeros((len(self.times), *skin.vertices.shape))
        for bone, weights in enumerate(skin.weights.T):
            held = np.flatnonzero(weights)
            moved = (skin.vertices[held] - self.skeleton.joints[bone]) @ matrices[:, bone]
            points[:, held] += weights[held, None] * (self._joints[:, bone, None] + moved)
        return in_world(self.poses, points)

    def pop(self):
        """The greatest change of any joint's velocity, in cm per frame squared."""
        return 100 * np.linalg.norm(np.diff(self.joints, 2, axis=0), axis=2).max()

    def slide(self, start=0, end=np.inf):
        """The most cm that the stillest part of a sole moves in all, over the frames in which it is on level ground."""
        slides, rows = [], self.during(start, end)
        for leg in self.skeleton.legs:
            ankle, ball = self.skeleton.joints[[leg.foot, leg.toe]] * (1, 1, 0)
            sole = (leg.foot, ankle + leg.heel * AHEAD), (leg.toe, ball), (leg.toe, ankle + leg.tip * AHEAD)
            points = np.array([self.point(*part)[rows] for part in sole])
            is_down = points[..., 2] < 0.003
            moves = np.where(is_down[:, 1:] & is_down[:, :-1], np.linalg.norm(np.diff(points, axis=1), axis=2), np.inf)
            slides.append(np.nan_to_num(moves.min(axis=0), posinf=0).sum())
        return 100 * max(slides)
