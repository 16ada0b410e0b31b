"""The links that one profile can take: the user's, put on its floor, and generated ones. See docs/links.md."""

from .build import link_steps

__all__ = ["link_steps"]
