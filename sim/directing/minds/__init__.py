"""Agents with goals: what each believes, and the blackboard that has behaviors carry out what it chooses."""
