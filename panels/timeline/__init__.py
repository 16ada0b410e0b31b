"""The inspected agent's timeline, drawn in Blender's own Timeline and Dope Sheet."""
