"""How far a rule can be trusted: its evidence, its status, its vote and its rivals."""
