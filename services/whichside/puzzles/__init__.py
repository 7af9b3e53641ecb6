"""Panels dreamed for a rule: which dreams serve it, and which of them make the best puzzle."""
