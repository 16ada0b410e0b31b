"""The settings of a bake. No simulation depends on them."""

from dataclasses import dataclass

from .settings import Settings, setting

KEYFRAMES, SKINNED, INSTANCES, AUTOMATIC = "KEYFRAMES", "SKINNED", "INSTANCES", "AUTOMATIC"
MODES = (
    (KEYFRAMES, "Keyframes", "An armature and an action for each person. Exact and editable, for up to some thousands"),
    (SKINNED, "Skinned", "Meshes that Geometry Nodes deform. Exact, but with no rigs to edit"),
    (INSTANCES, "Instances", "Shared, ready-posed meshes. For any number, but not for close-ups"),
    (AUTOMATIC, "Automatic", "For each person, the cheapest form that the camera allows"),
)


@dataclass(frozen=True)
class BakeSettings(Settings):
    mode: str = setting(KEYFRAMES, "Form", "What people are baked as", choices=MODES)
    reduction: float = setting(
        0.001, "Key Error", "Farthest that dropping keys may move any vertex; at 0, every frame has a key", 0, 0.05, "m"
    )
    error: float = setting(
        0.05, "Pose Error", "Farthest that an instance's vertices may be from the true pose", 0.02, 0.3, "m"
    )
    matte: bool = setting(False, "Matte Pass", "Have instances write their numbers to a render pass, for compositing")
    rig_size: float = setting(
        0.3, "Armatures Above", "Share of the picture's height from which a person gets an armature", 0.001, 10
    )
    skin_size: float = setting(
        0.1, "Skinned Above", "Share of the picture's height from which a person is skinned", 0.001, 10
    )
