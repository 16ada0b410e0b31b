"""Locomotion: from a recorded course to a body and its feet. docs/motion.md describes it."""
