"""Copies of a user's material in other colors. They are plain nodes, so they render anywhere with no add-on."""

import colorsys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np

from ...sim.cast_settings import ColorSettings
from ...sim.draws import GOLDEN

DYED = {"BSDF_PRINCIPLED", "BSDF_DIFFUSE", "BSDF_TOON", "SUBSURFACE_SCATTERING", "EMISSION", "GROUP"}  # shader nodes
SKIN_HUES = ((0.0, 1), (0.012, 0), (0.1, 0), (0.125, 1))  # in linear light, with how much of a change each takes
NODE_STEP = 200  # between nodes in the editor


class Shade(NamedTuple):
    """A change of color: the hue is turned, saturation and value are scaled, and the result is multiplied."""

    hue: float = 0  # share of the color wheel
    saturation: float = 1
    value: float = 1
    dye: tuple[float, ...] | None = None  # linear red, green and blue; a plain color is replaced by it
    keep_skin: bool = False

    def of(self, color: Sequence[float]) -> tuple[float, ...]:
        hue, saturation, value = colorsys.rgb_to_hsv(*color[:3])
        shifted = colorsys.hsv_to_rgb((hue + self.hue) % 1, min(saturation * self.saturation, 1), value * self.value)
        return (*(self.dye or shifted), color[3])

    def of_pixels(self, colors: np.ndarray) -> np.ndarray:
        """What the nodes of a shaded texture make of linear colors (..., 3)."""
        red, green, blue = np.moveaxis(colors, -1, 0)
        high = np.maximum(np.maximum(red, green), blue)
        spread = high - np.minimum(np.minimum(red, green), blue)
        rise = np.where(
            red == high, green - blue, np.where(green == high, blue - red + 2 * spread, red - green + 4 * spread)
        )
        hue = rise / np.maximum(6 * spread, 1e-12) % 1
        depth = 0 if self.dye else np.minimum(spread * self.saturation, high)
        sectors = ((6 * (hue + self.hue) + start) % 6 for start in (5, 3, 1))
        shaded = np.stack([high - depth * np.minimum(sector, 4 - sector).clip(0, 1) for sector in sectors], axis=-1)
        shaded *= self.value * np.array(self.dye or 1, colors.dtype)
        if not self.keep_skin:
            return shaded
        return colors + np.interp(hue, *np.transpose(SKIN_HUES)).astype(colors.dtype)[..., None] * (shaded - colors)


class Feed(NamedTuple):
    sockets: Sequence[bpy.types.NodeSocket]  # one color, or three numbers
    values: Callable[[Shade], Sequence[float]]


def shifts_of(settings: ColorSettings) -> list[Shade | None]:
    """The first is the material as it is. Hues are even, and the rest follow sequences that fill a range evenly."""

    def within(share: float) -> float:
        return 2 * ((share + 0.5) % 1) - 1

    shifts = [
        Shade(
            settings.hue * within(index / settings.shades) / 2,
            1 + settings.saturation * within(index * 2**0.5),
            1 + settings.value * within(index * GOLDEN),
            keep_skin=settings.keep_skin,
        )
        for index in range(1, settings.shades)
    ]
    return [None, *shifts]


def shaded(material: bpy.types.Material, shade: Shade) -> bpy.types.Material:
    copy = material.copy()
    copy.use_fake_user, copy.diffuse_color = False, shade.of(material.diffuse_color)
    for socket in list(_color_sockets(copy.node_tree)) if copy.node_tree else ():
        if socket.is_linked:
            _shade_texture(copy.node_tree, socket, shade)
        else:
            socket.default_value = shade.of(socket.default_value)
    return copy


def open_shade(material: bpy.types.Material, is_dyed: bool, keeps_skin: bool) -> tuple[bpy.types.Material, list[Feed]]:
    """A copy that can take any shade of one kind."""
    copy, feeds = material.copy(), list[Feed]()
    copy.use_fake_user, kind = False, Shade(dye=(1, 1, 1) if is_dyed else None, keep_skin=keeps_skin)
    for socket in list(_color_sockets(copy.node_tree)) if copy.node_tree else ():
        if not socket.is_linked:
            feeds.append(Feed([socket], partial(_shaded_color, tuple(socket.default_value))))
            continue
        shift, *others = _shade_texture(copy.node_tree, socket, kind)
        feeds.append(Feed(shift.inputs[:3], _shift_values))
        if is_dyed:
            feeds.append(Feed([others[0].inputs[2]], lambda shade: shade.dye or ()))
    return copy, feeds


def _shaded_color(color: Sequence[float], shade: Shade) -> Sequence[float]:
    return shade.of(color)[:3]


def _shift_values(shade: Shade) -> Sequence[float]:
    return 0.5 + shade.hue, 0 if shade.dye else shade.saturation, shade.value


def _color_sockets(tree: bpy.types.NodeTree) -> Iterator[bpy.types.NodeSocket]:
    for node in tree.nodes:
        if node.type in DYED and any(output.type == "SHADER" for output in node.outputs):
            yield from [socket for socket in node.inputs if socket.type == "RGBA"][:1]


def _shade_texture(tree: bpy.types.NodeTree, socket: bpy.types.NodeSocket, shade: Shade) -> list[bpy.types.Node]:
    """Returns the nodes that it adds."""
    texture, added = socket.links[0].from_socket, []

    def add(kind: str) -> bpy.types.Node:
        added.append(node := tree.nodes.new(kind))
        node.location = socket.node.location.x + NODE_STEP * (len(added) - 5), socket.node.location.y + 2 * NODE_STEP
        return node

    shift = add("ShaderNodeHueSaturation")
    for field, value in zip(shift.inputs, _shift_values(shade), strict=False):
        field.default_value = value
    tree.links.new(texture, shift.inputs["Color"])
    result = shift.outputs[0]
    if shade.dye:
        result = _mix(tree, add("ShaderNodeMixRGB"), "MULTIPLY", result, (*shade.dye, 1))
    if shade.keep_skin:
        mask = _all_but_skin(tree, add("ShaderNodeSeparateColor"), add("ShaderNodeValToRGB"), texture)
        result = _mix(tree, blend := add("ShaderNodeMixRGB"), "MIX", texture, result)
        tree.links.new(mask, blend.inputs[0])
    tree.links.new(result, socket)
    return added


def _mix(tree: bpy.types.NodeTree, node: bpy.types.Node, kind: str, *colors: object) -> bpy.types.NodeSocket:
    node.blend_type, node.inputs[0].default_value = kind, 1
    for socket, color in zip(node.inputs[1:], colors, strict=True):
        if isinstance(color, tuple):
            socket.default_value = color
        else:
            tree.links.new(color, socket)
    return node.outputs[0]


def _all_but_skin(
    tree: bpy.types.NodeTree, split: bpy.types.Node, ramp: bpy.types.Node, texture: bpy.types.NodeSocket
) -> bpy.types.NodeSocket:
    split.mode, stops = "HSV", ramp.color_ramp.elements
    for hue, _ in SKIN_HUES[1:-1]:
        stops.new(hue)
    for stop, (hue, share) in zip(stops, SKIN_HUES, strict=True):
        stop.position, stop.color = hue, (share, share, share, 1)
    tree.links.new(texture, split.inputs[0])
    tree.links.new(split.outputs[0], ramp.inputs[0])
    return ramp.outputs[0]
