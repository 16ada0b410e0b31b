"""The poses of those who keep one seat for their whole life, in batches: from tables that the layers make once."""
