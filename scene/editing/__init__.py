"""A scene's edits: their list, their handles, and what they make of its simulation."""
