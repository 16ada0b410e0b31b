"""The world that behaviors act in: the senses and actions, and the drivers that carry those out."""
