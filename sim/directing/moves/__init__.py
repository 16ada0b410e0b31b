"""The orders that legs can be given. Each file has its Move, and the actions that ask for it."""
