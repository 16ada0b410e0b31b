"""Layers over locomotion: what the acts of a Recording do to a body."""
