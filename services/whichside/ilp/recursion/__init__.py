"""The search for theories that call themselves."""
