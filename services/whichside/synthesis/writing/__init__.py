"""Wake: turns strokes into the most probable program that draws them."""
