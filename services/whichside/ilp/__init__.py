"""Inductive logic programming: examples to theories, and facts about panels to terms."""
