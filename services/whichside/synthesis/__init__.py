"""Synthesis: pixels to LOGO programs, and the functions invented to write them."""
