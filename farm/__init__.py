"""Slices and sweeps, spread over Dask. Only the command line uses this, and it is not in the zip."""
