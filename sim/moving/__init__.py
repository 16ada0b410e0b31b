"""Worlds that move: ToD and DyP, after Lopez and Lamarche. docs/moving.md describes them."""
