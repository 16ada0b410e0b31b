"""Materials as UsdPreviewSurface networks."""

from collections.abc import Callable
from functools import cache
from typing import Any

from ..delivery import Material, Texture
from .crate import Spec
from .specs import (
    Group,
    add_prim,
    connect,
    put,
    put_uniform,
)
from .values import (
    ASSET,
    COLOR,
    FLOAT,
    FLOAT2,
    FLOAT3,
    FLOAT4,
    NORMAL,
    STRING,
    TOKEN,
    Type,
)

UVS, COLORS = "st", "displayColor"  # primvars
_INPUTS = {  # of the surface, by the kind of map, with the output of the texture that each takes
    "color": {"diffuseColor": "rgb", "opacity": "a"},
    "emission": {"emissiveColor": "rgb"},
    "finish": {"roughness": "g", "metallic": "b"},
    "normal": {"normal": "rgb"},
}


class Materials:
    def __init__(self, root: Spec, place_of: Callable[[Texture], str]) -> None:
        self._group, self._place_of = Group(root, "Materials"), cache(place_of)
        self.prim_of = cache(self._add)

    def _add(self, material: Material, is_painted: bool) -> Spec:
        """A painted one takes its color from its mesh."""
        prim = self._group.add(material.name, "Material")
        surface = _add_shader(prim, "Surface", "UsdPreviewSurface")
        connect(put(prim, "outputs:surface", TOKEN), put(surface, "outputs:surface", TOKEN))
        inputs = _add_inputs(surface, material)
        if is_painted:
            connect(inputs["diffuseColor"], _add_reader(prim, COLORS, "float3", FLOAT3))
        if not material.maps:
            return prim
        uvs = _add_reader(prim, UVS, "float2", FLOAT2)
        for kind, texture in material.maps.items():
            shader = self._add_texture(prim, kind, texture, _factors(material, kind))
            connect(put(shader, "inputs:st", FLOAT2), uvs)
            for name in sorted(inputs.keys() & _INPUTS[kind].keys()):
                output = _INPUTS[kind][name]
                connect(inputs[name], put(shader, f"outputs:{output}", FLOAT3 if output == "rgb" else FLOAT))
        return prim

    def _add_texture(self, prim: Spec, kind: str, texture: Texture, factors: dict[str, Any]) -> Spec:
        shader = _add_shader(prim, f"{kind.title()}Map", "UsdUVTexture")
        put(shader, "inputs:file", ASSET, f"./{self._place_of(texture)}")
        put(shader, "inputs:sourceColorSpace", TOKEN, "sRGB" if kind in ("color", "emission") else "raw")
        for name in ("wrapS", "wrapT"):
            put(shader, f"inputs:{name}", TOKEN, "repeat")
        for name, values in factors.items():
            if values != (1, 1, 1, 1):
                put(shader, f"inputs:{name}", FLOAT4, values)
        return shader


def _add_inputs(surface: Spec, material: Material) -> dict[str, Spec]:
    values: dict[str, tuple[Type, Any]] = {
        "diffuseColor": (COLOR, material.color[:3]),
        "emissiveColor": (COLOR, material.emission),
        "roughness": (FLOAT, material.roughness),
        "metallic": (FLOAT, material.metallic),
    }
    if material.is_clear:
        values["opacity"] = FLOAT, material.color[3]
    if "normal" in material.maps:
        values["normal"] = NORMAL, (0, 0, 1)
    return {name: put(surface, f"inputs:{name}", *value) for name, value in values.items()}


def _factors(material: Material, kind: str) -> dict[str, tuple[float, ...]]:
    if kind == "normal":
        return {"scale": (2, 2, 2, 1), "bias": (-1, -1, -1, 0)}
    finish = 1, material.roughness, material.metallic, 1
    return {"scale": {"color": tuple(material.color), "emission": (*material.emission, 1), "finish": finish}[kind]}


def _add_shader(material: Spec, name: str, kind: str) -> Spec:
    shader = add_prim(material, name, "Shader")
    put_uniform(shader, "info:id", TOKEN, kind)
    return shader


def _add_reader(material: Spec, primvar: str, ending: str, kind: Type) -> Spec:
    reader = _add_shader(material, primvar, f"UsdPrimvarReader_{ending}")
    put(reader, "inputs:varname", STRING, primvar)
    return put(reader, "outputs:result", kind)
