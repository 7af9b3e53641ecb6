"""Reads strokes drawn with patterned pens, guided by a network trained on dreams."""
