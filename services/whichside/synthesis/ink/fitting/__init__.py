"""Curves are fitted with lines and arcs."""
