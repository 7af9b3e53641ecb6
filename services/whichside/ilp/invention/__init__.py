"""Predicates that the task does not declare."""
