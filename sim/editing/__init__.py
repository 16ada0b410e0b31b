"""Edits: a layer over a Recording that changes some people and nobody else. Only the floor needs numba."""
