"""Plane geometry on polygons and point sets."""
