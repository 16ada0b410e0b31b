"""Geometry Nodes written as expressions, and the tables that they read."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeAlias

import bpy
import numpy as np

from ..write.models import set_target
from ..write.staging import Staging

Socket: TypeAlias = Any  # an output, or a plain value

NODE_STEPS = 220, 190  # between columns and rows in the editor
# By the kind of number and the shape of one value: the attribute's type, and the name of its value.
ATTRIBUTES = {
    ("b", ()): ("BOOLEAN", "value"),
    ("i", ()): ("INT", "value"),
    ("f", ()): ("FLOAT", "value"),
    ("f", (3,)): ("FLOAT_VECTOR", "vector"),
    ("f", (4,)): ("QUATERNION", "value"),
    ("f", (4, 4)): ("FLOAT4X4", "value"),
}
_WIDTHS = {"b": np.bool_, "i": np.int32, "f": np.float32}


class Wiring:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree = tree
        self._depths: dict[str, int] = {}
        self._columns: Counter[int] = Counter()
        self._inputs = self.node("NodeGroupInput")
        self.geometry = self.input("Geometry", "Geometry")

    def input(self, name: str, kind: str) -> Socket:
        self.tree.interface.new_socket(name, in_out="INPUT", socket_type=f"NodeSocket{kind}")
        return self._inputs.outputs[name]

    def output(self, geometry: Socket) -> None:
        self.tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        self.node("NodeGroupOutput", geometry)

    def node(self, kind: str, *values: Socket, named: dict[Any, Socket] | None = None, **settings: Any) -> Any:
        node = self.tree.nodes.new(kind)
        for name, setting in settings.items():
            setattr(node, name, setting)
        self.feed(node, dict(enumerate(values)) | (named or {}))
        return node

    def feed(self, node: bpy.types.Node, values: dict[Any, Socket]) -> None:
        """By the number or the name of each input. The node goes to the right of those that feed it."""
        depth = 0
        for key, value in values.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[key])
                depth = max(depth, self._depths[value.node.name] + 1)
            elif value is not None:
                node.inputs[key].default_value = value
        self._depths[node.name], node.location = depth, (depth * NODE_STEPS[0], -self._columns[depth] * NODE_STEPS[1])
        self._columns[depth] += 1

    def __call__(self, kind: str, *values: Socket, named: dict[Any, Socket] | None = None, **settings: Any) -> Socket:
        """The first output of a new node."""
        return self.node(kind, *values, named=named, **settings).outputs[0]

    def whole(self, operation: str, *values: Socket) -> Socket:
        """Float Math would misplace rows past 2^24."""
        return self("FunctionNodeIntegerMath", *values, operation=operation)

    def math(self, operation: str, *values: Socket) -> Socket:
        return self("ShaderNodeMath", *values, operation=operation)

    def attribute(self, name: Socket, kind: str) -> Socket:
        return self("GeometryNodeInputNamedAttribute", name, data_type=kind)

    def geometry_of(self, thing: Socket) -> Socket:
        return self.node("GeometryNodeObjectInfo", thing).outputs["Geometry"]

    def look_up(self, table: Socket, name: str, kind: str, row: Socket) -> Socket:
        return self("GeometryNodeSampleIndex", table, self.attribute(name, kind), row, data_type=kind)

    def switch(self, kind: str, condition: Socket, if_false: Socket, if_true: Socket) -> Socket:
        """With one condition for all, only the chosen side is worked out."""
        return self("GeometryNodeSwitch", condition, if_false, if_true, input_type=kind)


def play_with(
    staging: Staging, thing: bpy.types.Object, name: str, wire: Callable[[Wiring], None], **inputs: Any
) -> bpy.types.Modifier:
    """Add a modifier with the bake's one tree of that name.

    Its nodes are in a group, as Blender inspects every mesh on every link of the outermost tree, for the editor.
    """

    def make() -> bpy.types.NodeTree:
        inner, outer = (staging.new("node_groups", one, "GeometryNodeTree") for one in (f".{name}", name))
        wire(Wiring(inner))
        wiring, outer.is_modifier = Wiring(outer), True
        sockets = [socket for socket in inner.interface.items_tree if socket.in_out == "INPUT"][1:]
        given = [wiring.input(socket.name, socket.socket_type.removeprefix("NodeSocket")) for socket in sockets]
        wiring.output(wiring("GeometryNodeGroup", wiring.geometry, *given, node_tree=inner))
        return outer

    modifier = thing.modifiers.new("Footfall", "NODES")
    modifier.node_group = staging.once(name, make)
    set_inputs(modifier, **inputs)
    return modifier


def set_inputs(modifier: bpy.types.Modifier, **inputs: Any) -> None:
    for name, value in inputs.items():
        set_target(modifier, modifier.node_group.interface.items_tree[name.title()].identifier, value)


def set_mode(node: bpy.types.Node, setting: str, choice: str) -> None:
    if (name := setting.replace("_", " ").title()) in node.inputs:
        node.inputs[name].default_value = choice
    else:
        setattr(node, setting, choice.upper())  # Blender 4


def store(mesh: bpy.types.Mesh, name: str, values: np.ndarray, domain: str = "POINT") -> None:
    kind, field = ATTRIBUTES[values.dtype.kind, values.shape[1:]]
    flat = np.ascontiguousarray(values.swapaxes(1, 2) if values.ndim == 3 else values, _WIDTHS[values.dtype.kind])
    (mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)).data.foreach_set(field, flat.ravel())


def table_of(staging: Staging, name: str, **columns: np.ndarray) -> bpy.types.Object:
    """An object with a vertex for each row."""
    mesh = staging.new("meshes", name)
    mesh.vertices.add(len(next(iter(columns.values()))))
    for column, values in columns.items():
        store(mesh, column, values)
    return staging.new("objects", name, mesh)
