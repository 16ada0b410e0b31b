"""What is drawn of the floor in the viewport."""
