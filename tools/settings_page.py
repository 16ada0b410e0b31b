"""Writes the tables of docs/settings.md from sim/settings.py and sim/reactions.py."""

import importlib
import math
import re
from pathlib import Path

from footfall import sim
from footfall.sim import reactions, settings

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
_TABLE = re.compile(r"(<!-- table: (\w+) -->\n)(?:\|.*\n)*")


def with_tables(page: str) -> str:
    """The page with a fresh table under each `<!-- table: NAME -->`."""
    return _TABLE.sub(lambda match: match[1] + _markdown(_rows(match[2])), page)


def _rows(name: str) -> list[tuple[str, ...]]:
    if name == "Collisions":
        return [("Column", "When"), *(row[1:] for row in reactions.COLLISIONS)]
    if name == "Modules":
        rows = [(label, f"`react_{key.lower()}`", description) for key, label, description in reactions.MODULES]
        return [("Row", "In Python", "What the person does"), *rows]
    if name == "Presets":
        presets = [
            (label, f'`"{key}"`', description, *(" ".join(f"{value:g}" for value in row) for row in table))
            for key, (label, description, table) in reactions.PRESETS.items()
        ]
        return [("Manners", "`preset`", "Meaning", *(label for _, label, _ in reactions.MODULES)), *presets]
    described = _settings_named(name).described()
    return [("Setting", "In Python", "Default", "Range", "Meaning"), *(_setting_row(*setting) for setting in described)]


def _settings_named(name: str) -> type[settings.Settings]:
    for path in Path(sim.__file__).parent.glob("*settings.py"):
        importlib.import_module(f"footfall.sim.{path.stem}")
    return {kind.__name__: kind for kind in settings.Settings.__subclasses__()}[name]


def _setting_row(name: str, default: float | str, about: settings.About) -> tuple[str, ...]:
    if isinstance(default, str):
        choices = [f'`"{key}"`: {description}' for key, _, description in about.choices]
        return about.label, f"`{name}`", f'`"{default}"`', "", ". ".join((about.description, *choices))
    if isinstance(default, bool):
        return about.label, f"`{name}`", "On" if default else "Off", "", about.description
    span = f"{_amount(about.low, about.unit)} to {_amount(about.high, about.unit)}"
    return about.label, f"`{name}`", _amount(default, about.unit), span, about.description


def _amount(value: float, unit: str) -> str:
    return f"{math.degrees(value):g}°" if unit == "rad" else f"{value:,.10g} {unit}".strip()


def _markdown(rows: list[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (rows[0], ("---",) * len(rows[0]), *rows[1:]))


if __name__ == "__main__":
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
