"""Hero rigs: people taken out of the crowd for an animator, whom no bake touches."""
