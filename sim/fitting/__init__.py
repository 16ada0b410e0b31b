"""From any rig to a Skeleton: which bone is which part, the neutral stand, and the measures of its flesh."""
