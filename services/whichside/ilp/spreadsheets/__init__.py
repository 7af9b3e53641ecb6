"""Learning from CSV tables."""
