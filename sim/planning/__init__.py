"""Reasoning over grounded facts and actions: beliefs, the selection of an action, and planning."""
