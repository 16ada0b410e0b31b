"""Clips: what is found in recorded motion, and how it passes from one skeleton to another."""
