"""Gets people to do their acts, and notes what happened. docs/acts.md describes it."""
