"""The `whichside` command."""
