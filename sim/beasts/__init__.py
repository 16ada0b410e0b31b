"""Locomotion on four legs, over the track, the footprints and the swings of `motion`."""
