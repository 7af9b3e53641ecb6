"""Ink is thinned to a graph of its centre lines."""
