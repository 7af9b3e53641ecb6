"""The search for clauses without recursion: parts are found, then joined into a theory."""
