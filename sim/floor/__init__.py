"""The floor: where people can stand, as convex cells over the scene's own ground. docs/floor.md describes it."""

from .build import piece_steps
from .outline import Outline
from .piece import Piece

__all__ = ["Outline", "Piece", "piece_steps"]
