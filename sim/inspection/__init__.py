"""Reads one agent's part of a Recording's journal and thoughts. It needs neither Blender nor numba."""

from .moments import Moment, moment_of
from .musings import Musing, musing_of
from .reasons import Cause
from .story import Story
from .timeline import Timeline, timeline_of

__all__ = ["Cause", "Moment", "Musing", "Story", "Timeline", "moment_of", "musing_of", "timeline_of"]
