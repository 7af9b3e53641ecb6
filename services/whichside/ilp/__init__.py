"""Inductive logic programming: examples, background and modes to theories."""
