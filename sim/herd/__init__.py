"""Herds on a pasture (Portal 2003): the grass, the rules of its animals, and their events. See docs/herds.md."""
