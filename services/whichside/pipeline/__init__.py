"""The pipeline: the only code that knows the order in which services are called."""
