"""Runs the whole server on one machine, each part its own process."""
