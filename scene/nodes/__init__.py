"""A machine as a node tree. The text stays the truth: `syncing` carries each edit across."""
