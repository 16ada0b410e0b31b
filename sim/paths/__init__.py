"""Paths for a body of any radius: planned on a hierarchy, pulled straight and laid on the ground. See docs/paths.md."""

from .drawing import Path, rise_of
from .ends import Ends, select, stand

__all__ = ["Ends", "Path", "rise_of", "select", "stand"]
