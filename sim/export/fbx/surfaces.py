"""Meshes, skins and materials as FBX has them."""

import numpy as np

from ...pictures import srgb_of
from ..delivery import Material, Mesh, Space, Texture
from ..spaces import normals_in, points_in
from .binary import Long, Node, array, branch, leaf, leaves, properties
from .document import Document

UV_SET = "UVMap"
MAPS = {"color": "DiffuseColor", "normal": "NormalMap", "emission": "EmissiveColor"}
MAPS |= {"roughness": "ShininessExponent", "metallic": "ReflectionFactor"}  # where Blender puts and finds them
MIDDLING_FINISH = 0.5, 0.0  # roughness and metallic, where a map holds both: FBX cannot read one channel of a texture


def geometry_of(space: Space, mesh: Mesh, materials: tuple[int, ...]) -> list[Node]:
    """`materials` has, for each of the mesh's slots, an index into those of its node."""
    faces = np.take(materials or [0], mesh.slots)
    corners = mesh.triangles ^ np.array([0, 0, -1])  # a face's last corner is negative
    normals = leaf("Normals", array(normals_in(space, mesh), "<f8", True))
    slots = leaf("Materials", array(faces if faces.any() else [0], "<i4", True))
    layers = {
        "LayerElementNormal": [*_mapping("", "ByVertice", "Direct"), normals],
        "LayerElementMaterial": [*_mapping("", "ByPolygon" if faces.any() else "AllSame", "IndexToDirect"), slots],
    }
    if mesh.uvs is not None:
        uvs = leaves(UV=array(mesh.uvs, "<f8", True), UVIndex=array(mesh.triangles, "<i4", True))
        layers["LayerElementUV"] = [*_mapping(UV_SET, "ByPolygonVertex", "IndexToDirect"), *uvs]
    if mesh.colors is not None:
        encoded = np.hstack([srgb_of(mesh.colors[:, :3]), mesh.colors[:, 3:]])
        colors = leaves(Colors=array(encoded, "<f8", True), ColorIndex=array(mesh.triangles, "<i4", True))
        layers["LayerElementColor"] = [*_mapping("Color", "ByPolygonVertex", "IndexToDirect"), *colors]
    listed = [branch("LayerElement", (), *leaves(Type=kind, TypedIndex=0)) for kind in layers]
    return [
        properties(),
        leaf("GeometryVersion", 124),
        leaf("Vertices", array(points_in(space, mesh.positions), "<f8", True)),
        leaf("PolygonVertexIndex", array(corners, "<i4", True)),
        *[branch(kind, (0,), *parts) for kind, parts in layers.items()],
        branch("Layer", (0,), leaf("Version", 100), *listed),
    ]


def _mapping(name: str, mapping: str, reference: str) -> list[Node]:
    return leaves(Version=101, Name=name, MappingInformationType=mapping, ReferenceInformationType=reference)


def matrix_leaf(name: str, matrix: np.ndarray) -> Node:
    return leaf(name, array(matrix.T, "<f8"))


def clusters_of(mesh: Mesh, binds: np.ndarray) -> dict[int, list[Node]]:
    """For each bone that moves a mesh. `binds` (B, 4, 4) are the bones at rest, in the mesh's space."""
    (vertices, places), inverses = np.nonzero(mesh.weights), np.linalg.inv(binds)
    bones, weights = mesh.bones[vertices, places], mesh.weights[vertices, places]
    return {
        bone: [
            leaf("Version", 100),
            leaf("UserData", "", ""),
            leaf("Indexes", array(vertices[bones == bone], "<i4", True)),
            leaf("Weights", array(weights[bones == bone], "<f8", True)),
            matrix_leaf("Transform", inverses[bone]),
            matrix_leaf("TransformLink", binds[bone]),
        ]
        for bone in np.unique(bones).tolist()
    }


class Materials:
    """Those of one file. Each is written on first use, with its textures inside the file."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._materials: dict[Material, Long] = {}
        self._textures: dict[Texture, Long] = {}

    def key(self, material: Material) -> Long:
        if material not in self._materials:
            key = self._materials[material] = self._document.add("Material", material.name, "", *_phong(material))
            for use, name in MAPS.items():
                if use in material.maps:
                    self._document.link(self._texture(material.maps[use]), key, name)
            if material.is_clear and "color" in material.maps:
                self._document.link(self._texture(material.maps["color"]), key, "TransparentColor")
        return self._materials[material]

    def _texture(self, texture: Texture) -> Long:
        if texture not in self._textures:
            name, add = texture.name, self._document.add
            source = leaves(UseMipMap=0, Filename=name, RelativeFilename=name, Content=texture.data)
            path = properties(("Path", "KString", "XRefUrl", "", name))
            video = add("Video", name, "Clip", leaf("Type", "Clip"), path, *source)
            head = leaves(Type="TextureVideoClip", Version=202, TextureName=f"{name}\0\1Texture")
            use = properties(("UVSet", "KString", "", "", UV_SET), ("UseMaterial", "bool", "", "", 1))
            files = leaves(Media=f"{name}\0\1Video", FileName=name, RelativeFilename=name)
            self._textures[texture] = add("Texture", name, "", *head, use, *files)
            self._document.link(video, self._textures[texture])
        return self._textures[texture]


def _phong(material: Material) -> list[Node]:
    """Roughness and metallic go where Blender puts and finds them."""
    roughness, metallic = MIDDLING_FINISH if "finish" in material.maps else (material.roughness, material.metallic)
    alpha, color, shininess = (
        material.color[3] if material.is_clear else 1,
        material.color[:3],
        (10 - 10 * roughness) ** 2,
    )
    colors = {"Diffuse": color, "Emissive": material.emission, "Ambient": (0, 0, 0), "Specular": color}
    colors |= {"Transparent": (1 - alpha,) * 3 if alpha in (0, 1) else (1, 1, 1), "Reflection": color}
    numbers = {"DiffuseFactor": 1, "EmissiveFactor": 1, "AmbientFactor": 0, "SpecularFactor": 0.25, "Opacity": alpha}
    numbers |= {"TransparencyFactor": 1 - alpha, "ReflectionFactor": metallic}
    numbers |= {"Shininess": shininess, "ShininessExponent": shininess}
    rows = properties(
        ("ShadingModel", "KString", "", "", "Phong"),
        *[(f"{name}Color", "Color", "", "A", *map(float, values)) for name, values in colors.items()],
        *[(name, "Number", "", "A", float(value)) for name, value in numbers.items()],
        ("NormalMap", "Vector3D", "Vector", "", 0.0, 0.0, 0.0),
        ("BumpFactor", "double", "Number", "", 1.0),
    )
    return [*leaves(Version=102, ShadingModel="Phong", MultiLayer=0), rows]
