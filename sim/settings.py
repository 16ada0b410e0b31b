"""How a setting's default, range and description are stated, and the settings of the set and of steering."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Literal

from .errors import FootfallError

WALKING_SPEED = 1.34  # m/s, of an adult

Unit = Literal["", "m", "m/s", "s", "rad", "Hz", "m²"]


@dataclass(frozen=True)
class About:
    """How a setting is shown, and the values that it may take."""

    label: str
    description: str
    low: float = 0
    high: float = 1
    unit: Unit = ""
    choices: tuple[tuple[str, str, str], ...] = ()  # identifier, label, description


def setting(default: Any, *about: Any, **more: Any) -> Any:
    return dataclasses.field(default=default, metadata={"about": About(*about, **more)})


class Settings:
    """A frozen dataclass of `setting` fields, checked when it is made."""

    @classmethod
    def described(cls: Any) -> list[tuple[str, Any, About]]:
        """Each setting's name, default and description."""
        return [(field.name, field.default, field.metadata["about"]) for field in dataclasses.fields(cls)]

    def __post_init__(self) -> None:
        slack = 1e-6  # Blender keeps settings in single precision
        for name, _, about in self.described():
            value = getattr(self, name)
            if about.choices:
                allowed = [choice[0] for choice in about.choices]
                if value not in allowed:
                    raise FootfallError(f"{about.label} is {value!r}: use one of {', '.join(allowed)}")
            elif not about.low * (1 - slack) <= value <= about.high * (1 + slack):
                span = f"{about.low:.10g} to {about.high:.10g} {about.unit}".strip()
                raise FootfallError(f"{about.label} is {value:.10g}: use a value from {span}")


@dataclass(frozen=True)
class FloorSettings(Settings):
    step: float = setting(0.35, "Step", "Highest ledge that people walk up or down", 0.02, 1, "m")
    height: float = setting(1.8, "Headroom", "Least clear height above the floor", 0.2, 10, "m")
    slope: float = setting(math.radians(45), "Slope", "Steepest ground that is floor", 0, math.radians(75), "rad")


@dataclass(frozen=True)
class BodySettings(Settings):
    """What a profile says of a body."""

    radius: float = setting(0.25, "Radius", "Half the width that the body needs", 0.05, 2, "m")
    height: float = setting(FloorSettings.height, "Headroom", "Least clear height above the floor", 0.2, 10, "m")
    step_up: float = setting(FloorSettings.step, "Step Up", "Highest ledge that it walks up", 0.02, 1, "m")
    step_down: float = setting(FloorSettings.step, "Step Down", "Highest ledge that it walks down", 0.02, 1, "m")
    slope: float = setting(FloorSettings.slope, "Slope", "Steepest ground that it walks on", 0, math.radians(75), "rad")
    jump: bool = setting(True, "Jump", "It takes jump links")
    drop: bool = setting(True, "Drop", "It takes drop links")
    ladder: bool = setting(True, "Ladder", "It takes ladder links")
    lift: bool = setting(True, "Lift", "It takes lift links")
    escalator: bool = setting(True, "Escalator", "It takes escalators")
    swim: bool = setting(False, "Swim", "It takes swim links")
    widest_gap: float = setting(1.2, "Widest Gap", "Widest gap over which a jump is generated for it", 0.1, 10, "m")
    deepest_drop: float = setting(1.5, "Deepest Drop", "Deepest drop that is generated for it", 0.1, 20, "m")

    @property
    def floor(self) -> FloorSettings:
        """Its floor has the ledges that it walks both ways. Those that it walks one way are links."""
        return FloorSettings(min(self.step_up, self.step_down), self.height, self.slope)


LINK_KINDS = (
    ("JUMP", "Jump", "A leap over a gap"),
    ("DROP", "Drop", "A hop down from a ledge"),
    ("LADDER", "Ladder", "A climb, one person at a time"),
    ("LIFT", "Lift", "A ride straight up or down, one person at a time"),
    ("SWIM", "Swim", "A swim across water"),
)


@dataclass(frozen=True)
class LinkSettings(Settings):
    kind: str = setting("JUMP", "Kind", "How the link is traveled, and the ability that it needs", choices=LINK_KINDS)
    two_way: bool = setting(True, "Two-Way", "It also leads from its end to its start")
    cost: float = setting(0.0, "Extra Cost", "Detour that people would walk to avoid it", 0, 10_000, "m")
    duration: float = setting(0.0, "Duration", "Time that it takes; at 0, as its kind and length say", 0, 600, "s")


@dataclass(frozen=True)
class AreaSettings(Settings):
    cost: float = setting(1.0, "Cost", "Metres of plain floor that people would walk to avoid one of this", 0.01, 1000)


@dataclass(frozen=True)
class LayoutSettings(Settings):
    drops: bool = setting(False, "Generate Drops", "Add a drop link wherever a body can hop down from a ledge")
    jumps: bool = setting(False, "Generate Jumps", "Add a jump link wherever a body can leap a gap")
    link_spacing: float = setting(1.5, "Spacing", "Distance between generated links along a ledge", 0.25, 50, "m")
    least_island: float = setting(0.0, "Smallest Island", "Islands of floor under this area are dropped", 0, 1e6, "m²")
    kept_only: bool = setting(False, "Drop the Rest", "Drop every island that is not kept or in use")


@dataclass(frozen=True)
class ExportSettings(Settings):
    own_radius: bool = setting(False, "Other Radius", "Shrink the floor by another radius than the profile's")
    radius: float = setting(BodySettings.radius, "Radius", "Distance that the mesh keeps from walls", 0.05, 2, "m")
    error: float = setting(0.1, "Height Error", "Farthest that the mesh may be from even ground", 0.01, 1, "m")


@dataclass(frozen=True)
class SteeringSettings(Settings):
    rate: int = setting(10, "Steps per Second", "Rate of the simulation, whatever the scene's frame rate", 5, 60, "Hz")
    horizon: float = setting(4.0, "Look Ahead", "How far ahead people foresee a collision", 0.5, 10, "s")
    reaction: float = setting(
        0.3, "Reaction Time", "People brake when their present course meets someone sooner than this", 0, 2, "s"
    )
