"""What a material's nodes say, as far as an engine's material can say it too."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ..write.shades import DYED

ALPHA = 3  # among red, green, blue and alpha
WHOLE = (1.0, 1.0, 1.0, 1.0)
SEPARATORS = {"SEPARATE_COLOR", "SEPRGB", "SEPXYZ"}


class Mapping(NamedTuple):
    """Where an image is on a mesh."""

    uv_map: str = ""  # empty for the one that renders
    rows: tuple[tuple[float, ...], ...] = ((1, 0, 0), (0, 1, 0))  # of the matrix that takes u, v and 1 there


class Source(NamedTuple):
    """A value that an image and the mesh's colors may multiply."""

    value: tuple[float, ...] = WHOLE  # linear red, green, blue and alpha, or a number four times
    image: Any = None  # a bpy.types.Image
    channel: int | None = None  # of the image, if only one is taken
    mapping: Mapping = Mapping()
    paint: str | None = None  # the name of a color attribute; empty for the one that renders


class Shading:
    """`lost` has the names of the nodes that could not be followed."""

    def __init__(self, material: bpy.types.Material) -> None:
        self.lost: list[str] = []
        self.material, shaders = material, _shaders(material)
        self.shader: Any = next((node for node in shaders if node.type == "BSDF_PRINCIPLED"), next(iter(shaders), None))
        self.lost += [node.name for node in shaders if node != self.shader]
        self.is_principled = bool(self.shader and self.shader.type == "BSDF_PRINCIPLED")
        inputs = self.shader.inputs if self.shader else ()
        socket = next((socket for socket in inputs if socket.type == "RGBA"), None)
        self.color = self._source(socket) if socket else Source(tuple(material.diffuse_color))
        self.lost += [self.shader.name] if self.shader and self.shader.type == "GROUP" else []
        self.alpha = self._input("Alpha", 1 if self.shader else material.diffuse_color[ALPHA])
        self.roughness, self.metallic = (
            self._input("Roughness", material.roughness),
            self._input("Metallic", material.metallic),
        )
        self.emission = self._product(self._input("Emission Color", 0), self._input("Emission Strength", 0))
        self.normal = self._input("Normal", 0)
        glow = [self.emission] if any(self.emission.value[:3]) else []
        self.pictured = [
            one for one in (self.color, self.alpha, self.roughness, self.metallic, self.normal, *glow) if one.image
        ]
        self.mapping = self.pictured[0].mapping if self.pictured else Mapping()

    def _input(self, name: str, otherwise: float) -> Source:
        return self._source(self.shader.inputs[name]) if self.is_principled else Source((otherwise,) * 4)

    def _source(self, socket: bpy.types.NodeSocket) -> Source:
        if (output := _feeding(socket)) is None:
            return _value_of(socket)
        if (source := self._followed(output.node, output)) is not None:
            return source
        self.lost.append(output.node.name)
        image = next((node.image for node in _upstream(output.node) if node.type == "TEX_IMAGE" and node.image), None)
        if socket.type != "RGBA":
            return _value_of(socket)
        return Source(image=image) if image else _value_of(socket)

    def _followed(self, node: bpy.types.Node, output: bpy.types.NodeSocket) -> Source | None:
        channel = ALPHA if output.name == "Alpha" else None
        inputs = [socket for socket in node.inputs if socket.enabled]
        match node.type:
            case "RGB" | "VALUE":
                return _value_of(output)
            case "TEX_IMAGE" if node.image:
                return Source(image=node.image, channel=channel, mapping=self._mapping(node))
            case "VERTEX_COLOR":
                return Source(paint=node.layer_name)
            case "ATTRIBUTE" if node.attribute_type == "GEOMETRY" and output.name in ("Color", "Alpha"):
                return Source(paint=node.attribute_name)
            case "NORMAL_MAP" if node.space == "TANGENT":
                self.lost += [node.name] if self._source(node.inputs["Strength"]) != Source() else []
                return self._source(node.inputs["Color"])
            case "BUMP":
                self.lost.append(node.name)
                return self._source(node.inputs["Normal"])
            case "MIX" | "MIX_RGB" if node.blend_type == "MULTIPLY" and self._source(inputs[0]) == Source():
                return self._product(self._source(inputs[1]), self._source(inputs[2]), node)
            case "MATH":
                return self._reckoned(node)
            case kind if kind in SEPARATORS and getattr(node, "mode", "RGB") == "RGB":
                whole, channel = self._source(inputs[0]), list(node.outputs).index(output)
                return whole._replace(value=(whole.value[channel],) * 4, channel=channel)
        return None

    def _reckoned(self, node: bpy.types.Node) -> Source | None:
        """A product, or an alpha that is cut off at a level, which engines then blend."""
        first, second = node.inputs[:2]
        if node.operation == "MULTIPLY":
            return self._product(self._source(first), self._source(second), node)
        if node.operation in ("ROUND", "GREATER_THAN"):
            return self._source(first)
        test = _feeding(second) if node.operation == "SUBTRACT" and self._source(first) == Source() else None
        is_cut = test is not None and test.node.type == "MATH" and test.node.operation == "LESS_THAN"
        return self._source(test.node.inputs[0]) if test and is_cut else None

    def _product(self, first: Source, second: Source, node: bpy.types.Node | None = None) -> Source:
        self.lost += [(node or self.shader).name] if first.image and second.image else []
        value, paint = tuple(np.multiply(first.value, second.value).tolist()), first.paint
        return (first if first.image else second)._replace(value=value, paint=second.paint if paint is None else paint)

    def _mapping(self, texture: bpy.types.Node) -> Mapping:
        output, matrix = _feeding(texture.inputs["Vector"]), Matrix()
        while output and output.node.type == "MAPPING" and output.node.vector_type in ("POINT", "TEXTURE"):
            node = output.node
            shift, turn, scale = (node.inputs[name].default_value for name in ("Location", "Rotation", "Scale"))
            step = Matrix.LocRotScale(shift, Euler(turn), scale)
            matrix @= step if node.vector_type == "POINT" else step.inverted_safe()
            output = _feeding(node.inputs["Vector"])
        self.lost += [output.node.name] if output and output.name != "UV" else []
        name = output.node.uv_map if output and output.node.type == "UVMAP" else ""
        return Mapping(name, tuple((row[0], row[1], row[3]) for row in matrix[:2]))


