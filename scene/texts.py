"""Makes behavior texts, and shows a place in one in the Text Editor."""

import re
from collections.abc import Container
from itertools import count

import bpy

from ..sim.bcool.classes import built_in_sources as built_in_classes
from ..sim.behavior.definitions import unknown
from ..sim.behavior.library import BUILT_IN, Library, built_in_sources
from ..sim.behavior.parsing import LONGEST_NAME, parse
from ..sim.behavior.syntax import Machine, Where
from ..sim.behavior.writing import quoted, written
from ..sim.errors import FootfallError
from .read.sources import SUFFIX, library
from .windows import editor_for, editors_of

DRAW_SECONDS = 0.5  # within which a new window is drawn
EXAMPLE = """# Set its parameters under Crowds > Behaviors. Check, in the sidebar here, finds mistakes.

machine NAME : behavior "Stop now and then" {
    # Each parameter is a field in the sidebar: a kind, a default, a range and a tooltip.
    parameter interval : seconds = 5 from 0.5 to 600 "Mean time between stops"
    parameter duration : seconds = 2 from 0.5 to 600 "Time for which a stop lasts"
    # Walk has 1, so this takes the legs from it.
    parameter importance = 2

    # Each person has their own.
    variable due { time + random(0, 2 * interval) }

    # A machine begins in its first state.
    state idle {}

    state pausing {
        uses legs
        entry { wait() }
        exit { due = time + random(0.5, 1.5) * interval }
    }

    # It is taken when its condition holds, and nothing more important has the legs.
    transition begin : idle -> pausing {
        condition { time >= due }
    }

    transition end : pausing -> idle {
        condition { elapsed >= duration }
    }

    # A negative preference is taken only to give the legs to something more important.
    transition give_way : pausing -> idle {
        preference { -1 }
    }
}
"""
HEIR = """# It has all that {parent} has. What you write here is added, or overrides the part of the same name.

machine {name} : {parent} {about} {{
    # As in: parameter importance = 5
}}
"""
COPY = "# While this text is in the file, every behavior that uses {name} runs this copy.\n\n{machine}\n"


def new_behavior(wish: str) -> str:
    """Gives the name of the machine."""
    name = free_machine_name(wish.strip().replace(" ", "_") or "my_behavior")
    words = EXAMPLE.replace("NAME", name)
    if not (name.isidentifier() and _parses(words)):
        raise FootfallError(f'"{name}" cannot name a machine: use at most {LONGEST_NAME} letters, digits and _')
    add_text(name, words)
    return name


def inherit(parent: str) -> str:
    about, name = quoted(machine_named(parent).about), free_machine_name(f"my_{parent}"[: LONGEST_NAME - 4])
    add_text(name, HEIR.format(name=name, parent=parent, about=about))
    return name


def hide(name: str) -> None:
    """A copy of a machine of the library, under its own name."""
    if not (where := machine_named(name).where).source.startswith(BUILT_IN):
        raise FootfallError(f'"{name}" is already yours, in "{where.source}": edit it there')
    add_text(name, COPY.format(name=name, machine=written(Library().machines[name])))


def machine_named(name: str) -> Machine:
    machines = library().machines
    if name not in machines:
        raise FootfallError(unknown(name, Where(), "machine", machines).cause.replace("there", "There", 1))
    return machines[name]


def is_view(text: bpy.types.Text) -> bool:
    """Whether it only shows a file of the library. No simulation reads it."""
    return text.name.startswith(BUILT_IN)


def built_in_words(name: str) -> str | None:
    """Of a file of the library, of behaviors or of classes."""
    return dict((*built_in_sources(), *built_in_classes())).get(name)


def select(where: Where) -> bpy.types.Text:
    """Select the word at a place, and put the cursor on it."""
    text = _text_named(where.source)
    row = min(max(where.line, 1), len(text.lines)) - 1
    line = text.lines[row].body
    start = min(max(where.column, 1) - 1 + line.startswith("\ufeff"), len(line))
    word = re.match(r'\w+|"[^"]*"|\S?', line[start:])
    text.select_set(row, start + (word.end() if word else 0), row, start)
    return text


def show(context: bpy.types.Context, where: Where) -> None:
    """In a Text Editor that is open, or else in a new window."""
    text = select(where)
    if bpy.app.background:
        return
    if not editors_of("TEXT_EDITOR"):
        bpy.app.timers.register(_pick_tab, first_interval=DRAW_SECONDS)
    area = editor_for(context, "TEXT_EDITOR")
    space, row = area.spaces.active, text.current_line_index
    is_in_sight = space.text == text and space.top <= row < space.top + space.visible_lines
    space.text = text
    if not is_in_sight:
        space.top = max(row - 5, 0)
    area.tag_redraw()


def _pick_tab() -> None:
    """A sidebar has tabs only once it has been drawn."""
    area = bpy.context.window_manager.windows[-1].screen.areas[0]
    for region in area.regions if area.type == "TEXT_EDITOR" else ():
        if region.type == "UI" and not region.is_property_readonly("active_panel_category"):
            region.active_panel_category = "Footfall"
            region.tag_redraw()


def _text_named(source: str) -> bpy.types.Text:
    """A view that has been typed in is kept under another name."""
    text, words = bpy.data.texts.get(source), built_in_words(source)
    if text and words not in (None, text.as_string()):
        text.name, text = f"{source} (changed)", None
    if text is None and words is not None:
        text = bpy.data.texts.new(source)
        text.from_string(words)
    if text is None:
        raise FootfallError(f'There is no text named "{source}": check or simulate again')
    return text


def add_text(name: str, words: str, suffix: str = SUFFIX) -> bpy.types.Text:
    file = next(file for number in count(1) if (file := f"{_numbered(name, number)}{suffix}") not in bpy.data.texts)
    text = bpy.data.texts.new(file)
    text.from_string(words)
    return text


def free_machine_name(wish: str) -> str:
    """A text that is broken just now keeps its name too."""
    return free_among(wish, library().machines.keys() | {text.name.removesuffix(SUFFIX) for text in bpy.data.texts})


def free_among(wish: str, taken: Container[str]) -> str:
    return next(name for number in count(1) if (name := _numbered(wish, number)) not in taken)


def _numbered(name: str, number: int) -> str:
    return name if number == 1 else f"{name}_{number}"


def _parses(words: str) -> bool:
    try:
        return bool(parse(words, ""))
    except FootfallError:
        return False
