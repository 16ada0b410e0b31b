"""The forms of a bake that Geometry Nodes play, and the choice among all forms."""
