"""The built-in cast: its skeleton, bodies, looks and clips."""
