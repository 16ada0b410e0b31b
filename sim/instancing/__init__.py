"""People as a few shared, ready-posed sections, each placed rigidly on every frame."""
