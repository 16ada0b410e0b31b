"""An agent's schedule, played by plain arithmetic beside the bake's poses."""

import numpy as np
from walks import in_world

from footfall.sim.playback.schedules import scheduler
from footfall.sim.poses import pose_agent
from footfall.sim.rigs.kinematics import forward_kinematics
from footfall.sim.rigs.quaternions import rotate

FPS = 24


def schedule_of(character, recording, piece, row, styles):
    return scheduler(character, recording, piece, np.array([row]), styles)(row)


class Replay:
    """Joints (T, B, 3) in the world: `played` by the schedule, and `baked`."""

    def __init__(self, character, recording, terrain, styles=9):
        piece, self.skeleton = terrain.floor(recording.origin).world, character.skeleton
        first, last = (recording.agents[end][0] / recording.rate for end in ("first", "last"))
        self.times = np.arange(first, last, 1 / FPS)
        poses = pose_agent(character, recording, piece, 0, self.times)
        self.baked = in_world(poses, forward_kinematics(self.skeleton, poses.rotations, poses.shifts)[0])
        self.schedule, self.size = schedule_of(character, recording, piece, 0, styles), poses.size
        self.played = np.array([self.at(time) for time in self.times])
        self.misses = np.linalg.norm(self.played - self.baked, axis=2)
        self.names = [spell.clip().name for spell in self.schedule.spells]

    def at(self, time):
        (_, (place,), (turn,), (gone,)), spells = self.schedule.path.at(np.array([time])), self.schedule.spells
        index = max(sum(spell.start <= time for spell in spells) - 1, 0)

        def joints(spell):
            clip, phase = spell.clip(), spell.phase + spell.per_second * time + spell.per_metre * gone
            return forward_kinematics(self.skeleton, *clip.at(np.array([phase * clip.seconds])))[0][0]

        share = min((time - spells[index].start) / spells[index].fade, 1) if spells[index].fade else 1
        points = share * joints(spells[index]) + (1 - share) * joints(spells[index - 1])
        return place + self.size * rotate(np.tile(turn, (len(points), 1)), points)

    def slide(self, joints):
        """The mean m/s of the stillest ankle or toe."""
        feet = joints[:, [bone for leg in self.skeleton.legs for bone in (leg.foot, leg.toe)], :2]
        return FPS * np.linalg.norm(np.diff(feet, axis=0), axis=2).min(axis=1).mean()

    def jolt(self):
        """The most m by which a played joint moves farther in one frame than any of the bake's does."""
        played, baked = (np.linalg.norm(np.diff(part, axis=0), axis=2).max() for part in (self.played, self.baked))
        return played - baked
