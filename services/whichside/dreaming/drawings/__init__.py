"""The solver's dreams: a generative model of drawings."""
