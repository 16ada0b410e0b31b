"""Questions that a level designer asks of a floor."""
