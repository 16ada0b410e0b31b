"""People on things that move: posed in a space where the ground is still, and carried back to the world."""
