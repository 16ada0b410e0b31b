"""The settings of an edit. No simulation depends on them."""

from dataclasses import dataclass

from .settings import Settings, setting

OUTFITS = (
    ("DEAL", "Another Deal", "Other colors and parts from the same wardrobe"),
    ("CHARACTER", "Character", "Another character, at its own height"),
    ("COLOR", "Color", "One color, chosen by hand"),
    ("PART", "Part", "Put on or take off one part of the wardrobe"),
)
CLOTHS = tuple((name.upper(), name.title(), "") for name in ("top", "bottom", "trim", "shoes", "hair", "skin"))


@dataclass(frozen=True)
class EditSettings(Settings):
    delay: float = setting(0.0, "Delay", "Frames by which they are later; below 0, earlier", -100_000, 100_000)
    speed: float = setting(1.0, "Speed", "How many times as fast they do everything", 0.25, 4)
    ease: float = setting(
        1.0, "Ease", "Share of the stretch that is spent leaving the path and returning to it", 0.1, 1
    )
    is_varied: bool = setting(True, "New Looks", "Give the duplicates outfits and steps of their own")
    outfit: str = setting("DEAL", "Change", "What is to be different", choices=OUTFITS)
    deal: int = setting(1, "Deal", "Each number gives another outfit", 1, 1_000_000)
    cloth: str = setting("TOP", "Applies To", "What gets the color, on a built-in figure", choices=CLOTHS)
    is_worn: bool = setting(True, "Worn", "They wear the part; if off, they go without")
