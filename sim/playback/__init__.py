"""A crowd as shared clips, with a path and a schedule for each agent, for engines to play."""
