"""The settings of a character."""

from dataclasses import dataclass

from .settings import Settings, setting


@dataclass(frozen=True)
class CharacterSettings(Settings):
    height: float = setting(0.0, "Height", "Height that it stands in a crowd; at 0 its armature gives it", 0, 12, "m")
    speed: float = setting(0.0, "Speed", "Speed of its usual walk; at 0 its body and clips give it", 0, 6, "m/s")
    radius: float = setting(0.0, "Radius", "Radius of the disc that it takes up; at 0 its body gives it", 0, 5, "m")
