"""A crowd as USD files."""
