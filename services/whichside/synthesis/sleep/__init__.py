"""Sleep: compresses programs into a library."""
