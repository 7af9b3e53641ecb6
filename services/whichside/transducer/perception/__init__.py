"""Finds the things in a drawing: figures, parts, strokes, sides, corners and so on."""