def _shaders(material: bpy.types.Material) -> list[bpy.types.Node]:
    """Those that give the surface a color, the nearest to the output first."""
    has_nodes = material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    output = material.node_tree.get_output_node("CYCLES") if has_nodes else None
    output = output or (material.node_tree.get_output_node("EEVEE") if has_nodes else None)
    surface = output and _feeding(output.inputs["Surface"])
    nodes = _upstream(surface.node) if surface else ()
    return [node for node in nodes if node.type in DYED and any(socket.type == "SHADER" for socket in node.outputs)]


def _feeding(socket: bpy.types.NodeSocket) -> bpy.types.NodeSocket | None:
    """The output that an input has its value from, past reroutes and muted nodes."""
    link = socket.links[0] if socket.is_linked else None
    if link is None or link.is_muted or not link.is_valid:
        return None
    node, output = link.from_node, link.from_socket
    if node.type == "REROUTE":
        return _feeding(node.inputs[0])
    passed = (_feeding(inner.from_socket) for inner in node.internal_links if inner.to_socket == output)
    return next(passed, None) if node.mute else output


def _upstream(last: bpy.types.Node) -> Iterator[bpy.types.Node]:
    nodes = [last]
    for node in nodes:
        yield node
        outputs = filter(None, map(_feeding, node.inputs))
        nodes += [above for above in dict.fromkeys(output.node for output in outputs) if above not in nodes]


def _value_of(socket: bpy.types.NodeSocket) -> Source:
    value = socket.default_value
    return Source((value,) * 4 if isinstance(value, float) else (*value[:3], 1.0))
