"""glTF 2.0: one builder, and the floor and the crowd written with it."""
