"""The parts of a built-in person's mesh, modeled on the reference human."""
