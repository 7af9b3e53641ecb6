"""Dreaming: experience to a world model, and its dreams to policies and base rates."""
