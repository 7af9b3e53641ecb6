"""Exact least costs, in the mind and in the world."""
