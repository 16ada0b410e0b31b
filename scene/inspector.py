"""The agent that a scene inspects, in the scene's frames. It follows the selection and the current frame."""

import functools
import math
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.app.handlers import persistent

from ..sim.behavior.syntax import Name
from ..sim.errors import FootfallError
from ..sim.inspection import Moment, Musing, Story, moment_of, musing_of
from ..sim.inspection.picking import axis_of
from ..sim.recording import SLACK
from . import status
from .editing.results import shown_of
from .hooks import Hooks
from .picking import person_of
from .properties.inspector import NOBODY, agent_with
from .read.sources import library
from .read.stage import is_staged
from .store import Simulation, simulation_of
from .units import frame_rate

NOT_SIMULATED = "There is nobody to inspect: simulate first"

_selected: dict[int, tuple[int, int] | None] = {}  # by the scene's session_uid: the baked person last seen selected


@dataclass(frozen=True)
class Subject:
    story: Story
    first_frame: int
    frame_rate: float

    def time_of(self, frame: float) -> float:
        return (frame - self.first_frame) / self.frame_rate

    def frame_of(self, time: float) -> int:
        """The first that shows what happens at a time."""
        return self.first_frame + math.ceil((time - SLACK / self.story.recording.rate) * self.frame_rate)

    def moment(self, frame: float) -> Moment:
        return _moment(self.story, self.time_of(frame))

    def musing(self, frame: float, words: str = "", most: int | None = None) -> Musing | None:
        return _musing(self.story, self.time_of(frame), words, most)

    def frame_at(self, step: int) -> int:
        """The first that shows a step. Those of the pre-roll are before the shot's first frame."""
        return self.frame_of(step / self.story.recording.rate)

    def axis(self, scene: bpy.types.Scene) -> np.ndarray:
        """The floor under the body as it is shown now, and the top of its head, in metres in world space."""
        recording, agent = shown_of(scene, required_simulation(scene)).edited.home_of(self.story.agent)
        return axis_of(recording, agent, self.time_of(scene.frame_current_final))

    @property
    def frames(self) -> range:
        """Those on which the agent is in the shot."""
        first, last, rate = self.story.first, self.story.last, self.story.recording.rate
        return range(self.frame_of(first / rate), self.frame_of((last + 2 * SLACK) / rate)) if last >= 0 else range(0)

    def change_from(self, frame: int, direction: int) -> int | None:
        """The nearest frame after one, or before it, on which a machine, a goal or an action has changed."""
        frames, turns = self.frames, map(self.frame_at, self.story.turns[::direction])
        return next((turn for turn in turns if (turn - frame) * direction > 0 and turn in frames), None)


def subject_of(scene: bpy.types.Scene, agent: int | None = None) -> Subject:
    """Any agent of the scene's simulation, or else the one that is picked."""
    simulation = required_simulation(scene)
    if agent is None and (agent := scene.footfall.inspector.agent) == NOBODY:
        raise FootfallError("Pick an agent")
    return Subject(_story(simulation, agent), simulation.first_frame, frame_rate(scene))


def shown_subject(scene: bpy.types.Scene) -> Subject | None:
    """For drawing, which never unpacks a simulation."""
    is_known = status.status_of(scene).simulation and scene.footfall.inspector.agent != NOBODY
    return subject_of(scene) if is_known else None


def required_simulation(scene: bpy.types.Scene) -> Simulation:
    if (simulation := simulation_of(scene)) is None:
        raise FootfallError(NOT_SIMULATED)
    return simulation


def place_now(machine: str, kind: str, name: str, simulated: tuple[str, int, int]) -> tuple[str, int, int]:
    """Of one of a machine's "states" or "transitions". Lines may have moved, or gone, since the simulation."""
    try:
        member = getattr(library().definition(Name(machine)), kind).get(name)
    except FootfallError:
        return simulated
    return member.where if member else simulated


def _selected_person(view_layer: bpy.types.ViewLayer) -> tuple[int, int] | None:
    """The crowd's key and the ordinal of the baked person that the active object is part of."""
    thing = view_layer.objects.active
    return person_of(thing) if thing and thing.select_get(view_layer=view_layer) else None


@functools.lru_cache(maxsize=1)
def _story(simulation: Simulation, agent: int) -> Story:
    return Story(simulation.recording, agent)


_moment = functools.lru_cache(maxsize=1)(moment_of)
_musing = functools.lru_cache(maxsize=1)(musing_of)


@persistent
def _follow_selection(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if depsgraph.mode == "RENDER" or not scene.is_editable or is_staged(depsgraph):
        return
    person, before = _selected_person(depsgraph.view_layer), _selected.get(scene.session_uid)
    _selected[scene.session_uid] = person
    if person and person != before and (simulation := status.status_of(scene).simulation):
        scene.footfall.inspector.agent = agent_with(simulation, *person)


@persistent
def _follow_frame(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Blender leaves sidebars as they are during playback."""
    if depsgraph.mode != "RENDER" and scene.footfall.inspector.ordinal != NOBODY:
        status.redraw(("UI",))


@persistent
def _forget(*_: object) -> None:
    _selected.clear()
    for cached in (agent_with, _story, _moment, _musing):
        cached.cache_clear()


_HOOKS = Hooks(
    (
        (bpy.app.handlers.depsgraph_update_post, _follow_selection),
        (bpy.app.handlers.frame_change_post, _follow_frame),
        (bpy.app.handlers.load_pre, _forget),
    ),
)


def register() -> None:
    _HOOKS.add()


def unregister() -> None:
    _HOOKS.remove()
    _forget()
