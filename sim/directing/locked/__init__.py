"""Locked crowds in a run: their bodies go where they went before, and everyone else makes way."""
