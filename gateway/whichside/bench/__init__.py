"""Measures the solver on a folder of problems."""
