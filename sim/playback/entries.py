"""People and their materials as the JSON has them. docs/playback.md describes each field."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..export.delivery import Material, Space, Texture
from ..export.spaces import turned
from ..rigs.quaternions import UP, about, multiply
from .paths import Path
from .spells import Spell
from .troupes import FRONT, Troupe

TIME, METRE, SHARE, RATE = 4, 3, 4, 6  # decimals: of seconds; metres; turns, colors and phases; and phases' rates
TO_CHARACTER = about(UP, -FRONT)


def lengths(space: Space, metres: np.ndarray | float) -> Any:
    return np.round(np.divide(metres, space.unit), METRE + round(np.log10(space.unit))) + 0.0


def places(space: Space, points: np.ndarray) -> np.ndarray:
    return lengths(space, turned(space, points))


def path_entry(path: Path, zero: float, origin: np.ndarray, space: Space) -> list[list[float]]:
    """`zero` is the file's time at the Recording's time 0."""
    turns = multiply(path.turns, TO_CHARACTER)
    turns = np.column_stack([turned(space, turns[:, 1:]), turns[:, 0]]).round(SHARE) + 0.0
    columns = (
        (path.times + zero).round(TIME),
        places(space, path.places - origin),
        turns,
        lengths(space, path.distances),
    )
    return np.column_stack(columns).tolist()


def schedule_entry(spells: list[Spell], troupe: Troupe, zero: float, space: Space) -> list[list[float]]:
    rows = []
    for spell in spells:
        clip, phase = spell.clip(), float(spell.phase + spell.per_second * spell.start)
        index = troupe.clips.setdefault(clip, len(troupe.clips))
        rates = round(float(spell.per_second), RATE), round(float(spell.per_metre * space.unit), RATE + 2)
        timing = round(float(spell.start + zero), TIME), index, round(float(spell.fade), TIME)
        rows.append([*timing, round(phase % 1 if clip.is_loop else phase, SHARE), *(rate or 0 for rate in rates)])
    return rows


def material_entry(material: Material, file_of: Callable[[Texture], str]) -> dict[str, Any]:
    values = {name: getattr(material, name) for name in ("color", "roughness", "metallic", "emission")}
    entry = {name: np.round(np.array(value, float), SHARE).tolist() for name, value in values.items()}
    maps = {kind: file_of(texture) for kind, texture in material.maps.items()}
    return {"name": material.name, **entry, "clear": bool(material.is_clear), "maps": maps}
