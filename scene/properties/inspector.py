"""Which agent is inspected. It is kept by its identity, so it stays the same person when others are added."""

import functools

import bpy
import numpy as np
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..store import Simulation, simulation_of

NOBODY = -1


@functools.lru_cache(maxsize=1)
def agent_with(simulation: Simulation, crowd_key: int, ordinal: int) -> int:
    agents = simulation.recording.agents
    return int(next(iter(np.flatnonzero((agents["crowd"] == crowd_key) & (agents["ordinal"] == ordinal))), NOBODY))


def _agent(settings: bpy.types.PropertyGroup) -> int:
    simulation = simulation_of(settings.id_data) if settings.ordinal != NOBODY else None
    return agent_with(simulation, settings.crowd_key, settings.ordinal) if simulation else NOBODY


def _pick(settings: bpy.types.PropertyGroup, agent: int) -> None:
    if agent != NOBODY and (simulation := simulation_of(settings.id_data)):
        agents = simulation.recording.agents
        settings.crowd_key, settings.ordinal = agents[["crowd", "ordinal"]][min(agent, len(agents) - 1)].tolist()
    else:
        settings.ordinal = NOBODY


def redraw_inspector(_: object, context: bpy.types.Context) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            if area.type in ("VIEW_3D", "DOPESHEET_EDITOR"):
                area.tag_redraw()


class FootfallInspector(bpy.types.PropertyGroup):
    __annotations__ = {
        "crowd_key": IntProperty(options={"HIDDEN"}),
        "ordinal": IntProperty(default=NOBODY, options={"HIDDEN"}),
        "agent": IntProperty(
            name="Agent",
            description="Number of the person to inspect, as in the trajectory file",
            min=NOBODY,
            get=_agent,
            set=_pick,
            update=redraw_inspector,
            options=set(),
        ),
        "problem": IntProperty(description="Line of the problem list that is spelled out", options={"HIDDEN"}),
        "belief_filter": StringProperty(
            name="Filter",
            description="Show only the beliefs that have all of these words",
            options={"TEXTEDIT_UPDATE"},
        ),
        "show_timeline": BoolProperty(
            name="Show Timeline",
            description="Draw the agent's goals, behaviors, resources and priorities in the Timeline and Dope Sheet",
            update=redraw_inspector,
            options=set(),
        ),
    }
