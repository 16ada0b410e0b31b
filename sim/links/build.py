"""The stages that make a profile's links, in order."""

from ..floor import Piece
from ..paths.links import Links
from ..profiles import Profile
from ..progress import Progress, Work
from ..shot import Layout
from .placing import placed


def link_steps(piece: Piece, layout: Layout, profile: Profile) -> Work[Links]:
    if layout.links:
        yield Progress(0.0, "Placing links")
    return placed(piece, layout.links, profile)
