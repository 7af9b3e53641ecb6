"""Pictures as people have them, turned into the arrays that the services read."""
