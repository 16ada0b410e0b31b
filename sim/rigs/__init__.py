"""Skeletons: how one is found in any rig, and how its limbs are solved."""
