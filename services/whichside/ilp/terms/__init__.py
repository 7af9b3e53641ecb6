"""Searches the rule language bottom-up, cheapest first, for terms that tell panels apart."""
