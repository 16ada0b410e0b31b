"""The settings of a crowd that has goals, and of each goal."""

from dataclasses import dataclass

from .settings import Settings, setting

SELECT, GOAP = "SELECT", "GOAP"
PLANNERS = (
    (SELECT, "Ordered Selection", "Choose one action at a time, in the written order; plan where that gives up"),
    (GOAP, "GOAP", "Plan the whole way to a goal at the least cost, and again when something changes"),
)
EVERYTHING, FIXTURES = "EVERYTHING", "FIXTURES"
KNOWLEDGE = (
    (EVERYTHING, "Everything", "They know the world as it is on the first frame"),
    (FIXTURES, "Only the Set", "They know the places and what is fixed in them, and must find out the rest"),
)
REALIZE, MAINTAIN, AVOID = "REALIZE", "MAINTAIN", "AVOID"
AIMS = (
    (REALIZE, "Realize", "Bring it about once"),
    (MAINTAIN, "Maintain", "Bring it about, never undo it, and restore it whenever it is undone"),
    (AVOID, "Avoid", "Do nothing that brings it about, but for a more important goal"),
)


@dataclass(frozen=True)
class MindSettings(Settings):
    planner: str = setting(SELECT, "Planner", "How people choose what to do next", choices=PLANNERS)
    knowledge: str = setting(EVERYTHING, "They Know", "What people know when they appear", choices=KNOWLEDGE)
    sight: float = setting(12.0, "Sight", "Farthest at which people see how things are", 0.5, 200, "m")
    memory: float = setting(60.0, "Memory", "Time after which people doubt what they saw; at 0, never", 0, 3600, "s")
    gossip: bool = setting(True, "Share in Talk", "People who chat tell each other what they are surer of")


@dataclass(frozen=True)
class GoalSettings(Settings):
    aim: str = setting(REALIZE, "Aim", "What is wanted of the facts", choices=AIMS)
    importance: float = setting(0.5, "Importance", "How much it matters beside other goals and behaviors")
    share: float = setting(1.0, "Share", "Share of the crowd's people who have it")
