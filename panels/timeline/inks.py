"""The timeline's colors. They come from the theme, so they suit it, and match the icons in the Agent panel."""

from typing import NamedTuple

import bpy

from ...sim.inspection.pursuits import Status
from ...sim.inspection.story import TOP, Story
from ...sim.survey.palette import Color

_TAGS = (5, 2, 4, 7, 3, 6, 1, 8)  # the strips' colors, in an order that keeps neighbors apart
_STATUS_TAGS = {Status.WAITING: 9, Status.PURSUED: 3, Status.REACHED: 4, Status.GIVEN_UP: 1}  # gray, yellow, green, red
_LUMA = (0.3, 0.59, 0.11)
_LIGHT, _DARK = (0.93, 0.93, 0.93), (0.04, 0.04, 0.04)


class Inks(NamedTuple):
    paper: Color
    machines: dict[int, Color]  # by their outlines
    statuses: dict[Status, Color]  # of goals

    def wash(self, color: Color, share: float) -> Color:
        """A color thinned with the paper's."""
        return tuple(back + share * (own - back) for own, back in zip(color, self.paper, strict=True))

    def gray(self, share: float) -> Color:
        return self.wash(legible_on(self.paper), share)


def legible_on(color: Color) -> Color:
    return _DARK if sum(part * weight for part, weight in zip(color, _LUMA, strict=True)) > 0.45 else _LIGHT


def inks_for(story: Story) -> Inks:
    theme = bpy.context.preferences.themes[0]
    machines = {machine: theme.strip_color[_tag(story, machine) - 1].color[:] for machine in story.outlines}
    statuses = {status: theme.strip_color[tag - 1].color[:] for status, tag in _STATUS_TAGS.items()}
    return Inks(theme.dopesheet_editor.space.back[:3], machines, statuses)


def swatch_of(story: Story, machine: int) -> str:
    """The name of an icon."""
    return f"STRIP_COLOR_{_tag(story, machine):02}"


def _tag(story: Story, machine: int) -> int:
    """The crowd's list has the first colors, and children those that follow."""
    order = sorted(story.outlines, key=lambda number: story.outlines[number].parent != TOP)
    return _TAGS[order.index(machine) % len(_TAGS)]
