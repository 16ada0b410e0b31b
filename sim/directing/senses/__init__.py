"""What an agent can tell of the world: distance, sight, neighbors, zones, events, needs and named values."""
