"""The things that move, as they stand in the way of sight on this step. A hero on its way hides nothing."""

import numpy as np

from ...floor.tree import Tree, boxes_of, tree_of
from ...moving.fleet import Placing
from ...moving.live import LiveFloor
from ...moving.shading import blockers_of
from ..driver import Driver, World
from .sight import View


class Screens(Driver):
    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._indexed: dict[frozenset[str], tuple[Placing, Tree, np.ndarray]] = {}

    def added_to(self, view: View, clear: frozenset[str] = frozenset()) -> View:
        """`clear` has the names of those that are seen through."""
        if not isinstance(floor := self.world.steering.routing.floors[0], LiveFloor):
            return view
        if clear not in self._indexed or self._indexed[clear][0] is not floor.placing:
            placing, hides = floor.placing, [mover.name not in clear for mover in floor.fleet.movers]
            movers = np.flatnonzero(placing.is_shown & ~placing.is_loose & hides)
            corners = blockers_of(floor.topology, movers, placing).corners if len(movers) else np.zeros((0, 3, 3))
            self._indexed[clear] = placing, tree_of(boxes_of(corners)), corners
        _, tree, corners = self._indexed[clear]
        return view._replace(moving_tree=tree, moving_corners=corners)
