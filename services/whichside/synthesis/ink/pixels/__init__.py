"""First, the ink is found in the pixels, and cleaned."""
