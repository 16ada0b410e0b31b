"""Herds in the shot: their rules go on as before it, and behaviors carry out what those decide."""
