"""How people move among each other: the navigation of Lamarche (2003, chapter 2), with what it needs to work."""
