"""The script, the shader and the scenes that play an export in Godot 4."""

import json
from pathlib import Path

import numpy as np

SCRIPT, SHADER, SCENE, PREVIEW = "crowd_player.gd", "crowd_player.gdshader", "crowd.tscn", "preview.tscn"
LENS, OVERLOOK, LEAST_RADIUS = 40, np.radians(25), 3.0  # degrees of view; radians that the camera looks down; m
# Godot would otherwise compress a texture as soon as it finds it in a 3D material.
LOSSLESS = """[remap]

importer="texture"
type="CompressedTexture2D"

[params]

compress/mode=0
mipmaps/generate=false
detect_3d/compress_to=0
"""


def player_files(document: str, corners: np.ndarray) -> dict[str, str]:
    """By name, for one folder. `document` is the JSON's path from there."""
    files = {name: (Path(__file__).parent / name).read_text("utf-8") for name in (SCRIPT, SHADER)}
    return files | {SCENE: _crowd_scene(document), PREVIEW: _preview_scene(corners)}


def _crowd_scene(document: str) -> str:
    return f"""[gd_scene format=3]

[ext_resource type="Script" path="{SCRIPT}" id="1"]
[ext_resource type="Shader" path="{SHADER}" id="2"]
[ext_resource type="JSON" path={json.dumps(document, ensure_ascii=False)} id="3"]

[node name="Crowd" type="Node3D"]
script = ExtResource("1")
shader = ExtResource("2")
crowd = ExtResource("3")
"""


def _preview_scene(corners: np.ndarray) -> str:
    """The crowd with a sky, a sun, and a camera that sees a box with `corners` (2, 3), in metres with Y up."""
    radius = max(float(np.linalg.norm(corners[1] - corners[0])) / 2, LEAST_RADIUS)
    away = radius / np.tan(np.radians(LENS) / 2)
    x, y, z = corners.mean(axis=0) + np.array([0, 1 + away * np.sin(OVERLOOK), away * np.cos(OVERLOOK)])
    return f"""[gd_scene format=3]

[ext_resource type="PackedScene" path="{SCENE}" id="1"]

[sub_resource type="Environment" id="1"]
background_mode = 1
background_color = Color(0.6, 0.64, 0.7, 1)
ambient_light_source = 2
ambient_light_color = Color(0.7, 0.7, 0.72, 1)

[node name="Preview" type="Node3D"]

[node name="Crowd" parent="." instance=ExtResource("1")]

[node name="Sky" type="WorldEnvironment" parent="."]
environment = SubResource("1")

[node name="Sun" type="DirectionalLight3D" parent="."]
rotation = Vector3(-0.9, 0.5, 0)

[node name="Camera" type="Camera3D" parent="."]
position = Vector3({x:.2f}, {y:.2f}, {z:.2f})
rotation = Vector3({-OVERLOOK:.4f}, 0, 0)
fov = {LENS:.1f}
far = {4 * away:.1f}
"""
