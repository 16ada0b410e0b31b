"""Reads one agent's part of a Recording's journal. It needs neither Blender nor numba. See docs/inspector.md."""

from .moments import Moment, moment_of
from .reasons import Cause
from .story import Story
from .timeline import Timeline, timeline_of

__all__ = ["Cause", "Moment", "Story", "Timeline", "moment_of", "timeline_of"]
