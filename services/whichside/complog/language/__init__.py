"""Program text: reading it, grounding it and writing it."""
