"""Demo scenes. Each module's `build(scene, seed)` fills an empty scene as an artist would, ready to simulate."""

NAMES = ("station", "city")
