"""HPTS++ (Lamarche 2003, chapter 3): the language of behaviors, and the scheduler that mixes them.

It knows nothing of bodies. A World gives it agents, and the vocabulary gives it senses and actions.
"""
