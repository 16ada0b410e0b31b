"""BCOOL: the language of classes and worlds, from its text to a grounded Task."""
