"""A crowd as binary USD."""
