"""People on a floor that changes: they ride, get out of the way, fall, and wait. See docs/moving.md."""
