"""The floor for an engine: shrunk by a body's radius, draped on the ground, and put in the formats of files."""
