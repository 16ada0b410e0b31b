"""Materials as UsdPreviewSurface networks."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pxr import Sdf

from ....sim.export.delivery import Material, Texture
from .specs import Group, Types, add_prim, put, put_uniform

UVS, COLORS = "st", "displayColor"  # primvars
_INPUTS = {  # of the surface, by the kind of map, with the output of the texture that each takes
    "color": {"diffuseColor": "rgb", "opacity": "a"},
    "emission": {"emissiveColor": "rgb"},
    "finish": {"roughness": "g", "metallic": "b"},
    "normal": {"normal": "rgb"},
}


class Materials:
    def __init__(self, root: Sdf.PrimSpec, place_of: Callable[[Texture], str]) -> None:
        self._group, self._place_of = Group(root, "Materials"), cache(place_of)
        self.path_of = cache(self._add)

    def _add(self, material: Material, is_painted: bool) -> Sdf.Path:
        """A painted one takes its color from its mesh."""
        prim = self._group.add(material.name, "Material")
        surface = _add_shader(prim, "Surface", "UsdPreviewSurface")
        _connect(put(prim, "outputs:surface", Types.Token), put(surface, "outputs:surface", Types.Token))
        inputs = _add_inputs(surface, material)
        if is_painted:
            _connect(inputs["diffuseColor"], _add_reader(prim, COLORS, "float3", Types.Float3))
        uvs = _add_reader(prim, UVS, "float2", Types.Float2) if material.maps else None
        for kind, texture in material.maps.items():
            shader = self._add_texture(prim, kind, texture, _factors(material, kind))
            _connect(put(shader, "inputs:st", Types.Float2), uvs)
            for name in inputs.keys() & _INPUTS[kind].keys():
                output = _INPUTS[kind][name]
                _connect(
                    inputs[name], put(shader, f"outputs:{output}", Types.Float3 if output == "rgb" else Types.Float)
                )
        return prim.path

    def _add_texture(self, prim: Sdf.PrimSpec, kind: str, texture: Texture, factors: dict[str, Any]) -> Sdf.PrimSpec:
        shader = _add_shader(prim, f"{kind.title()}Map", "UsdUVTexture")
        put(shader, "inputs:file", Types.Asset, f"./{self._place_of(texture)}")
        put(shader, "inputs:sourceColorSpace", Types.Token, "sRGB" if kind in ("color", "emission") else "raw")
        for name in ("wrapS", "wrapT"):
            put(shader, f"inputs:{name}", Types.Token, "repeat")
        for name, values in factors.items():
            if values != (1, 1, 1, 1):
                put(shader, f"inputs:{name}", Types.Float4, _floats(values))
        return shader


def _add_inputs(surface: Sdf.PrimSpec, material: Material) -> dict[str, Sdf.AttributeSpec]:
    values = {
        "diffuseColor": (Types.Color3f, _floats(material.color[:3])),
        "emissiveColor": (Types.Color3f, _floats(material.emission)),
        "roughness": (Types.Float, float(material.roughness)),
        "metallic": (Types.Float, float(material.metallic)),
    }
    if material.is_clear:
        values["opacity"] = Types.Float, float(material.color[3])
    if "normal" in material.maps:
        values["normal"] = Types.Normal3f, (0, 0, 1)
    return {name: put(surface, f"inputs:{name}", *value) for name, value in values.items()}


def _factors(material: Material, kind: str) -> dict[str, tuple[float, ...]]:
    if kind == "normal":
        return {"scale": (2, 2, 2, 1), "bias": (-1, -1, -1, 0)}
    finish = 1, material.roughness, material.metallic, 1
    return {"scale": {"color": tuple(material.color), "emission": (*material.emission, 1), "finish": finish}[kind]}


def _floats(values: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(map(float, values))


def _add_shader(material: Sdf.PrimSpec, name: str, kind: str) -> Sdf.PrimSpec:
    shader = add_prim(material, name, "Shader")
    put_uniform(shader, "info:id", Types.Token, kind)
    return shader


def _add_reader(material: Sdf.PrimSpec, primvar: str, ending: str, kind: Sdf.ValueTypeName) -> Sdf.AttributeSpec:
    reader = _add_shader(material, primvar, f"UsdPrimvarReader_{ending}")
    put(reader, "inputs:varname", Types.String, primvar)
    return put(reader, "outputs:result", kind)


def _connect(taker: Sdf.AttributeSpec, source: Sdf.AttributeSpec) -> None:
    taker.connectionPathList.explicitItems = [source.path]
