"""What the paper builds on the two complexities."""
