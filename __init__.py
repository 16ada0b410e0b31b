"""Footfall: author and bake crowd animation in Blender."""
