"""Each person's materials, as a few that take their colors from the instance."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..write.baked import AGENT
from ..write.copies import Coloring, CopyModel
from ..write.figures import BuiltInModel, earlier_material
from ..write.models import Model
from ..write.rig import fill_material
from ..write.shades import NODE_STEP, Shade, open_shade
from ..write.staging import Staging

MATTE = "footfall_matte"  # the name of a shader AOV


class Tint(NamedTuple):
    """What a material slot holds for each of some people."""

    materials: np.ndarray  # (A,) keys in the Staging, or 0 for what the part has
    values: dict[str, np.ndarray]  # (A, 3) for each attribute that those read


def tints_of(model: Model, choices: Sequence[Sequence[Any]]) -> dict[tuple[int, int], Tint]:
    """By part and slot, wherever people may differ."""
    if isinstance(model, BuiltInModel):
        return {
            (part, slot): _plain(model.staging, colors)
            for part in range(len(model.skins))
            for slot, colors in enumerate(zip(*(model.colors(one, part) for one in choices), strict=True))
        }
    assert isinstance(model, CopyModel)
    tints: dict[tuple[int, int], Tint] = {}
    for number, coloring in enumerate(model.colorings):
        tint = _recolored(model.staging, coloring, number, np.array([one[number] for one in choices]))
        for slot in coloring.slots:
            under = tints.get(slot, tint)
            tints[slot] = Tint(np.where(tint.materials, tint.materials, under.materials), under.values | tint.values)
    return tints


def matted(staging: Staging, material: bpy.types.Material | None) -> bpy.types.Material | None:
    """A copy that also writes the person's number, plus 1, to the matte."""

    def make() -> bpy.types.Material:
        copy = staging.keep(material.copy(), f"{material.name[:50]} Matte")  # type: ignore[union-attr]
        copy["footfall_source"] = material  # which so lasts until the next bake, with the user's edits
        copy.use_fake_user, tree = False, copy.node_tree
        plus, output = tree.nodes.new("ShaderNodeMath"), tree.nodes.new("ShaderNodeOutputAOV")
        plus.inputs[1].default_value, output.aov_name = 1, MATTE
        plus.location.y, output.location = 3 * NODE_STEP, (NODE_STEP, 3 * NODE_STEP)
        tree.links.new(_attribute(plus, AGENT).outputs[2], plus.inputs[0])
        tree.links.new(plus.outputs[0], output.inputs["Value"])
        return copy

    return staging.once((MATTE, material.session_uid), make) if material and material.node_tree else material


def add_matte_pass(scene: bpy.types.Scene) -> None:
    for layer in scene.view_layers:
        if MATTE not in layer.aovs:
            output = layer.aovs.add()
            output.name, output.type = MATTE, "VALUE"


def _plain(staging: Staging, colors: Sequence[Any]) -> Tint:
    part, values = colors[0].part, np.array([color.color for color in colors], np.float32)
    name = f"footfall_{part}"

    def make() -> bpy.types.Material:
        if material := earlier_material(title := f"Footfall Instanced {part.title()}"):
            return staging.live[staging.borrow(material)]
        material = staging.new("materials", title)
        fill_material(material, part, tuple(values.mean(axis=0)))
        socket = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED").inputs["Base Color"]
        material.node_tree.links.new(_attribute(socket.node, name).outputs["Color"], socket)
        return material

    return Tint(np.full(len(colors), staging.once(name, make).session_uid), {name: values})


def _recolored(staging: Staging, coloring: Coloring, number: int, dealt: np.ndarray) -> Tint:
    keys, values = np.array([0 if isinstance(one, Shade) else one or 0 for one in coloring.choices]), {}
    kinds: dict[tuple[bool, bool], list[int]] = {}
    shades = {choice: one for choice, one in enumerate(coloring.choices) if isinstance(one, Shade)}
    for choice, shade in shades.items():
        kinds.setdefault((shade.dye is not None, shade.keep_skin), []).append(choice)
    for (is_dyed, keeps_skin), members in kinds.items():
        own = staging.live[coloring.material]
        copy, inputs = open_shade(own, is_dyed, keeps_skin)
        keys[members] = staging.keep(copy, f"{own.name[:50]} Instanced").session_uid
        for rank, (sockets, value_of) in enumerate(inputs):
            name = f"footfall_shade_{number}_{members[0]}_{rank}"
            table = np.zeros((len(keys), 3), np.float32)
            table[members] = [value_of(shades[member]) for member in members]
            values[name] = table[dealt]
            _feed(sockets, name)
    return Tint(keys[dealt], values)


def _feed(sockets: Sequence[bpy.types.NodeSocket], name: str) -> None:
    """One color, or three numbers."""
    tree, outputs = sockets[0].id_data, [_attribute(sockets[0].node, name).outputs["Color"]]
    if len(sockets) > 1:
        split = tree.nodes.new("ShaderNodeSeparateXYZ")
        split.location = outputs[0].node.location.x, outputs[0].node.location.y + NODE_STEP
        tree.links.new(outputs[0], split.inputs[0])
        outputs = split.outputs
    for output, socket in zip(outputs, sockets, strict=True):
        tree.links.new(output, socket)


def _attribute(beside: bpy.types.Node, name: str) -> bpy.types.Node:
    node = beside.id_data.nodes.new("ShaderNodeAttribute")
    node.attribute_type, node.attribute_name = "INSTANCER", name
    node.location = beside.location.x - NODE_STEP, beside.location.y + NODE_STEP
    return node
