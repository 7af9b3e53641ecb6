"""Figures that are read whole, before the pen is routed: marks, solids and rings."""
