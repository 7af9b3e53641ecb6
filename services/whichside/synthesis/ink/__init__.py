"""Pixels to strokes. Lengths are in panel units, and a point is a complex number, y up."""
