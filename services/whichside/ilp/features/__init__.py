"""Searches theories that count things and compare their measures, for many small worlds."""
