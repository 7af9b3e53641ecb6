"""Last, a tangle is redrawn as two outlines that overlap, if that is shorter."""
