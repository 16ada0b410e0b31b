"""The Add Behavior menu, by what an artist wants people to do."""

import bpy

from ..scene.properties.fields import title_of
from ..scene.read.sources import SUFFIX, crowd_machines
from ..sim.behavior.library import BUILT_IN

OWN_TOPIC = "Your Own"
MENU_ROWS = 20  # of a column
_TOPICS = {
    "Going": (
        "walk go_to arrive_by choose_goal choose_exit follow_route visit follow_guide follow wander keep_to_gate",
        "TRACKING",
    ),
    "Goals": ("change_goal", "LIGHT"),
    "Zones": ("keep_clear attract slow_down trigger", "MESH_CIRCLE"),
    "Groups": ("keep_together troop march halt", "COMMUNITY"),
    "Danger": ("flee panic fight strike fall", "ERROR"),
    "Flocks": ("flock fly perch take_off", "FORCE_BOID"),
    "Herds": ("graze drink_water ruminate rest herd lead_off shy", "STRANDS"),
    "Seats and Objects": ("sit stay_seated queue watch touch use_object open_doors", "OBJECT_DATA"),
    "Props": ("use_prop carry drink smoke read phone", "VIEW_PAN"),
    "Gestures and Talk": ("glance gesture point_at chat greet apologize", "USER"),
    "Spectators": ("spectate cheer dismay stadium_wave", "HIDE_OFF"),
}


def topics() -> dict[str, list[str]]:
    """The machines that can be added. Those of the library that have no topic go by their files."""
    sources = {machine.name: machine.where.source for machine in crowd_machines()}
    own = [name for name, source in sources.items() if not source.startswith(BUILT_IN)]
    files = {name: source.removeprefix(BUILT_IN) for name, source in sources.items() if name not in own}
    found = {topic: [name for name in names.split() if files.pop(name, "")] for topic, (names, _) in _TOPICS.items()}
    for name, file in files.items():
        found.setdefault(title_of(file.removesuffix(SUFFIX)), []).append(name)
    return found | {OWN_TOPIC: own}


class FOOTFALL_MT_add_behavior(bpy.types.Menu):
    bl_label = "Add Behavior"
    bl_description = "Give the crowd a behavior. Select its seats, props or target first"
    bl_options = {"SEARCH_ON_KEY_PRESS"}  # noqa: RUF012

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        row, used = self.layout.row(), MENU_ROWS
        for topic, names in topics().items():
            if used + len(names) + 2 > MENU_ROWS:
                column, used = row.column(), 0
            else:
                column.separator(factor=2, type="SPACE")
            used += len(names) + 2
            column.label(text=topic, icon=_TOPICS.get(topic, ("", "TEXT"))[1], translate=False)
            column.separator()
            for name in names:
                column.operator("footfall.add_behavior", text=title_of(name), translate=False).machine = name
        column.operator("footfall.new_behavior", icon="ADD")
        column.operator("footfall.new_nodes", icon="NODETREE")
