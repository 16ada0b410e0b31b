"""The settings of a crowd's export to an engine. No simulation or bake depends on them."""

from dataclasses import dataclass, replace
from typing import Any

from .settings import Settings, setting

ONE_FILE, PER_AGENT = "ONE_FILE", "PER_AGENT"
UNITS = {"METERS": 1.0, "CENTIMETERS": 0.01}  # m
PRESETS: dict[str, dict[str, Any]] = {
    "PLAIN": {"up": "Z", "unit": "METERS", "root_motion": False},
    "UNITY": {"up": "Y", "unit": "METERS", "root_motion": True},
    "UNREAL": {"up": "Z", "unit": "CENTIMETERS", "root_motion": True},
    "GODOT": {"up": "Y", "unit": "METERS", "root_motion": False},
}
_PRESETS = (
    ("PLAIN", "Plain", "Z up in meters, as in Blender, and objects travel"),
    ("UNITY", "Unity", "Y up in meters, with root motion"),
    ("UNREAL", "Unreal", "Z up in centimeters, with root motion"),
    ("GODOT", "Godot", "Y up in meters, and objects travel"),
)
_AXES = (("Y", "Y", "People at rest face +Z"), ("Z", "Z", "People at rest face -Y"))
_UNITS = (("METERS", "Meters", "A unit is a meter"), ("CENTIMETERS", "Centimeters", "A unit is a centimeter"))
_LAYOUTS = (
    (ONE_FILE, "One File", "Everyone, with one animation"),
    (PER_AGENT, "File per Person", "Skeletal meshes, an animation for each person, and a placement list"),
)


@dataclass(frozen=True)
class DeliverySettings(Settings):
    preset: str = setting("PLAIN", "Preset", "Sets the axis, the unit and root motion for an engine", choices=_PRESETS)
    up: str = setting(
        "Z", "Up", "Axis that points up in FBX, USD and shared clips. In glTF it is always Y", choices=_AXES
    )
    unit: str = setting("METERS", "Unit", "Unit of all but glTF, in which it is always the meter", choices=_UNITS)
    root_motion: bool = setting(
        False, "Root Motion", "The root bone travels, and each person's object stays where they start"
    )
    fbx_layout: str = setting(ONE_FILE, "FBX Layout", "How an FBX export is split into files", choices=_LAYOUTS)
    unique_bones: bool = setting(
        False, "Unique glTF Bones", "Puts each person's number before their bones' names, which assimp needs"
    )
    instanceable: bool = setting(
        False, "USD Instances", "People who look alike share a prototype in memory. Blender cannot skin those"
    )
    walk_styles: int = setting(2, "Walk Styles", "Most ways of walking that a character has in shared clips", 1, 100)
    clip_error: float = setting(
        0.02,
        "Clip Error",
        "Farthest that a joint is from a shared clip between two frames of a texture",
        0.001,
        0.2,
        "m",
    )

    def changed(self, **given: Any) -> "DeliverySettings":
        """A preset that is given sets its values first, and the rest that is given goes over them."""
        return replace(self, **PRESETS.get(given.get("preset", ""), {}) | given)
