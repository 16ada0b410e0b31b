"""The floor: where people can stand, as convex cells over the scene's own ground. docs/floor.md describes it."""

from .build import piece_steps
from .outline import Outline
from .piece import Piece
from .pruning import kept_islands, pruned

__all__ = ["Outline", "Piece", "kept_islands", "piece_steps", "pruned"]
