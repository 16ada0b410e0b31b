"""What takes two: finding a partner, meeting where there is room, and acting together."""
