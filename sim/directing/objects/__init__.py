"""Informed objects: where people stand, sit and queue at them, and who does. See docs/objects.md."""
