"""The one error type for the user's mistakes."""


class FootfallError(Exception):
    """Something that the user can put right. The message names the object and the remedy."""
