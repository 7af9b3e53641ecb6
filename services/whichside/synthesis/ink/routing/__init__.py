"""The pen is routed through the junctions that are left."""
